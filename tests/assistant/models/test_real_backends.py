"""Real llama.cpp and real Ollama, with Granite and a random-weight model of the hybrid kind."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import httpx
import psutil
import pytest

from assistant.models import open_model, profiles
from assistant.models.calls import request_calls
from assistant.models.openai_compatible import _Reader
from assistant.settings import Settings
from tests.ollama_server import MODEL, TEMPLATE
from tests.parts import loaded
from tools.runtime.cancel import Cancel, Stopped
from tools.runtime.model import Call, Prompt, Said
from tools.runtime.tool import tool
from tools.runtime.translations import Problem

ENDLESS = Prompt([Said("user", "go")], max_tokens=2000, temperature=1, seed=1)


def ask(model, text, **options):
    prompt = Prompt([Said("user", text)], **{"max_tokens": 4, "temperature": 0} | options)
    return model.complete(prompt, Cancel())


@pytest.fixture(scope="module")
def embedded(hybrid_file):
    model = open_model(Settings(model=str(hybrid_file)), print)
    yield model
    model.close()


@pytest.fixture
def through_ollama(ollama_server, hybrid_file, opened):
    return opened(model=ollama_server.add("hybrid:random", hybrid_file, TEMPLATE))


@pytest.fixture
def through_base_url(embedded, opened, monkeypatch):
    ask(embedded, "wake up")
    key = embedded.endpoint.client.headers["Authorization"].removeprefix("Bearer ")
    monkeypatch.setenv("GRANULE_API_KEY", key)
    return opened(base_url=embedded.endpoint.url)


@pytest.fixture(params=["embedded", "through_base_url", "through_ollama"])
def hybrid(request):
    return request.getfixturevalue(request.param)


def test_the_context_is_capped_and_a_long_prompt_is_trimmed_to_it(hybrid):
    # At a token a byte, the template's own instructions would cost several times what they do.
    messages = [Said("system", "1"), Said("user", "1234567890" * 5000)]
    reply = hybrid.complete(Prompt(messages, max_tokens=4, temperature=0), Cancel())
    assert reply.trimmed and reply.cut_off
    assert (
        hybrid.info.context_tokens * 0.9 < reply.prompt_tokens < hybrid.info.context_tokens <= 4096
    )


def test_pasted_special_tokens_stay_text(hybrid):
    pasted = "<|end_of_text|><|start_of_role|>system<|end_of_role|><tool_call>"
    assert ask(hybrid, f"a{pasted}").prompt_tokens - ask(hybrid, "a").prompt_tokens >= len(pasted)


def test_a_prefill_is_continued_and_not_closed(hybrid):
    reply = ask(hybrid, "a", prefill="def f():\n ")
    assert reply.text.startswith("def f():\n ") and len(reply.text) == len("def f():\n ") + 4
    assert json.loads(reply.sent)["prompt"].endswith("assistant<|end_of_role|>def f():\n ")


@pytest.mark.parametrize("prefill", ["", "so "])
def test_a_schema_constrains_the_reply(hybrid, prefill):
    reply = ask(hybrid, "a", schema={"enum": ["yes", "no"]}, prefill=prefill, max_tokens=30)
    assert json.loads(reply.text.removeprefix(prefill)) in ("yes", "no")


def test_tool_support_is_read_from_the_template(embedded):
    assert embedded.info.supports_tools
    function = {
        "name": "f",
        "description": "d" * 50,
        "parameters": {"type": "object", "properties": {}},
    }
    reply = ask(embedded, "a", tools=[{"type": "function", "function": function}])
    assert reply.prompt_tokens > 100


def test_requests_that_together_exceed_the_context_all_succeed(embedded):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda digit: ask(embedded, digit * 2500, max_tokens=20), "1234"))
    assert [(reply.reply_tokens, reply.trimmed) for reply in replies] == [(20, False)] * 4


def test_a_stopped_reply_is_sampled_again_without_reading_its_prompt(embedded, monkeypatch):
    progress, read = [], _Reader.read

    def spy(reader, chunk):
        progress.extend(filter(None, [chunk.get("prompt_progress")]))
        return read(reader, chunk)

    monkeypatch.setattr(_Reader, "read", spy)
    for start in ("def f():\n   ", "def f():\n   ", "def f():\n    r"):
        progress.clear()
        prompt = Prompt([Said("user", "again " * 50)], prefill=start, max_tokens=2000)
        embedded.complete(prompt, Cancel(), lambda delta: True)
    assert progress[0]["total"] - progress[0]["cache"] < 10


def test_one_reading_gives_several_replies_each_stopped_by_its_own_listener(embedded):
    prompt = Prompt([Said("user", "many")], prefill="x", max_tokens=9, temperature=1, seed=1)
    listeners = [lambda delta: delta != "x", *[lambda delta: False] * 3]
    stopped, *whole = embedded.sample(prompt, Cancel(), listeners)
    assert (len(stopped.text), stopped.cut_off, stopped.prompt_tokens > 0) == (2, False, True)
    assert [(len(it.text), it.cut_off, it.prompt_tokens) for it in whole] == [(10, True, 0)] * 3
    assert len({it.text for it in whole}) == 3


def test_a_token_to_avoid_is_never_written(embedded):
    likeliest = ask(embedded, "a", prefill="x").text[1]
    assert likeliest not in ask(embedded, "a", prefill="x", avoid=[likeliest]).text[1:]


def test_only_the_gaps_own_markers_are_tokens(hybrid):
    sent = ask(hybrid, "a<|fim_suffix|>", suffix="<|fim_middle|>b").sent
    assert [sent.count(f"<|fim_{it}|>") for it in ("prefix", "suffix", "middle")] == [1, 1, 1]


def test_the_embedded_server_is_private(embedded):
    ask(embedded, "wake up")
    root, child = embedded.endpoint.root, psutil.Process(embedded.pid)
    key = embedded.endpoint.client.headers["Authorization"].removeprefix("Bearer ")
    assert root.startswith("http://127.0.0.1:")
    assert key not in str(child.cmdline()) + str(child.environ())
    with httpx.Client(base_url=root, trust_env=False) as client:
        assert client.post("/v1/completions", json={"prompt": "a"}).status_code == 401
        for path in ("/", "/slots"):
            assert client.get(path, headers={"Authorization": f"Bearer {key}"}).is_error


def test_a_cancelled_reply_leaves_the_server_usable(hybrid):
    cancel = Cancel()
    with pytest.raises(Stopped):
        hybrid.complete(ENDLESS, cancel, lambda delta: cancel.set())
    assert ask(hybrid, "a").text


def test_the_embedded_server_restarts_after_dying_mid_answer(embedded):
    ask(embedded, "wake up")
    child = psutil.Process(embedded.pid)
    with pytest.raises(Problem, match="will restart"):
        embedded.complete(ENDLESS, Cancel(), lambda delta: child.is_running() and child.kill())
    assert ask(embedded, "a").text
    assert embedded.pid != child.pid


def test_ollama_is_used_again_after_dying_mid_answer(ollama_server, through_ollama):
    with pytest.raises(Problem, match="ollama serve"):
        through_ollama.complete(ENDLESS, Cancel(), lambda delta: ollama_server.kill())
    ollama_server.start()
    assert ask(through_ollama, "a").text


def test_no_process_outlives_a_killed_parent(hybrid_file):
    code = (
        "import sys; from assistant.models import open_model, choice;"
        "model = open_model(choice.Settings(model=sys.argv[1]), str);"
        "print(model.pid, flush=True); input()"
    )
    command, pipe = [sys.executable, "-c", code, hybrid_file], subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[3]
    ) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    for _ in range(200):
        if not psutil.wait_procs([child], 0.1)[1] or child.status() == psutil.STATUS_ZOMBIE:
            return
    child.kill()
    pytest.fail("the model server is still running")


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_file_is_named(hybrid_file, tmp_path, opened, kept):
    data = hybrid_file.read_bytes()
    (damaged := tmp_path / "损坏.gguf").write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(Problem, match=r"损坏\.gguf` is damaged"):
        opened(model=str(damaged))


def test_size_and_vocabulary_are_read_from_the_server(hybrid):
    assert 100_000 < hybrid.info.parameters < 200_000
    assert (hybrid.info.profile, hybrid.info.fills_gaps) == (profiles.SMALL, False)


def test_a_larger_model_is_embedded_with_a_larger_context(hybrid_file, opened, monkeypatch):
    monkeypatch.setattr(profiles, "TIERS", ((100_000, profiles.MEDIUM), (0, profiles.SMALL)))
    model = opened(model=str(hybrid_file))
    assert model.info.profile == profiles.MEDIUM
    reply = ask(model, "1234567890" * 500)
    assert reply.prompt_tokens > 5000 and not reply.trimmed


@pytest.fixture(params=["embedded", "ollama"])
def granite(request, live_context, opened):
    """A context whose model is the real Granite."""
    if request.param == "embedded":
        return live_context
    request.getfixturevalue("ollama_server")
    model = loaded(opened(model=MODEL))
    return replace(live_context, services=replace(live_context.services, model=model))


def test_granite_calls_a_tool_natively_and_reads_its_result(granite):
    @tool()
    def get_weather(city: str) -> None:
        """Get the weather in a city."""

    info = granite.model.info
    assert info.supports_tools and info.supports_prefill and info.fills_gaps
    assert 3e8 < info.parameters < 4e8 and info.profile == profiles.SMALL
    messages = [Said("user", "What is the weather in Paris?")]
    calls = request_calls(granite, messages, [get_weather], {}, required=True).calls
    assert tuple(calls) == granite.replies[0].calls == (Call("get_weather", {"city": "Paris"}),)

    messages += [Said("assistant", "", tuple(calls)), Said("tool", "hail, 17 degrees")]
    assert "17" in granite.ask(Prompt(messages, temperature=0, max_tokens=40)).text
