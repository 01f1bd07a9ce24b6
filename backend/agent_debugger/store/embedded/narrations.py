"""A model's sentences, in SQLite."""

import json
from collections.abc import Collection

from agent_debugger.store.embedded.record import IN_LIST, Record


class SqliteNarrations:
    def __init__(self, record: Record) -> None:
        self._record = record

    def get(self, run_id: str, keys: Collection[str]) -> dict[str, str]:
        with self._record.reading() as record:
            query = f"SELECT key, sentence FROM narrations WHERE run_id = ? AND key {IN_LIST}"
            return dict(record.execute(query, (run_id, json.dumps(list(keys)))).fetchall())

    def all(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        with self._record.reading() as record:
            for run_id, key, sentence in record.execute("SELECT run_id, key, sentence FROM narrations"):
                found.setdefault(run_id, {})[key] = sentence
        return found

    def put(self, run_id: str, sentences: dict[str, str]) -> None:
        rows = [(run_id, key, sentence) for key, sentence in sentences.items()]
        with self._record.writing() as record:
            record.executemany("INSERT OR REPLACE INTO narrations VALUES (?, ?, ?)", rows)

    def erase(self, run_ids: Collection[str]) -> None:
        with self._record.writing() as record:
            record.execute(f"DELETE FROM narrations WHERE run_id {IN_LIST}", (json.dumps(list(run_ids)),))
