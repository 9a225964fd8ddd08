import pytest

from assistant.models import download, open_model
from assistant.settings import Settings
from tests.scripted_server import ScriptedServer


@pytest.fixture
def server(monkeypatch, tmp_path):
    """It stands for Ollama and the hub too, and the shared Hugging Face cache is empty."""
    server = ScriptedServer()
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "GRANULE_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(download, "LONGEST_PAUSE", 0)
    yield server
    server.stop()


@pytest.fixture
def statuses():
    return []


@pytest.fixture
def opened(tmp_path, statuses):
    """Opens a model from settings, with an empty cache, and closes it after the test."""
    models = []

    def open_with(**settings):
        models.append(open_model(Settings(cache_dir=tmp_path, **settings), statuses.append))
        return models[-1]

    yield open_with
    for model in models:
        model.close()


@pytest.fixture(params=["ollama", "openai"])
def model(request, server, opened):
    """The scripted server's model, through each protocol."""
    return opened(model="tiny", base_url=server.url if request.param == "openai" else "")


@pytest.fixture(scope="session")
def hybrid_file(tmp_path_factory):
    from tests.random_hybrid import write_hybrid

    return write_hybrid(tmp_path_factory.mktemp("模型 files") / "hybrid.gguf")
