"""Deno with every permission withheld: the boundary around JavaScript and Pyodide."""

import os

from deno import find_deno_bin

from tools.runtime.translations import Problem
from tools.sandbox.worker import GUEST, Engine

MEMORY_MB = 512
LOCKED = ("--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock", "--deny-import")
QUIET = {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


def executable() -> str:
    try:
        return str(find_deno_bin())
    except FileNotFoundError as error:
        raise Problem("sandbox.no_deno") from error


def environment() -> dict[str, str]:
    # A folder as DENO_DIR would let `caches` and `localStorage` write to disk unasked.
    needed = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return {**needed, **QUIET, "DENO_DIR": __file__}


def command(script: str, *flags: str) -> tuple[str, ...]:
    """Run one of the guest's scripts."""
    return (executable(), "run", *LOCKED, *flags, str(GUEST / script))


def engine() -> Engine:
    heap = f"--v8-flags=--max-old-space-size={MEMORY_MB}"
    return Engine("Deno", command("javascript.js", heap), environment())
