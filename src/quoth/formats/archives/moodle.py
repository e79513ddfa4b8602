"""A Moodle backup as the pages, files and due dates that its course shows.

Only named parts are read, so that what students wrote or scored stays out whatever a plugin calls it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from html import escape, unescape
from xml.etree.ElementTree import Element

from quoth.formats.archives import MOODLE_MANIFEST
from quoth.formats.archives.container import Contents
from quoth.formats.archives.course import ClockReading, Course, Deadline, Member, reading
from quoth.formats.archives.descriptions import Descriptions, text_of

_PRIVATE = frozenset({"answers", "attempts", "discussions", "grades", "records", "submissions", "subwikis"})
_OWN_FILES = re.compile(r"(activities|course|files|sections)/|[^/]*\.(xml|log)$|\.ARCHIVE_INDEX")
_TEACHING_AREAS = {"intro", "introattachment", "activityattachment", "chapter", "section", "overviewfiles"}
_FILE_ACTIVITIES = {"resource", "folder", "page", "imscp"}
"""Those whose `content` area is the teacher's."""
_FORUMS = {"forum", "hsuforum", "forumng", "chat"}
_DUE_FIELDS = ("duedate", "timedue", "timeclose", "submissionend", "deadline")
_LESSON_CONTENT = "20"
"""The `qtype` of a lesson's page that is no question."""
_PLAIN_FORMATS = {"2", "4"}
"""Plain text and Markdown."""
_LEEWAY = timedelta(hours=1)
"""Summer time moves midnight by this much."""


def read_moodle(contents: Contents) -> Course:
    return _Backup(contents).course


