import threading

import pytest

from assistant.ui.fairness import FairQueue
from tools.runtime.cancel import Cancel, Stopped


def test_asking_for_more_gains_nothing(until):
    queue, served = FairQueue(), []

    def ask(visitor):
        with queue.slot(visitor, 1, Cancel()):
            served.append(visitor)

    threads = [threading.Thread(target=ask, args=[name]) for name in ("ann", "ann", "bob", "cy")]
    with queue.slot("ann", 1, Cancel()):
        for count, thread in enumerate(threads, 1):
            thread.start()
            until(lambda count=count: len(queue._waiting) == count)
        assert queue.wait_of("ann") is None
        assert [queue.wait_of(name).place for name in ("bob", "cy")] == [1, 2]
    for thread in threads:
        thread.join()
    assert served == ["bob", "cy", "ann", "ann"]


def test_stopping_leaves_the_queue():
    queue, cancel = FairQueue(), Cancel()
    cancel.set()
    with queue.slot("ann", 1, Cancel()):
        with pytest.raises(Stopped), queue.slot("bob", 1, cancel):
            pass
        assert queue.wait_of("bob") is None
