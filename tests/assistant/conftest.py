from dataclasses import replace

import pytest

from assistant.build import build
from assistant.settings import Settings
from tests.chat import Chat


@pytest.fixture(scope="session")
def built():
    return build(Settings(backend="none"))


@pytest.fixture
def chat(built, context):
    return Chat(replace(built, services=replace(context.services, web="off")))
