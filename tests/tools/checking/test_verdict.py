import pytest

from tools.checking.examples import find_examples
from tools.checking.trials import trial_calls
from tools.checking.verdict import judge
from tools.runtime.cancel import Cancel

DOUBLE = "def f(n):\n    return n * 2\n"


@pytest.fixture(scope="module")
def verdict(sandbox_loader):
    with sandbox_loader.get(Cancel()).screening(Cancel()) as runner:
        yield lambda code, words="", language="python", **options: judge(
            code, language, find_examples(words, language), runner, **options
        )


@pytest.mark.parametrize(
    ("code", "words", "check"),
    [
        (DOUBLE, "f(2) -> 4, f(0) -> 0", "passed"),
        (DOUBLE, "f(2) -> 4, f(3) -> 7", "failed"),
        (DOUBLE, "f(2) -> '4'", "failed"),
        (DOUBLE, "g(2) -> 4", "failed"),
        (DOUBLE, "Input: 2\nOutput: 4", "passed"),
        (DOUBLE, "abs(-3) -> 3", "ran"),
        (DOUBLE, "f(None) should raise TypeError", "passed"),
        (DOUBLE, "f(None) should raise ValueError", "failed"),
        (DOUBLE, "f(1) should raise an error", "failed"),
        (DOUBLE, "g(1) should raise an error", "failed"),
        ("def f(n):\n    return n + 0.2\n", "f(0.1) -> 0.3", "ran"),
        ("def f(n):\n    return n + 0.24\n", "f(0.1) -> 0.3", "failed"),
        ("def f(n):\n    print(n * 2)\n", "f(2) -> 4", "failed"),
        ("def f(n):\n    print(n * 2)\n", "f(2) prints 4", "passed"),
        ("def f():\n    return {'b': 1, 'a': 2}\n", "f() -> {'a': 2, 'b': 1}", "passed"),
        ("def f():\n    return (1, 2)\n", "f() -> [1, 2]", "failed"),
        (f"{DOUBLE}raise SystemExit(0)\n", "f(2) -> 5", "failed"),
        ("class S(list): ...\n", ">>> s = S()\n>>> s.append(1)\n>>> s.pop()\n1", "passed"),
    ],
)
def test_only_examples_that_hold_earn_passed(verdict, code, words, check):
    assert verdict(code, words).check == check


@pytest.mark.parametrize(
    ("body", "words", "check"),
    [
        ("({ b: [n], a: null })", "f(2) -> {'a': None, 'b': [2]}", "passed"),
        ("Promise.resolve(n)", "f(2) -> 2", "passed"),
        ("String(n)", "f(2) -> 2", "failed"),
        ("({})", "f(2) -> []", "failed"),
        ("new Map([[n, 1]])", "f(2) -> {}", "failed"),
        ("[n, n]", "f(2) -> [2]", "failed"),
        ("n + 1", "", "ran"),
        ("n + missing", "", "failed"),
    ],
)
@pytest.mark.parametrize("language", ["javascript", "typescript"])
def test_javascript_is_compared_deeply_and_strictly(verdict, language, body, words, check):
    assert verdict(f"const f = (n) => {body};\n", words, language).check == check


def test_asserts_count_only_if_the_user_wrote_them_and_they_ran(verdict):
    tested = f"{DOUBLE}assert f(2) == 4\n"
    assert verdict(tested, users_code=True).check == "passed"
    assert verdict(tested).check == "ran"
    for code in (
        f"{DOUBLE}def test_f():\n    assert f(2) == 5\n",
        f"{DOUBLE}try:\n    assert f(2) == 5\nexcept AssertionError:\n    pass\n",
        "def f(n):\n    raise SystemExit\nassert f(1) == 2\n",
        "def f(n):\n    assert n > 0\nf(1)\n",
    ):
        assert verdict(code, users_code=True).check != "passed"


@pytest.mark.parametrize(
    ("code", "check"),
    [
        ("print(1)\n", "ran"),
        ("import math\n", "parsed"),
        ("def f(n):\n    return missing(n)\n", "failed"),
        ("def f(n):\n    return missing(n)\nif False:\n    f(1)\n", "failed"),
        ("def f(shape):\n    return shape.area()\n", "parsed"),
        ("import numpy\n", "parsed"),
        ("def f(:\n", "failed"),
    ],
)
def test_ran_needs_the_code_that_matters_to_run(verdict, code, check):
    assert verdict(code).check == check


@pytest.mark.parametrize(
    "code",
    [
        "def f(a):\n    return a.upper()\n",
        "def f(a: dict, *, b: list[str]):\n    return a.copy(), b[0].upper()\n",
        "def f(grid):\n    return grid[0][1] + 1\n",
        "def f(n):\n    yield from range(n)\n",
        "async def f(text):\n    return text.split()\n",
        "def twice(func):\n    def inner(x):\n        return func(func(x))\n    return inner\n",
        "class Stack(list):\n    def push(self, item):\n        self.append(item)\n"
        "    def top(self):\n        return self[-1]\n",
    ],
)
def test_trial_calls_suit_the_code(verdict, code):
    found = verdict(code)
    assert found.check == "ran"
    assert [it.call for it in found.observations] == trial_calls(code, "python")


def test_code_that_is_not_run_is_labelled_so():
    assert judge(DOUBLE, "python", find_examples("f(2) -> 4", "python"), None).check == "parsed"
    assert judge("fn main() {}", "rust", (), None).check == "parsed"
    assert judge("fn main() {", "rust", (), None).check == "failed"
    assert judge("FROM scratch", "dockerfile", (), None).check == "unchecked"
