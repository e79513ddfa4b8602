"""A working folder that holds the files which the manual's examples name."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from caption_files import vtt
from labelled_courses import write_course
from manual_pages import ROOT
from manual_terminal import Terminal
from recordings import ffmpeg, speak
from reportlab.pdfgen.canvas import Canvas

from quoth.speech.names import HUB_NAMES

ORDERS = ["A large coffee, please.", "Two small teas with milk."]
REQUESTS = {
    "who is behind Counting Starlings": ["ask:films.director", "given:films.title"],
    "what is the ticket price": ["ask:prices.euros"],
}


@pytest.fixture(scope="session")
def named_files(tmp_path_factory, examples):
    home, course = tmp_path_factory.mktemp("named"), examples / "course"
    for folder in ("lectures", "capture", "orders", "week3"):
        (home / folder).mkdir()

    # The lecture's sentence about aliasing, and its slide about the theorem.
    video = course / "week1/sampling.mp4"
    inputs = "-ss", 55, "-t", 2, "-i", video, "-ss", 65.5, "-t", 8, "-i", video
    ffmpeg(home / "lecture.mp4", *inputs, "-map", "0:v", "-map", "1:a", "-preset", "ultrafast")
    for name in ("lectures/sampling.mp4", "talk.mp4", "week3/sampling.mp4"):
        shutil.copy(home / "lecture.mp4", home / name)
    speak(home / "question.wav", "What is aliasing?")
    ffmpeg(home / "seminar.m4a", "-i", speak(home / "seminar.wav", "Guten Morgen.", "de"))

    misheard = (760, 764, "Each I can value is a number."), (770, 774, "Nyqvist found this limit.")
    texts = {
        "talk.vtt": vtt("A signal is sampled."),
        "week3/sampling.vtt": vtt(*misheard),
        "lectures/matrices.vtt": vtt("Every matrix has an eigen value."),
        "lectures/glossary.md": "- aliasing\n- eigenvalue\n",
        "capture/monday.vtt": vtt("Good morning."),
        "glossary.txt": "aliasing\nNyquist\n",
        "menu.csv": "Drink,Size\ncoffee,large\ntea,small\n",
        "lisp.txt": " ".join(
            "List." if at in (812, 990) else "word" + "." * (at % 9 == 0) for at in range(999)
        ),
        "questions.jsonl": _lines({"text": text, "relations": names} for text, names in REQUESTS.items()),
        "orders/orders.jsonl": _lines(
            {"audio": f"{at}.ogg", "text": text, "speaker": at} for at, text in enumerate(ORDERS)
        ),
    }
    for at, text in enumerate(ORDERS):
        ffmpeg(home / f"orders/{at}.ogg", "-i", speak(home / "order.wav", text))
        texts[f"orders/{at}.txt"] = text
    for name, text in texts.items():
        (home / name).write_text(text, "utf-8")

    slides = Canvas(str(home / "slides.pdf"))
    slides.drawString(100, 700, "Sampling and aliasing")
    slides.save()
    for seed, name in enumerate(("signals", "circuits")):
        write_course(home / name, seed, facts=4)
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -out chain.pem -keyout key.pem"
    subprocess.run(request.split(), cwd=home, check=True, capture_output=True)
    return home


def _lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


@pytest.fixture
def terminal(named_files, tmp_path, monkeypatch, one_torch_thread):
    """In a working folder of its own, where every speech model is the smallest."""
    home = shutil.copytree(named_files, tmp_path / "home")
    shutil.copytree(ROOT / "examples", home / "examples")
    shutil.copytree(ROOT / "training/tables/sets/depot", home / "training/tables/sets/depot")
    shutil.copytree(ROOT / "examples/course", home / "course")
    monkeypatch.chdir(home)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name in HUB_NAMES:
        monkeypatch.setitem(HUB_NAMES, name, HUB_NAMES["tiny"])
    with Terminal() as opened:
        yield opened
