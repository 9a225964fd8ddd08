"""The conversation: reads a message, chooses tools and shows what they return."""
