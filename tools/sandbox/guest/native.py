"""Starts the harness in the user's own interpreter."""

import resource
import signal

from .harness import serve

ADDRESS_SPACE = 3 * 2**30
PROCESSES = 256


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_NPROC, (PROCESSES, PROCESSES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    serve(signal.SIGALRM, lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds))
