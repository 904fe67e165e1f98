# Stubs for the extension module: one file for each of its submodules.
