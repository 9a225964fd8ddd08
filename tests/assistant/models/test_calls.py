import json
from dataclasses import replace
from enum import StrEnum

import pytest
from pydantic import BaseModel

from assistant.models.calls import request_calls
from tests.parts import loaded
from tests.scripted_server import Answer, Refusal
from tools.runtime.context import Context
from tools.runtime.model import Call, Said
from tools.runtime.tool import Pasted, tool
from tools.runtime.translations import Problem

CODE, ERROR = "def f():\r\n\treturn 1\r\n", "KeyError: 'a'"
PASTED = {"code_1": CODE, "error_1": ERROR}
OSLO = Call("get_weather", {"city": "Oslo"})
WRITTEN = '{"name": "get_weather", "arguments": {"city": "Oslo"}}'


class Unit(StrEnum):
    CELSIUS = "celsius"
    KELVIN = "kelvin"


class Tree(BaseModel):
    title: str
    children: list["Tree"] = []


@tool()
def get_weather(city: str, days: int = 1, unit: Unit | None = None) -> None:
    """Get the weather."""


@tool()
def save(code: Pasted, tags: list[str] | None = None) -> None:
    """Save code."""


@tool()
def analyze(error_message: Pasted = "", code_snippet: Pasted = "") -> None:
    """Explain an error."""


@tool()
def plant(tree: Tree) -> None:
    """Plant a tree."""


@pytest.fixture
def ask(model, context):
    services = replace(context.services, model=loaded(model))

    def ask(*after, tools=(get_weather, save, analyze), pasted=PASTED, required=True):
        messages = [Said("user", "a request"), *after]
        return request_calls(Context(services), messages, tools, pasted, required=required)

    return ask


def native(*calls, end="stop"):
    return Answer(calls=calls, end=end)


def schema_of(body):
    return body.get("format") or body["response_format"]["json_schema"]["schema"]


SHAPES = {
    "native": native(("get_weather", {"city": "Oslo"})),
    "wrong case": native(("Get_Weather", {"City": "Oslo"})),
    "namespaced": native(("functions.getWeather", {"city": "Oslo"})),
    "repeated": native(*[("get_weather", {"city": "Oslo"})] * 3),
    "with an unknown tool": native(("fly", {}), ("get_weather", {"city": "Oslo"})),
    "with idle arguments": native(("get_weather", {"city": "Oslo", "unit": "", "x": 1})),
    "tags split across chunks": Answer(tuple(f"Sure.\n<tool_call>\n{WRITTEN}\n</tool_call>")),
    "unclosed tag": f"<tool_call>{WRITTEN}",
    "in a list": f"<|tool_call|>[{WRITTEN}]",
    "fenced": f"Calling:\n```json\n{WRITTEN}\n```",
    "arguments as a string": json.dumps({"name": "get_weather", "arguments": '{"city": "Oslo"}'}),
    "broken JSON": "<tool_call>{name: 'get_weather', \"arguments\": {'city': 'Oslo',}</tool_call>",
    "Python": "<tool_call>get_weather(city='Oslo')</tool_call>",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_call_at_the_first_attempt(server, ask, shape):
    server.will(SHAPES[shape])
    reply = ask()
    assert (reply.calls, reply.text, len(server.asked)) == ((OSLO,), "", 1)


@pytest.mark.parametrize("model", ["openai"], indirect=True)
@pytest.mark.parametrize("arguments", ["{'city': 'Oslo',", json.dumps('{"city": "Oslo"}')])
def test_streamed_arguments_are_repaired(server, ask, arguments):
    server.will(native(("get_weather", arguments)))
    assert ask().calls == (OSLO,)


def test_several_calls_keep_their_order_and_get_their_types(server, ask):
    server.will(
        native(
            ("get_weather", {"city": "哈尔滨", "days": "3", "unit": "Kelvin"}),
            ("save", {"code": "code_1", "tags": "a, b"}),
        )
    )
    assert ask().calls == (
        Call("get_weather", {"city": "哈尔滨", "days": 3, "unit": Unit.KELVIN}),
        Call("save", {"code": CODE, "tags": ["a", "b"]}),
    )


FAILURES = {
    "empty": Answer(),
    "unknown tool": native(("fly", {"city": "Oslo"})),
    "unknown tool as text": '{"name": "fly", "arguments": {}}',
    "missing argument": native(("get_weather", {})),
    "wrong type": native(("get_weather", {"city": "Oslo", "days": "soon"})),
    "beyond repair": "<tool_call>???",
    "cut off": Answer(('{"name": "get_weather", "arguments": {"city": "Os',), end="length"),
    "tools refused": Refusal(400, "tiny does not support tools"),
    "unparsed by the server": Answer(end="error"),
}


@pytest.mark.parametrize("required", [True, False])
@pytest.mark.parametrize("failure", FAILURES)
def test_a_failed_call_is_retried_reworded_and_with_a_schema(server, ask, failure, required):
    server.will(FAILURES[failure], WRITTEN)
    assert ask(required=required).calls == (OSLO,)
    first, second = server.asked
    assert first["tools"] and not second.get("tools")
    assert len(schema_of(second)["anyOf"]) == (3 if required else 4)
    assert first["messages"][-1]["content"] != second["messages"][-1]["content"]
    assert first.get("options", first)["temperature"] == 0


def test_two_failures_give_nothing(server, ask):
    server.will("It is sunny.", "Still sunny.")
    reply = ask()
    assert (reply.calls, reply.text) == ((), "")


@pytest.mark.parametrize(
    "failure", [Refusal(404), Refusal(503), native(("get_weather", {"city": "Oslo"}), end="early")]
)
def test_a_server_in_trouble_is_reported_and_not_retried(server, ask, failure):
    server.will(failure)
    with pytest.raises(Problem):
        ask()
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    "text",
    ["Hello.", 'Use:\n```json\n{"name": "app"}\n```', "```python\nx = 1\nsave(x)\n```"],
)
def test_the_model_may_answer_when_no_call_is_required(server, ask, text):
    server.will(text)
    reply = ask(required=False)
    assert (reply.text, reply.calls) == (text, ())


