"""Where code from a user or a model runs. docs/sandbox.md says what it can and cannot reach."""

from pathlib import Path

from tools.runtime.execution import Sandbox
from tools.runtime.loading import Report


def open_sandbox(cache_dir: Path, python: Path | None, report: Report) -> Sandbox:
    """Python runs on Pyodide, or with the interpreter `python` where one is given."""
    from tools.sandbox import bubblewrap, deno, pyodide
    from tools.sandbox.pool import Pool

    engine = bubblewrap.engine(python) if python else pyodide.engine(cache_dir, report)
    scripts = deno.engine()
    pool = Pool({"python": engine, "javascript": scripts, "typescript": scripts})
    pool.warm("python")
    return pool
