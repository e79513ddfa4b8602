"""The courses on which the weights are fitted, and where their documents are."""

import html
from pathlib import Path

HERE = Path(__file__).parent
WORD_S = 0.38
CALIBRATION = {
    "english": ("tutorials-odd", "mechanics", "networks", "psychology", "webdev"),
    "multilingual": ("italian", "mechanics", "networks"),
}
"""Courses on which no adapter is fitted, so that they show how sure Quoth may be of a new one."""


def documents(course, data, scratch):
    if course in ("tutorials", "tutorials-odd"):
        return sorted(
            path
            for path in (data / "lectures/tutorials/documents").iterdir()
            if int(path.stem) % 2 == course.endswith("odd")
        )
    if (data / "unlabelled" / course).is_dir():
        return sorted((data / "unlabelled" / course).iterdir())
    return [
        _as_captions(path, scratch / course) for path in sorted((HERE / "courses" / course).glob("*.txt"))
    ]


def _as_captions(path, folder):
    """A written lecture with a cue for each line, at a steady pace."""

    def stamp(words):
        minutes, seconds = divmod(words * WORD_S, 60)
        return f"{int(minutes):02}:{seconds:06.3f}"

    cues, said = ["WEBVTT"], 0
    for line in filter(str.split, path.read_text("utf-8").splitlines()):
        cues.append(f"{stamp(said)} --> {stamp(said + len(line.split()))}\n{html.escape(line, quote=False)}")
        said += len(line.split())
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{path.stem}.vtt"
    target.write_text("\n\n".join(cues) + "\n", "utf-8")
    return target
