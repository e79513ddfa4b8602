"""What `quoth serve` adds to a question's time, what its log costs, and how it holds up under load.

COURSE holds `documents/` and `questions.jsonl`. RECORDING is speech, long enough to be transcribed
throughout the last measurement, which is left out without it. The server is started here, on 127.0.0.1.
"""

import argparse
import json
import random
import secrets
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle, islice, repeat
from pathlib import Path
from statistics import mean, median, quantiles, stdev
from tempfile import TemporaryDirectory

import httpx
from processes import resident_mb, serving

from quoth import Library

QUESTIONS = 30
OWNER, CLASS = secrets.token_urlsafe(), secrets.token_urlsafe()


def ms(seconds):
    return f"{1000 * seconds:.1f} ms"


class Bench:
    def __init__(self, library, server, questions):
        self.library, self.questions = library, questions
        self.url, self.pid = server
        self.expected = {question: library.ask(question).to_json() for question in questions}

    def connect(self):
        return HTTPConnection(self.url.removeprefix("http://"), timeout=60)

    def ask(self, connection, question, logged=True):
        """The seconds taken, and whether the reply was the library's own, a 503, or wrong."""
        started = time.perf_counter()
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {CLASS}"}
        connection.request("POST", "/api/ask", json.dumps({"question": question, "logged": logged}), headers)
        response = connection.getresponse()
        reply = json.load(response)
        seconds = time.perf_counter() - started
        if response.status == 503:
            time.sleep(int(response.headers["Retry-After"]))
            return seconds, "503"
        return seconds, "right" if reply.get("answers") == self.expected[question]["answers"] else "wrong"

    def alone(self):
        connection, direct, served = self.connect(), [], []
        for question in self.questions[:3]:
            self.ask(connection, question)
        for question in self.questions * 2:  # In turns, so that the machine's moods fall on both.
            started = time.perf_counter()
            self.library.ask(question)
            direct.append(time.perf_counter() - started)
            served.append(self.ask(connection, question)[0])
        self.lone = mean(served)
        print(f"{ms(mean(direct))} direct, {ms(self.lone)} by HTTP ({self.lone / mean(direct) - 1:+.1%})")
        print(f"1 client: {1 / self.lone:.1f} answers/s")

    def crowd(self, clients, seconds):
        started = time.perf_counter()

        def client(number):
            connection, outcomes = self.connect(), Counter()
            for question in islice(cycle(self.questions), number, None):
                if time.perf_counter() > started + seconds:
                    return outcomes
                outcomes[self.ask(connection, question)[1]] += 1
            return None

        with ThreadPoolExecutor(clients) as pool:
            asking, memory = pool.map(client, range(clients)), []
            for _ in range(4):
                time.sleep(seconds / 4)
                memory.append(round(resident_mb(self.pid)))
            outcomes = sum(asking, Counter())
        rate = outcomes["right"] / (time.perf_counter() - started)
        print(f"{clients} clients, {seconds} s: {rate:.1f} answers/s, {dict(outcomes)}, MB {memory}")

    def log_cost(self, clients, seconds):
        """Rounds with the log and without it, in the order on, off, off, on, so that drift cancels."""
        spent, started = {True: [], False: []}, time.perf_counter()
        connections = [self.connect() for _ in range(clients)]
        with ThreadPoolExecutor(clients) as pool:
            while time.perf_counter() < started + seconds:
                for logged in (True, False, False, True):
                    began = time.perf_counter()
                    outcomes = pool.map(self.ask, connections, cycle(self.questions), repeat(logged))
                    assert {outcome for _, outcome in outcomes} == {"right"}
                    spent[logged].append((time.perf_counter() - began) / clients)
        on, off = mean(spent[True]), mean(spent[False])
        spread = stdev(spent[False]) / off
        print(f"{clients} clients: {ms(on)} logged, {ms(off)} not ({on / off - 1:+.1%}; SD {spread:.1%})")

    def once_each(self, clients, seconds):
        chance, started = random.Random(0), time.perf_counter()

        def client(arrival, question):
            time.sleep(max(started + arrival - time.perf_counter(), 0))
            return self.ask(self.connect(), question)

        arrivals = sorted(chance.uniform(0, seconds) for _ in range(clients))
        with ThreadPoolExecutor(clients) as pool:
            times, outcomes = zip(*pool.map(client, arrivals, cycle(self.questions)), strict=True)
        p95 = quantiles(times, n=20)[-1]
        print(f"{clients} clients once each, {seconds} s: {dict(Counter(outcomes))}", end=", ")
        print(f"median {ms(median(times))}, p95 {ms(p95)} ({p95 / self.lone:.1f}x alone)")

    def transcribing(self, recording):
        with (
            httpx.Client(
                base_url=self.url, headers={"Authorization": f"Bearer {OWNER}"}, trust_env=False, timeout=60
            ) as client,
            recording.open("rb") as file,
        ):
            client.post("/api/uploads", files={"files": file}).raise_for_status()
            while not (job := client.get("/api/jobs").json()[0])["done"] or job["activity"] != "transcribing":
                if job["state"] not in ("waiting", "working"):
                    sys.exit(f"The recording was not transcribed: {job}")
                time.sleep(0.2)
            connection, times = self.connect(), []
            for question in self.questions:
                time.sleep(0.2)
                times.append(self.ask(connection, question)[0])
            if client.get("/api/jobs").json()[0]["activity"] != "transcribing":
                sys.exit("The recording is too short: it was done before the questions were.")
        print(f"transcribing: {ms(mean(times))} ({mean(times) / self.lone:.2f}x), slowest {ms(max(times))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("recording", type=Path, nargs="?")
    parser.add_argument("--only-log", action="store_true", help="measure only what the question log costs")
    parser.add_argument("--seconds", type=int, default=60, help="of each long measurements")
    options = parser.parse_args()

    rows = (options.course / "questions.jsonl").read_bytes().splitlines()
    questions = [json.loads(row)["question"] for row in random.Random(0).sample(rows, QUESTIONS)]
    with TemporaryDirectory() as folder, Library(folder) as library:
        library.add(options.course / "documents")
        library.publish(library.sources())
        with serving(folder, QUOTH_TOKEN=OWNER, QUOTH_CLASS_TOKEN=CLASS) as server:
            bench = Bench(library, server, questions)
            bench.alone()
            bench.log_cost(32, options.seconds)
            if options.only_log:
                return
            bench.crowd(32, options.seconds)
            bench.once_each(200 * options.seconds // 60, options.seconds)
            bench.crowd(100, 4)
            if options.recording:
                bench.transcribing(options.recording)


if __name__ == "__main__":
    main()
