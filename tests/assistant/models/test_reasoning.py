"""Models that think, and servers that refuse part of a request."""

import pytest

from tests.scripted_server import Answer, Refusal
from tools.runtime.cancel import Cancel
from tools.runtime.model import Prompt, Said
from tools.runtime.translations import Problem

ASK = Prompt([Said("user", "hello")], stop=["\n\n"], max_tokens=9)
WORDS = ("The whole ", "answer.\n", "\nAnd more")


def limits(body):
    options = body.get("options", body)
    return options.get("num_predict", options.get("max_tokens")), options.get("stop")


@pytest.mark.parametrize(
    ("abilities", "architecture", "start", "think", "tokens"),
    [
        ([], "llama", "", None, 9),
        (["thinking"], "qwen3", "<think>\n\n</think>\n\n", False, 9),
        (["thinking"], "qwen3", "<think>\n", True, 4105),
        (["thinking"], "gptoss", "", "low", 4105),
    ],
)
def test_ollama_is_asked_for_as_little_thinking_as_the_model_allows(
    server, opened, abilities, architecture, start, think, tokens
):
    facts = {"general.architecture": architecture}
    server.models["m"] = {"capabilities": ["completion", *abilities], "model_info": facts}
    server.answer_start = start
    server.will("Yes.")
    assert opened(model="m").complete(ASK, Cancel()).text == "Yes."
    assert (server.asked[0].get("think"), limits(server.asked[0])[0]) == (think, tokens)


@pytest.mark.parametrize(
    "answer",
    [
        Answer(WORDS, thoughts=("Hm.", "\n\n")),
        Answer(("<think>", "Hm.\n\n", "</th", "ink>\n", "\n", *WORDS)),
    ],
    ids=["apart", "in the text"],
)
def test_a_model_that_thinks_regardless_is_given_room_and_only_its_answer_is_heard(
    server, model, answer
):
    server.will(answer, answer, answer)
    for _ in range(2):
        heard = []
        reply = model.complete(ASK, Cancel(), heard.append)
        assert (reply.text, "".join(heard), reply.cut_off) == ("The whole answer.",) * 2 + (False,)
    assert list(map(limits, server.asked)) == [(9, ["\n\n"]), (4105, None), (4105, None)]


def test_any_openai_server_is_told_not_to_think(server, opened):
    server.will("Yes.")
    opened(base_url=server.url).complete(ASK, Cancel())
    assert server.asked[0]["chat_template_kwargs"] == {"enable_thinking": False}


def test_what_newer_openai_models_refuse_is_left_out_from_then_on(server, opened):
    refusals = [
        "Unknown parameter: 'chat_template_kwargs'.",
        "Unsupported parameter: 'max_tokens' is not supported with this model. "
        "Use 'max_completion_tokens' instead.",
        "Unsupported value: 'temperature' does not support 0.3 with this model.",
    ]
    server.will(*(Refusal(400, words) for words in refusals), Answer(WORDS), Answer(WORDS))
    model = opened(base_url=server.url)
    assert [model.complete(ASK, Cancel()).text for _ in range(2)] == ["The whole answer."] * 2
    body = server.asked[-1]
    assert not body.keys() & {"chat_template_kwargs", "max_tokens", "temperature", "stop"}
    assert (body["max_completion_tokens"], body["reasoning_effort"]) == (4105, "low")


def test_a_field_is_sent_again_if_leaving_it_out_did_not_help(server, opened):
    refusal = Refusal(400, "bad messages in {'temperature': 0.3}")
    server.will(refusal, refusal, "Yes.")
    model = opened(base_url=server.url)
    with pytest.raises(Problem, match="bad messages"):
        model.complete(ASK, Cancel())
    model.complete(ASK, Cancel())
    assert ["temperature" in body for body in server.asked] == [True, False, True]
