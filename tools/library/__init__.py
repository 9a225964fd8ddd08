"""The user's saved snippets."""

from tools.library.snippet import Draft, Filter, Snippet
from tools.library.store import Library

__all__ = ["Draft", "Filter", "Library", "Snippet"]
