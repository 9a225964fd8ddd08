#!/usr/bin/env python3
"""Sets up .venv when needed, then starts Granule. `python3 run.py test` runs its tests."""

import os
import platform
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# What pip says, and what to do. Offline it also finds no package, so the network comes first.
FAILURES = (
    ("No module named pip", "Install pip (python3-venv on Debian), then run this again."),
    ("No space left", "Free some disk space, then run this again."),
    (
        "connection broken|ConnectionError|ProxyError|SSLError|timed out",
        "The package index could not be reached. Check the network, then run this again.",
    ),
    (
        "No matching distribution|Failed (building|to build)|subprocess-exited-with-error",
        f"The package named above has no ready build for Python {platform.python_version()} on "
        f"{platform.system()} {platform.machine()}. Delete .venv and try another Python version.",
    ),
    ("", "Mend what pip reports above, then run this again."),
)


def install(name: str, requirements: "list[str]") -> None:
    """Install unless this very list was installed before, so later starts need no network."""
    stamp, wanted = VENV / f"{name}.installed", "\n".join(requirements)
    if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    print(f"Installing Granule's {name} packages into {VENV}", file=sys.stderr)
    options = ["--disable-pip-version-check", "--prefer-binary"]
    command = [str(PYTHON), "-m", "pip", "install", *options, *requirements]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=sys.stderr, stderr=subprocess.PIPE
    )
    errors = done.stderr.decode(errors="replace")
    print(errors, end="", file=sys.stderr)
    if done.returncode:
        advice = next(advice for sign, advice in FAILURES if re.search(sign, errors))
        sys.exit(f"The packages could not be installed. {advice}")
    stamp.write_text(wanted, encoding="utf-8")


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        launcher = "py" if os.name == "nt" else "python3"
        sys.exit(f"Granule needs Python 3.11 or newer. Install one, then run: {launcher} run.py")
    import tomllib

    if not PYTHON.exists():
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    # A .venv that the user made, or whose making was interrupted, is kept but may lack pip.
    if not any(VENV.glob("*.installed")):
        subprocess.run([str(PYTHON), "-Im", "ensurepip"], stdout=subprocess.DEVNULL)
    install("runtime", (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines())
    command = [str(PYTHON), str(ROOT / "app.py"), *arguments]
    if arguments[:1] == ["test"]:
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        install("test", project["optional-dependencies"]["dev"])
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    if os.name == "nt":  # There, exec returns to the shell while the program is still running.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
