"""Turning "run it with n=30" into something to run."""
