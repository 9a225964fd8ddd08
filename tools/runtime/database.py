"""SQLite files that are private to the user and upgrade themselves."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from tools.runtime.translations import Problem

Migration = Sequence[str]
"""The statements that take a file to the next `user_version`. Released ones never change."""

FAULTS = {
    sqlite3.SQLITE_CORRUPT: "storage.damaged",
    sqlite3.SQLITE_NOTADB: "storage.damaged",
    sqlite3.SQLITE_FULL: "storage.full",
    sqlite3.SQLITE_BUSY: "storage.busy",
    sqlite3.SQLITE_READONLY: "storage.unwritable",
    sqlite3.SQLITE_CANTOPEN: "storage.unwritable",
    sqlite3.SQLITE_IOERR: "storage.unwritable",
}


@contextmanager
def transaction(
    path: Path, migrations: Sequence[Migration], *, write: bool = False
) -> Iterator[sqlite3.Connection]:
    """Open the file for one transaction, which commits unless the block raises."""
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except OSError as error:
        raise Problem("storage.unwritable", path=path, error=error.strerror) from error
    try:
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            # Deleted text is overwritten, and the rollback journal leaves no copy behind.
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA foreign_keys = ON")
            if _version(db) != len(migrations):
                _migrate(db, path, migrations)
            with db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
    except sqlite3.DatabaseError as error:
        if key := FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise Problem(key, path=path, error=error) from error
        raise


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: sqlite3.Connection, path: Path, migrations: Sequence[Migration]) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        if (version := _version(db)) > len(migrations):
            raise Problem("storage.newer", path=path)
        for migration in migrations[version:]:
            for statement in migration:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(migrations)}")
