"""Libraries of tables alone, which are quicker to make than whole ones."""

from datetime import datetime

from quoth.store import Store
from quoth.tables.catalogue import Tables


class Shelf:
    """A library of tables alone, asked on a Wednesday morning."""

    def __init__(self, folder):
        self.folder = folder
        self.sources = {}
        self.store = Store(folder / "library")
        self.tables = Tables(self.store)

    def add(self, path):
        if path not in self.sources:
            with self.store.writing() as connection:
                insert = "INSERT INTO sources (name, path, kind) VALUES (?, ?, 'table')"
                self.sources[path] = connection.execute(insert, (path.name, str(path))).lastrowid
        source = self.sources[path]
        self.tables.add(source, path)
        return source

    def write(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        return self.add(self.folder / name)

    def answer(self, question, **options):
        return self.tables.answer(question, now=datetime(2027, 3, 10, 9), **options)

    def ask(self, question, **options):
        """The first column's values, or None if the question was declined."""
        answer = self.answer(question, **options)
        return answer and {row[0] for row in answer.rows}


def filled(folder, *paths):
    shelf = Shelf(folder)
    for path in paths:
        shelf.add(path)
    yield shelf
    shelf.store.close()
