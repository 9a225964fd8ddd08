"""Pages served from this process, with the real tools and the scripted model."""

import threading
import time
from contextlib import ExitStack
from dataclasses import replace

import httpx
import pytest
from gradio import networking

from assistant.build import build
from assistant.settings import Settings
from assistant.ui.server import running
from tests.browser import chromium, visit
from tests.ollama_server import free_port
from tests.parts import ScriptedModel


class PausingModel(ScriptedModel):
    """While `flowing` is clear, it says its reply and then stalls, as if there were more."""

    def __init__(self):
        super().__init__()
        self.flowing = threading.Event()
        self.flowing.set()

    def complete(self, prompt, cancel, listen=None):
        reply = super().complete(prompt, cancel, listen)
        while not self.flowing.wait(0.02):
            cancel.check()
        return reply


@pytest.fixture
def script():
    return PausingModel()


@pytest.fixture(autouse=True)
def no_real_tunnel(monkeypatch):
    def refuse(*arguments):
        raise RuntimeError("no route to the tunnel")

    monkeypatch.setattr(networking, "setup_tunnel", refuse)


@pytest.fixture(scope="session")
def router_loader():
    return build(Settings()).router


@pytest.fixture
def assistant_with(context, router_loader):
    def make(model=None, **settings):
        built = build(Settings(data_dir=context.services.data_dir, port=free_port(), **settings))
        parts = {name: getattr(context.services, name) for name in ("sandbox", "encoder")}
        services = replace(built.services, model=model or context.services.model, **parts)
        assistant = replace(built, services=services, router=router_loader)
        assistant.start()
        return assistant

    return make


@pytest.fixture
def serve(assistant_with):
    """Starts a page with the given settings, and returns its gate."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(running(assistant_with(**settings)))


@pytest.fixture
def connect():
    """An HTTP client for a gate, logged in if a password is given."""
    with ExitStack() as stack:

        def connect(gate, password=""):
            client = httpx.Client(base_url=gate.url, trust_env=False, timeout=120)
            stack.enter_context(client)
            if password:
                assert client.post("/", data={"password": password}).status_code == 303
            return client

        yield connect


@pytest.fixture
def until():
    def until(condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return value

    return until


# Playwright holds the main thread's event loop, so it must not outlive these modules.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_tab(browser):
    """Opens tabs, none of which may raise a script error or ask for anything elsewhere."""
    tabs = []

    def open_tab(url, password="", **options):
        tabs.append((visit(browser, url, password, **options), url.partition("#")[0]))
        return tabs[-1][0]

    yield open_tab
    for tab, _ in tabs:
        tab.page.context.close()
    for tab, url in tabs:
        assert tab.faults == []
        assert [it for it in tab.requests if not it.startswith((url, "blob:", "data:"))] == []


@pytest.fixture
def tab(serve, open_tab):
    return open_tab(serve().url)