class _Backup:
    def __init__(self, contents: Contents) -> None:
        self._contents, self._xml, self.course = contents, Descriptions(contents, _PRIVATE), Course()
        self._deadlines: list[Deadline] = []
        manifest = self._xml[MOODLE_MANIFEST]
        activities = manifest.findall("information/contents/activities/activity")
        sections = {
            text_of(section, "sectionid"): f"{text_of(section, 'directory')}/section.xml"
            for section in manifest.iterfind("information/contents/sections/section")
        }
        described = [name for activity in activities for name in _files_of(activity)]
        self._xml.load(["files.xml", "course/course.xml", *sections.values(), *described])
        self._files = defaultdict[str, list[Element]](list)
        for file in self._xml["files.xml"]:
            is_of_course = text_of(file, "component") == "course"
            self._files[
                f"section {text_of(file, 'itemid')}" if is_of_course else text_of(file, "contextid")
            ].append(file)

        about = self._xml["course/course.xml"]
        self.course.add_page("", _title(about, "fullname") or "Course", _html(about, "summary"), False)
        self._add_files("section 0", "", "course", hidden=False)
        self._hidden_subsections: set[str] = set()
        within = defaultdict[str, list[Element]](list)
        for activity in activities:
            within[text_of(activity, "sectionid")].append(activity)
        # Subsections last, when it is known which of them are hidden.
        for key in sorted(
            sections | dict.fromkeys(within),
            key=lambda key: (self._is_subsection(sections.get(key, "")), key),
        ):
            self._add_section(key, self._xml[sections.get(key, "")], within[key])
        self.course.add_deadlines(self._deadlines, list(_readings(manifest, about)))
        self.course.members += (
            Member(tuple(name.split("/")), packed, hidden=True)
            for name, packed in contents.items()
            if not _OWN_FILES.match(name)
        )

    def _is_subsection(self, name: str) -> bool:
        return bool(text_of(self._xml[name], "component"))

    def _add_section(self, key: str, section: Element, activities: list[Element]) -> None:
        number = text_of(section, "number")
        module = _title(section, "name") or ("General" if number in ("", "0") else f"Section {number}")
        is_hidden = not self._is_shown(section) or text_of(section, "itemid") in self._hidden_subsections
        # Labels and links have no page of their own: they stand on the section's.
        texts = defaultdict[bool, list[str]](list, {is_hidden: [_html(section, "summary")]})
        for activity in activities:
            kind, (own, placing) = text_of(activity, "modulename"), _files_of(activity)
            root, hidden = self._xml[own], is_hidden or not self._is_shown(self._xml[placing])
            if (settings := root.find("*")) is None:
                continue
            title = _title(settings, "name") or _title(activity, "title")
            self._add_deadline(settings, kind, title, module, hidden)
            if kind in _FORUMS:
                self.course.never_read.append((f"{module}/{title}", "forums"))
            elif kind == "subsection":
                self._hidden_subsections |= {settings.get("id", "")} if hidden else set()
            elif kind == "label":
                texts[hidden].append(_html(settings, "intro"))
            elif kind == "url":
                link = escape(f"{title}: {text_of(settings, 'externalurl')}")
                texts[hidden].append(f"<p>{link}</p>{_html(settings, 'intro')}")
            else:
                self._add_activity(root.get("contextid", ""), settings, module, title, hidden)
        for hidden, parts in texts.items():
            title = module if hidden == is_hidden else f"{module} (hidden)"
            self.course.add_page(module, title, "\n".join(parts), hidden)
        self._add_files(f"section {key}", module, "course", is_hidden)

    def _add_activity(self, context: str, settings: Element, module: str, title: str, hidden: bool) -> None:
        kind = settings.tag
        if text_of(settings, "alwaysshowdescription") == "0":
            hidden |= not self.course.is_open(_time(settings, "allowsubmissionsfromdate"))
        if kind == "lesson":
            is_open = self.course.is_open(_time(settings, "available"), _time(settings, "deadline"))
            hidden |= not is_open or text_of(settings, "usepassword") == "1"
        if kind == "quiz":
            self.course.never_read.append((f"{module}/{title}", "quizzes"))
        chapters = settings.findall("chapters/chapter")
        chapters.sort(key=lambda chapter: text_of(chapter, "pagenum").zfill(9))
        withheld = [chapter for chapter in chapters if text_of(chapter, "hidden") == "1"]
        parts = [_html(settings, name) for name in ("intro", "content", "instructauthors")]
        parts += (_part(chapter, "title", "content") for chapter in chapters if chapter not in withheld)
        for page in settings.iterfind(f"pages/page[qtype='{_LESSON_CONTENT}']"):
            parts.append(_part(page, "title", "contents"))
        if kind == "glossary":
            for entry in settings.iterfind("entries/entry[teacherentry='1'][approved='1']"):
                parts.append(_part(entry, "concept", "definition"))
        self.course.add_page(module, title, "\n".join(parts), hidden)
        kept_back = "\n".join(_part(chapter, "title", "content") for chapter in withheld)
        self.course.add_page(module, f"{title} (hidden chapters)", kept_back, True)
        self._add_files(context, module, kind, hidden, title, {chapter.get("id") for chapter in withheld})

    def _add_files(
        self,
        owner: str,
        module: str,
        kind: str,
        hidden: bool,
        title: str = "",
        hidden_items: frozenset[str | None] | set[str | None] = frozenset(),
    ) -> None:
        files = [file for file in self._files[owner] if text_of(file, "filename") != "."]
        for file in files:
            digest, name, area = (text_of(file, key) for key in ("contenthash", "filename", "filearea"))
            is_teaching = area in _TEACHING_AREAS or (area == "content" and kind in _FILE_ACTIVITIES)
            if not is_teaching or text_of(file, "component") not in (kind, f"mod_{kind}"):
                self.course.never_read.append(
                    (f"{module}/{title}/{file.get('id')}", "submissions and other private files")
                )
            elif packed := self._contents.get(f"files/{digest[:2]}/{digest}"):
                names = (module, title, *text_of(file, "filepath").split("/"), name)
                if kind == "resource" and len(files) == 1:  # The course shows its title, not the file's name.
                    suffix = name[name.rfind(".") :] if "." in name else ""
                    names = (module, title.removesuffix(suffix) + suffix)
                self.course.members.append(
                    Member(names, packed, hidden or text_of(file, "itemid") in hidden_items)
                )
            else:
                self.course.never_read.append((f"{module}/{title}/{name}", "files left out of the backup"))

    def _add_deadline(self, settings: Element, kind: str, title: str, module: str, hidden: bool) -> None:
        if due := next(filter(None, (_time(settings, name) for name in _DUE_FIELDS)), None):
            points = text_of(settings, "grade")  # Below zero, it is the number of a scale.
            kind = "Assignment" if kind == "assign" else kind.capitalize()
            self._deadlines.append(
                Deadline(due, title, kind, module, "" if "-" in points else points, hidden)
            )

    def _is_shown(self, placing: Element) -> bool:
        """Whether every student can open a section or an activity now."""
        if not len(placing) or "0" in (text_of(placing, "visible"), text_of(placing, "visibleoncoursepage")):
            return False
        # Before Moodle 2.7, restrictions had elements of their own.
        if text_of(placing, "groupmembersonly") == "1" or placing.find("availability_info/*") is not None:
            return False
        if not self.course.is_open(_time(placing, "availablefrom"), _time(placing, "availableuntil")):
            return False
        try:
            return self._is_met(
                json.loads(text_of(placing, "availability") or text_of(placing, "availabilityjson") or "null")
            )
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            return False

    def _is_met(self, rule: object) -> bool:
        """Only a date is the same for everyone: groups, grades and completion keep some students out."""
        match rule:
            case None | {"c": []}:
                return True
            case {"op": "&" | "|" as operator, "c": list(rules)}:
                return (all if operator == "&" else any)(list(map(self._is_met, rules)))
            case {"type": "date", "d": direction, "t": int(seconds)}:
                return self.course.is_open(datetime.fromtimestamp(seconds, UTC)) is (direction == ">=")
        return False


