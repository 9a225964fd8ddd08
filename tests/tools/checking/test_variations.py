import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.checking.variations import further_calls

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-99, 99) | st.text("ab 1", max_size=6),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text("xy", max_size=2), inner, max_size=3)
    ),
    max_leaves=8,
)


def arguments(call):
    return [ast.literal_eval(it) for it in ast.parse(call).body[0].value.args]


@given(st.lists(VALUES, min_size=1, max_size=3))
def test_further_calls_are_new_and_keep_their_types(values):
    call = f"f({', '.join(map(repr, values))})"
    further = further_calls([call], "python")
    assert call not in further
    assert further == further_calls([call], "python")
    assert all(list(map(type, arguments(it))) == list(map(type, values)) for it in further)


def test_lists_that_are_all_in_order_stay_so():
    further = further_calls(["find([1, 4, 9], 4)", "find([2, 3], 7)"], "python")
    assert len(further) > 20
    assert all(arguments(it)[0] == sorted(arguments(it)[0]) for it in further)


def test_a_tables_rows_keep_their_length():
    further = further_calls(["turn([[1, 2], [3, 4]])"], "python")
    assert {len(row) for it in further for row in arguments(it)[0]} == {2}


def test_they_are_spelt_for_the_language():
    assert further_calls(["f(true, null)"], "javascript") == ["f(false, null)"]


@pytest.mark.parametrize("call", ["f()", "f(items)", "f(lambda x: x)", "not python"])
def test_only_plain_values_are_varied(call):
    assert further_calls([call], "python") == []
