"""Reading tool calls out of whatever a model wrote. Nothing here is executed."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tools.runtime.model import Call

MAX_LENGTH = 20_000
TAGGED = re.compile(r"<\|?tool_call\|?>(.*?)(?=</?\|?tool_call\|?>|\Z)", re.S | re.I)
FENCED = re.compile(r"^```\w*\r?\n(.*?)(?:^```|\Z)", re.S | re.M)
NAME_KEYS = ("name", "tool", "function", "tool_name")
ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")


def plain_name(name: str) -> str:
    """`functions.getWeather`, `Get-Weather` and `get_weather` are one name."""
    return re.sub(r"[\W_]", "", name.rpartition(".")[2]).casefold()


def read_json(text: str) -> Any:
    """The value in `text`, repaired if need be; None if there is none."""
    try:
        try:
            return json.loads(text, strict=False)
        except ValueError:
            import json_repair

            return json_repair.loads(text[:MAX_LENGTH], skip_json_loads=True)
    except (ValueError, RecursionError):
        return None


def read_arguments(value: object) -> dict[str, Any]:
    """Arguments arrive as an object, as its JSON, or as the JSON of that."""
    for _ in range(2):
        if isinstance(value, str):
            value = read_json(value)
    return dict(value) if isinstance(value, Mapping) else {}


def written_calls(text: str, parameters: Mapping[str, Sequence[str]]) -> list[Call]:
    """The calls in `text`. `parameters` gives each tool's, in order, by its `plain_name`."""
    text = text[:MAX_LENGTH]
    calls: list[Call] = []
    bare = text.lstrip().startswith("{")
    for part in [text] if bare else TAGGED.findall(text) or FENCED.findall(text) or [text]:
        found = _python_calls(part.strip().strip("`"), parameters)
        if not found and (opening := re.search(r"\{", part)):
            # A name may stand before its arguments, as in `calculate {"expression": "1"}`.
            before = plain_name(part[: opening.start()])
            values = list(_json_values(part[opening.start() :]))
            if before in parameters:
                values = [{"name": before, "arguments": values[0]}]
            found = list(_json_calls(values))
        calls += found
    return calls


def _json_values(text: str) -> Iterator[object]:
    """One at a time, because repair keeps only the last of several objects of the same shape."""
    decoder, start = json.JSONDecoder(strict=False), 0
    while (start := text.find("{", start)) >= 0:
        try:
            value, start = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            value, start = read_json(text[start:]), len(text)
        yield value


def _json_calls(value: object) -> Iterator[Call]:
    if isinstance(value, list):
        for item in value:
            yield from _json_calls(item)
    elif isinstance(value, dict):
        name_key = next((key for key in NAME_KEYS if isinstance(value.get(key), str)), None)
        if name_key:
            rest = {key: item for key, item in value.items() if key != name_key}
            arguments = next((rest[key] for key in ARGUMENT_KEYS if key in rest), rest)
            yield Call(value[name_key], read_arguments(arguments))
        else:
            for key in ("function", "function_call", "tool_call", "tool_calls"):
                yield from _json_calls(value.get(key))


def _python_calls(text: str, parameters: Mapping[str, Sequence[str]]) -> list[Call]:
    """Only text that is nothing but calls of tools, so that a program is never taken for one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    calls = []
    for statement in statements:
        value = statement.value if isinstance(statement, ast.Expr) else None
        for node in value.elts if isinstance(value, ast.List | ast.Tuple) else [value]:
            if not isinstance(node, ast.Call):
                return []
            name = ast.get_source_segment(text, node.func) or ""
            if (names := parameters.get(plain_name(name))) is None:
                return []
            given = [
                *zip(names, node.args, strict=False),
                *((k.arg, k.value) for k in node.keywords),
            ]
            calls.append(Call(name, {key: _literal(item, text) for key, item in given if key}))
    return calls


def _literal(node: ast.expr, text: str) -> object:
    """The value, or else its source: `calculate(6*7)` means the expression."""
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        source = ast.get_source_segment(text, node) or ""
        return {"true": True, "false": False, "null": None}.get(source, source)
