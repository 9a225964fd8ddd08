"""The steps from formatted code to the best version that behaves the same, most certain first."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from tools.formatting.behaviour import Baseline, Likeness
from tools.formatting.naming import better_names, renamed
from tools.formatting.rewrite import LONGEST, rewrite
from tools.formatting.structure import same_structure
from tools.formatting.tidy import CERTAIN, Styler, Tidied, fix
from tools.runtime.context import Context
from tools.runtime.execution import Runner
from tools.runtime.languages import RUNNABLE
from tools.runtime.request import Example
from tools.runtime.translations import Phrase, Problem

REWRITE = re.compile(
    r"re-?writ|refactor|pythonic|idiomatic|simpl|concise|elegant|shorter|moderni[sz]|nesting|verbose"
    r"|重构|重写|改写|优雅|简洁|简化|精简|啰嗦|地道|嵌套",
    re.I,
)
NAMING = re.compile(r"\bnam(e|es|ing)\b|renam|snake.?case|pep ?-?8|命名|变量名|函数名|改名", re.I)
ATTEMPTS = 4


@dataclass
class Improvement:
    """`best` only ever moves to code that was not seen to differ from `formatted`."""

    context: Context
    formatted: str
    language: str
    styler: Styler
    examples: list[Example]
    runner: Runner | None
    likeness: Likeness | None = None
    names: dict[str, str] = field(default_factory=dict)
    notes: list[Phrase] = field(default_factory=list)
    rewritten: bool = False

    def __post_init__(self) -> None:
        self.start = self.best = Tidied(
            self.formatted, left=tuple(self.styler.lint(self.formatted))
        )
        undefined = [it.subject for it in self.best.left if it.rule == "F821"]
        self.free = list(dict.fromkeys(undefined))

    @cached_property
    def baseline(self) -> Baseline | None:
        if not self.runner or self.language not in RUNNABLE:
            return None
        thorough = self.context.depth <= 1
        # Wrapping would hide a fragment's own functions from the trial calls.
        free = () if re.search(r"^(def|class|async) ", self.formatted, re.M) else self.free
        return Baseline(self.formatted, self.language, self.examples, self.runner, thorough, free)

    def apply_certain_fixes(self) -> None:
        self._adopt_unless_different(fix(self.best, self.styler, CERTAIN))

    def apply_tested_fixes(self) -> None:
        if not any(it.treatment == "tested" and it.edits for it in self.best.left):
            return
        # From the start again, since a small fix made first lets a larger one come out neater.
        draft = fix(self.start, self.styler, (*CERTAIN, "tested"))
        is_new = any(it.treatment == "tested" for it in draft.fixed)
        if is_new and self.baseline and self.baseline.compare(draft.code) is Likeness.SAME:
            self.best, self.likeness = draft, Likeness.SAME

    def try_rewrite(self, goal: str) -> None:
        """Unasked, the model gets one try, and only if it is running already."""
        asked = bool(REWRITE.search(goal))
        worthwhile = any(it.treatment == "rewrite" for it in self.best.left)
        if not asked and not (worthwhile and self.context.services.model.status.state == "ready"):
            return
        if len(self.best.code) > LONGEST:
            refusal = Phrase("style.too_long_to_rewrite")
        elif not self.baseline or not self.baseline.is_exercised:
            refusal = Phrase("style.cannot_verify")
        else:
            attempts = ATTEMPTS if asked else 1
            try:
                draft = rewrite(self.context, self.best, self.styler, self.baseline, attempts)
                refusal = Phrase("style.no_better")
            except Problem as problem:
                draft, refusal = None, problem.phrase
            if draft:
                self.best, self.likeness, self.rewritten = draft, Likeness.SAME, True
                return
        if asked:
            self.notes.append(refusal)

    def rename(self) -> None:
        names = better_names(self.best.code, self.best.left)
        if names and (code := self.styler.format(renamed(self.best.code, names))):
            draft = replace(self.best, code=code, left=tuple(self.styler.lint(code)))
            self.names = names if self._adopt_unless_different(draft, names) else {}

    def _adopt_unless_different(self, draft: Tidied, names: dict[str, str] | None = None) -> bool:
        if not same_structure(self.best.code, draft.code, self.language):
            likeness = (
                self.baseline.compare(draft.code, names) if self.baseline else Likeness.UNKNOWN
            )
            if likeness is Likeness.DIFFERENT:
                self.notes.append(Phrase("style.dropped"))
                return False
            self.likeness = likeness
        self.best = draft
        return True
