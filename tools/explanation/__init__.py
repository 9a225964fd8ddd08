"""What can be said of code without a model."""
