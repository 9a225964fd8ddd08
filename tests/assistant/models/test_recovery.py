import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.models.recovery import written_calls
from tools.runtime.model import Call

PARAMETERS = {"add": ["a", "b"]}
ARGUMENTS = st.fixed_dictionaries({"a": st.text(), "b": st.integers() | st.lists(st.text())})
FRAGMENTS = ["<tool_call>", "</tool_call>", "```\n", "add", '"name"', '"arguments"', "\0", "a="]


@pytest.mark.parametrize(
    "text",
    [
        "add(1, b='x')",
        "[Add(a=1, b='x')]",
        "```python\ntools.add(1, 'x')\n```",
        "```python\r\nadd(1, 'x')\r\n```\r\n",
        'add {"a": 1, "b": "x"}',
        '{"name": "add", "a": 1, "b": "x"}',
        '{"tool": "add", "parameters": {"a": 1, "b": "x"}}',
        '{"tool_calls": [{"function": {"name": "add", "arguments": {"a": 1, "b": "x"}}}]}',
        'I will call {"name": "add", "arguments": {"a": 1, "b": "x"}} for you.',
    ],
)
def test_other_spellings_of_a_call(text):
    (call,) = written_calls(text, PARAMETERS)
    assert call.name.lower().endswith("add")
    assert call.arguments == {"a": 1, "b": "x"}


@pytest.mark.parametrize("layout", ["{}\n{}", "[{}, {}]", "<tool_call>{}<tool_call>{}"])
def test_several_calls_are_all_found(layout):
    text = layout.format(*(json.dumps({"name": "add", "arguments": {"a": a}}) for a in (1, 2)))
    assert written_calls(text, PARAMETERS) == [Call("add", {"a": 1}), Call("add", {"a": 2})]


def test_a_python_argument_is_read_and_never_evaluated():
    assert written_calls("add(6*7, true)", PARAMETERS) == [Call("add", {"a": "6*7", "b": True})]


def test_a_tag_inside_an_argument_does_not_end_the_call():
    call = {"name": "add", "arguments": {"a": "what is <tool_call>?"}}
    assert written_calls(json.dumps(call), PARAMETERS) == [Call(**call)]


@given(ARGUMENTS)
def test_arguments_survive_either_spelling(arguments):
    as_json = json.dumps({"name": "add", "arguments": arguments})
    as_python = "add(a={a!r}, b={b!r})".format(**arguments)
    for text in (as_json, f"<tool_call>{as_json}</tool_call>", as_python):
        assert written_calls(text, PARAMETERS) == [Call("add", arguments)]


@given(st.lists(st.sampled_from([*FRAGMENTS, *"{}[]():,'\"\\\n1"])).map("".join))
def test_any_text_gives_well_typed_calls_or_none(text):
    for call in written_calls(text, PARAMETERS):
        assert isinstance(call.name, str) and isinstance(call.arguments, dict)


@pytest.mark.parametrize("opening", ["{", "[", '{"a":', "add("])
def test_endless_nesting_is_no_call(opening):
    assert written_calls(opening * 3000, PARAMETERS) == []
