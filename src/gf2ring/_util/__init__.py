"""Checks, files and extras: what every other package may use."""
