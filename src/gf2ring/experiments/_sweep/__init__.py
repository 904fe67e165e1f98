"""Users' own experiments."""
