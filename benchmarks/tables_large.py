"""Time adding a table of a million invented orders, and asking it questions."""

import argparse
import csv
import random
import statistics
import tempfile
import time
from datetime import date, datetime, timedelta
from itertools import product
from pathlib import Path

from processes import QUOTH, run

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
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        orders = Path(folder, "orders.csv")
        customer = write_orders(orders, options.rows)
        added = run([*QUOTH, "add", orders, "--library", folder])
        print(f"`quoth add`: {added.seconds:.1f} s, {added.cpu_s:.1f} s of CPU, peak {added.peak_mb:.0f} MB")
        with Library(folder) as library:
            medians = [ask(library, text.format(customer=customer)) for text in QUESTIONS]
        print(f"median {statistics.median(medians):.1f} ms, mean {statistics.mean(medians):.1f} ms")
        print(f"a cold `quoth ask`: {run([*QUOTH, 'ask', QUESTIONS[0], '--library', folder]).seconds:.2f} s")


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
