"""Getting code out of a small model: prompting, sampling and choosing."""
