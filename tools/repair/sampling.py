"""The model's turn: it rewrites the smallest region that matters, several times over."""

import difflib
import re
import textwrap
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tools.repair.bench import SYNTAX_ERRORS, Attempt, Bench
from tools.repair.guards import cheats
from tools.repair.slips import goes_astray
from tools.repair.source import Source
from tools.runtime.context import Context
from tools.runtime.execution import Outcome
from tools.runtime.model import Prompt, Said
from tools.runtime.translations import Phrase
from tools.runtime.views import fenced

MOST_LINES = 40
SHORT_PROGRAM = 25
SAMPLES_WITH_TESTS = 24
SAMPLES_WITHOUT = 4
FUNCTION = re.compile(
    r"\s*(?:export )?(?:async )?(?:(?:def|function) |(?:const|let) (?=\w+ = .*=> \{$)"
    r"|(?!if|for|while|switch)(?=\w+\(.*\) \{$))(\w+)"
)


def by_model(context: Context, bench: Bench, broken: Attempt) -> Attempt | None:
    """Tests decide where there are any. Without them, two samples must behave alike."""
    source, judged = Source(broken.code, bench.language), bench.can_judge(broken.code)
    regions = _regions(source, broken)
    total, width = SAMPLES_WITH_TESTS if judged else SAMPLES_WITHOUT, context.model.info.slots
    tried: dict[str, Attempt] = {broken.code: broken}
    working: list[Attempt] = []

    def sample(seed: int) -> str:
        return _rewrite(context, bench, broken, regions[seed % len(regions)], seed)

    with ThreadPoolExecutor(width) as pool:
        for first in range(0, total if regions else 0, width):
            if bench.expired:
                break
            for code in list(pool.map(sample, range(first, min(first + width, total)))):
                if code not in tried:
                    tried[code] = bench.attempt(code, (*broken.whys, "model"))
                attempt = tried[code]
                if not attempt.works or attempt.run.outcome is not Outcome.OK:
                    continue
                if goes_astray(attempt) or cheats(broken, attempt, bench.language, bench.examples):
                    continue
                if judged or any(attempt.results == other.results for other in working):
                    return _pared(bench, broken, attempt)
                working.append(attempt)
    return None


def _functions(source: Source) -> dict[range, str]:
    """The lines of each function, and its name."""
    closer, last = source.language != "python", len(source.lines)
    heads = ((n, FUNCTION.match(source.bare(n))) for n in source.numbers)
    return {range(n, min(source.block(n)[-1] + closer, last) + 1): it[1] for n, it in heads if it}


def _regions(source: Source, broken: Attempt) -> list[range]:
    """The function that failed, or those that the failing test calls, or else the code nearby."""
    line, functions = min(broken.crash.line or 0, len(source.lines)), _functions(source)
    around = [it for it in functions if line in it][-1:]
    if broken.crash.error_type == "AssertionError":
        calls = [it.call for it in broken.verdict.observations if not it.held]
        test = " ".join([source.bare(line) if line else "", *calls])
        others = [it for it in functions if line not in it]
        around = [it for it in others if f"{functions[it]}(" in test] or others
    if around and broken.crash.error_type not in SYNTAX_ERRORS:
        return [it for it in around if len(it) <= MOST_LINES][:3]
    if len(source.lines) <= SHORT_PROGRAM:
        return [range(1, max(source.numbers, default=1) + 1)]
    top = max((n for n in source.numbers if n <= line and not source.indent(n)), default=0)
    return [source.block(top)] if top and len(source.block(top)) <= MOST_LINES else []


