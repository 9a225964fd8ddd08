"""The user's own Python and its packages, confined by bubblewrap on Linux."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from tools.runtime.translations import Problem
from tools.sandbox.worker import GUEST, Engine

OLDEST = [3, 8]
SCRATCH_BYTES = 64 * 2**20
ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session"),
)
SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
# Only these parts of a prefix, since an environment may share its folder with a project.
PREFIX_PARTS = ("bin", "lib", "lib64", "share", "pyvenv.cfg")
DESCRIBE = """
import json, sys
print(json.dumps({
    "version": sys.version_info[:3],
    "executable": sys.executable,
    "prefixes": [sys.prefix, getattr(sys, "base_prefix", sys.prefix)],
    "path": sys.path[1:],
}))
"""
START = """
import sys
sys.path[:] = ["/granule", *sys.argv[1:]]
from _guest.native import main
main()
"""
ENVIRONMENT = {
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PATH": "/usr/bin:/bin",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    # Numerical libraries reserve memory for each core, which would use up the address space.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


def engine(python: Path) -> Engine:
    bwrap = shutil.which("bwrap") if sys.platform == "linux" else None
    if not bwrap:
        raise Problem("sandbox.no_bubblewrap")
    probe = [bwrap, *ISOLATION, "--ro-bind", "/", "/", "true"]
    if (tried := subprocess.run(probe, capture_output=True, text=True)).returncode:
        raise Problem("sandbox.bubblewrap_blocked", error=tried.stderr.strip())
    try:
        describe = [str(python.expanduser()), "-E", "-c", DESCRIBE]
        done = subprocess.run(describe, input=b"", capture_output=True, check=True, timeout=60)
        found = json.loads(done.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError) as error:
        raise Problem("sandbox.not_python", path=python) from error
    version = ".".join(map(str, found["version"]))
    if found["version"] < OLDEST:
        raise Problem("sandbox.old_python", path=python, version=version)
    prefixes = [*map(Path, found["prefixes"]), *installations(Path(found["executable"]))]
    parts = [str(prefix / part) for prefix in prefixes for part in PREFIX_PARTS]
    packages = [path for path in found["path"] if not Path.home().is_relative_to(path)]
    command = [bwrap, *ISOLATION, *mounts([*SYSTEM, *parts, *packages])]
    command += [found["executable"], "-B", "-c", START, *packages]
    return Engine(f"bubblewrap (Python {version})", tuple(command), ENVIRONMENT, forks=True)


def installations(executable: Path) -> list[Path]:
    """The prefix of each link on the way from an environment's `python` to the real program."""
    chain = [executable]
    while chain[-1].is_symlink():
        chain.append(chain[-1].parent / chain[-1].readlink())
    return [link.parent.parent for link in chain]


def mounts(readable: list[str]) -> list[str]:
    arguments = ["--proc", "/proc", "--dev", "/dev"]
    for scratch in ("/tmp", "/job", "/dev/shm"):
        arguments += ["--size", str(SCRATCH_BYTES), "--tmpfs", scratch]
    for path in dict.fromkeys(readable):
        if not any(other != path and Path(path).is_relative_to(other) for other in readable):
            arguments += ["--ro-bind-try", path, path]
    arguments += ["--ro-bind", str(GUEST), "/granule/_guest", "--chdir", "/job"]
    return [*arguments, "--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"]
