"""The child process that holds llama.cpp's server. It is run as a script, and imports no Granule.

It reads one line of JSON, so that the key is on no command line, and prints its address. It ends
when its input does, which the system brings about however the parent dies.
"""

import json
import os
import sys
import threading


def main() -> None:
    orders = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=_exit_with_parent, daemon=True)
    watcher.start()
    # llama.cpp logs to standard output too, and nobody reads that after the address.
    parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    # By default an OpenMP thread spins for milliseconds waiting for the others. When another
    # program has taken one of their cores, that makes the model many times slower.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = orders["model"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = orders["threads"]
    for name, value in orders["params"].items():
        setattr(params, name, value)
    server = xllamacpp.Server(params)
    print(server.listening_address, file=parent, flush=True)
    watcher.join()


def _exit_with_parent() -> None:
    while os.read(0, 1):
        pass
    os._exit(0)


if __name__ == "__main__":
    main()
