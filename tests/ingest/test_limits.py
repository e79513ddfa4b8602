import os
import re
import resource
import subprocess
import sys
import zipfile
import zlib

from openpyxl import Workbook
from pptx import Presentation
from recordings import PICTURE, TONES, ffmpeg, generated

MEGABYTE = 1 << 20
CPU_S = 30
"""For all the files together. It only stops a runaway: they take a few seconds."""


def padded(path, head, megabytes):
    with path.open("wb") as file:
        file.write(head)
        file.truncate(megabytes * MEGABYTE)


def inflated(path, document, member, megabytes):
    document.save(plain := path.with_name(".plain"))
    with (
        zipfile.ZipFile(plain) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w") as part:
                part.write(old.read(name))
                for _ in range(megabytes if name == member else 0):
                    part.write(b" " * MEGABYTE)


def inflating_pdf(path, megabytes, layers):
    content = b" " * megabytes * MEGABYTE
    for _ in range(layers):
        content = zlib.compress(content, 1)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>",
        b"<</Filter[%s]/Length %d>>\nstream\n%s\nendstream"
        % (b"/FlateDecode" * layers, len(content), content),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    path.write_bytes(b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF")


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2000 * MEGABYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_S,) * 2)


def test_input_past_each_limit_is_refused_under_a_memory_cap(course, tmp_path):
    sizes = {"big.srt": 21, "big.txt": 6, "big.csv": 151, "big.sqlite": 501, "big.toml": 3, "big.pdf": 1001}
    for name, megabytes in sizes.items():
        head = b"SQLite format 3\0" if name == "big.sqlite" else b"[relations.a]\n"
        padded(course / name, head, megabytes)
    (course / "words.txt").write_text("a " * 2_000_001)
    (course / "wide.csv").write_text("\n".join(",".join(f"{row}{n}" for n in range(501)) for row in "ab"))
    inflated(course / "bomb.xlsx", Workbook(), "xl/worksheets/sheet1.xml", 401)
    (deck := Presentation()).slides.add_slide(deck.slide_layouts[0])
    inflated(course / "bomb.pptx", deck, "ppt/slides/slide1.xml", 31)
    inflating_pdf(course / "bomb.pdf", 101, layers=1)
    inflating_pdf(course / "nested.pdf", 101, layers=2)
    (book := Workbook()).active["A1"], book.active["SF1048576"] = "a", "b"
    book.save(course / "sparse.xlsx")
    slow = ["-vf", "setpts=PTS*1000000", "-fps_mode", "passthrough"]
    ffmpeg(course / "days.mkv", *generated(PICTURE, 1), *generated(TONES, 1), *slow)

    command = [
        sys.executable,
        "-m",
        "quoth",
        "add",
        ".",
        "--model",
        "tiny",
        "--library",
        tmp_path / "library",
    ]
    environment = os.environ | {"QUOTH_THREADS": "2"}
    done = subprocess.run(
        command, cwd=course, env=environment, capture_output=True, text=True, preexec_fn=capped
    )
    causes = dict(line.split(": ", 1) for line in done.stderr.splitlines() if ": " in line)
    assert (done.returncode, causes.keys()) == (1, {path.name for path in course.glob("[!.]*")}), done.stderr
    assert all(re.search(r"limit|more than|over \d", cause) for cause in causes.values()), causes
