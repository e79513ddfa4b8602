"""A PDF or PowerPoint file as a Transcript whose words know their page."""

from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.decoding import MEGABYTE
from quoth.types.transcript import Transcript

SLIDE_SUFFIXES = frozenset({".pdf", ".pptx", ".ppsx", ".pptm"})

# Decks with films in them reach a few hundred megabytes. Only their text is read.
MAX_BYTES = 1000 * MEGABYTE
# A term's slides in one file, with a page for each step of each build-up, come to about 2,000.
MAX_PAGES = 5_000
# A thousand-page book has about 3 million.
MAX_CHARACTERS = 5_000_000


def read_slides(path: Path | str) -> Transcript:
    """The text on show, each thing once. Raises SourceError if there is none."""
    from quoth.formats.documents import deck, pdf, pptx

    path = Path(path)
    read = pdf.read_pdf if path.suffix.lower() == ".pdf" else pptx.read_pptx
    slides, warnings, characters = [], list[str](), 0
    try:
        size = path.stat().st_size
        if not size:
            raise ValueError("is empty")
        if size > MAX_BYTES:
            raise ValueError(f"is over the limit of {MAX_BYTES // MEGABYTE:,} MB; split it into parts")
        with path.open("rb") as file, read(file, warnings) as (count, pages):
            if count > MAX_PAGES:
                raise ValueError(f"is over the limit of {MAX_PAGES:,} pages; split it into parts")
            for slide in pages:
                slides.append(slide)
                characters += sum(len(block.text) for block in slide.blocks)
                if characters > MAX_CHARACTERS:
                    raise ValueError(
                        f"is over the limit of {MAX_CHARACTERS:,} characters; split it into parts"
                    )
    except OSError as error:
        raise SourceError(path, f"cannot be read ({error.strerror or error})") from error
    except ValueError as error:
        raise SourceError(path, str(error)) from error
    whole = deck.without_running_text(deck.without_build_ups(slides))
    words = deck.words_of(deck.without_repeats(whole))
    if not words:
        cause = "has no text; if its pages are scans or pictures, run it through an OCR program first"
        raise SourceError(path, "; ".join([cause, *warnings]))
    if blank := sum(not slide.blocks for slide in slides):
        warnings.append(f"{blank} of {count} page(s) have no text; words in pictures are not read")
    return Transcript(words, warnings=tuple(warnings))
