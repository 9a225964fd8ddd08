"""Whether messages, dialogues and pasted errors are understood.

    python -m benchmarks.understanding [routing] [dialogues] [tracebacks] [--cases FOLDER]

The cases were written and labelled by a model that had not seen Granule's code or examples.
"""

import argparse
import math
import statistics
import time
from collections import defaultdict
from pathlib import Path, PureWindowsPath

from assistant.conversation import Conversation
from benchmarks.suites import CASES, is_explained, rows, started
from tools.runtime.events import ToolCall, ToolResult
from tools.runtime.translations import HAN


class Chat:
    def __init__(self, assistant, times):
        self.assistant, self.conversation, self.times = assistant, Conversation(), times

    def send(self, text):
        """Each call of the turn, as its name, its arguments and its result's data."""
        began, calls, data = time.monotonic(), [], {}
        for event in self.assistant.answer(self.conversation, text):
            if isinstance(event, ToolCall) and not event.parent:
                self.times["first step"] += [] if calls else [time.monotonic() - began]
                calls.append(event)
            elif isinstance(event, ToolResult):
                data[event.id] = event.data
        self.times["turn"].append(time.monotonic() - began)
        return [(call.name, call.arguments, data.get(call.id, {})) for call in calls]


def agrees(name, got, wanted):
    if name == "value":
        return got is not None and math.isclose(got, wanted, rel_tol=1e-4)
    if name == "tags":
        return sorted(map(str.lower, got or [])) == sorted(map(str.lower, wanted))
    return str(got).strip().lower() == str(wanted).strip().lower()


def routing(chat, case):
    calls = chat.send(case["text"])
    marks = {"tool": [name for name, _, _ in calls] == [case["tool"]][: case["tool"] != "none"]}
    if case["args"]:
        got = calls[0][2] | calls[0][1] if calls and calls[0][0] == case["tool"] else {}
        marks["arguments"] = all(agrees(k, got.get(k), v) for k, v in case["args"].items())
    return marks


def dialogues(chat, case):
    right = True
    for turn in case["turns"]:
        calls = chat.send(turn["text"])
        right &= [name for name, _, _ in calls] == turn["tools"]
        if "value" in turn:
            right &= any(agrees("value", data.get("value"), turn["value"]) for *_, data in calls)
    return {"whole dialogue": right}


def tracebacks(chat, case):
    data = next((data for *_, data in chat.send(case["text"])), {})
    got = {
        "error_type": (data.get("error_type") or "").rpartition(".")[2],
        "file": PureWindowsPath(data.get("file") or "").name,
        "line": data.get("line"),
    }
    labels = (case, case | case.get("also_acceptable", {}))
    marks = {
        "located": any(all(label[k] in (None, v) for k, v in got.items()) for label in labels),
        "explained": is_explained(case, f"{data.get('cause')} {data.get('advice')}"),
    }
    if HAN.search(case["text"]):
        marks["in Chinese"] = bool(HAN.search(data.get("cause") or ""))
    return marks


def main():
    suites = {each.__name__: each for each in (routing, dialogues, tracebacks)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(suites))
    parser.add_argument("--cases", type=Path, default=CASES)
    options = parser.parse_args()
    with started() as assistant:
        for name in options.suites:
            marks, times = defaultdict(list), defaultdict(list)
            for case in rows(options.cases / f"{name}.jsonl"):
                for mark, right in suites[name](Chat(assistant, times), case).items():
                    marks[mark].append(right)
                    if not right:
                        print(f"  {case['id']}: {mark} missed", flush=True)
            figures = [f"{mark} {sum(each)} of {len(each)}" for mark, each in marks.items()]
            figures += [
                f"median {k} {statistics.median(v) * 1000:.0f} ms" for k, v in times.items()
            ]
            model = assistant.services.model.value
            print(f"{name}: {'; '.join(figures)} ({model.info.name if model else 'no model'})")


if __name__ == "__main__":
    main()
