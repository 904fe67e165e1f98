"""What is computed from tables of failure rates."""
