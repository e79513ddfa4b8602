"""Copy a labelled course, with a synthetic recording beside each document, for `quoth eval scenarios`."""

import shutil

from voices import parse_options, speak

from quoth.evaluation.courses import LabelledFolder
from quoth.evaluation.lectures import recording_name


def main():
    options = parse_options(__doc__, snr=10)
    labelled, folder = LabelledFolder(options.course), options.output / "documents"
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(options.course / "questions.jsonl", options.output / "questions.jsonl")
    for item, text, voice in zip(labelled.items, labelled.course.documents, options.voices, strict=False):
        name = recording_name(item.name)
        shutil.copyfile(item.content, folder / f"{name}{item.content.suffix}")
        # A voice needs the punctuation that captions may lack.
        said = [word for sentence in text.sentences for word in sentence.words]
        words = [word._replace(text=spelt) for word, spelt in zip(said, text.text.split(" "), strict=True)]
        speak(words, voice, folder / f"{name}.wav", options.snr)


if __name__ == "__main__":
    main()
