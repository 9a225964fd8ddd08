"""The one shape that every language's errors are parsed into."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Frame:
    file: str
    line: int | None = None
    function: str = ""
    source: str = ""
    library: bool = False


@dataclass(frozen=True)
class Traceback:
    """One error.

    `error_type` is the name or code as printed, and `message` the text after it. `frames` run
    from the outermost call to the innermost. `causes` are the errors that led to this one, or a
    group's members, the root cause last. `text` is the cleaned report, with any notes and hints.
    """

    language: str
    error_type: str
    message: str
    frames: tuple[Frame, ...] = ()
    causes: tuple["Traceback", ...] = ()
    text: str = ""

    @property
    def place(self) -> Frame | None:
        """The innermost frame of the user's own code."""
        return next((frame for frame in reversed(self.frames) if not frame.library), None)


@dataclass(frozen=True)
class Finding:
    """An error and its repeats, each a range of the paste's lines (split at "\\n", from 0)."""

    traceback: Traceback
    places: tuple[range, ...]
