"""Makes the example course's recordings from the scripts beside this file.

Needs Quoth, `pip install piper-tts pillow`, the ffmpeg program and the Liberation fonts.
"""

import subprocess
import tomllib
import wave
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image, ImageDraw, ImageFont
from piper import PiperVoice, SynthesisConfig

from quoth.formats.captions.cues import Captions, Cue
from quoth.formats.captions.words import transcript_of
from quoth.formats.captions.writers import render

HERE = Path(__file__).parent
COURSE = HERE.parent / "course"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SENTENCE_PAUSE_SECONDS, SECTION_PAUSE_SECONDS = 0.45, 0.7
# A little slower and steadier than the default, which slurs terms.
DELIVERY = SynthesisConfig(length_scale=1.04, noise_scale=0.4, noise_w_scale=0.4, volume=0.8)
# Slides are drawn at twice the video's size and scaled down, which smooths the curves.
WIDTH, HEIGHT = 2560, 1440
NAVY, BLUE, ORANGE, GREY = "#16304f", "#2f74c0", "#e07a1f", "#6b7685"


class Recording:
    """Speech so far, with the true times of its sentences."""

    def __init__(self, voice):
        self.voice = voice
        self.rate = voice.config.sample_rate
        self.samples = bytearray()
        self.cues = []
        self.pause(SECTION_PAUSE_SECONDS)

    @property
    def seconds(self):
        return len(self.samples) / 2 / self.rate

    def pause(self, seconds):
        self.samples += bytes(2 * round(seconds * self.rate))

    def say(self, section):
        for sentence in section.strip().splitlines():
            start = self.seconds
            for chunk in self.voice.synthesize(sentence, DELIVERY):
                self.samples += chunk.audio_int16_bytes
            self.cues.append(Cue(start, self.seconds, sentence))
            self.pause(SENTENCE_PAUSE_SECONDS)
        self.pause(SECTION_PAUSE_SECONDS)

    def save(self, path):
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, self.rate, 0, "NONE", ""))
            file.writeframes(self.samples)


def font(size, style="Regular"):
    return ImageFont.truetype(f"LiberationSans-{style}.ttf", size)


def draw_slide(slide, footer, number):
    image = Image.new("RGB", (WIDTH, HEIGHT), NAVY if slide.get("cover") else "white")
    draw = ImageDraw.Draw(image)
    if slide.get("cover"):
        draw.text((200, 420), slide["title"], "white", font(170, "Bold"))
        draw.rectangle((200, 660, 620, 676), ORANGE)
        draw.text((200, 760), "\n".join(slide["points"]), "#d5e2f2", font(72), spacing=44)
        return image
    draw.rectangle((0, 0, WIDTH, 250), NAVY)
    draw.text((140, 125), slide["title"], "white", font(110, "Bold"), "lm")
    for row, point in enumerate(slide["points"]):
        y = 370 + row * (110 if "plot" in slide else 170)
        draw.ellipse((146, y - 12, 170, y + 12), ORANGE)
        draw.text((210, y), point, NAVY, font(72), "lm")
    if "plot" in slide:
        draw_waves(draw, **slide["plot"])
    draw.text((140, 1370), footer, GREY, font(44), "lm")
    draw.text((WIDTH - 140, 1370), str(number), GREY, font(44), "rm")
    return image


def draw_waves(draw, cycles, samples, levels=None):
    left, right, axis, height = 210, WIDTH - 210, 1030, 210

    def points(times, values):
        return list(zip(left + times * (right - left), axis - values * height, strict=True))

    draw.line((left, axis, right, axis), GREY, 3)
    smooth, instants = np.linspace(0, 1, 1200), np.linspace(0, 1, samples + 1)
    for count, colour in zip(cycles, (BLUE, ORANGE), strict=False):
        draw.line(points(smooth, np.sin(2 * np.pi * count * smooth)), colour, 9, "curve")
    values = np.sin(2 * np.pi * cycles[0] * instants)
    for x, y in points(instants, np.round(values * levels) / levels if levels else values):
        draw.line((x, axis, x, y), NAVY, 4)
        draw.circle((x, y), 16, NAVY)


def ffmpeg(options, target, folder):
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *options.split(), target.resolve()], cwd=folder, check=True
    )


def make_video(voice, folder):
    lecture = tomllib.loads((HERE / "sampling.toml").read_text(encoding="utf-8"))
    recording, playlist, shown = Recording(voice), "", 0.0
    for number, slide in enumerate(lecture["slide"], 1):
        draw_slide(slide, lecture["footer"], number).reduce(2).save(folder / f"{number}.png")
        recording.say(slide["say"])
        # The next slide comes up in the pause before it is spoken of.
        change = recording.seconds - SECTION_PAUSE_SECONDS
        playlist += f"file {number}.png\nduration {change - shown:.3f}\n"
        shown = change
    (folder / "slides.txt").write_text(f"{playlist}file {number}.png\n")
    recording.save(folder / "speech.wav")
    ffmpeg(
        f"-f concat -i slides.txt -i speech.wav -t {shown:.3f} -vf format=yuv420p,fps=5 -c:v libx264 "
        "-preset veryfast -tune stillimage -crf 30 -g 50 -c:a aac -b:a 48k -movflags +faststart",
        COURSE / "week1" / "sampling.mp4",
        folder,
    )


def make_captioned_audio(voice, folder):
    recording = Recording(voice)
    for section in (HERE / "filters.txt").read_text(encoding="utf-8").split("\n\n"):
        recording.say(section)
    recording.save(folder / "speech.wav")
    ffmpeg("-i speech.wav -b:a 40k", COURSE / "week2" / "filters.mp3", folder)
    captions = render(transcript_of(Captions(recording.cues)), "vtt")
    (COURSE / "week2" / "filters.en.vtt").write_text(captions, encoding="utf-8")


def main():
    piper = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json")))
    with TemporaryDirectory() as scratch:
        make_video(piper, Path(scratch))
        make_captioned_audio(piper, Path(scratch))


if __name__ == "__main__":
    main()
