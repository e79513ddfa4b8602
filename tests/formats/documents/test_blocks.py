from document_files import written

from quoth import Library
from quoth.formats.documents.read import read_document
from quoth.lectures.index.sentences import split
from quoth.types.document import Grid, blocks_of, tables_of

NOTES = """\
# Marks
1. Hand it in. Then wait, as $n! = 1. M$ says.

| Part | Weight |
|---|---|
| Quiz no. 1. Cells | 10% |
| a \\| b | |

```
if late:
    mark -= 5
```
"""


def test_a_sentence_knows_its_heading_and_a_row_its_header(tmp_path):
    words = read_document(written(tmp_path / "a.md", NOTES)).words
    assert [(each.text, each.heading, each.header) for each in split(words, "en")] == [
        ("Marks", "", ""),
        ("1. Hand it in.", "Marks", ""),
        ("Then wait, as $n! = 1. M$ says.", "Marks", ""),
        ("Part | Weight", "Marks", ""),
        ("Quiz no. 1. Cells | 10%", "Marks", "Part | Weight"),
        ("a ∣ b |", "Marks", "Part | Weight"),
        ("if late: mark -= 5", "Marks", ""),
    ]
    rows = (("Quiz no. 1. Cells", "10%"), ("a ∣ b", ""))
    assert tables_of(words) == [Grid("Marks", ("Part", "Weight"), rows, None, range(13, 26))]


def test_the_library_gives_back_the_blocks_that_were_read(tmp_path):
    path = written(tmp_path / "a.md", NOTES)
    with Library(tmp_path / "library") as library:
        library.add(path)
        stored = blocks_of(library.transcript("a.md").words)
    assert stored == blocks_of(read_document(path).words)
    assert stored[-1].text == "if late:\n    mark -= 5"
