"""Running a formatter or linter over code. They only read it, so they need no sandbox."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from tools.runtime.translations import Problem
from tools.sandbox import deno

SECONDS = 20


def pipe(
    command: Sequence[str], code: str, folder: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """None of the user's variables is passed on, so none of them can change the result."""
    try:
        return subprocess.run(
            command,
            input=code,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=deno.environment(),
            cwd=folder or Path(__file__).parent,
            timeout=SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        name = Path(command[0]).stem
        raise Problem("style.tool_failed", tool=name, error=type(error).__name__) from error
