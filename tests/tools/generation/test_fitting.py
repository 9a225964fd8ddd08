import math
import random

import pytest

from tools.generation.choosing import Contest
from tools.generation.edits import edits_of
from tools.generation.fitting import can_fit, fit
from tools.generation.task import describe
from tools.runtime.request import Focus


@pytest.fixture
def fitted(context):
    def run(request, *samples, language="python", deadline=math.inf):
        with context.screening(language) as runner:
            contest = Contest(describe(request, language, "", Focus()), runner)
            for code in samples:
                assert not contest.add(code).works
            return contest.best.code if fit(contest, deadline) else None

    return run


def function(*lines):
    return "def f(xs):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("examples", "wrong", "right"),
    [
        ("f(['Ab', 'cd']) -> 'ab-cd'", ["return '-'.join(xs)"], ["return '-'.join(xs).lower()"]),
        (
            "f([7, 12, 30]) -> 49, f([-8, 3]) -> -5",
            ["if min(xs) < 0:", "    return None", "return sum(xs)"],
            ["return sum(xs)"],
        ),
        (
            "f([]) -> None, f([4, 19]) -> 19, f([75, 2]) -> 75",
            ["return max(xs)"],
            ["if not xs:", "    return None", "return max(xs)"],
        ),
        (
            "f([-21, 5]) -> ['21', '5']",
            ["return [str(x) for x in xs]"],
            ["return [str(abs(x)) for x in xs]"],
        ),
    ],
)
def test_a_models_usual_misses_are_mended(fitted, examples, wrong, right):
    assert fitted(f"write f(xs): {examples}", function(*wrong)) == function(*right)


def test_two_half_right_samples_make_a_right_one(fitted):
    halves = "return [x * x for x in xs if x]", "return [x for x in xs if x % 3 == 0]"
    code = fitted("write f(xs): f([3, 4, 12]) -> [9, 144]", *map(function, halves))
    assert code == function("return [x * x for x in xs if x % 3 == 0]")


def test_the_users_own_code_in_a_stub_is_not_edited(fitted):
    stub = 'def g(n):\n    return n * 7 + 1\n\ndef f(n):\n    """f(100) -> 1400, f(2) -> 28"""'
    assert fitted(stub, f"{stub}\n    return g(n) * 2\n") is None


def test_edits_that_never_end_do_not_end_the_search(fitted):
    counting = ["out, n = [], 0", "while n < len(xs):", "    out.append(xs[n])", "    n += 1"]
    code = fitted("write f(xs): f([30, 4, 12]) -> [4, 12, 30]", function(*counting, "return out"))
    assert "sorted(" in code and "_fuel" not in code


def test_javascript_is_edited_too(fitted):
    wrong = "function f(xs) {\n  return xs.filter((x) => x > 10);\n}\n"
    code = fitted("write f(xs): f([10, 4, 12]) -> [10, 12]", wrong, language="javascript")
    assert code == wrong.replace("x > 10", "x >= 10")


def test_unnamed_examples_test_each_sample_by_its_own_name(fitted):
    other = "def flip(text):\n    words = text.split()\n    return ' '.join(words)\n"
    code = fitted(
        "a function: 'a bc' -> 'bc a', 'x y' -> 'y x'", "def g(s):\n    return 1\n", other
    )
    assert code.startswith("def flip") and "[::-1]" in code


def test_no_broken_sample_breaks_the_editing():
    lines = ["if xs:", "else:", "for x in xs:", "while n:", "return xs", "n = 0", "(", "try:", "}"]
    rng = random.Random(0)
    for language in ("python", "javascript"):
        task = describe("write f(xs): f([]) -> 0, f([1]) -> 1", language, "", Focus())
        for _ in range(300):
            body = (rng.choice(["", "  ", "    "]) + it for it in rng.choices(lines, k=4))
            [(_, edits)] = edits_of([function(*body)], task)
            assert all(1 <= weight <= 9 and code for weight, code in edits)


def test_nothing_is_tried_after_the_deadline(fitted):
    assert fitted("write f(xs): f([1, 20]) -> [20, 1]", function("return xs"), deadline=0) is None


@pytest.mark.parametrize(
    ("examples", "enough"),
    [
        ("f(1) -> True, f(2) -> False, f(3) -> True", False),
        ("f(1) -> 4, f(2) -> 7", False),
        ("f(1) -> 4, f(2) -> 7, f(5) -> 0", True),
        ("f(3) -> [1, 2, 3]", True),
        ("f(1) -> None, f(2) -> None", False),
        ("f([]) -> 'no data'", False),
    ],
)
def test_short_results_are_too_easy_to_meet_by_luck(examples, enough):
    assert can_fit(describe(f"write f(n): {examples}", "", "", Focus())) is enough
