import math
import threading
import time

from tools.runtime.model import ModelInfo, Prompt, Said
from tools.sampling.waves import Wave, draw

PROMPT = Prompt([Said("user", "go")])


def test_a_wave_is_split_into_what_one_reading_can_give(context, script):
    sizes, sample = [], script.sample
    script.sample = lambda *given: sizes.append(len(given[2])) or sample(*given)
    script.info = ModelInfo("any", "script", copies=4)
    script.will_say(*"abcdef")
    replies = [reply.text for _, reply in draw(context, [Wave(PROMPT, 6)], lambda: math.inf)]
    assert (sorted(replies), sizes) == (list("abcdef"), [4, 2])


def test_a_reply_that_is_still_being_written_is_stopped_at_the_deadline(context, script):
    began, stopped = threading.Event(), threading.Event()

    def stall(prompt, cancel, listen=None):
        with cancel.interrupting(stopped.set):
            began.set()
            stopped.wait(120)

    script.complete = stall
    assert not list(draw(context, [Wave(PROMPT)], lambda: time.monotonic() + 0.1 - began.is_set()))
    assert stopped.is_set()
