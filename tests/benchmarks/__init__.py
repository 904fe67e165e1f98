"""Benchmarks against the peers. `make bench` runs them; README.md here says how to add one."""
