"""faster-whisper at its fastest, with the command line and the JSON of `quoth transcribe`."""

import argparse
import json
import os
from pathlib import Path

CONVERTED = Path(os.environ.get("QUOTH_PEER_MODELS") or Path.home() / ".cache" / "quoth-peer")


def convert(model):
    """The checkpoint of this `--model` in CTranslate2's format. Small stands in for Parakeet."""
    from quoth.speech.names import HUB_NAMES, PARAKEET

    hub_name = HUB_NAMES["small"] if HUB_NAMES.get(model) == PARAKEET else HUB_NAMES.get(model, model)
    folder = CONVERTED / Path(hub_name).name
    if not folder.is_dir():
        from ctranslate2.converters import TransformersConverter

        converter = TransformersConverter(hub_name, copy_files=["tokenizer.json", "preprocessor_config.json"])
        converter.convert(str(folder), quantization="int8")
    return folder


def load(folder):
    from faster_whisper import WhisperModel

    return WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=len(os.sched_getaffinity(0)))


def main():
    from faster_whisper import BatchedInferencePipeline

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", required=True, help="a converted folder")
    parser.add_argument("--output-dir", required=True, type=Path)
    parser.add_argument("--language")
    options = parser.parse_args()

    pipeline = BatchedInferencePipeline(load(options.model))
    for file in options.files:
        segments, info = pipeline.transcribe(
            str(file), options.language, beam_size=1, batch_size=8, word_timestamps=True
        )
        segments = list(segments)
        words = [word for segment in segments for word in segment.words]
        transcript = {
            "language": info.language,
            "duration": info.duration,
            "text": " ".join(segment.text.strip() for segment in segments),
            "words": [{"text": word.word.strip(), "start": word.start, "end": word.end} for word in words],
        }
        (options.output_dir / f"{file.stem}.json").write_text(json.dumps(transcript), "utf-8")


if __name__ == "__main__":
    main()
