"""What the tools that contact an outside service are made of."""
