"""Recordings for tests, made from a few sentences of known speech."""

import re
import subprocess

import numpy as np
from rapidfuzz.distance import Levenshtein

from quoth.formats.media.audio import read_clip

FIRST = "Every morning the children go to the library."
LAST = "After dinner they listen to music in the garden."
SPEECH = f"{FIRST} {LAST}"
GERMAN = (
    "Guten Morgen, meine Damen und Herren. Heute sprechen wir über die Geschichte der Musik in Deutschland."
)
SPANISH = "La próxima semana vamos a estudiar la historia de la ciudad. Por favor, lean el segundo capítulo."
SILENCE = "anullsrc=r=16000:cl=mono"
HISS = "anoisesrc=r=16000:a=0.1:seed=1"
TONES = "sine=f=440:b=2:r=16000"
MUSIC = "aevalsrc='0.2*exp(-3*mod(t,0.5))*(sin(2*PI*t*220*(1+mod(floor(2*t),4)/4))+sin(2*PI*t*330))':s=16000"
PICTURE = "color=s=32x32:r=5"


def ffmpeg(output, *options):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, options), output], check=True)
    return output


def generated(source, seconds):
    """The options that make one of FFmpeg's generators an input."""
    return "-f", "lavfi", "-t", seconds, "-i", source


def speak(output, text=SPEECH, voice="en-us"):
    subprocess.run(["espeak-ng", "-v", voice, "-s", "140", "-w", output, text], check=True)
    return output


def joined(output, *parts):
    """Files, and pairs of a generator and its seconds, one after another."""
    inputs = [generated(*part) if isinstance(part, tuple) else ("-i", part) for part in parts]
    options = [option for one in inputs for option in one]
    return ffmpeg(output, *options, "-filter_complex", f"concat=n={len(parts)}:v=0:a=1", "-ar", 16000)


def overwritten(path, size=2048):
    """Damage the middle of the file."""
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + size] = np.random.default_rng(0).bytes(size)
    path.write_bytes(data)
    return path


def halved(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return path


def samples_of(path):
    return read_clip(path, limit_s=600)


def plain(text):
    return re.findall(r"\w+", text.lower())


def errors(transcript, text=SPEECH):
    """Words wrong, missing or added."""
    return Levenshtein.distance(plain(transcript.text), plain(text))


def start_of(transcript, word):
    return next(heard.start for heard in transcript.words if plain(heard.text) == [word])
