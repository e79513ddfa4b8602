"""Folders with `documents/` and `questions.jsonl`."""

import json
from random import Random

THINGS = ["otter", "violin", "glacier", "lantern", "falcon", "turbine", "orchid", "comet", "anvil", "harbour"]
THINGS += ["badger", "trumpet", "volcano", "candle", "heron", "piston", "cactus", "planet", "chisel", "canal"]
PLACES = ["attic", "cellar", "garden", "library", "kitchen", "tower", "stable", "museum"]
COLOURS = ["red", "green", "blue", "yellow", "black", "white"]


def write_course(folder, seed=0, facts=20):
    """Made-up facts, a cue and a question for each, and two questions with no answer."""
    random, cues, rows = Random(seed), ["WEBVTT"], []
    for number, thing in enumerate(random.sample(THINGS, facts)):
        text = f"The {random.choice(COLOURS)} {thing} is kept in the {random.choice(PLACES)}."
        cues.append(f"00:{number:02}:00.000 --> 00:{number:02}:04.000\n{text}")
        answer = {"document": "talk.vtt", "text": text, "start": 60 * number, "end": 60 * number + 4}
        rows.append({"question": f"Where is the {thing} kept?", "answers": [answer]})
    rows += [{"question": text, "answers": []} for text in ("Who won the cup?", "When is the exam?")]
    (folder / "documents").mkdir(parents=True)
    (folder / "documents/talk.vtt").write_text("\n\n".join(cues) + "\n")
    (folder / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder
