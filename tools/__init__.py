"""What can be called. Each tool works without the chat."""
