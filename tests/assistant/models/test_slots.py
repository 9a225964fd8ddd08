import threading
from contextlib import ExitStack

import pytest

from assistant.models.served import Order
from assistant.models.slots import COPIES, KEEPERS, Slots, can_rewind
from tools.runtime.cancel import Cancel, Stopped
from tools.runtime.model import Said

FIRST, SECOND = (f"Complete this: {words * 9}" for words in ("abc ", "xyz "))


def prompt(text, **options):
    return Order([Said("user", text)], **options)


def used(slots, *texts):
    """The slot of each, counted from the first that copies leave alone."""
    places = []
    for text in texts:
        with slots.one_for(prompt(text), Cancel()) as slot:
            places.append(slot - COPIES + 1)
    return places


def test_a_prompt_goes_back_to_the_slot_that_read_it():
    assert used(Slots(4096), "one", "two", "three", "two", "one more") == [0, 1, 2, 1, 0]


def test_the_latest_prompt_is_not_given_up_for_its_first_words():
    assert used(Slots(4096), FIRST, SECOND, FIRST) == [0, 1, 0]


def test_the_longest_unused_slot_is_overwritten():
    assert used(Slots(4096), *"abcdefag") == [0, 1, 2, 3, 4, 5, 0, 1]


@pytest.mark.parametrize(("rewinds", "places"), [(True, [0, 1, 0, 0]), (False, [0, 1, 2, 2])])
def test_a_partial_match_is_of_use_only_to_a_model_that_can_rewind(rewinds, places):
    assert used(Slots(4096, rewinds), FIRST, "other", SECOND, f"{SECOND} and on") == places


def test_a_hybrid_is_told_by_its_file(hybrid_file, model_loader):
    assert not can_rewind(hybrid_file)
    model = model_loader.get(Cancel())
    assert can_rewind(model._path) == ("-h-" not in model.info.name)


@pytest.mark.parametrize(("admitted", "tokens", "copies"), [(KEEPERS, 10, 1), (2, 475, 4)])
def test_a_request_waits_for_a_slot_and_for_room(admitted, tokens, copies):
    slots, asked, cancel = Slots(4096), prompt("a", max_tokens=tokens, copies=copies), Cancel()
    with ExitStack() as held:
        places = {held.enter_context(slots.one_for(asked, cancel)) for _ in range(admitted)}
        assert len(places) == admitted
        threading.Timer(0.05, cancel.set).start()
        with pytest.raises(Stopped):
            held.enter_context(slots.one_for(asked, cancel))
    assert used(slots, "a")[0] in range(admitted)
