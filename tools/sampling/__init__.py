"""Drawing code from the model."""
