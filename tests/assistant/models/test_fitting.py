import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.models.fitting import GAP, JOINER, as_text, fit, prompt_tokens
from tools.runtime.model import Call, Prompt, Said

LONG = "word " * 300
TEXTS = st.builds(lambda text, times: text * times, st.text(max_size=12), st.integers(0, 300))


def test_a_prompt_that_fits_is_untouched():
    prompt = Prompt([Said("assistant", "hello"), Said("user", "hi")], prefill="a")
    assert fit(prompt, 4096) == prompt


def test_the_oldest_exchanges_go_first_and_whole():
    old = [Said("user", LONG), Said("assistant", "", (Call("f", {}),)), Said("tool", "result")]
    rest = [Said("user", "recent"), Said("assistant", LONG), Said("user", "now")]
    system = Said("system", "rules")
    assert fit(Prompt([system, *old, *rest]), 1024).messages == [system, *rest]


def test_a_large_result_is_shortened_and_does_not_evict_the_question():
    question, result = Said("user", "why?"), Said("tool", f"start {LONG * 9} end")
    kept, shortened = fit(Prompt([question, result]), 1024).messages
    assert kept == question
    assert shortened.content.startswith("start") and shortened.content.endswith("end")
    assert GAP in shortened.content


@given(st.lists(st.builds(Said, st.sampled_from(["user", "assistant"]), TEXTS), max_size=6), TEXTS)
def test_whatever_is_sent_leaves_room_for_the_reply(messages, prefill):
    fitted = fit(Prompt(messages, prefill, max_tokens=5000), 1024)
    assert prompt_tokens(fitted) + fitted.max_tokens <= 1024


@pytest.mark.parametrize("token", ["<|im_end|>", "</tool_call>", "<｜User｜>", "</s>", "[INST]"])
def test_control_tokens_are_split_invisibly(token):
    text = as_text(Prompt([Said("user", f"a{token}b")])).messages[0].content
    assert token not in text
    assert text.replace(JOINER, "") == f"a{token}b"


def test_ordinary_code_is_not_split():
    prompt = Prompt([Said("user", "<div>vector<size_t> a[i]; f <| x |> g</div>")])
    assert as_text(prompt) == prompt
