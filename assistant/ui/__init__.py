"""The web page. Gradio draws it; `api` takes its commands; `gate` stands in front of both."""

from assistant.ui.server import serve

__all__ = ["serve"]
