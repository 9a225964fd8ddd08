"""Finding the GGUF file that the embedded backend loads."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.models import hub
from tools.runtime.loading import Report, Status
from tools.runtime.translations import Phrase, Problem

DEFAULT = "ibm-granite/granite-4.0-h-350m-GGUF"
DEFAULT_FILE = "granite-4.0-h-350m-Q8_0.gguf"
STAND_IN = "ibm-granite/granite-4.0-350m"

REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::([\w.-]+))?", re.A)
PREFERRED = ("q8_0", "q4_k_m", "bf16", "")
# Vision projectors, and models split over several files.
NOT_A_MODEL = re.compile(r"mmproj|-\d+-of-\d+\.gguf|[/\\:]")
SOURCES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
CONVERTED = "converted-Q8_0.gguf"
UNSUPPORTED = 3  # convert.py exits with this


@dataclass(frozen=True)
class Weights:
    name: str
    path: Path
    note: Phrase | None = None


def is_file_name(model: str) -> bool:
    return model.lower().endswith(".gguf") or os.path.isfile(model)  # noqa: PTH113


def find_weights(model: str, cache_dir: Path, report: Report) -> Weights:
    """`model` is a file, `owner/repository`, `owner/repository:quantization`, or empty."""
    if not model:
        return _default(cache_dir, report)
    if is_file_name(model):
        path = Path(model).expanduser().absolute()
        if not path.is_file():
            raise Problem("models.no_file", path=path)
        return Weights(path.stem, path)
    if not (named := REPOSITORY.fullmatch(model)):
        raise Problem("models.needs_ollama", model=model)
    return Weights(model, _from_hub(named[1], named[2] or "", cache_dir, report))


def downloaded(cache_dir: Path) -> list[str]:
    files = cache_dir.glob("models/*/*.gguf")
    return sorted({file.parent.name.replace("--", "/", 1) for file in files})


def _default(cache_dir: Path, report: Report) -> Weights:
    # A refusal is remembered, so that later starts need no network. Naming the default asks again.
    refusal = hub.folder(DEFAULT, cache_dir) / "refused"
    if hub.cached(DEFAULT, DEFAULT_FILE, cache_dir) or not refusal.exists():
        with suppress(hub.Refused):
            return Weights(DEFAULT, hub.fetch(DEFAULT, DEFAULT_FILE, cache_dir, report))
    stand_in = Weights(STAND_IN, _converted(STAND_IN, cache_dir, report))
    if not refusal.exists():
        with hub.writing(refusal):
            refusal.touch()
    return replace(stand_in, note=Phrase("models.stand_in", default=DEFAULT, model=STAND_IN))


def _from_hub(repo: str, quantization: str, cache_dir: Path, report: Report) -> Path:
    here = [path.name for path in hub.folder(repo, cache_dir).glob("*.gguf")]
    if filename := _choose(here, quantization):
        return hub.fetch(repo, filename, cache_dir, report)
    files = hub.files_of(repo)
    if filename := _choose(files, quantization):
        return hub.fetch(repo, filename, cache_dir, report)
    if not quantization and set(SOURCES) <= set(files):
        return _converted(repo, cache_dir, report)
    raise Problem("models.no_gguf", repo=repo)


def _choose(files: list[str], quantization: str) -> str | None:
    models = sorted(f for f in files if f.endswith(".gguf") and not NOT_A_MODEL.search(f))
    wanted = [quantization.lower()] if quantization else PREFERRED
    return next((file for kind in wanted for file in models if kind in file.lower()), None)


def _converted(repo: str, cache_dir: Path, report: Report) -> Path:
    path = hub.folder(repo, cache_dir) / CONVERTED
    if path.exists():
        return path
    with hub.writing(path):
        if not path.exists():
            # The small files tell whether the large one is worth downloading.
            sources = [hub.fetch(repo, name, cache_dir, report) for name in SOURCES[:-1]]
            has_template = "chat_template" in json.loads(sources[-1].read_bytes())
            template = SOURCES[2] if has_template else "chat_template.jinja"
            sources.append(hub.fetch(repo, template, cache_dir, report))
            _convert(repo, sources)
            sources.append(hub.fetch(repo, SOURCES[-1], cache_dir, report))
            report(Status("starting", repo))
            _convert(repo, [*sources, path])
            if sources[-1].parent == path.parent:
                sources[-1].unlink()
    return path


def _convert(repo: str, paths: list[Path]) -> None:
    """In a process of its own, which gives its memory back."""
    command = [sys.executable, "-P", *map(str, [Path(__file__).with_name("convert.py"), *paths])]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if run.returncode == UNSUPPORTED:
        raise Problem("models.no_gguf", repo=repo)
    if run.returncode:
        error = run.stderr.strip().rpartition("\n")[2]
        raise Problem("models.not_converted", repo=repo, folder=paths[-1].parent, error=error)
