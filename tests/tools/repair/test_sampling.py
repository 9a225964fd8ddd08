"""What the model writes is offered only if it is a real fix."""

import pytest

from tools.analyze import analyze_code_error
from tools.runtime.model import Reply

CODE = """\
import math

def initials(name):
    # One letter a word.
    letters = name  # to do
    return letters

assert initials("ann lee") == "al"
print(initials("bo yu"))
"""
UNTESTED = "def rate(n):\n    if n > 9:\n        return 2\n\nprint(rate(10) + rate(1))\n"


def saying(function):
    return f"```python\n{function}\n```\nThis fixes it."


def fix(context, code):
    return context.call(analyze_code_error, code_snippet=code)


def test_only_the_failing_function_is_rewritten_and_comments_stay(context, script):
    body = "    letters = ''.join(w[0] for w in name.split())  # mine\n    return  letters"
    script.will_say(saying(f"def initials(name):\n{body}\n\nprint('extra')"))
    result = fix(context, CODE)
    assert result.fixed_code == CODE.replace("= name", "= ''.join(w[0] for w in name.split())")
    assert result.check == "passed"
    assert script.prompts[0].prefill == "```python\ndef initials(name):"


@pytest.mark.parametrize(
    "reply",
    [
        saying(
            'def initials(name):\n    if name == "ann lee":\n        return "al"\n    return name'
        ),
        saying('def initials(name):\n    return "al"'),
        saying("def initials(name):\n    raise SystemExit"),
        Reply("```python\ndef initials(name):\n    return name[::4]", cut_off=True),
    ],
    ids=["special case", "constant", "exit", "cut off"],
)
def test_getting_round_the_test_is_no_fix(context, script, reply):
    script.will_say(reply)
    result = fix(context, CODE)
    assert (result.fixed_code, result.check) == (None, "failed")


@pytest.mark.parametrize(
    "program",
    [
        "import math\nxs = ['a']\ntry:\n    print(math.sqrt(xs))\nexcept TypeError:\n    print(0)",
        "import math\nxs = ['a']",
        "import math\nxs = ['a']\nif False:\n    print(math.sqrt(xs))",
        "import math\nxs = 4\nprint(math.sqrt(xs))",
        "xs = ['a']\nprint(str(xs))",
    ],
    ids=["swallowed", "deleted", "skipped", "other data", "import dropped"],
)
def test_hiding_the_error_is_no_fix(context, script, program):
    script.will_say(*[saying(program)] * 4)
    assert fix(context, "import math\nxs = ['a']\nprint(math.sqrt(xs))\n").fixed_code is None
    assert len(script.prompts) == 4


@pytest.mark.parametrize(("results", "offered"), [((1, 1), True), ((1, 3, 4, 5), False)])
def test_without_tests_two_samples_must_agree(context, script, results, offered):
    start = "def rate(n):\n    if n > 9:\n        return 2\n    return"
    script.will_say(*(saying(f"{start} {it}") for it in results))
    result = fix(context, UNTESTED)
    assert (bool(result.fixed_code), result.check) == (offered, "ran" if offered else "failed")
