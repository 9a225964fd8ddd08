import hashlib
import random

import pytest

from assistant.models import hub
from tools.runtime.translations import Problem

DATA = random.Random(0).randbytes(300_000)
URL = "/owner/repo/resolve/main/file.bin"


@pytest.fixture
def fetch(server, tmp_path, statuses):
    server.files[URL] = DATA
    server.versions[URL] = hashlib.sha256(DATA).hexdigest()
    return lambda name="file.bin": hub.fetch("owner/repo", name, tmp_path / "缓存", statuses.append)


def interrupt(server, fetch):
    server.cuts.extend([10_000] * hub.ATTEMPTS)
    with pytest.raises(Problem, match="resumes"):
        fetch()


def test_a_download_reports_its_bytes_and_is_not_repeated(server, fetch, statuses):
    assert fetch().read_bytes() == DATA
    progress = [(s.done, s.total) for s in statuses if s.state == "downloading"]
    assert (progress[0], progress[-1]) == ((0, len(DATA)), (len(DATA), len(DATA)))
    server.requests.clear()
    assert fetch().read_bytes() == DATA
    assert server.requests == []


def test_an_interrupted_download_resumes(server, fetch):
    interrupt(server, fetch)
    assert fetch().read_bytes() == DATA
    assert server.requests[-1][2]["Range"] == "bytes=30000-"


def test_a_mirror_without_ranges_still_gives_the_whole_file(server, fetch):
    interrupt(server, fetch)
    server.honours_ranges = False
    assert fetch().read_bytes() == DATA


def test_the_halves_of_two_uploads_are_never_joined(server, fetch):
    interrupt(server, fetch)
    server.files[URL], server.versions[URL] = DATA[::-1], "v2"
    assert fetch().read_bytes() == DATA[::-1]


def test_a_damaged_download_is_discarded(server, fetch):
    server.files[URL] = DATA[::-1]
    with pytest.raises(Problem, match="damaged"):
        fetch()
    server.files[URL] = DATA
    assert fetch().read_bytes() == DATA


def test_a_refusal_differs_from_having_no_network(server, fetch):
    with pytest.raises(hub.Refused):
        fetch("absent.bin")
    server.stop()
    with pytest.raises(Problem, match="HF_ENDPOINT") as caught:
        fetch()
    assert not isinstance(caught.value, hub.Refused)


def test_the_shared_cache_is_used(server, fetch, tmp_path):
    copy = tmp_path / "hf/hub/models--owner--repo/snapshots/abc/file.bin"
    copy.parent.mkdir(parents=True)
    copy.write_bytes(DATA)
    assert (fetch(), server.requests) == (copy, [])


def test_offline_mode_touches_no_network(server, fetch, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(Problem, match="HF_HUB_OFFLINE"):
        fetch()
    assert server.requests == []


def test_a_distant_hub_is_reached_through_the_proxy(server, fetch, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", "http://hub.invalid")
    monkeypatch.setenv("http_proxy", server.url)
    server.files[f"http://hub.invalid{URL}"] = b"proxied"
    assert fetch().read_bytes() == b"proxied"


def test_a_cache_that_cannot_be_written_is_named(fetch, tmp_path):
    (tmp_path / "缓存").write_text("a file where the folder should be")
    with pytest.raises(Problem, match="--cache-dir"):
        fetch()
