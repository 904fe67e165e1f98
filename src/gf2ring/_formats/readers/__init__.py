"""The two readers, of tables and of expressions, which find the structure of a text.

Each character gets a role: in a comment, a heading, a name, a bracket, a separator or a cell. Any
other character stays in a cell, where the format refuses it with its line and column.
"""
