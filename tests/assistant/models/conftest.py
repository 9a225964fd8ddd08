import pytest

from assistant.models import open_model
from assistant.settings import Settings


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
