"""Quoth beside faster-whisper on a folder of recordings, each as a whole process with its model cached.

For the word error rate, REFERENCES holds `<stem>.txt` for each recording, or one `references.jsonl` whose
rows have `audio` and `text`. It may hold `<stem>.vtt` with true utterance times.
Beside Parakeet, the peer runs Whisper small.
Needs Linux, faster-whisper, transformers, jiwer and whisper-normalizer.
"""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path

import jiwer
import processes
import webvtt
from peers.whisper_peer import convert
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from quoth.formats.media.audio import MEDIA_SUFFIXES
from quoth.speech.models import calibration
from quoth.speech.names import DEFAULT_MODEL
from quoth.speech.recogniser import Recogniser

PEER = Path(__file__).with_name("peers") / "whisper_peer.py"
ON_TIME_S = 1.0
FILES_LISTED = 20


def command(system, options):
    """What to run. Each system's model is made ready first, untimed."""
    model, language = options.model, ["--language", options.language] * bool(options.language)
    if system == "peer":
        return [sys.executable, PEER, "--model", convert(model), *language]
    Recogniser(model).hear(calibration()[0][:64_000])
    exact = ["--exact"] * options.exact
    return [*processes.QUOTH, "transcribe", "--model", model, "--format", "json", *language, *exact]


def busy_seconds():
    """Of the whole machine, to tell whether a run had it to itself."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def run(arguments, files, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    busy_before = busy_seconds()
    used = processes.run([*arguments, "--output-dir", folder, *files])
    others = max(busy_seconds() - busy_before - used.cpu_s, 0) / used.seconds
    cost = {"seconds": used.seconds, "cpu": used.cpu_s, "others": others, "gigabytes": used.peak_mb / 1000}
    (folder / "cost").write_text(json.dumps(cost))


def said_in(references):
    """What was said in each recording, by its stem."""
    if (listed := references / "references.jsonl").exists():
        return {
            Path(row["audio"]).stem: row["text"] for row in map(json.loads, listed.read_bytes().splitlines())
        }
    return {file.stem: file.read_text("utf-8") for file in references.glob("*.txt")}


def alignment(references, hypotheses, english):
    normal = EnglishTextNormalizer() if english else BasicTextNormalizer()
    return jiwer.process_words(list(map(normal, references)), list(map(normal, hypotheses)))


def word_error_rate(references, hypotheses, english=True):
    return 100 * alignment(references, hypotheses, english).wer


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
        said = list(map(said_in(references).__getitem__, heard))
        texts = [transcript["text"] for transcript in heard.values()]
        line += f", WER {word_error_rate(said, texts, english):.2f}"
        edits = alignment(said, texts, english)
        line += f" ({edits.substitutions} changed, {edits.deletions} left out, {edits.insertions} added)"
        if len(files) <= FILES_LISTED:
            each = (word_error_rate([a], [b], english) for a, b in zip(said, texts, strict=True))
            line += ", by file " + " ".join(f"{rate:.1f}" for rate in each)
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
    parser.add_argument("--language")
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
            run(command(system, options), files, folder)
        if (folder / "cost").exists():
            seconds[system] = report(folder, files, options.references, not options.not_english)
    if len(seconds) == 2:
        print(f"Quoth is {seconds['peer'] / seconds['quoth']:.2f}x as fast")


if __name__ == "__main__":
    main()
