"""Trying small edits against the user's asserts, examples or expected output."""

import ast
import re
from collections import Counter
from dataclasses import replace

from tools.checking.syntax import syntax_error
from tools.repair.bench import ASSERTION, Attempt, Bench
from tools.repair.guards import cheats
from tools.repair.mutations import mutations
from tools.repair.source import Source, lines_of

MOST_LINES = 60
MOST_MUTANTS = 1200
# Many edits make a loop endless. Counting its turns ends it far sooner than a timer would.
FUEL = {
    "python": "\n_fuel = iter(range(1, 20_000)).__next__\n",
    "javascript": "\nfunction _fuel() { if ((_fuel.n = (_fuel.n | 0) + 1) > 2e5) throw 0; }\n",
}


def by_search(bench: Bench, broken: Attempt) -> Attempt | None:
    """The likeliest single edit that passes. Edits that behave alike pool their weight."""
    source = Source(broken.code, bench.language)
    weights: dict[str, int] = {}
    for weight, code in mutations(source, _suspects(source, broken)):
        weights[code] = max(weight, weights.get(code, 0))
    quick = replace(bench, seconds=min(bench.seconds, 0.5))
    passing: list[Attempt] = []
    for code in sorted(weights, key=lambda it: -weights[it])[:MOST_MUTANTS]:
        if bench.expired or (passing and weights[code] < weights[passing[0].code] - 1):
            break
        if code == broken.code or (syntax_error(code, bench.language) and not bench.newer_syntax):
            continue
        fuelled = _fuelled(Source(code, bench.language))
        if fuelled != code and not quick.attempt(fuelled).works:
            continue
        tried = quick.attempt(code, (*broken.whys, "logic"))
        # An edit that leaves lines dead has got round the test rather than met it.
        lost = len(broken.run.lines_run) - len(tried.run.lines_run)
        if tried.works and lost <= 1 and not cheats(broken, tried, bench.language, bench.examples):
            passing.append(tried)
    votes: Counter[str] = Counter()
    for it in passing:
        votes[it.results] += 3 ** weights[it.code]
    return max(passing, key=lambda it: votes[it.results], default=None)


def _suspects(source: Source, broken: Attempt) -> list[int]:
    """The lines that may be changed, nearest the failure first. Tests and their data may not."""
    tests = {n for it in source.find(ast.Assert) for n in lines_of(it)}
    fixed = re.compile(
        rf"{ASSERTION.pattern}|^\s*(import|from|def|print\(|console\.|throw|raise)\b"
    )
    lines = [n for n in source.numbers if n not in tests and not fixed.search(source.bare(n))]
    if re.search(r"\b(def|function)\b|=> \{", source.masked):
        heads = re.compile(r"^class |=>|lambda")
        lines = [n for n in lines if source.indent(n) or heads.search(source.bare(n))]
    ran, failing = broken.run.lines_run, broken.crash.line or 0
    return sorted(sorted(lines, key=lambda n: (n not in ran, abs(n - failing)))[:MOST_LINES])


def _fuelled(source: Source) -> str:
    if source.language == "python":
        tests = [source.span(loop.test) for loop in source.find(ast.While)]
        splices = [(a, b, f"_fuel() and ({source.code[a:b]})") for a, b in tests]
    else:
        loops = re.finditer(r"\bwhile ?\(|\bfor ?\([^;\n]*;(?= ?[^\s;])", source.masked)
        splices = [(it.end(), it.end(), "_fuel(), ") for it in loops]
    return FUEL[source.language] + source.splice(*splices) if splices else source.code
