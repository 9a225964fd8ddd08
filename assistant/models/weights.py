"""Finding the GGUF file that the embedded backend loads."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from assistant.models import hub, lineup
from assistant.models.download import digest
from tools.runtime.loading import Report, Status
from tools.runtime.translations import Problem

DEFAULT_FILE = "granite-4.0-h-350m-Q8_0.gguf"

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


def is_file_name(model: str) -> bool:
    return model.lower().endswith(".gguf") or os.path.isfile(model)  # noqa: PTH113


def find_weights(model: str, cache_dir: Path, report: Report) -> Weights:
    """`model` is a file, `owner/repository` or `owner/repository:quantization`."""
    if is_file_name(model):
        path = Path(model).expanduser().absolute()
        if not path.is_file():
            raise Problem("models.no_file", path=path)
        return Weights(path.stem, path)
    if not (named := REPOSITORY.fullmatch(model)):
        raise Problem("models.needs_ollama", model=model)
    return Weights(model, _from_hub(named[1], named[2] or "", cache_dir, report))


def downloaded(cache_dir: Path) -> list[str]:
    """Repositories, with the quantization where it is one that Granule offers."""
    files = cache_dir.glob("models/*/*.gguf")
    repos = {file.parent.name.replace("--", "/", 1) for file in files}
    offered = {it.repository for it in lineup.LARGER if is_here(it.repository, cache_dir)}
    return sorted(offered | repos - {name.partition(":")[0] for name in offered})


def is_here(model: str, cache_dir: Path) -> bool:
    """Whether `find_weights` has nothing to download for this repository."""
    repo, _, quantization = model.partition(":")
    filename = _known_file(repo, quantization, cache_dir)
    return bool(filename and hub.cached(repo, filename, cache_dir))


def _known_file(repo: str, quantization: str, cache_dir: Path) -> str | None:
    if repo == lineup.DEFAULT.repository and not quantization:
        return DEFAULT_FILE
    return _choose([path.name for path in hub.folder(repo, cache_dir).glob("*.gguf")], quantization)


def _from_hub(repo: str, quantization: str, cache_dir: Path, report: Report) -> Path:
    if filename := _known_file(repo, quantization, cache_dir):
        return hub.fetch(repo, filename, cache_dir, report)
    # Not every mirror lists a repository's files, and the stand-ins' are known.
    if repo in (lineup.TWIN.repository, lineup.LAST_RESORT) and not quantization:
        return _converted(repo, cache_dir, report)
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
    with hub.writing(path):
        if not path.exists():
            hub.read(repo, cache_dir, report, partial(_build, repo, path, report))
    return path


def _build(repo: str, path: Path, report: Report, fetch: hub.Fetch) -> None:
    # The small files tell whether the large one is worth downloading.
    sources = [fetch(name) for name in SOURCES[:-1]]
    has_template = "chat_template" in json.loads(sources[-1].read_bytes())
    sources.append(sources[-1] if has_template else fetch("chat_template.jinja"))
    _convert(repo, sources)
    sources.append(fetch(SOURCES[-1]))
    report(Status("starting", repo))
    _convert(repo, [*sources, path])
    hub.vouch(path, digest(path))
    if sources[-1].parent == path.parent:
        sources[-1].unlink()


def _convert(repo: str, paths: list[Path]) -> None:
    """In a process of its own, which gives its memory back."""
    command = [sys.executable, "-P", *map(str, [Path(__file__).with_name("convert.py"), *paths])]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if run.returncode == UNSUPPORTED:
        raise Problem("models.no_gguf", repo=repo)
    if run.returncode:
        raise RuntimeError(run.stderr.strip().rpartition("\n")[2])
