"""A lecturer's ordinary work, in a seeded random order, against a model of what each place should have."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

import pytest
from caption_files import srt, vtt

from quoth import Library
from quoth.ingest.uploads import Arrival

STEPS = 70
NOUNS = "otter heron badger walrus beetle salmon lizard falcon marten spider willow granite meadow harbour"


@dataclass
class Place:
    topic: int
    edits: list = field(default_factory=list)
    published: bool = False
    url: str | None = None
    corrected_topic: int | None = None

    def content(self, suffix):
        own = Random(self.topic)
        if suffix == ".csv":
            rows = [f"{own.choice(NOUNS.split())} {self.topic},{own.randrange(10**6)}" for _ in range(6)]
            return "\n".join(
                [f"Thing{self.topic},Count{self.topic}", *rows, *(f"more,{n}" for n in self.edits)]
            )
        lines = [
            f"The {' '.join(f'{noun}{self.topic}' for noun in own.sample(NOUNS.split(), 6))} is here."
            for _ in "abcd"
        ]
        lines = [f"We study topic{self.topic} with tipo{self.topic} in this part.", *lines]
        lines += (f"Remark {number} follows." for number in self.edits)
        return {".md": "\n\n".join(lines), ".srt": srt(*lines), ".vtt": vtt(*lines)}[suffix]


class Lecturer:
    """Places are named as their sources should be: `course/...`, or `sent/...` for uploads."""

    def __init__(self, top, seed):
        self.top, self.random, self.numbers = top, Random(seed), count(1)
        (top / "course").mkdir(parents=True)
        self.library = Library(top / "library")
        self.places, self.deleted = {}, {}

    def file(self, name):
        return (self.library.uploads.folder if name.startswith("sent/") else self.top) / name

    def new_name(self, suffix=None, top="course"):
        suffix = suffix or self.random.choice([".md", ".srt", ".csv"])
        return f"{top}/{self.random.choice(['a', 'b', 'b/deep'])}/file{next(self.numbers)}{suffix}"

    def pick(self, *suffixes, top=""):
        names = [name for name in self.places if name.startswith(top) and name.endswith(suffixes or "")]
        return self.random.choice(names)

    def write(self, name, place):
        self.places[name], file = place, self.file(name)
        if name.startswith("course/"):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(place.content(file.suffix))
            return
        with self.library.uploads.landing() as folder:
            (folder / "sent").write_text(place.content(file.suffix))
            (upload,) = self.library.uploads.keep([Arrival(name, folder / "sent")], "replace")
        assert not self.library.add(upload.path).failed

    def create(self):
        self.write(self.new_name(), Place(next(self.numbers)))

    def upload(self):
        self.write(self.new_name(top="sent"), Place(next(self.numbers)))

    def edit(self):
        place = self.places[name := self.pick()]
        self.write(name, replace(place, edits=[*place.edits, next(self.numbers)]))

    def overwrite(self):
        place = self.places[name := self.pick()]
        self.write(name, replace(place, topic=next(self.numbers), edits=[], published=False))

    def copy(self):
        place = self.places[name := self.pick()]
        # A new file with the content of a deleted one could not be told from that one, moved.
        if all(each.topic != place.topic for each in self.deleted.values()):
            top = self.random.choice(["course", "sent"])
            self.write(self.new_name(self.file(name).suffix, top), Place(place.topic, place.edits))

    def back_up_and_edit(self):
        place = self.places[name := self.pick(top="course")]
        if all(each.topic != place.topic for each in self.deleted.values()):
            self.write(self.new_name(self.file(name).suffix), Place(place.topic, place.edits))
            self.write(name, replace(place, edits=[*place.edits, next(self.numbers)]))

    def rename(self):
        file = self.file(name := self.pick(top="course"))
        file.unlink()
        self.write(self.new_name(file.suffix), self.places.pop(name))

    def swap(self):
        one = self.pick(top="course")
        other = self.pick(self.file(one).suffix, top="course")
        if (first := self.places[one]).topic != (second := self.places[other]).topic:
            self.write(one, second)
            self.write(other, first)

    def export_anew(self):
        self.file(name := self.pick(".srt", top="course")).unlink()
        place = self.places.pop(name)
        self.write(name.replace(".srt", ".vtt"), replace(place, edits=[*place.edits, next(self.numbers)]))

    def delete(self):
        self.file(name := self.pick(top="course")).unlink()
        self.deleted[name] = self.places.pop(name)

    def restore(self):
        name = self.random.choice(list(self.deleted))
        self.write(name, self.deleted.pop(name))

    def remove_upload(self):
        if not self.places[name := self.pick(top="sent")].corrected_topic:
            self.library.remove(name)
            del self.places[name]

    def publish(self):
        self.library.publish(str(self.file(name := self.pick())))
        self.places[name].published = True

    def publish_folder(self):
        folder = self.pick().rpartition("/")[0]
        self.library.publish(folder)
        for name, place in self.places.items():
            place.published |= name.startswith(f"{folder}/") and not name.endswith(".csv")

    def unpublish_folder(self):
        folder = self.pick().rpartition("/")[0]
        self.library.publish(folder, False)
        for name, place in (self.places | self.deleted).items():
            place.published &= not name.startswith(f"{folder}/")

    def link(self):
        place = self.places[name := self.pick()]
        place.url = f"https://example.org/{next(self.numbers)}"
        self.library.link(name, place.url)

    def correct(self):
        place = self.places[name := self.pick(".md", ".srt", ".vtt")]
        if not place.corrected_topic:
            self.library.replace(f"tipo{place.topic}", f"typo{place.topic}", within=[name])
            place.corrected_topic = place.topic

    def move_everything(self):
        self.library.close()
        moved = self.top.with_name(f"top{next(self.numbers)}")
        self.top = self.random.choice([shutil.move, shutil.copytree])(self.top, moved) and moved
        self.library = Library(self.top / "library")
        if self.random.random() < 0.5:
            self.delete()

    def check(self):
        library, places = self.library, self.places
        assert not library.add(self.top / "course").failed
        found = {s.name: (s.path, s.state, s.published, s.url, s.corrections) for s in library.sources()}
        assert found == {
            name: (self.file(name), "ready", place.published, place.url, int(bool(place.corrected_topic)))
            for name, place in places.items()
        }
        on_disk = [*(self.top / "course").rglob("file*"), *library.uploads.folder.rglob("file*")]
        assert sorted(on_disk) == sorted(map(self.file, places))
        assert len(library.corrections()) == sum(
            bool(p.corrected_topic) for p in (places | self.deleted).values()
        )
        published = {name for name, place in places.items() if place.published}
        assert {source.name for source in library.published.sources()} == published

        words = {name: place for name, place in places.items() if not name.endswith(".csv")}
        for name, place in words.items():
            spelling = "typo" if place.corrected_topic == place.topic else "tipo"
            assert f"topic{place.topic} with {spelling}{place.topic}" in library.transcript(name).text
        for view, names in (
            (library.everything, words.keys()),
            (library.published, published & words.keys()),
        ):
            quoted = [moment.source for moment in view.search('"we study"')]
            contents = [self.file(name).read_text() for name in quoted]
            assert set(quoted) <= names
            assert sorted(contents) == sorted({self.file(name).read_text() for name in names})


ACTIONS = """create create upload edit overwrite copy back_up_and_edit rename swap export_anew delete restore
    remove_upload publish publish publish_folder unpublish_folder link correct correct move_everything"""


def work(folder, seed, steps=STEPS):
    lecturer, done = Lecturer(folder / "top", seed), []
    try:
        for action in ["create"] * 4 + lecturer.random.choices(ACTIONS.split(), k=steps):
            with suppress(IndexError):  # There is no file to do that to.
                getattr(lecturer, action)()
            done.append(action)
            lecturer.check()
    except AssertionError as error:
        raise AssertionError(f"After {done}") from error
    finally:
        lecturer.library.close()


@pytest.mark.parametrize("seed", range(3))
def test_a_class_sees_what_was_published_and_nothing_is_lost(tmp_path, seed):
    work(tmp_path.resolve(), seed)
