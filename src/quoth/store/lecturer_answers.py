"""The answers that a lecturer has given."""

from quoth.store.database import Database
from quoth.types.classroom import LecturerAnswer


class LecturerAnswerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[LecturerAnswer]:
        """Oldest first."""
        sql = "SELECT id, question, text, folder, source_id, first_word, end_word FROM lecturer_answers"
        return [
            LecturerAnswer(
                id=answer_id,
                question=question,
                text=text,
                folder=folder,
                source_id=source_id,
                words=None if first is None else range(first, end),
            )
            for answer_id, question, text, folder, source_id, first, end in self._database.query(sql)
        ]

    def put(self, answer: LecturerAnswer) -> int:
        """Replace the answer that has this id, or with id 0 add one. Returns its id."""
        place = (answer.words.start, answer.words.stop) if answer.words else (None, None)
        row = answer.id or None, answer.question, answer.text, answer.folder, answer.source_id, *place
        with self._database.writing() as connection:
            sql = "INSERT OR REPLACE INTO lecturer_answers VALUES (?, ?, ?, ?, ?, ?, ?)"
            return connection.execute(sql, row).lastrowid or 0

    def delete(self, answer_id: int) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM lecturer_answers WHERE id = ?", (answer_id,))
