"""Reading a document's scanned pages. Needs the `ocr` extra."""

from statistics import median
from typing import TYPE_CHECKING, Any

from quoth.formats.documents.layout import Line, PageReader, in_rows
from quoth.formats.documents.structure import tidy
from quoth.ocr.video import available

if TYPE_CHECKING:
    from quoth.ocr.text import Box

# Pixels along the longer side at which a page is searched for lines: footnotes are still found.
SEARCHED_SIDE = 1280
# A newspaper's page has about 600. More is a texture.
MAX_LINES = 800
# A line's box depends on the letters in it, so lines within this ratio of the usual height are of one size.
SAME_SIZE_RATIO = 1.35
# Small print is read wider than it is, or a double "l" comes out single.
WIDENING = 1.2
# A grade or a digit alone in its cell is narrower than it is high.
LETTER_ASPECT = 0.3
# In degrees: how far askew a page may have lain, and how finely that is measured.
MAX_SKEW, SKEW_STEP = 5.0, 0.25
# A gutter is clear for this share of a line's height, in at least so many lines.
GUTTER_WIDTH, MIN_GUTTER_LINES = 0.5, 4


def page_reader() -> PageReader | None:
    """What `read_document` takes as `ocr`, or None where the extra is not installed."""
    return _read_page if available() else None


def _read_page(image: Any) -> list[Line]:
    from quoth.models.runtime import workers
    from quoth.ocr.text import text_models

    image = _straightened(image)
    boxes = text_models().find(image, SEARCHED_SIDE / max(image.shape[:2]), LETTER_ASPECT)[:MAX_LINES]
    boxes = _parted_at_gutter(boxes, image)
    texts = map(tidy, workers().map(lambda box: text_models().read(box.of(image), WIDENING), boxes))
    lines = [Line(text, *box.in_heights(image)) for text, box in zip(texts, boxes, strict=True) if text]
    usual = median([line.height for line in lines] or [0])
    return in_rows(
        line._replace(top=line.middle - usual / 2, bottom=line.middle + usual / 2)
        if line.height < SAME_SIZE_RATIO * usual
        else line
        for line in lines
    )


def _parted_at_gutter(boxes: list["Box"], image: Any) -> list["Box"]:
    """The detector joins two columns' lines over a narrow gutter, which many long lines leave clear."""
    import numpy as np

    width = image.shape[1]
    long = [box for box in boxes if box.right - box.left > width / 2]
    clear = np.zeros((len(long), width), bool)
    for row, box in zip(clear, long, strict=True):
        darkest = box.of(image)[..., 1].min(axis=0)
        is_ink = darkest < (int(darkest.min()) + int(darkest.max())) / 2
        window = np.ones(round(GUTTER_WIDTH * (box.bottom - box.top)) + 1)[: len(is_ink)]
        row[box.left : box.right] = np.convolve(is_ink, window, "same") == 0
    at = width // 3 + int(clear[:, width // 3 : -width // 3].sum(axis=0).argmax())
    joined = {box for box, row in zip(long, clear, strict=True) if row[at] and box.left < at}
    if len(joined) < max(MIN_GUTTER_LINES, len(long) / 3):
        return boxes
    return [
        half
        for box in boxes
        for half in ([box._replace(right=at), box._replace(left=at)] if box in joined else [box])
    ]


def _straightened(image: Any) -> Any:
    """Turned by the angle at which its rows of ink and of paper differ most."""
    import cv2
    import numpy as np

    def turned(picture: Any, angle: float) -> Any:
        height, width = picture.shape[:2]
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
        return cv2.warpAffine(picture, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)

    small = cv2.resize(image[..., 1], None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA)
    angles = sorted(np.arange(-MAX_SKEW, MAX_SKEW + SKEW_STEP, SKEW_STEP).tolist(), key=abs)
    best = max(angles, key=lambda angle: float(np.diff(turned(small, angle).mean(axis=1)).var()))
    return turned(image, best) if best else image
