"""Builders of small caption files."""

from quoth.formats.transcripts import read_transcript


def stamp(seconds, point="."):
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".replace(".", point)


def timed(cues):
    """Bare texts get two seconds each."""
    return [(2 * at, 2 * at + 2, cue) if isinstance(cue, str) else cue for at, cue in enumerate(cues)]


def vtt(*cues):
    return "WEBVTT\n" + "".join(
        f"\n{stamp(start)} --> {stamp(end)}\n{text}\n" for start, end, text in timed(cues)
    )


def srt(*cues):
    return "\n".join(
        f"{number}\n{stamp(start, ',')} --> {stamp(end, ',')}\n{text}\n"
        for number, (start, end, text) in enumerate(timed(cues), 1)
    )


def read(folder, name, content, encoding=None):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_transcript(path, encoding)


def assert_in_order(transcript):
    starts = [word.start for word in transcript.words]
    assert starts == sorted(starts)
    assert all(0 <= word.start <= word.end for word in transcript.words)
