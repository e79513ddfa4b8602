"""What was heard so far of recordings that are not finished."""

from quoth.store.database import Database


class CheckpointStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, source_id: int, job: str) -> dict[int, str]:
        sql = "SELECT window, heard FROM checkpoints WHERE source_id = ? AND job = ?"
        return dict(self._database.query(sql, (source_id, job)))

    def put(self, source_id: int, job: str, window: int, heard: str) -> None:
        # Outside `writing`: no answer depends on it, so nothing kept in memory is outdated.
        self._database.query(
            "REPLACE INTO checkpoints SELECT id, ?, ?, ? FROM sources WHERE id = ?",
            (job, window, heard, source_id),
        )

    def clear(self, source_id: int) -> None:
        self._database.query("DELETE FROM checkpoints WHERE source_id = ?", (source_id,))
