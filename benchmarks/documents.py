"""Reading documents: beside MarkItDown, and at ten times the size.

    python benchmarks/documents.py peer --python PEER_VENV/bin/python FILE...
    python benchmarks/documents.py growth

`peer` needs `pip install 'markitdown[pdf,docx]'` in that environment, and `growth` needs pandoc.
Each reading is timed in a process of its own, after one file has loaded the converter.
"""

import argparse
import json
import random
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

READERS = {
    "Quoth": "from quoth.formats.documents.read import read_document as read",
    "MarkItDown": "from markitdown import MarkItDown; read = MarkItDown().convert",
}
TIMED = """
import json, resource, sys, time
{reader}
def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
read(sys.argv[1])
before, start = peak_mb(), time.process_time()
for path in sys.argv[2:]:
    read(path)
print(json.dumps([time.process_time() - start, peak_mb(), peak_mb() - before]))
"""
SUFFIXES = (".md", ".html", ".ipynb", ".tex", ".docx", ".odt", ".rtf", ".epub", ".pptx", ".pdf")
WORDS = Path(__file__).with_name("subjects").joinpath("geology.txt").read_text().split()


def cost(reader, first, paths, python=sys.executable):
    """CPU seconds, the peak of memory in MB, and its rise."""
    program = TIMED.format(reader=READERS[reader])
    return json.loads(subprocess.check_output([python, "-c", program, first, *paths]))


def peer(arguments):
    print(
        "| Format | Files | Quoth, s | MarkItDown, s | Ratio | Quoth, MB | MarkItDown, MB |\n"
        + "|---" * 7
        + "|"
    )
    for suffix, group in groupby(
        sorted(arguments.files, key=lambda path: path.suffix), lambda path: path.suffix
    ):
        paths = list(group)
        ours, theirs = cost("Quoth", paths[0], paths), cost("MarkItDown", paths[0], paths, arguments.python)
        seconds = f"{ours[0]:.2f} | {theirs[0]:.2f} | {ours[0] / theirs[0]:.2f}"
        print(f"| {suffix} | {len(paths)} | {seconds} | {ours[1]:.0f} | {theirs[1]:.0f} |", flush=True)


def sections(count):
    """Each is a heading, a paragraph, two items and a table."""
    chance = random.Random(0)

    def words(number):
        return " ".join(filter(str.isalpha, chance.choices(WORDS, k=number))).capitalize() or "Rock"

    for _ in range(count):
        table = [["Part", "Marks"], *([words(2), str(chance.randrange(100))] for _ in range(3))]
        yield words(3), f"{words(60)}. {words(60)}.", [words(9), words(9)], table


def write(path, count):
    if path.suffix == ".pdf":
        from reportlab import platypus
        from reportlab.lib.styles import getSampleStyleSheet

        styles, story = getSampleStyleSheet(), []
        for heading, text, items, table in sections(count):
            story.append(platypus.Paragraph(heading, styles["Heading2"]))
            story += [platypus.Paragraph(line) for line in (text, *(f"• {item}" for item in items))]
            story.append(platypus.Table(table, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]))
        platypus.SimpleDocTemplate(str(path)).build(story)
        return path
    markdown = ""
    for heading, text, items, (header, *rows) in sections(count):
        table = "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * 2, *rows))
        markdown += f"## {heading}\n\n{text}\n\n1. {items[0]}\n2. {items[1]}\n\n{table}\n"
    subprocess.run(["pandoc", "--standalone", "--quiet", "-o", path], input=markdown, text=True, check=True)
    return path


def growth(arguments):
    count = arguments.sections
    print(
        f"| Format | {count} → {10 * count} sections, s | Growth | Memory's rise, MB |\n" + "|---" * 4 + "|"
    )
    with TemporaryDirectory() as folder:
        for suffix in SUFFIXES:
            first, *paths = (write(Path(folder, f"{size}{suffix}"), size) for size in (1, count, 10 * count))
            usual, large = (cost("Quoth", first, [path]) for path in paths)
            seconds = f"{usual[0]:.3f} → {large[0]:.3f} | {large[0] / usual[0]:.1f}×"
            print(f"| {suffix} | {seconds} | {usual[2]:.0f} → {large[2]:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    (command := commands.add_parser("peer")).set_defaults(run=peer)
    command.add_argument("--python", default=sys.executable, help="an interpreter that has MarkItDown")
    command.add_argument("files", nargs="+", type=Path)
    (command := commands.add_parser("growth")).set_defaults(run=growth)
    command.add_argument("--sections", type=int, default=30)
    given = parser.parse_args()
    given.run(given)
