"""What both protocols must do, against the scripted server."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant.models import ollama, served
from tests.scripted_server import Answer, Refusal, ScriptedServer
from tools.runtime.cancel import Cancel, Stopped
from tools.runtime.model import Prompt, Said
from tools.runtime.translations import Problem

HELLO = Prompt([Said("user", "hello")])


def test_a_reply_is_streamed_and_counted(server, model):
    server.will(Answer(("你", "好", "!")))
    heard = []
    reply = model.complete(HELLO, Cancel(), heard.append)
    assert (heard, reply.text) == (["你", "好", "!"], "你好!")
    assert (reply.prompt_tokens, reply.reply_tokens) == (11, 7)
    assert "hello" in reply.sent
    assert not (reply.cut_off or reply.trimmed)


def test_unicode_line_separators_do_not_split_the_stream(server, model):
    server.will("a\u2028b\x85c")
    assert model.complete(HELLO, Cancel()).text == "a\u2028b\x85c"


def test_sampling_options_reach_the_server(server, model):
    server.will(Answer(("a",), end="length"))
    prompt = Prompt(HELLO.messages, stop=["END"], temperature=0, max_tokens=9, seed=0)
    assert model.complete(prompt, Cancel()).cut_off
    options = server.asked[0].get("options", server.asked[0])
    assert (options["stop"], options["temperature"], options["seed"]) == (["END"], 0, 0)
    assert options.get("num_predict", options.get("max_tokens")) == 9


def test_a_listener_ends_the_reply_and_the_request(server, model):
    server.will(Answer(("a", "b", "c"), end="hang"))
    assert model.complete(HELLO, Cancel(), lambda delta: delta == "b").text == "ab"
    assert server.dropped.wait(20)


@pytest.mark.parametrize("pieces", [(), ("a",)], ids=["before its headers", "mid-answer"])
def test_cancel_drops_a_silent_request(server, model, pieces):
    server.will(Answer(pieces, end="hang"))
    cancel = Cancel()
    with ThreadPoolExecutor() as pool:
        request = pool.submit(model.complete, HELLO, cancel)
        assert server.hanging.wait(20)
        cancel.set()
        assert isinstance(request.exception(20), Stopped)
    assert server.dropped.wait(20)


def test_a_hung_server_is_given_up(server, model, monkeypatch):
    monkeypatch.setattr(served, "PATIENCE", 0)
    monkeypatch.setattr(served, "SLOWEST_READING", 10**6)
    server.will(Answer(end="hang"), Answer(end="hang"))
    with pytest.raises(Problem, match="stopped responding"):
        model.complete(HELLO, Cancel())


def test_ollama_stuck_on_a_dropped_reply_is_made_to_load_the_model_anew(
    server, opened, monkeypatch
):
    monkeypatch.setattr(ollama, "PATIENCE_AFTER_A_DROP", 0)
    monkeypatch.setattr(served, "PATIENCE", 10**6)
    model = opened(model="tiny")
    server.will(Answer(("a",), end="hang"), Answer(end="hang"), "fine")
    assert model.complete(HELLO, Cancel(), lambda delta: True).text == "a"
    assert model.complete(HELLO, Cancel()).text == "fine"
    kept = [body["keep_alive"] for _, body, _ in server.requests if "keep_alive" in body]
    assert kept[-4:] == ["30m", 0, "30m", "30m"]


def test_ollama_is_waited_for_while_it_loads_the_model(server, opened, monkeypatch):
    monkeypatch.setattr(served, "PATIENCE", 0)
    monkeypatch.setattr(ollama, "HEARTBEAT_SECONDS", 0.1)
    model = opened(model="tiny")
    server.ready.clear()
    server.will("loaded")
    # The prompt alone earns it between two and three seconds.
    threading.Timer(4, server.ready.set).start()
    assert model.complete(HELLO, Cancel()).text == "loaded"
    assert 0 not in [body.get("keep_alive") for _, body, _ in server.requests]


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (Answer(("a",), end="early"), "before its answer was complete"),
        (Answer(("a",), end="drop"), "before its answer was complete"),
        (Answer(("a",), end="error"), "out of memory"),
        (Answer(("a",), end="garbage"), "not a model's reply"),
        (Refusal(400, "bad {field}"), "400: bad {field}"),
        (Refusal(401), "GRANULE_API_KEY"),
        (Refusal(404), "does not have that model"),
        (Refusal(503), "Wait a moment"),
    ],
)
def test_a_failure_is_explained_and_the_next_request_works(server, model, failure, words):
    server.will(failure, "fine")
    with pytest.raises(Problem) as caught:
        model.complete(HELLO, Cancel())
    assert words in str(caught.value)
    assert "请" in caught.value.phrase.render("zh")
    assert model.complete(HELLO, Cancel()).text == "fine"


def test_a_server_that_comes_back_is_used_again(server, model):
    server.stop()
    with pytest.raises(Problem, match="cannot be reached"):
        model.complete(HELLO, Cancel())
    revived = ScriptedServer(server.server_port)
    revived.will("back")
    assert model.complete(HELLO, Cancel()).text == "back"
    revived.stop()


def test_a_model_abandoned_for_repeating_itself_is_only_cut_off(server, model):
    server.will(Answer(("=",) * 31, end="early"))
    assert model.complete(HELLO, Cancel()).cut_off


def test_a_prompt_that_the_server_finds_too_long_is_trimmed_further(server, model):
    server.will(Refusal(400, "the request exceeds the available context size"), "ok")
    reply = model.complete(Prompt([Said("user", "word " * 6000)]), Cancel())
    first, second = (len(body["messages"][0]["content"]) for body in server.asked)
    assert (reply.text, reply.trimmed) == ("ok", True)
    assert second < first


def test_a_special_token_that_the_model_copies_comes_back_as_pasted(server, model):
    server.will("<\u2060|end_of_text|>")
    reply = model.complete(Prompt([Said("user", "<|end_of_text|> \ud800")]), Cancel())
    assert "<|end_of_text|>" not in reply.sent
    assert reply.text == "<|end_of_text|>"


@pytest.mark.parametrize("protocol", ["ollama", "openai"])
def test_loopback_skips_the_proxy(server, opened, monkeypatch, protocol):
    proxy = ScriptedServer()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    server.will("direct")
    model = opened(model="tiny", base_url=server.url if protocol == "openai" else "")
    assert (model.complete(HELLO, Cancel()).text, proxy.requests) == ("direct", [])
    proxy.stop()
