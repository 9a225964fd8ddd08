import threading
from contextlib import ExitStack

import pytest

from assistant.models.slots import Slots
from tools.runtime.cancel import Cancel, Stopped
from tools.runtime.model import Prompt, Said


def prompt(text, **options):
    return Prompt([Said("user", text)], **options)


def used(slots, *texts):
    places = []
    for text in texts:
        with slots.one_for(prompt(text), Cancel()) as slot:
            places.append(slot)
    return places


def test_a_prompt_goes_back_to_the_slot_that_read_it():
    assert used(Slots(4, 4096), "one", "two", "three", "two", "one more") == [0, 1, 2, 1, 0]


def test_the_latest_prompt_is_not_given_up_for_its_first_words():
    first, second = (f"Complete this: {words * 9}" for words in ("abc ", "xyz "))
    assert used(Slots(4, 4096), first, second, first) == [0, 1, 0]


def test_the_longest_unused_slot_is_overwritten():
    assert used(Slots(2, 4096), "a", "b", "a", "c") == [0, 1, 0, 1]


@pytest.mark.parametrize(("count", "tokens"), [(2, 10), (8, 1900)])
def test_a_request_waits_for_a_slot_and_for_room(count, tokens):
    slots, asked, cancel = Slots(count, 4096), prompt("a", max_tokens=tokens), Cancel()
    with ExitStack() as held:
        assert {held.enter_context(slots.one_for(asked, cancel)) for _ in range(2)} == {0, 1}
        threading.Timer(0.05, cancel.set).start()
        with pytest.raises(Stopped):
            held.enter_context(slots.one_for(asked, cancel))
    assert used(slots, "a") in ([0], [1])
