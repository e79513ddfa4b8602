"""Invented tables, with questions about them and their answers."""

import csv
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from typing import NamedTuple

from .lecturer import coined

COURIERS = ["Swiftpost", "Parcelink", "Redvan", "Northway", "Bluebird"]
STATUSES = ["Delivered", "Delayed", "Returned"]
ROWS_A_RECIPIENT = 5


class Parcel(NamedTuple):
    parcel: str
    recipient: str
    courier: str
    city: str
    sent: str
    cost: float
    status: str


def parcels(chance, count):
    """The more there are, the more people and cities they go to."""
    names = [coined(chance, 3).title() for _ in range(3 * int(count**0.5))]
    people = [" ".join(chance.sample(names, 2)) for _ in range(count // ROWS_A_RECIPIENT)]
    cities = [coined(chance, 2).title() + "ton" for _ in range(int(count**0.5))]
    return [
        Parcel(
            f"PK-{number:07}",
            *map(chance.choice, (people, COURIERS, cities)),
            str(date(2026, 1, 1) + timedelta(chance.randrange(365))),
            chance.randrange(300, 9000) / 100,
            chance.choice(STATUSES),
        )
        for number in range(count)
    ]


def questions(chance, rows):
    """Each with the first cell of its answer."""
    one = chance.choice(rows)
    local = [row for row in rows if row.city == one.city]
    return {
        f"What is the status of parcel {one.parcel}?": one.status,
        f"Who is the recipient of {one.parcel}?": one.recipient,
        f"How many parcels does {one.recipient} have?": sum(row.recipient == one.recipient for row in rows),
        "How many parcels were delayed?": sum(row.status == "Delayed" for row in rows),
        f"How many parcels in {one.city} cost more than 50?": sum(row.cost > 50 for row in local),
    }


def requests(lecturer, rows, count):
    """Labelled questions about the parcels, in words that Quoth has to learn."""
    wordings = {
        "courier": ("who is hauling {}", "which firm has {}", "who drives {} around"),
        "city": ("whereabouts is {} bound", "what is the destination of {}"),
        "cost": ("what was the postage on {}", "what is the damage for {}"),
        "status": ("what became of {}", "any news of {}"),
    }
    for _ in range(count):
        column, row = lecturer.chance.choice(list(wordings)), lecturer.chance.choice(rows)
        text = lecturer.chance.choice(wordings[column]).format(row.parcel)
        relations = [f"ask:parcels.{column}", "given:parcels.parcel"]
        yield {"text": f"{text} with the {lecturer.noun()}", "relations": relations}


def write(path, headers, rows):
    """In the format that the path's suffix names."""
    {".csv": _write_csv, ".xlsx": _write_workbook, ".sqlite": _write_database}[path.suffix](
        path, headers, rows
    )


def _write_csv(path, headers, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([headers, *rows])


def _write_workbook(path, headers, rows):
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(path.stem)
    for row in (headers, *rows):
        sheet.append(row)
    workbook.save(path)


def _write_database(path, headers, rows):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE {path.stem} ({', '.join(headers)})")
        database.executemany(f"INSERT INTO {path.stem} VALUES ({', '.join('?' * len(headers))})", rows)
