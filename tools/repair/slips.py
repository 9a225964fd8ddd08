"""Mending by rule, one slip after another."""

import itertools
import re
from dataclasses import replace

from tools.checking.syntax import syntax_error
from tools.repair.bench import SYNTAX_ERRORS, Attempt, Bench
from tools.repair.guards import changes_asserts
from tools.repair.registry import proposals
from tools.repair.source import Source
from tools.runtime.execution import Crash, Outcome

MOST_SLIPS = 10
MOST_PROPOSALS = 80
MOST_ATTEMPTS = 400
BRANCHES = 2
# Output that shows a value went astray, although nothing was raised.
ASTRAY = re.compile(
    r"<(?:function|bound|built-in|module|class|\S+ object)|\[(?:object|Function)|Promise \{"
    r"|\b(?:None|undefined|NaN)\b"
)
# These follow from the error's own words, so they hold even where the code cannot be run.
EVIDENT = ("spelling", "import", "habit", "python2", "self", "input", "mutation", "await")


def goes_astray(attempt: Attempt) -> bool:
    # `get` gives None without the code ever naming it.
    meant = attempt.code + "None" * (".get(" in attempt.code)
    return any(it not in meant for it in ASTRAY.findall(attempt.run.stdout))


def by_rule(bench: Bench, broken: Attempt) -> Attempt:
    """Code that works, or else the attempt that got furthest."""
    seen, furthest, doubtful = {broken.code}, broken, None

    def mend(attempt: Attempt) -> Attempt | None:
        nonlocal furthest, doubtful
        fault, further = bench.fault(attempt), []
        for edit in itertools.islice(proposals(fault), MOST_PROPOSALS):
            if bench.expired or len(seen) > MOST_ATTEMPTS:
                return None
            if edit.code in seen:
                continue
            seen.add(edit.code)
            is_test = fault.crash.error_type == "AssertionError"
            if is_test and changes_asserts(fault.source, Source(edit.code, bench.language)):
                continue
            tried = bench.attempt(edit.code, (*attempt.whys, edit.why))
            if tried.works and not goes_astray(tried):
                return tried
            # The program may print such things of its own accord, if the edit was a plain one.
            if tried.works and (edit.why in EVIDENT or fault.crash.error_type in SYNTAX_ERRORS):
                doubtful = doubtful or tried
            elif not tried.works and _is_progress(attempt, tried):
                further.append(tried)
        further.sort(key=_reach, reverse=True)
        for tried in further[:BRANCHES] if len(attempt.whys) < MOST_SLIPS and not doubtful else ():
            furthest = max(furthest, tried, key=_reach)
            if mended := mend(tried):
                return mended
        return None

    return mend(broken) or doubtful or furthest


def by_report(bench: Bench, attempt: Attempt, reported: Crash) -> Attempt | None:
    """Mend an error that the user reported in code that the sandbox cannot take that far."""
    fault = replace(bench.fault(attempt), crash=reported)
    for edit in itertools.islice(proposals(fault), MOST_PROPOSALS):
        evident = edit.why in EVIDENT and edit.code != attempt.code
        if evident and not syntax_error(edit.code, bench.language):
            return replace(bench, runner=None).attempt(edit.code, (edit.why,))
    return None


def _reach(attempt: Attempt) -> tuple[bool, bool, int, int]:
    crash, run = attempt.crash, attempt.run
    if crash.error_type in SYNTAX_ERRORS:
        return False, False, 0, crash.line or 0
    return True, run.outcome is Outcome.OK, len(run.lines_run), len(run.stdout)


def _is_progress(before: Attempt, after: Attempt) -> bool:
    was, now = before.crash, after.crash
    if now.error_type == "Timeout":
        return was.error_type in SYNTAX_ERRORS
    same = (was.error_type, was.message) == (now.error_type, now.message)
    if was.error_type in SYNTAX_ERRORS:
        # A parser may report a bad character further down before a bad statement above it.
        return not same or was.line != now.line or after.whys[-1] in ("habit", "python2")
    moved_on = not before.run.lines_run and (now.line or 0) > (was.line or 0)
    return _reach(after) > _reach(before) or (
        _reach(after) == _reach(before) and (not same or moved_on)
    )
