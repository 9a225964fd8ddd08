"""The changes that make the failure go away, and whether one of them is the fix.

A few tests let wrong changes through too. So changes are grouped by what they do on further
inputs, and a group is the fix only if it is alone, or clearly the one that the model writes.
"""

import difflib
from dataclasses import dataclass, field, replace
from functools import cached_property

from tools.checking.examples import find_examples
from tools.checking.trials import trial_calls
from tools.checking.variations import further_calls
from tools.checking.verdict import bind
from tools.repair.behaviour import Behaviour, behaviour_of
from tools.repair.bench import Attempt, Bench
from tools.repair.guards import cheats
from tools.repair.intent import Option
from tools.repair.slips import MOST_POSSIBLE, goes_astray
from tools.runtime.execution import Outcome
from tools.runtime.translations import Phrase

COMMON_SLIP = 6
# Lighter edits, such as changing a number, meet a few tests by luck too often.
PLAUSIBLE = 4
WIDEST_RESULT = 60


@dataclass
class Rival:
    """Changes that behave alike. `attempt` is the one to show.

    `weight` is that of the commonest slip that one of them undoes, and `votes` counts the times
    that the model wrote one.
    """

    attempt: Attempt
    behaviour: Behaviour
    weight: int = 0
    votes: int = 0

    @property
    def sources(self) -> int:
        return self.votes + bool(self.weight)


@dataclass
class Rivals:
    bench: Bench
    broken: Attempt
    groups: list[Rival] = field(default_factory=list)
    _placed: dict[str, Rival | None] = field(default_factory=dict)

    @property
    def ranking(self) -> list[Rival]:
        return sorted(self.groups, key=lambda it: (-it.votes, -it.weight, it.behaviour.failures))

    @property
    def confirmed(self) -> Rival | None:
        """The model wrote it, and nothing else half as often; so did an edit or another sample."""
        match self.ranking:
            case [best, *others] if best.votes and best.sources > 1:
                return best if all(it.votes * 2 < best.votes for it in others) else None
        return None

    @property
    def unopposed(self) -> Rival | None:
        """Every change that passes behaves as it does, far-fetched edits aside."""
        return self._credible[0] if len(self._credible) == 1 else None

    @property
    def is_plain(self) -> bool:
        """Only the undoing of a common slip passes."""
        return len(self.groups) == 1 and self.groups[0].weight >= COMMON_SLIP

    @property
    def _credible(self) -> list[Rival]:
        return [it for it in self.ranking if it.votes or it.weight >= PLAUSIBLE]

    def enter(self, code: str, why: str, weight: int = 0) -> bool:
        """Whether it passes. Without a `weight` it is the model's."""
        if code not in self._placed:
            self._placed[code] = self._place(code, why)
        if rival := self._placed[code]:
            rival.weight, rival.votes = max(rival.weight, weight), rival.votes + (not weight)
        return bool(rival)

    def fix(self) -> Attempt | None:
        if not (rival := self.confirmed or self.unopposed):
            return None
        fixed = self._pared(rival)
        remarks = {"agreed": rival.votes and rival.weight, "outvoted": len(self.groups) > 1}
        return replace(fixed, whys=(*fixed.whys, *filter(remarks.get, remarks)))

    def _pared(self, rival: Rival) -> Attempt:
        """Its attempt, less each change that it can do without."""
        fixed = rival.attempt
        old, new = self.broken.code.split("\n"), fixed.code.split("\n")
        opcodes = difflib.SequenceMatcher(None, old, new).get_opcodes()
        changes = [it for it in opcodes if it[0] != "equal"]
        for _, a, b, c, d in reversed(changes) if len(changes) > 1 else ():
            fewer = [*new[:c], *old[a:b], *new[d:]]
            tried = self.bench.screen("\n".join(fewer), fixed.whys)
            if tried and self._behaviour(tried.code) == rival.behaviour:
                new, fixed = fewer, tried
        return fixed

    def options(self) -> list[Option]:
        """Each is labelled with an input on which it differs from the next."""
        shown = self._credible[:MOST_POSSIBLE]
        return [
            self._option(it, other) for it, other in zip(shown, shown[1:] + shown, strict=False)
        ]

    def _option(self, rival: Rival, other: Rival) -> Option:
        if (at := rival.behaviour.parts_from(other.behaviour)) is None:
            return Option.of(rival.attempt)
        result = str(rival.behaviour.results[at])[:WIDEST_RESULT]
        return Option(Phrase("repair.gives", call=self._calls[at], result=result), rival.attempt)

    def _place(self, code: str, why: str) -> Rival | None:
        bench, broken = self.bench, self.broken
        if code == broken.code or not (tried := bench.screen(code, (*broken.whys, why))):
            return None
        if (
            tried.run.outcome is not Outcome.OK
            or goes_astray(tried)
            or cheats(bench, broken, tried)
        ):
            return None
        behaviour = self._behaviour(code)
        for rival in self.groups:
            if rival.behaviour.agrees_with(behaviour):
                if behaviour.failures < rival.behaviour.failures:
                    rival.attempt, rival.behaviour = tried, behaviour
                return rival
        self.groups.append(Rival(tried, behaviour))
        return self.groups[-1]

    def _behaviour(self, code: str) -> Behaviour:
        bench = self.bench
        main = bench.files.get(bench.entry, code)
        return behaviour_of(main, bench.language, self._calls, lambda it: bench.run(it, code))

    @cached_property
    def _calls(self) -> list[str]:
        code, language = self.broken.code, self.bench.language
        examples = bind([*self.bench.examples, *find_examples(code, language)], code, language)
        return further_calls([it.call for it in examples], language) or trial_calls(code, language)
