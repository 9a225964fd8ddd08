import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.checking.examples import carry_over, find_examples
from tools.runtime.request import Example


def found(text, language="python"):
    return [(it.call, it.expected) for it in find_examples(text, language)]


@pytest.mark.parametrize(
    "text",
    [
        "f(2) -> 4",
        "f(2) => 4.",
        "f(2)==4",
        "f(2) = 4",
        "f(2) ➞ 4",
        "f(2)  # 4",
        "print(f(2))  # => 4",
        "so `f(2)` should return `4`, thanks",
        "f(2) gives 4 because it doubles",
        "f(2) shoud return 4",
        "I expect f(2) to be 4",
        ">>> f(2)\r\n4\r\n",
        'def f(n):\n    """Double.\n\n    >>> f(2)\n    4\n    """',
        "assert f(2) == 4, 'doubles'",
        "assert 4 == f(2)",
        "expect(f(2)).toBe(4)",
        "assert.strictEqual(f(2), 4);",
        "f(2) 应该是 4",
        "比如f（2）返回4。",
        "f(2) 得到 4，别的不变",
        "f(2)等于4",
        "f(2) 的结果是 4",
        "f(2) returns 5 but should return 4",
        "f(2) gives 5 instead of 4",
        "f(2) should be 4, not 5",
        "f(2) 返回 5，应该是 4",
    ],
)
def test_ordinary_forms_say_the_same(text):
    assert found(text) == [("f(2)", "4")]


@pytest.mark.parametrize(
    "text",
    [
        "write f(n) -> int",
        "def f() -> None: ...",
        "f(n) = f(n - 1) + f(n - 2)",
        "f(2) should not be 4",
        "f(2) 不应该是 4",
        "f(2) != 4",
        "f(2) gives 4 times the input",
        "f(2) returns 5, which is wrong",
        "assert len(items) > 0",
        pytest.param(f"assert f({'1+' * 900}1) == 2", id="too deep"),
        "get and put in O(1), 2 methods",
    ],
)
def test_what_states_no_result_is_no_example(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "example"),
    [
        ("f(-1) should raise ValueError", ("f(-1)", "raise ValueError")),
        ("f(-1) 抛出异常", ("f(-1)", "raise Exception")),
        (">>> f(-1)\nTraceback (most recent call last):\nKeyError: 1", ("f(-1)", "raise KeyError")),
        ("f('Al') prints 'hi Al'", ("f('Al')", "print('hi Al')")),
        ("f(null) is true", ("f(None)", "True")),
        ("f({a: 1}) -> [false]", ("f({'a': 1})", "[False]")),
        ("f(“你好，世界”) 返回 “世界”", ("f('你好，世界')", "'世界'")),
        ("it's simple: f('（') -> ')'", ("f('（')", "')'")),
        ("f('abc') -> cba", ("f('abc')", "'cba'")),
        ("f(9) -> 9 - 5 = 4", ("f(9)", "9 - 5")),
        ("assert f(3)", ("bool(f(3))", "True")),
        ("assert not f(3)", ("not f(3)", "True")),
        ("Input: xs = [1, 2], k = 3\nOutput: 5", ("_([1, 2], 3)", "5")),
        ("输入 [1,2] 输出 3", ("_([1, 2])", "3")),
        ("reverse it: 'ab' -> 'ba'", ("_('ab')", "'ba'")),
    ],
)
def test_special_forms(text, example):
    assert found(text) == [example]


def test_a_doctest_keeps_the_lines_that_prepare_it():
    steps = [("s = Stack()", ""), ("s.push(1)", ""), ("s.pop()", "1")]
    assert found(">>> s = Stack()\n>>> s.push(1)\n>>> s.pop()\n1") == steps


def test_examples_are_respelt_for_another_language():
    examples = [Example("f((1, None), 'a')", "{'k': True}"), Example("s.pop()", "1")]
    assert carry_over(examples, "javascript") == [Example('f([1, null], "a")', '{"k": true}')]


def test_javascript_keeps_what_python_cannot_spell():
    assert found("f([1], x => x) -> undefined", "javascript") == [("f([1], x => x)", "undefined")]


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab ,)'（，"), st.lists, max_leaves=6
)


@given(values, values, st.sampled_from([" -> ", " should be ", " 返回 "]))
def test_any_value_is_read_back(argument, result, link):
    assert found(f"f({argument!r}){link}{result!r}") == [(f"f({argument!r})", repr(result))]


@given(st.lists(st.sampled_from([*"f()[]'\",1 \n", "->", ">>> ", "assert ", "输入"])).map("".join))
def test_any_text_gives_examples_with_a_call(text):
    assert all(it.call for it in find_examples(text, "python") + find_examples(text, "javascript"))
