"""Failure rates too small to count. docs/rare-method.md derives the method."""
