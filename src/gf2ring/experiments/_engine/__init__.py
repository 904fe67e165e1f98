"""What an experiment is, and the one way to run, resume and merge it."""