def _files_of(activity: Element) -> tuple[str, str]:
    """The file with an activity's settings and text, and the one that says who sees it."""
    folder = text_of(activity, "directory")
    return f"{folder}/{text_of(activity, 'modulename')}.xml", f"{folder}/module.xml"


def _title(element: Element, name: str) -> str:
    return " ".join(
        unescape(re.sub(r"</?(?:span|b|i|em|strong)\b[^<>]*>", "", text_of(element, name))).split()
    )


def _html(element: Element, name: str) -> str:
    text = text_of(element, name)
    if text_of(element, f"{name}format") in _PLAIN_FORMATS:
        return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in re.split(r"\n\s*\n", text) if paragraph)
    return text


def _part(element: Element, title: str, content: str) -> str:
    heading, body = escape(_title(element, title)), _html(element, content)
    # Older books repeat a chapter's title as its first heading.
    return (
        body if re.match(r"\s*<h[1-3]\b", body) and heading in body[:300] else f"<h2>{heading}</h2>\n{body}"
    )


def _time(element: Element, name: str) -> datetime | None:
    seconds = text_of(element, name)
    return datetime.fromtimestamp(int(seconds), UTC) if re.fullmatch(r"[1-9]\d{0,9}", seconds) else None


def _readings(manifest: Element, about: Element) -> Iterator[ClockReading]:
    """A backup's default name has the local time at which it was made, and courses start at midnight."""
    stamp = re.search(r"-(\d{8}-\d{4})\b", text_of(manifest, "information/name"))
    if stamp and (made := _time(manifest, "information/backup_date")):
        with suppress(ValueError):
            yield (first := reading(made, datetime.strptime(stamp[1], "%Y%m%d-%H%M")))
            if start := _time(about, "startdate"):
                midnight = reading(start, datetime.combine((start + first.offset + _LEEWAY).date(), time()))
                if abs(midnight.offset - first.offset) <= _LEEWAY:
                    yield midnight
