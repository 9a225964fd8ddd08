"""What every tool builds on. It imports nothing else from the project."""
