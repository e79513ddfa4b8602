"""Writing what a lecturer says as each kind of file. A writer takes a path, a lecturer and a length."""

import json
import re
import subprocess
from datetime import datetime, timedelta
from tempfile import TemporaryDirectory
from textwrap import wrap
from typing import NamedTuple

from .lecturer import WORDS_A_MINUTE

WORD_S = 60 / WORDS_A_MINUTE
CUE_CHARACTERS = 60
DOUBT_EVERY = 100
"""Words, in Whisper's JSON."""
PARAGRAPH_WORDS, SLIDE_WORDS = 80, 40
SLIDE_S, FRAMES_A_SECOND, KEY_FRAME_S = 60, 5, 10


class Cue(NamedTuple):
    start: float
    end: float
    text: str


def cues(sentences):
    said = 0
    for text in wrap(" ".join(sentences), CUE_CHARACTERS):
        first, said = said, said + len(text.split())
        yield Cue(round(first * WORD_S, 3), round(said * WORD_S, 3), text)


def _stamp(seconds, point="."):
    return f"{int(seconds // 3600):02}:{datetime.min + timedelta(seconds=seconds):%M:%S{point}%f}"[:-3]


def srt(path, lecturer, minutes):
    blocks = (
        f"{number}\n{_stamp(cue.start, ',')} --> {_stamp(cue.end, ',')}\n{cue.text}\n\n"
        for number, cue in enumerate(cues(lecturer.talk(minutes)), 1)
    )
    path.write_text("".join(blocks))


def rolling_vtt(path, lecturer, minutes):
    """As YouTube's automatic captions: no punctuation, a time for each word, and each line shown twice."""
    blocks, above = ["WEBVTT"], " "
    for cue in cues(lecturer.talk(minutes)):
        first, *rest = words = re.findall(r"\w+", cue.text.lower())
        timed = "".join(f"<{_stamp(cue.start + at * WORD_S)}><c> {w}</c>" for at, w in enumerate(rest, 1))
        blocks.append(f"{_stamp(cue.start)} --> {_stamp(cue.end - 0.01)}\n{above}\n{first}{timed}")
        above = " ".join(words)
        blocks.append(f"{_stamp(cue.end - 0.01)} --> {_stamp(cue.end)}\n{above}\n ")
    path.write_text("\n\n".join(blocks) + "\n")


def ttml(path, lecturer, minutes):
    lines = (
        f'<p begin="{start}s" end="{end}s">{text}</p>\n' for start, end, text in cues(lecturer.talk(minutes))
    )
    path.write_text(f'<tt xmlns="http://www.w3.org/ns/ttml"><body><div>\n{"".join(lines)}</div></body></tt>')


def pasted(path, lecturer, minutes):
    path.write_text(
        "".join(f"{_stamp(cue.start)[:-4]}\n{cue.text}\n" for cue in cues(lecturer.talk(minutes)))
    )


def whisper_json(path, lecturer, minutes):
    def word(text, position):
        times = {"start": round(position * WORD_S, 2), "end": round((position + 1) * WORD_S, 2)}
        return {"word": f" {text}", **times, "probability": 0.9 if position % DOUBT_EVERY else 0.3}

    segments = [
        cue._asdict()
        | {"words": [word(w, at) for at, w in enumerate(cue.text.split(), round(cue.start / WORD_S))]}
        for cue in cues(lecturer.talk(minutes))
    ]
    path.write_text(json.dumps({"language": "en", "segments": segments}))


def markdown(path, lecturer, sections):
    parts = (
        f"## {lecturer.title()}\n\n{' '.join(lecturer.sentences(PARAGRAPH_WORDS))}\n\n"
        f"- {lecturer.sentence()}\n- **{lecturer.sentence()}**\n\n"
        for _ in range(sections)
    )
    path.write_text("".join(parts))


def _slide(lecturer):
    return lecturer.title(), list(lecturer.sentences(SLIDE_WORDS))


def pdf(path, lecturer, pages):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(path), (960, 540))
    for page in range(pages):
        title, bullets = _slide(lecturer)
        lines = [(f"• {bullet}", 420 - 50 * at, 14) for at, bullet in enumerate(bullets)]
        for text, height, size in ((title, 480, 28), *lines, (f"Example University {page + 1}", 15, 9)):
            canvas.setFontSize(size)
            canvas.drawString(40, height, text)
        canvas.showPage()
    canvas.save()


def pptx(path, lecturer, pages):
    from pptx import Presentation

    deck = Presentation()
    for _ in range(pages):
        title, bullets = _slide(lecturer)
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(bullets)
    deck.save(path)


def say(path, text):
    command = ["espeak-ng", "--stdin", "-v", "en-us", "-s", str(WORDS_A_MINUTE), "-w", path]
    subprocess.run(command, input=text, text=True, check=True)


def video(path, lecturer, minutes):
    """720p, with a slide a minute and a cue beside it, so that nothing is transcribed. Returns their text."""
    import cv2

    from ..slides import BULLET_CHARACTERS, drawn

    shown = []
    with TemporaryDirectory() as scratch:
        for number in range(minutes * 60 // SLIDE_S):
            title, bullets = _slide(lecturer)
            lines = [title, *(wrap(bullet, BULLET_CHARACTERS)[0] for bullet in bullets)]
            cv2.imwrite(f"{scratch}/{number}.png", drawn(lines, number + 1))
            shown += lines
        pictures = ["-framerate", f"1/{SLIDE_S}", "-i", f"{scratch}/%d.png"]
        sound = f"-f lavfi -i anullsrc=r=8000:cl=mono -t {minutes * 60}".split()
        coding = f"-vf format=yuv420p,fps={FRAMES_A_SECOND} -g {FRAMES_A_SECOND * KEY_FRAME_S}".split()
        subprocess.run(
            ["ffmpeg", "-v", "error", *pictures, *sound, *coding, "-preset", "ultrafast", path], check=True
        )
    path.with_suffix(".vtt").write_text("WEBVTT\n\n00:00.000 --> 00:04.000\nPlease read the slides.\n")
    return " ".join(shown)