def test_a_model_without_tools_answers_or_calls_through_a_schema(server, model, ask):
    model.info = replace(model.info, supports_tools=False)
    server.will(WRITTEN, '{"answer": "It is 4 °C."}')
    assert ask(required=False).calls == (OSLO,)
    history = Said("assistant", "", (OSLO,)), Said("tool", "4 °C", tool_name="get_weather")
    assert ask(*history, required=False).text == "It is 4 °C."
    *_, call, result = server.asked[1]["messages"]
    assert (call["content"], result["role"]) == (WRITTEN, "user")
    assert "4 °C" in result["content"]


@pytest.mark.parametrize("model", ["ollama"], indirect=True)
def test_with_one_tool_the_model_writes_only_the_arguments(server, model, ask):
    model.info = replace(model.info, supports_tools=False)
    server.will('{"city": "Oslo"}')
    assert ask(tools=[get_weather]).calls == (OSLO,)
    assert schema_of(server.asked[0])["required"] == ["city"]


def test_a_call_already_made_is_not_made_again_nor_its_paste_sent(server, ask):
    server.will(native(("save", {"code": "code_1"})))
    history = Said("assistant", "", (Call("save", {"code": CODE}),)), Said("tool", "saved")
    assert ask(*history, required=False).calls == ()
    assert len(server.asked) == 1
    assert "return 1" not in json.dumps(server.asked)


def test_a_paste_is_offered_by_the_labels_of_its_kind(server, ask):
    server.will(native(("analyze", {"error_message": "Error 1", "code_snippet": "code_1"})))
    assert ask(tools=[analyze]).calls[0].arguments == {"error_message": ERROR, "code_snippet": CODE}
    offered = server.asked[0]["tools"][0]["function"]["parameters"]["properties"]
    assert [one["enum"] for one in offered.values()] == [["error_1"], ["code_1"]]


def test_retyped_or_invented_code_never_reaches_a_tool(server, ask):
    server.will(
        native(("save", {"code": "def f():\n  return 2"}), ("analyze", {"code_snippet": "g()"}))
    )
    assert ask().calls == (Call("save", {"code": CODE}), Call("analyze", {}))


def test_a_tool_that_needs_a_paste_is_not_offered_without_one(server, ask):
    assert (ask(tools=[save], pasted={}).calls, server.asked) == ((), [])


def test_nested_types_are_offered_without_references(server, ask):
    server.will(native(("plant", {"tree": '{"title": "oak"}'})))
    assert ask(tools=[plant]).calls == (Call("plant", {"tree": Tree(title="oak")}),)
    assert "$ref" not in json.dumps(server.asked)
