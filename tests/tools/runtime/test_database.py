import sqlite3

import pytest

from tools.runtime.database import transaction
from tools.runtime.translations import Problem

FIRST = [["CREATE TABLE notes (text)"]]
SECOND = [*FIRST, ["ALTER TABLE notes ADD COLUMN pinned DEFAULT 0"]]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "data" / "notes.db"
    with transaction(path, FIRST, write=True) as db:
        db.execute("INSERT INTO notes VALUES ('kept')")
    return path


def notes(path, migrations=FIRST):
    with transaction(path, migrations) as db:
        return [tuple(row) for row in db.execute("SELECT * FROM notes")]


def test_the_file_is_private(path):
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_an_older_file_is_upgraded_and_a_newer_one_refused(path):
    assert notes(path, SECOND) == [("kept", 0)]
    with pytest.raises(Problem, match="newer Granule"):
        notes(path)


def test_a_failed_migration_changes_nothing(path):
    with pytest.raises(sqlite3.OperationalError):
        notes(path, [*FIRST, ["DELETE FROM notes", "NONSENSE"]])
    assert notes(path) == [("kept",)]


def test_a_damaged_file_is_named_and_never_overwritten(path):
    damaged = b"x" * 100 + path.read_bytes()[100:]
    path.write_bytes(damaged)
    with pytest.raises(Problem, match=r"notes\.db` is damaged"):
        notes(path)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("pragma", "advice"),
    [("max_page_count = 2", "Free some space"), ("query_only = 1", "permissions")],
)
def test_a_full_or_read_only_store_says_so_and_loses_nothing(path, pragma, advice):
    with pytest.raises(Problem, match=advice), transaction(path, FIRST, write=True) as db:
        db.execute(f"PRAGMA {pragma}")
        db.execute("INSERT INTO notes VALUES (?)", ["x" * 100_000])
    assert notes(path) == [("kept",)]


def test_a_folder_that_cannot_be_made_is_named(path):
    with pytest.raises(Problem, match="--data-dir"):
        notes(path / "inside" / "a.db")
