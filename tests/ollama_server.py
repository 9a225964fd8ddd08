"""A real Ollama on a free port. Its models are imported once and kept in Granule's cache."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from assistant.models.lineup import TWIN
from assistant.models.weights import find_weights
from assistant.settings import Settings
from tests.parts import program

MODEL = TWIN.tag
TEMPLATE = Path(__file__).with_name("granite.gotmpl").read_text("utf-8").rstrip()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class OllamaServer:
    """Use it in a `with` block. Put `host` in OLLAMA_HOST, and name a model that was added."""

    def __init__(self):
        self.host = f"127.0.0.1:{free_port()}"
        self._program = program("ollama")
        self._home = Settings().cache_dir / "test-ollama"
        self._home.mkdir(parents=True, exist_ok=True)
        self._process = None
        self._environment = os.environ | {
            "HOME": str(self._home),
            "OLLAMA_MODELS": str(self._home / "models"),
            "OLLAMA_HOST": self.host,
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_NOPRUNE": "1",
            # It is its own proxy, and no proxy at all, so a pull by mistake goes nowhere.
            "HTTPS_PROXY": f"http://{self.host}",
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        """Returns once it answers. After `kill` it comes back on the same port."""
        if self._process:
            return
        with (self._home / "log.txt").open("w") as log:
            self._process = psutil.Popen(
                [self._program, "serve"], env=self._environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                httpx.get(f"http://{self.host}/api/version", trust_env=False)
                return
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"Ollama did not start; see {self._home / 'log.txt'}")

    def kill(self):
        """As a crash would, and its model runners with it."""
        if process := self._process:
            self._process = None
            with suppress(psutil.NoSuchProcess):
                for member in [process, *process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            process.wait()

    def add(self, name, gguf, template, threads=1):
        """Import `gguf` as `name`, unless an earlier run imported just that.

        Ollama's threads spin while they wait for one another, so on a busy machine one is fastest.
        """
        recipe = f'# {gguf.stat().st_size} bytes\nFROM "{gguf}"\nTEMPLATE """{template}"""\n'
        recipe += f"PARAMETER num_thread {threads}\n"
        done = self._home / f"{name.replace(':', '-')}.Modelfile"
        if not done.exists() or done.read_text("utf-8") != recipe:
            draft = done.with_suffix(f".{os.getpid()}")
            draft.write_text(recipe, "utf-8")
            command = [self._program, "create", name, "-f", draft]
            subprocess.run(command, env=self._environment, check=True, capture_output=True)
            draft.replace(done)
        return name

    def add_granite(self, name=MODEL, threads=1):
        weights = find_weights(TWIN.repository, Settings().cache_dir, lambda status: None)
        return self.add(name, weights.path, TEMPLATE, threads)
