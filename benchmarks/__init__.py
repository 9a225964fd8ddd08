"""Speed and accuracy figures. docs/figures.md has the results."""

import os

# As the program itself does, before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
