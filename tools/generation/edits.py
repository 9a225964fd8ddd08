"""Single edits that may turn a model's near miss into what was asked.

People and small models go wrong differently. A person's slips are in `tools.repair.mutations`. A
model more often leaves out a last step or a conversion, adds one that nobody asked for, or has the
right condition in one sample and the right loop in another.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tools.checking.examples import SPECIAL
from tools.checking.literals import expression
from tools.checking.verdict import BUILT_IN
from tools.generation.task import Task
from tools.repair.fault import Function, first_statement, parameters
from tools.repair.mutations import Mutation, mutations
from tools.repair.source import Source, lines_of
from tools.runtime.request import Example

LAST_STEPS = (
    *(f"{name}({{}})" for name in ("sum", "len", "max", "min", "abs", "round", "sorted")),
    *(f"{name}({{}})" for name in ("list", "tuple", "str", "int", "bool")),
    *(f"{{}}.{name}()" for name in ("lower", "upper", "strip", "split")),
    *(f"{{}}[{part}]" for part in ("0", "-1", "1:", ":-1", "::-1")),
    *('"".join({})', '" ".join({})', "max(0, {})", "not {}", "-{}", "{} + 1", "{} - 1"),
)
CONVERSIONS = (
    *(f"{name}({{}})" for name in ("abs", "int", "str", "len", "sorted", "set")),
    *("{}.lower()", "{}.split()", "{}[::-1]", "{}[1:]"),
)
FIXED = r"\s*(?:import|from|def|raise|throw)\b|function\b"
EMPTY = ("[]", "''", "()", "{}", "0")
ATOMS = (ast.Name, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp, ast.Constant)

Parts = Mapping[str, Mapping[str, set[str]]]


def edits_of(samples: Sequence[str], task: Task) -> Iterator[tuple[str, Iterator[Mutation]]]:
    """Each sample with its edits, weighted as mutations are."""
    sources = [Source(code, task.language) for code in samples]
    parts: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for source in sources:
        for role, node in _roles(source.tree):
            parts[role][source.text(node)] = _names(node)
    for source in sources:
        yield source.code, _edits(source, task, parts)


def _edits(source: Source, task: Task, parts: Parts) -> Iterator[Mutation]:
    """What the user wrote in a stub is never edited."""
    stub = task.signature.stub
    start = source.line_at(source.code.find(stub) + len(stub)) if stub else 0
    lines = [n for n in source.numbers if n > start and not re.match(FIXED, source.bare(n))]
    yield from mutations(source, lines)
    for function in source.tree.body:
        if isinstance(function, Function) and function.body[-1].lineno > start:
            yield from _added(source, function)
            yield from _dropped(source, function)
            yield from _borrowed(source, function, parts)
            yield from _guarded(source, function, task)


def _added(source: Source, function: Function) -> Iterator[Mutation]:
    results = [it.value for it in source.find(ast.Return, function) if it.value]
    for result in results[-1:]:
        for step in LAST_STEPS:
            yield 7, source.replace(result, step.format(_atom(source, result)))
    for name in _body(function):
        is_read = isinstance(name, ast.Name) and isinstance(name.ctx, ast.Load)
        if is_read and getattr(source.parents[name], "func", None) is not name:
            for conversion in CONVERSIONS:
                yield 5, source.replace(name, conversion.format(source.text(name)))


def _dropped(source: Source, function: Function) -> Iterator[Mutation]:
    for node in _body(function):
        match node:
            case ast.BoolOp(values=sides):
                yield from ((7, source.replace(node, _atom(source, it))) for it in sides)
            case ast.BinOp(left=left, right=right):
                yield from ((6, source.replace(node, _atom(source, it))) for it in (left, right))
            case ast.Call(args=[inner, *_]):
                yield 6, source.replace(node, _atom(source, inner))
            case ast.stmt() if not isinstance(node, ast.Return):
                lines = lines_of(node)
                yield 7, source.splice((source.starts[lines[0] - 1], source.starts[lines[-1]], ""))


def _borrowed(source: Source, function: Function, parts: Parts) -> Iterator[Mutation]:
    """A condition, a sequence or a value from another sample, if its variables exist here."""
    known = _names(function) | set(parameters(function))
    for role, node in _roles(function):
        for text, names in parts[role].items():
            if names <= known:
                yield 7, source.replace(node, text)


def _guarded(source: Source, function: Function, task: Task) -> Iterator[Mutation]:
    """An example with an empty argument states a rule, which no other input can reveal."""
    names = parameters(function)
    for example in task.examples:
        for at, empty in empty_arguments(example).items():
            if at < len(names) and not example.expected.startswith(SPECIAL):
                test = f"if {names[at]} == 0:" if empty == "0" else f"if not {names[at]}:"
                answer = f"{source.step}return {example.expected}"
                yield 9, source.before(first_statement(function).lineno, test, answer)


def empty_arguments(example: Example) -> dict[int, str]:
    call = expression(example.call)
    arguments = map(ast.unparse, call.args if isinstance(call, ast.Call) else ())
    return {at: it for at, it in enumerate(arguments) if it in EMPTY}


def _roles(tree: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    for node in ast.walk(tree):
        match node:
            case ast.If() | ast.While() | ast.IfExp():
                yield "condition", node.test
            case ast.For() | ast.comprehension():
                yield "sequence", node.iter
                yield from (("condition", it) for it in getattr(node, "ifs", ()))
            case ast.Return() | ast.Assign() | ast.AugAssign() if node.value:
                yield "value", node.value
            case ast.ListComp() | ast.GeneratorExp():
                yield "value", node.elt


def _body(function: Function) -> Iterator[ast.AST]:
    start = first_statement(function).lineno
    return (node for it in function.body if it.lineno >= start for node in ast.walk(it))


def _names(node: ast.AST) -> set[str]:
    """The variables that it needs from around it, or that a function has."""
    names = {it.id for it in ast.walk(node) if isinstance(it, ast.Name)} - BUILT_IN
    loops = (it.target for it in ast.walk(node) if isinstance(it, ast.comprehension))
    own = {name for it in loops for name in _names(it)} if isinstance(node, ast.expr) else set()
    return names - own


def _atom(source: Source, node: ast.expr) -> str:
    return source.text(node) if isinstance(node, ATOMS) else f"({source.text(node)})"
