"""Reading slides off a video: how long it takes, and how right its words and times are.

    python benchmarks/slides.py make SOUND TEXT VIDEO.mp4    a lecture capture, and VIDEO.json with its truth
    python benchmarks/slides.py read VIDEO.mp4...

The capture is 720p H.264 with a speaker's camera in a corner, a wandering pointer, a footer, fades, and
bullets that come one by one on every third slide. Their words are the lines of TEXT; SOUND is looped.
"""

import argparse
import json
import random
import re
import subprocess
import time
from collections import Counter
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, RATE = 1280, 720, 25
FADE_S = 0.6
SLIDE_S = (20, 120)
BULLET_CHARACTERS = 62


def script(text, seconds, chance):
    """Each slide's start, end and lines, with the time at which each line appears."""
    lines = [line for line in map(str.strip, text.read_text("utf-8").splitlines()) if len(line) > 30]
    chance.shuffle(lines)
    slides, start = [], 0.0
    while start < seconds - SLIDE_S[0]:
        length = min(chance.uniform(*SLIDE_S), seconds - start)
        texts = [" ".join(lines.pop().split()[:4]).title()]
        texts += [lines.pop()[:BULLET_CHARACTERS].rpartition(" ")[0] for _ in range(chance.randint(3, 6))]
        step = length / len(texts) if len(slides) % 3 == 2 else 0
        slides.append([{"text": line, "start": start + step * at} for at, line in enumerate(texts)])
        start += length
    return slides


def drawn(lines, number):
    slide = Image.new("RGB", (WIDTH, HEIGHT), "#fbfaf6")
    pen = ImageDraw.Draw(slide)
    pen.rectangle((0, 0, WIDTH, 120), "#1d3b6b")
    pen.text((60, 34), lines[0], "white", ImageFont.load_default(46))
    for at, line in enumerate(lines[1:]):
        pen.ellipse((62, 184 + 72 * at, 72, 194 + 72 * at), "#1d3b6b")
        pen.text((90, 170 + 72 * at), line, "#202020", ImageFont.load_default(30))
    pen.text((60, 680), "Example University, autumn term", "#606060", ImageFont.load_default(18))
    pen.text((880, 680), str(number), "#606060", ImageFont.load_default(18))
    return np.array(slide)


def camera(seconds=12):
    """A loop of a textured head that sways and talks, before a wall, with a sensor's noise."""
    noise = np.random.default_rng(0)
    wall, face = (cv2.resize(noise.integers(60, 200, (n, n, 3), np.uint8), (288, 162)) for n in (6, 24))
    for frame in range(seconds * RATE):
        turn = 2 * np.pi * frame / RATE / seconds
        x, y = 14 * np.sin(2 * turn) + 4 * np.sin(7 * turn), 3 * np.sin(5 * turn)
        person = face.copy()
        cv2.ellipse(person, (144, 85), (10, int(4 + 3 * np.sin(41 * turn))), 0, 0, 360, (40, 20, 20), -1)
        shape = np.zeros((162, 288, 3), np.float32)
        cv2.ellipse(shape, (144, 66), (32, 44), 0, 0, 360, (1, 1, 1), -1)
        cv2.ellipse(shape, (144, 170), (84, 62), 0, 0, 360, (1, 1, 1), -1)
        shift = np.float32([[1, 0, x], [0, 1, y]])
        person, shape = (cv2.warpAffine(each, shift, (288, 162)) for each in (person, shape))
        yield (wall * (1 - shape) + person * shape + noise.normal(0, 3, wall.shape)).clip(0, 255).astype("B")


def frames(slides, seconds, chance):
    heads = list(camera())
    steps = {line["start"]: (n, at) for n, slide in enumerate(slides) for at, line in enumerate(slide)}
    steps = sorted(steps.items())
    pointer, aim, now, since = np.array([600.0, 400.0]), (600, 400), None, 0
    for frame in range(seconds * RATE):
        if steps and steps[0][0] <= frame / RATE:
            since, (number, last) = steps.pop(0)
            before, now = now, drawn([line["text"] for line in slides[number][: last + 1]], number + 1)
        faded = (frame / RATE - since) / FADE_S
        picture = cv2.addWeighted(before, 1 - faded, now, faded, 0) if since and faded < 1 else now.copy()
        picture[548:710, 982:1270] = heads[frame % len(heads)]
        if chance.random() < 1 / (8 * RATE):
            aim = chance.uniform(60, 950), chance.uniform(150, 650)
        pointer += (aim - pointer) * 0.12
        arrow = (pointer + np.array([[0, 0], [0, 18], [5, 14], [12, 13]])).astype(np.int32)
        cv2.fillPoly(picture, [arrow], (0, 0, 0))
        yield cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)


def make(sound, text, video, minutes, seed):
    chance, seconds = random.Random(seed), minutes * 60
    slides = script(text, seconds, chance)
    video.with_suffix(".json").write_text(json.dumps(slides))
    raw = f"-f rawvideo -pix_fmt yuv420p -s {WIDTH}x{HEIGHT} -r {RATE} -i -".split()
    output = f"-map 0:v -map 1:a -t {seconds} -c:v libx264 -preset veryfast -c:a copy".split()
    command = ["ffmpeg", "-v", "error", "-y", *raw, "-stream_loop", "-1", "-i", sound, *output, video]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        for frame in frames(slides, seconds, chance):
            encoder.stdin.write(frame.data)


def terms(text):
    return re.findall(r"\w+", text.lower())


def read(video):
    began, used = time.perf_counter(), time.process_time()
    from quoth.ocr.video import read_screen
    from quoth.types.transcript import Break

    screen = read_screen(video)
    hours = screen.duration / 3600
    wall, cpu = time.perf_counter() - began, time.process_time() - used
    print(f"{video.name}: {hours * 60:.0f} minutes in {wall:.1f} s; {len(screen.words)} words")
    print(
        f"  an hour takes {wall / hours:.1f} s, or {cpu / hours:.1f} s of CPU", *screen.warnings, sep="\n  "
    )
    if not (truth := video.with_suffix(".json")).exists():
        return
    slides = json.loads(truth.read_text())
    unused = Counter((term, word.start) for word in screen.words for term in terms(word.text))
    wanted = [(term, line["start"]) for slide in slides for line in slide for term in terms(line["text"])]
    late = []
    for term, start in wanted:
        near = [key for key, left in unused.items() if left and key[0] == term and -1 < key[1] - start < 10]
        if near:
            unused[near[0]] -= 1
            late.append(near[0][1] - start)
    found = sum(word.opens is Break.SLIDE for word in screen.words)
    print(f"  {found} slides for {len(slides)}; {len(late)} of {len(wanted)} words, {unused.total()} others")
    print(f"  late by a median of {median(late):.1f} s, and from {min(late):.1f} to {max(late):.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True, dest="command")
    making = commands.add_parser("make")
    for name in ("sound", "text", "video"):
        making.add_argument(name, type=Path)
    making.add_argument("--minutes", type=int, default=15)
    making.add_argument("--seed", type=int, default=0)
    commands.add_parser("read").add_argument("videos", type=Path, nargs="+")
    given = parser.parse_args()
    if given.command == "make":
        make(given.sound, given.text, given.video, given.minutes, given.seed)
    else:
        for video in given.videos:
            read(video)


if __name__ == "__main__":
    main()
