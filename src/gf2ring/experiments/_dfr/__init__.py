"""Decoding failure rates by counting, and the settings and trials that `_rare` shares."""
