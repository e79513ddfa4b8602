"""How much one request may bring, and how many may wait."""

MEGABYTE = 1_000_000

MAX_JSON_BYTES = MEGABYTE
"""A scope takes 7 bytes a source, and a replacement 12 a place; a course has "the" 50,000 times."""
MAX_SPOKEN_QUESTION_BYTES = 16 * MEGABYTE
"""A minute of uncompressed stereo at 48 kHz is 12 MB."""
MAX_UPLOAD_BYTES = 8_000 * MEGABYTE
"""Three hours of 1080p lecture capture are about 5 GB."""
MAX_UPLOAD_FILES = 1000
MAX_UPLOADS_WAITING = 1000
MAX_MOMENTS = 500
MAX_SOURCES_OUTLINED = 300
"""Each is read whole."""

MAX_QUESTIONS_AT_ONCE = 2
"""One question uses every core for most of its time; a second fills the gaps."""
MAX_REQUESTS_WAITING = 48
"""In each lane. The last of so many questions waits some six seconds on two cores."""
MAX_SPOKEN_QUESTIONS_WAITING = 8
"""Each takes about a second, and holds its sound in memory."""
RETRY_AFTER_S = 2


def size(count: int) -> str:
    """As in "16 MB"."""
    units = (("GB", 1000 * MEGABYTE), ("MB", MEGABYTE))
    return next(f"{count / scale:g} {unit}" for unit, scale in units if count >= scale)
