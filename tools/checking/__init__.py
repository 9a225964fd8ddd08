"""Deciding how far a piece of code can be trusted, without a model."""
