"""Trying small edits against the user's asserts, examples or expected output."""

import ast
import difflib
import re
from dataclasses import replace

from tools.checking.syntax import syntax_error
from tools.checking.trials import trial_calls
from tools.repair.bench import ASSERTION, Attempt, Bench
from tools.repair.fuel import fuelled
from tools.repair.guards import cheats
from tools.repair.mutations import mutations
from tools.repair.source import Source, lines_of
from tools.runtime.execution import Program

MOST_LINES = 60
MOST_MUTANTS = 1200
MOST_RIVALS = 12
# Lighter edits, such as changing a number, meet one or two tests by luck too often.
PLAUSIBLE = 4
ENOUGH_TESTS = 3
# How much weight an edit can make up by keeping the code's other behaviour.
LEEWAY = 3
JAVASCRIPT_TEST = re.compile(r"^(?:console\.)?assert\b.*\);?$", re.M)


def by_search(bench: Bench, broken: Attempt) -> Attempt | None:
    """The likeliest single edit that passes."""
    source = Source(broken.code, bench.language)
    weights: dict[str, int] = {}
    tests = len(bench.examples) + len(ASSERTION.findall(source.masked)) + len(bench.output.split())
    for weight, code in mutations(source, _suspects(source, broken, bool(bench.output))):
        if weight >= PLAUSIBLE or tests >= ENOUGH_TESTS:
            weights[code] = max(weight, weights.get(code, 0))
    quick = replace(bench, seconds=min(bench.seconds, 1))
    passing: list[Attempt] = []
    for code in sorted(weights, key=lambda it: -weights[it])[:MOST_MUTANTS]:
        if bench.expired or (passing and weights[code] < weights[passing[0].code] - LEEWAY):
            break
        if code == broken.code or (syntax_error(code, bench.language) and not bench.newer_syntax):
            continue
        bounded = fuelled(Source(code, bench.language))
        if bounded != code and not quick.attempt(bounded).works:
            continue
        tried = quick.attempt(code, (*broken.whys, "logic"))
        # An edit that leaves lines dead has got round the test rather than met it.
        lost = len(broken.run.lines_run) - len(tried.run.lines_run)
        if tried.works and lost <= 1 and not cheats(broken, tried, bench.language, bench.examples):
            passing.append(tried)
    if len(passing) < 2:
        return next(iter(passing), None)
    return _likeliest(quick, broken, {it.code: weights[it.code] for it in passing[:MOST_RIVALS]})


def _likeliest(bench: Bench, broken: Attempt, weights: dict[str, int]) -> Attempt:
    """A few tests let wrong edits through too, and those tend to change much else.

    Buggy code is right on most inputs, so an edit gains by agreeing with it on other calls, and
    loses by giving one answer to everything. Edits that behave alike pool their weight.
    """
    calls = trial_calls(broken.code, bench.language)
    before = _behaviour(bench, broken.code, calls)
    behaviours = {code: _behaviour(bench, code, calls) for code in weights}
    scores: dict[str, float] = {}
    for code, after in behaviours.items():
        agreed = difflib.SequenceMatcher(None, before, after).ratio()
        constant = len(set(after)) < min(len(set(before)), 2)
        scores[code] = 3.0 ** (weights[code] + LEEWAY * (agreed - constant))

    def support(code: str) -> tuple[float, float]:
        return sum(scores[it] for it in scores if behaviours[it] == behaviours[code]), scores[code]

    return bench.attempt(max(scores, key=support), (*broken.whys, "logic"))


def _behaviour(bench: Bench, code: str, calls: list[str]) -> list[str]:
    """The words that the code prints and the calls return, with its asserts out of the way."""
    source = Source(code, bench.language)
    tests = [source.span(it) for it in source.find(ast.Assert)]
    tests = tests or [it.span() for it in JAVASCRIPT_TEST.finditer(source.masked)]
    untested = Source(source.splice(*((*span, "0") for span in tests)), bench.language)
    run = bench.run(Program(fuelled(untested), bench.language, calls, bench.seconds), code)
    returned = (it.value for it in run.probed if not it.crash)
    return re.findall(r"[-\w.]+", " ".join([run.stdout, *returned])[:2000])


def _suspects(source: Source, broken: Attempt, with_prints: bool) -> list[int]:
    """The lines that may be changed, nearest the failure first. Tests and their data may not."""
    tests = {n for it in source.find(ast.Assert) for n in lines_of(it)}
    fixed = rf"{ASSERTION.pattern}|^\s*(import|from|def|throw|raise)\b|^\w[\w ]* = [\[{{]\S"
    fixed += "" if with_prints else r"|^\s*(print\(|console\.)"
    lines = [n for n in source.numbers if n not in tests and not re.search(fixed, source.bare(n))]
    if re.search(r"\b(def|function)\b|=> \{", source.masked):
        heads = re.compile(r"^class |=>|lambda")
        lines = [n for n in lines if source.indent(n) or heads.search(source.bare(n))]
    ran, failing = broken.run.lines_run, broken.crash.line or 0
    # A line that never ran can be at fault too, but only beside some that did.
    inside = {n for n in lines if n in ran}
    lines = [n for n in lines if not inside or not inside.isdisjoint(range(n - 3, n + 4))]
    return sorted(sorted(lines, key=lambda n: (n not in ran, abs(n - failing)))[:MOST_LINES])
