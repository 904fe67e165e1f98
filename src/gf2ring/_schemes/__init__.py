"""What the schemes share."""
