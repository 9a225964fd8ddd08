from contextlib import nullcontext
from dataclasses import replace

import pytest

from tests.parts import loaded
from tools.runtime.events import Shown
from tools.runtime.request import Example
from tools.runtime.translations import Problem
from tools.runtime.views import Check
from tools.style import optimize_code_style

UNTIDY = "def check(p):\n    if (p<0)==True: raise ValueError('bad')\n    else: return p"
TIDY = 'def check(p):\n    if p < 0:\n        raise ValueError("bad")\n    return p\n'
LOOP = """def large(numbers):
    found = []
    for i in range(len(numbers)):
        if numbers[i] >= 3:
            found.append(numbers[i])
    return found
"""
COMPREHENSION = "def large(numbers):\n    return [n for n in numbers if n >= 3]\n"


def tidy(context, code, language="python", **rest):
    return context.call(optimize_code_style, code=code, language=language, **rest)


def keys(phrases):
    return [it.key for it in phrases]


@pytest.mark.parametrize(
    "code", [UNTIDY, "\ufeff" + UNTIDY.replace("\n", "\r\n").replace("    ", "\t")]
)
def test_untidy_python_gets_a_diff_reasons_and_a_check(warm, events, code):
    result = tidy(replace(warm, locale="zh"), code)
    assert (result.code, result.check, warm.focus.block.code) == (TIDY, Check.RAN, TIDY)
    assert keys(result.notes) == ["style.same_calls"]
    diff, reasons, *_ = (it.part for it in events if isinstance(it, Shown))
    assert "+    if p < 0:" in diff.patch
    assert "不需要再写 `else`" in reasons.markdown()


def test_the_users_examples_earn_passed(warm):
    warm.focus.examples = [Example("check(2)", "2")]
    assert tidy(warm, UNTIDY).check is Check.PASSED


def test_what_a_snippet_may_need_is_advised_on_and_kept(warm):
    code = "import os\n\n\ndef f(items=[]):\n    unused = print(items)\n"
    result = tidy(warm, code)
    assert result.code == code
    assert {it.rule for it in result.advice} == {"F401", "B006", "F841"}


def test_a_fix_that_behaves_differently_for_some_value_is_not_made(warm):
    code = "def f(flag):\n    if flag == True:\n        return 1\n    return 2\n"
    assert tidy(warm, code).code == code


def test_even_a_safe_fix_is_dropped_if_runs_differ(warm):
    code = 'print(open(__file__).read().count("r" + "ange(0"), list(range(0, 2)))\n'
    result = tidy(warm, code)
    assert (result.code, keys(result.notes)) == (code, ["style.dropped"])


def test_a_fix_never_costs_a_comment(warm):
    assert (
        "# why"
        in tidy(
            warm, "def f(x):\n    if x:\n        # why\n        return True\n    return False"
        ).code
    )


def test_a_fragment_is_compared_but_not_said_to_have_run(warm):
    result = tidy(
        warm, "if day == 'sat' or day == 'sun':\n    rest = True\nelse:\n    rest = False"
    )
    assert (result.code, result.check) == ('rest = day in {"sat", "sun"}\n', Check.PARSED)


def test_names_change_only_when_asked(warm):
    code = 'def getArea(W, H=1):\n    return W * H  # W\n\n\nprint(getArea(2, H=3), "W")\n'
    result = tidy(warm, code)
    assert result.code == code
    renamed = warm.call(optimize_code_style, **result.offer(warm).choices[0].call.arguments)
    assert (
        renamed.code
        == 'def get_area(w, h=1):\n    return w * h  # W\n\n\nprint(get_area(2, h=3), "W")\n'
    )


def test_a_rewrite_is_shown_only_if_it_behaves_the_same(warm, script):
    wrong_at_the_edge = COMPREHENSION.replace(">=", ">")
    empties_its_argument = (
        "def large(numbers):\n    return [n for n in numbers if n >= 3] + (numbers.clear() or [])\n"
    )
    script.will_say(
        *(f"```python\n{it}```" for it in (wrong_at_the_edge, empties_its_argument, COMPREHENSION))
    )
    assert tidy(warm, LOOP, goal="make it pythonic").code == COMPREHENSION
    assert not script.replies


def test_the_model_is_not_asked_for_what_runs_could_not_check(warm, script):
    result = tidy(warm, "def f(user):\n    return user.account.name\n", goal="重构一下")
    assert keys(result.notes) == ["style.cannot_verify"]
    assert not script.prompts


def test_without_a_model_the_tools_still_tidy(warm):
    assert tidy(warm, UNTIDY, goal="refactor").code == TIDY


def test_a_nested_call_that_only_formats_uses_neither_model_nor_sandbox(context, script):
    class Unused:
        languages = ("python",)

        def screening(self, cancel):
            return nullcontext(pytest.fail)

    assert context.model
    services = replace(context.services, sandbox=loaded(Unused()))
    assert tidy(replace(context, services=services, depth=1), LOOP.replace(" = ", "=")).code == LOOP
    assert not script.prompts


def test_a_syntax_error_is_named_and_analysis_offered(warm):
    result = tidy(warm, "x = 1\nif x\n    pass")
    assert not result.ok
    assert "line 2" in result.reason.render("en")
    assert result.offer(warm).choices[0].call.name == "analyze_code_error"


def test_a_projects_settings_apply_only_with_that_project(warm, tmp_path, monkeypatch):
    settings = tmp_path / "ruff.toml"
    settings.write_text("fix = true\nformat.quote-style = 'single'\nlint.select = ['F', 'T20']")
    monkeypatch.chdir(tmp_path)
    code = 'import os\n\nprint("a")\n'
    assert tidy(warm, code).code == code
    project = replace(warm, services=replace(warm.services, project=tmp_path))
    assert tidy(project, code).code == code.replace('"', "'")
    settings.write_text("line-length = 'wide'")
    with pytest.raises(Problem, match=r"ruff\.toml"):
        tidy(project, code)


def test_var_is_replaced_only_where_that_means_the_same(warm):
    code = (
        "function f(n){var 名=n*2;if(n){var b=1}for(var i=0;i<n;i++){名+=i}var c=名;return [b,c]}"
    )
    words = [
        word
        for word in tidy(warm, code, "javascript").code.replace("(", " ").split()
        if word in ("var", "let", "const")
    ]
    assert words == ["let", "var", "let", "const"]


@pytest.mark.parametrize(
    ("language", "code", "line"),
    [
        ("typescript", "function f(a:number){return a}", "function f(a: number) {"),
        ("json", '{"a":[1,2]}', '{ "a": [1, 2] }'),
        ("css", "a{color:red}", "  color: red;"),
        ("sql", "select a,'x,y' from t where a>1", "SELECT a, 'x,y'"),
        ("java", "class A{int f(){return 1;}}", "        return 1;"),
        ("c", "int main(){return 0;}", "    return 0;"),
    ],
)
def test_other_languages_are_formatted(warm, language, code, line):
    assert line in tidy(warm, code, language).code.splitlines()


def test_a_language_without_a_formatter_is_refused(context):
    with pytest.raises(Problem, match="no formatter for Rust"):
        tidy(context, "fn main(){}", "rust")
