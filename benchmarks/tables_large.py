"""Time adding a table of a million invented orders, and asking it questions."""

import argparse
import csv
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, datetime, timedelta
from itertools import product
from pathlib import Path

from quoth import Library

QUESTIONS = [
    "What is the status of order ORD-0000777?",
    "Who placed order ORD-0000042?",
    "What did {customer} order?",
    "How many orders did {customer} place?",
    "When was {customer}'s last order?",
    "What is the most expensive order in Quarnby?",
    "How many orders were cancelled?",
    "Which orders cost more than 499.90?",
    "Which kettles were shipped to Quarnby yesterday?",
    "How many lamps were ordered in Ostwick last week?",
    "What is the average price of a kettle?",
    "Which orders are pending?",
    "What is tail recursion?",
]


def write_orders(path, count):
    chance = random.Random(0)
    names = [
        "".join(parts).title() for parts in product(*[["ba", "kel", "mor", "tin", "su", "dra", "vo"]] * 3)
    ]
    customers = [f"{first} {last}son" for first, last in product(names, names)]
    towns = [
        a + b
        for a, b in product(["Quarn", "Ost", "Fell", "Hax", "Wend"], ["by", "wick", "ham", "ford", "ley"])
    ]
    goods = ["Kettle", "Lamp", "Toaster", "Blender", "Heater", "Radio", "Mirror", "Rug", "Clock", "Vase"]
    days = [date(2027, 3, 10) - timedelta(away) for away in range(1000)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Order", "Customer", "Product", "Town", "Date", "Price", "Status"])
        for number in range(count):
            cells = [chance.choice(column) for column in (customers, goods, towns, days)]
            status = chance.choice(["Shipped", "Pending", "Cancelled"])
            writer.writerow([f"ORD-{number:07}", *cells, chance.randrange(100, 50_000) / 100, status])
    return cells[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--library", type=Path, help="keep the library here, and use it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.library or Path(scratch)
        with Library(folder) as library:
            if not library.sources():
                (folder / "customer").write_text(write_orders(folder / "orders.csv", options.rows))
                started = time.process_time()
                library.add(folder / "orders.csv")
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
                print(f"add: {time.process_time() - started:.1f} s of CPU, peak {peak} MB")
            medians = [
                ask(library, text.format(customer=(folder / "customer").read_text())) for text in QUESTIONS
            ]
        print(f"median {statistics.median(medians):.1f} ms, mean {statistics.mean(medians):.1f} ms")
        started = time.perf_counter()
        command = [Path(sys.executable).with_name("quoth"), "ask", QUESTIONS[0], "--library", folder]
        subprocess.run(command, check=True, capture_output=True)
        print(f"a cold `quoth ask`: {time.perf_counter() - started:.2f} s")


def ask(library, question):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        answer = library.tables.answer(question, now=datetime(2027, 3, 10, 9))
        times.append(1000 * (time.perf_counter() - started))
    print(f"{statistics.median(times):7.1f} ms  {question} -> {answer and answer.understood}")
    return statistics.median(times)


if __name__ == "__main__":
    main()
