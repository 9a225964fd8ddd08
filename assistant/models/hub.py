"""Files from the Hugging Face hub, downloaded once.

`huggingface_hub` starts an interrupted download afresh, so it is not used; its cache is read.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from filelock import FileLock

from assistant.models.network import is_loopback, public_address
from tools.runtime.loading import Report, Status
from tools.runtime.translations import Problem

ATTEMPTS = 3
PATIENCE = 30.0


class Refused(Problem):
    """The hub answered, and will not give this file."""


def fetch(repo: str, filename: str, cache_dir: Path, report: Report) -> Path:
    """The file's local path. The network is touched only if it is not here yet."""
    if path := cached(repo, filename, cache_dir):
        return path
    path = folder(repo, cache_dir) / filename
    with writing(path), _connection(repo) as client:
        if not path.exists():
            _download(client, repo, filename, path, report)
    report(Status("starting", repo))
    return path


def folder(repo: str, cache_dir: Path) -> Path:
    return cache_dir / "models" / repo.replace("/", "--")


def cached(repo: str, filename: str, cache_dir: Path) -> Path | None:
    """The file, if Granule or another Hugging Face client has downloaded it."""
    if (path := folder(repo, cache_dir) / filename).is_file():
        return path
    home = os.getenv("HF_HOME") or Path(os.getenv("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    shared = Path(os.getenv("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    copies = shared.glob(f"models--{repo.replace('/', '--')}/snapshots/*/{filename}")
    return max(filter(Path.is_file, copies), key=os.path.getmtime, default=None)


def files_of(repo: str) -> list[str]:
    with _connection(repo) as client:
        listing = client.get(f"/api/models/{repo}").raise_for_status().json()
    return [file["rfilename"] for file in listing.get("siblings", [])]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Keep other processes from making the same file, and explain a full or read-only disk."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            yield
    except OSError as error:
        raise Problem("models.cache_unwritable", path=path.parent, error=error.strerror) from error


@contextmanager
def _connection(repo: str) -> Iterator[httpx.Client]:
    endpoint = os.getenv("HF_ENDPOINT") or "https://huggingface.co"
    where = {"repo": repo, "hub": public_address(endpoint)}
    if os.getenv("HF_HUB_OFFLINE", "").lower() in ("1", "on", "true", "yes"):
        raise Problem("models.hub_unreachable", error="HF_HUB_OFFLINE", **where)
    headers = {"Accept-Encoding": "identity"}
    if token := os.getenv("HF_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    try:
        with httpx.Client(
            base_url=endpoint,
            headers=headers,
            follow_redirects=True,
            timeout=float(os.getenv("HF_HUB_DOWNLOAD_TIMEOUT") or PATIENCE),
            trust_env=not is_loopback(endpoint),
        ) as client:
            yield client
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            raise Refused("models.hub_refused", status=status, **where) from error
        raise Problem("models.hub_unreachable", error=f"HTTP {status}", **where) from error
    except httpx.HTTPError as error:
        raise Problem("models.hub_unreachable", error=error, **where) from error


def _download(client: httpx.Client, repo: str, filename: str, path: Path, report: Report) -> None:
    url = f"/{repo}/resolve/main/{filename}"
    head = client.head(url).raise_for_status()
    first = [*head.history, head][0].headers
    version = re.sub(r"\W", "", first.get("x-linked-etag") or head.headers.get("etag", ""))
    total = int(first.get("x-linked-size") or head.headers.get("content-length", 0))
    # Naming the version keeps the halves of two different uploads from being joined.
    partial = path.with_name(f"{path.name}.{version[:16]}.part")
    partial.touch()
    for attempt in range(1, ATTEMPTS + 1):
        try:
            for done in _continue(client, url, partial, total):
                report(Status("downloading", repo, done, total))
            break
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            if attempt == ATTEMPTS:
                raise
    if not _is_whole(partial, version, total):
        partial.unlink()
        raise Problem("models.bad_download", repo=repo, filename=filename)
    partial.replace(path)


def _continue(client: httpx.Client, url: str, partial: Path, total: int) -> Iterator[int]:
    """Add what `partial` lacks, yielding its size as it grows."""
    done = partial.stat().st_size
    yield done
    if 0 < total <= done:
        return
    with client.stream("GET", url, headers={"Range": f"bytes={done}-"} if done else {}) as response:
        response.raise_for_status()
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                yield file.tell()


def _is_whole(partial: Path, version: str, total: int) -> bool:
    if total and partial.stat().st_size != total:
        return False
    # The version of a large file is its SHA-256.
    if not re.fullmatch("[0-9a-f]{64}", version):
        return True
    with partial.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == version
