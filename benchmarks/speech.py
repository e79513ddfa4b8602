"""Quoth beside faster-whisper on a folder of recordings, each as a whole process with its model cached.

REFERENCES holds `<stem>.txt` for the word error rate, and may hold `<stem>.vtt` with true utterance times.
Needs Linux, faster-whisper, transformers, jiwer and whisper-normalizer.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import jiwer
import webvtt
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from quoth.sources.audio import MEDIA_SUFFIXES
from quoth.speech.names import DEFAULT_MODEL, HUB_NAMES

PEER = Path(__file__).with_name("peers") / "whisper_peer.py"
ON_TIME_S = 1.0
# Linux counts a parent's memory towards its child's peak, so the parent must be a small one.
METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_maxrss * 1024 / 1e9, used.ru_utime + used.ru_stime)"""


def command(system, model, exact):
    """What to run. Each system's model is made ready first, untimed."""
    if system == "peer":
        from peers.whisper_peer import convert

        return [sys.executable, PEER, "--model", convert(HUB_NAMES.get(model, model))]
    from quoth.speech.recogniser import Recogniser, calibration

    Recogniser(model).hear(calibration()[0][:32_000])
    quoth = Path(sys.executable).with_name("quoth")
    return [quoth, "transcribe", "--model", model, "--format", "json", *["--exact"] * exact]


def busy_seconds():
    """Of the whole machine, to tell whether a run had it to itself."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def run(arguments, files, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    started, busy_before = time.perf_counter(), busy_seconds()
    used = subprocess.check_output([sys.executable, "-c", METER, *arguments, "--output-dir", folder, *files])
    seconds, busy = time.perf_counter() - started, busy_seconds() - busy_before
    gigabytes, cpu = map(float, used.split())
    cost = {"seconds": seconds, "cpu": cpu, "others": max(busy - cpu, 0) / seconds, "gigabytes": gigabytes}
    (folder / "cost").write_text(json.dumps(cost))


def word_error_rate(references, hypotheses, english=True):
    normal = EnglishTextNormalizer() if english else BasicTextNormalizer()
    return 100 * jiwer.wer([normal(text) for text in references], [normal(text) for text in hypotheses])


def start_errors(vtt, words):
    """For each utterance, how far off its first word starts. A first word that is not there is infinitely."""
    normal = BasicTextNormalizer()
    heard = [(part, word["start"]) for word in words for part in normal(word["text"]).split()]
    said, starts = [], {}
    for cue in webvtt.read(vtt):
        starts[len(said)] = cue.start_in_seconds + cue.start_time.milliseconds / 1000
        said += normal(cue.text).split()
    matched = {
        chunk.ref_start_idx + step: heard[chunk.hyp_start_idx + step][1]
        for chunk in jiwer.process_words(" ".join(said), " ".join(text for text, _ in heard)).alignments[0]
        if chunk.type in ("equal", "substitute")
        for step in range(chunk.ref_end_idx - chunk.ref_start_idx)
    }
    return [abs(matched.get(index, float("inf")) - start) for index, start in starts.items()]


def report(folder, files, references, english):
    cost = json.loads((folder / "cost").read_text())
    heard = {file.stem: json.loads((folder / f"{file.stem}.json").read_bytes()) for file in files}
    speed = sum(transcript["duration"] for transcript in heard.values()) / cost["seconds"]
    line = f"{folder.name}: {cost['seconds']:.1f} s, {speed:.1f}x real time, {cost['gigabytes']:.2f} GB"
    line += f", {cost['cpu']:.1f} s of CPU while other work took {cost['others']:.2f} cores"
    if references:
        said = [(references / f"{stem}.txt").read_text("utf-8") for stem in heard]
        texts = [transcript["text"] for transcript in heard.values()]
        each = " ".join(f"{word_error_rate([a], [b], english):.1f}" for a, b in zip(said, texts, strict=True))
        line += f", WER {word_error_rate(said, texts, english):.2f} (by file: {each})"
        timed = [vtt for stem in heard if (vtt := references / f"{stem}.vtt").exists()]
        if errors := [error for vtt in timed for error in start_errors(vtt, heard[vtt.stem]["words"])]:
            line += f", {sum(error <= ON_TIME_S for error in errors)} of {len(errors)} starts on time"
    print(line)
    return cost["seconds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("references", type=Path, nargs="?")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--exact", action="store_true")
    parser.add_argument("--not-english", action="store_true", help="do not respell numbers and contractions")
    parser.add_argument("--work", type=Path, required=True, help="where transcripts and times are kept")
    parser.add_argument("--only", choices=["peer", "quoth"], help="the other's last run is shown, if any")
    options = parser.parse_args()

    files = sorted(file for file in options.audio.iterdir() if file.suffix in MEDIA_SUFFIXES)
    seconds = {}
    for system in ("peer", "quoth"):
        folder = options.work / f"{options.audio.name}-{Path(options.model).name}-{system}"
        if options.only in (None, system):
            run(command(system, options.model, options.exact), files, folder)
        if (folder / "cost").exists():
            seconds[system] = report(folder, files, options.references, not options.not_english)
    if len(seconds) == 2:
        print(f"Quoth is {seconds['peer'] / seconds['quoth']:.2f}x as fast")


if __name__ == "__main__":
    main()