def _rewrite(context: Context, bench: Bench, broken: Attempt, region: range, seed: int) -> str:
    source, language = Source(broken.code, bench.language), bench.language
    part = textwrap.dedent("\n".join(source.lines[region[0] - 1 : region[-1]]))
    is_function = bool(FUNCTION.match(part)) and len(source.block(region[0])) >= len(region) - 1
    shown = broken.code if len(source.lines) <= SHORT_PROGRAM else part
    line = source.lines[broken.crash.line - 1 :][:1] if broken.crash.line else []
    # Small models follow English instructions best, and only code is read from the reply.
    request = Phrase(
        "repair.prompt",
        code=fenced(shown, language),
        failure=broken.verdict.reason,
        line="".join(line).strip(),
    ).render("en")
    opening = part.partition("\n")[0] if is_function else ""
    prompt = Prompt(
        [Said("user", request)],
        prefill=f"```{language}\n{opening}".rstrip(),
        temperature=0.8 if seed else 0.0,
        max_tokens=len(part) // 2 + 48,
        seed=seed,
    )
    heard: list[str] = []

    def listen(piece: str) -> bool:
        heard.append(piece)
        return bench.expired or _written("".join(heard), opening)[1]

    reply = context.ask(prompt, listen)
    new, ended = _written(reply.text, opening)
    if not new.strip() or (not ended and (reply.cut_off or bench.expired)):
        return broken.code
    return _put_back(source, region, new)


def _put_back(source: Source, region: range, new: str) -> str:
    language = source.language
    # Asked for a whole program, a model often gives only the function that it changed.
    written = Source(new, language)
    for lines_written, name in _functions(written).items():
        if all(n in lines_written for n in written.numbers):
            region = next(
                (at for at, it in _functions(source).items() if it == name and at[0] in region),
                region,
            )
    old = source.lines[region[0] - 1 : region[-1]]
    lines = textwrap.indent(new, source.indent(region[0])).split("\n")
    rest = source.lines[region[-1] :]
    return "\n".join([*source.lines[: region[0] - 1], *_merged(old, lines, language), *rest])


def _written(reply: str, opening: str) -> tuple[str, bool]:
    """The code in a reply, and whether it is complete. A function ends where its body does."""
    code, fence, _ = re.sub(r"\A[\s\S]*?```.*\n?", "", reply).partition("```")
    if opening and (head := FUNCTION.match(opening)):
        code = code[max(code.find(head[0]), 0) :]
        if end := re.search(r"\n\};?(?=\n)|(?=\n[^\s})])", code):
            return code[: end.end()].rstrip(), True
    return code.strip("\n").rstrip(), bool(fence)


def _merged(old: list[str], new: list[str], language: str) -> Iterator[str]:
    """The new code with the user's comments, blank lines and spelling, and none of the model's."""
    before, after = (Source("\n".join(lines), language) for lines in (old, new))

    def statements(source: Source) -> dict[int, str]:
        texts = {
            n: source.code[source.starts[n - 1] : source.end(n)]
            for n in range(1, len(source.lines) + 1)
        }
        return {n: text for n, text in texts.items() if text.strip()}

    was, now = statements(before), statements(after)
    old_keys, new_keys = (
        [re.sub(r"(?<=\S) +", "", it).replace("'", '"') for it in side.values()]
        for side in (was, now)
    )
    numbers, written = [0, *was, len(old) + 1], list(now.values())
    for tag, a, b, c, d in difflib.SequenceMatcher(None, old_keys, new_keys).get_opcodes():
        stretch = range(numbers[a] + 1, numbers[b] + 1)
        yield from (old[n - 1] for n in stretch if tag == "equal" or n not in was)
        if tag != "equal":
            remarks = "".join(old[n - 1][len(was[n]) :] for n in stretch if n in was)
            yield from (it + remarks * (at == 0) for at, it in enumerate(written[c:d]))
    yield from old[numbers[-2] :]


def _pared(bench: Bench, broken: Attempt, fixed: Attempt) -> Attempt:
    """Take back each change that the fix can do without."""
    old, new = broken.code.split("\n"), fixed.code.split("\n")
    changes = [
        it for it in difflib.SequenceMatcher(None, old, new).get_opcodes() if it[0] != "equal"
    ]
    for _, a, b, c, d in reversed(changes) if len(changes) > 1 else ():
        fewer = [*new[:c], *old[a:b], *new[d:]]
        tried = bench.attempt("\n".join(fewer))
        if tried.works and tried.results == fixed.results:
            new, fixed = fewer, replace(tried, whys=fixed.whys)
    return fixed
