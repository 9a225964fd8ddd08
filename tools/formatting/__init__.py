"""Tidying code with real formatters and linters, and proving that it still does the same."""
