"""The format of result files: their cells and rows, reading them, and appending to them."""
