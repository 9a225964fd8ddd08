"""The model that was last picked on the page, which answers until another is named or picked."""

from pathlib import Path

from tools.runtime.translations import Problem

FILE = "model.txt"


def recall(data_dir: Path) -> str:
    try:
        return (data_dir / FILE).read_text("utf-8", "replace").strip()
    except OSError:
        return ""


def remember(name: str, data_dir: Path) -> None:
    """An empty name stands for the default."""
    try:
        data_dir.mkdir(0o700, parents=True, exist_ok=True)
        (data_dir / FILE).write_text(name, "utf-8")
    except OSError as error:
        raise Problem("models.not_remembered", path=data_dir, error=error.strerror) from error
