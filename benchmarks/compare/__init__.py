"""Granule beside three other assistants on the same model."""
