"""Chooses tools and marks arguments with a sentence encoder, trained on example messages."""
