"""Failure rates too small to count. docs/rare-failures.md derives the method."""
