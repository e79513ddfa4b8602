"""Write a library of today's format, with every kind of content, for later releases to open.

Run it once for each new format, with the ocr extra installed. Earlier files are never made again.
"""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from reportlab.pdfgen.canvas import Canvas

from quoth import Library
from quoth.ingest.journal import StoredJournal
from quoth.store.database import FILE_NAME, FORMAT_VERSION

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[2] / "examples"
CAPTIONS = "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ada Example>{}\n"


def fill(library, course):
    shutil.copytree(EXAMPLES / "course", course)
    shutil.copytree(EXAMPLES / "cinema", course / "cinema")
    (course / "walrus.vtt").write_text(CAPTIONS.format("The walrus has two tasks."))
    (course / "otter.vtt").write_text(CAPTIONS.format("The otter has a coat of fir."))
    (course / "empty.srt").touch()
    deck = Canvas(str(course / "deck.pdf"), pagesize=(1200, 675))
    for text in ("Welcome", "Decimation keeps every nth sample."):
        deck.drawString(40, 600, text)
        deck.showPage()
    deck.save()
    library.add(course, model="base")
    library.replace("tasks", "tusks")
    library.replace("fir", "fur")
    library.remove("otter.vtt")
    library.publish("walrus.vtt")
    library.link("walrus.vtt", "https://example.org/walrus")
    library.classroom.answer("Is the exam open book?", "Yes, but only your own notes.")


def leave_unfinished(library, course):
    record = StoredJournal.record

    def record_and_stop(*arguments):
        record(*arguments)
        raise KeyboardInterrupt

    StoredJournal.record = record_and_stop
    with suppress(KeyboardInterrupt):
        library.add(shutil.copy(course / "week2/filters.mp3", course / "unfinished.mp3"), model="tiny")


with TemporaryDirectory() as scratch:
    top = Path(scratch).resolve()
    with Library(top / "library") as library:
        fill(library, top / "course")
        leave_unfinished(library, top / "course")
    with closing(sqlite3.connect(top / "library" / FILE_NAME, isolation_level=None)) as connection:
        for table, column in (("sources", "path"), ("domain_files", "name")):
            connection.execute(f"UPDATE {table} SET {column} = replace({column}, ?, '')", (str(top),))
        connection.execute("VACUUM INTO ?", (str(HERE / f"{FORMAT_VERSION}.sqlite"),))
