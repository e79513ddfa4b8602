"""A Common Cartridge, and what Canvas adds to one, as the pages, files and due dates of its course."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape, unescape
from pathlib import PurePosixPath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from selectolax.lexbor import LexborHTMLParser

from quoth.formats.archives import CARTRIDGE_MANIFEST
from quoth.formats.archives.container import Contents, LimitError
from quoth.formats.archives.course import ClockReading, Course, Deadline, Member, reading
from quoth.formats.archives.descriptions import MAX_KEPT_BYTES, Descriptions, text_of
from quoth.formats.decoding import MEGABYTE

_FILES, _PAGES = "web_resources/", "wiki_content/"
_TABS = {_PAGES: 2, _FILES: 11}
"""Canvas's numbers for the entries of a course's menu that list all pages and all files."""
_SETTINGS = {"assignment": "Assignment", "quiz": "Quiz", "topicMeta": "Discussion"}
_UNPUBLISHED = {"unpublished", "deleted", "post_delayed"}
_LINK = re.compile(r"""(?:\$|%24)(?:IMS.CC.FILEBASE|(?:WIKI|CANVAS_\w+)_REFERENCE)(?:\$|%24)/([^"?#<>]+)""")
_SUFFIXES = re.compile(r"(\.[A-Za-z][\w-]{1,5})+$")
_TRACK = re.compile(r"(.*)\.[\w-]+\.(?:subtitles|captions)")
"""Canvas writes a video's captions as talk.mp4.en.subtitles."""


@dataclass
class _Resource:
    """A page, if it has a `body`, or else a file."""

    key: str
    href: str
    title: str = ""
    body: str | None = None
    is_locked: bool = False
    """No link opens it."""
    is_listed: bool = True
    """Students find it without a link, in the course's menu."""


def read_cartridge(contents: Contents) -> Course:
    return _Cartridge(contents).course


class _Cartridge:
    def __init__(self, contents: Contents) -> None:
        self._contents, self._xml, self.course = contents, Descriptions(contents), Course()
        self._deadlines, self._readings = list[Deadline](), list[ClockReading]()
        self._page_bytes = 0
        self._declared = self._xml[CARTRIDGE_MANIFEST].findall("resources/resource")
        if any("/x-bb-" in resource.get("type", "") for resource in self._declared):
            raise ValueError("is in Blackboard's own format; export the course as a Common Cartridge")
        self._placed: dict[str, tuple[str, str, bool]] = {}
        """Each resource's module, its title there, and whether students are shown it there."""
        for key, module, title, is_shown in self._module_items():
            if key not in self._placed or (is_shown and not self._placed[key][2]):
                self._placed[key] = module, title, is_shown
        self._hidden_tabs = _hidden_tabs(self._xml["course_settings/course_settings.xml"])
        restricted = self._xml["course_settings/files_meta.xml"]
        self._file_rules = {rule.get("identifier"): rule for rule in restricted.iterfind("files/file")}
        self._folder_rules = {
            _FILES + rule.get("path", ""): rule for rule in restricted.iterfind("folders/folder")
        }

        resources = [each for declared in self._declared for each in self._resources(declared)]
        seen = self._reachable(resources)
        self._add(resources, seen)
        for event in self._xml["course_settings/events.xml"]:
            if start := _time(event, "start_at"):
                self._deadlines.append(Deadline(start, text_of(event, "title"), "Event", "", "", False))
                self.course.add_page(
                    "Calendar", text_of(event, "title"), text_of(event, "description"), False
                )
        self.course.add_deadlines(self._deadlines, self._readings)
        named = {name for declared in self._declared for name in self._names(declared)}
        self.course.members += (
            Member(tuple(name.split("/")), packed, hidden=True)
            for name, packed in contents.items()
            if name not in named and not re.search(r"^course_settings/|\.(xml|qti|xsd)$", name)
        )

    def _module_items(self) -> Iterator[tuple[str, str, str, bool]]:
        for module in (modules := self._xml["course_settings/module_meta.xml"]):
            is_open = self._is_published(module) and self.course.is_open(_time(module, "unlock_at"))
            is_open &= module.find("prerequisites/*") is None
            for item in module.iterfind("items/item"):
                place = text_of(module, "title"), text_of(item, "title"), is_open and self._is_published(item)
                yield text_of(item, "identifierref"), *place
        if len(modules):
            return
        # Any other LMS has only the cartridge's own outline.
        left = [
            (item, "", True)
            for item in self._xml[CARTRIDGE_MANIFEST].findall("organizations/organization/item")
        ]
        for item, folder, is_shown in left:
            title, is_shown = (
                text_of(item, "title"),
                is_shown and item.get("isvisible", "").lower() != "false",
            )
            yield item.get("identifierref", ""), folder, title, is_shown
            left += ((child, folder or title, is_shown) for child in item.iterfind("item"))

    def _is_published(self, settings: Element) -> bool:
        states = {
            state.text
            for path in ("workflow_state", "assignment/workflow_state")
            for state in settings.iterfind(path)
        }
        is_for_some = text_of(settings, "only_visible_to_overrides") == "true"
        return not (states & _UNPUBLISHED or is_for_some or text_of(settings, "available") == "false")

    def _names(self, declared: Element) -> list[str]:
        """The files of a resource that the archive has, its main one first."""
        hrefs = (element.get("href", "") for element in (declared, *declared.iterfind("file")))
        names = (href if href in self._contents else unquote(href) for href in hrefs)
        return [name for name in dict.fromkeys(names) if name in self._contents]

    def _resources(self, declared: Element) -> Iterator[_Resource]:
        key, kind, names = declared.get("identifier", ""), declared.get("type", ""), self._names(declared)
        if not names or declared.find("variant") is not None:  # A variant repeats another resource.
            return
        roles = {role.text for role in declared.iterfind(".//intendedEndUserRole/value")}
        if kind.startswith(("imsqti", "imsdt")):
            self.course.never_read.append((names[0], "quizzes" if "qti" in kind else "forums"))
        elif declared.get("intendeduse") == "syllabus" and names[0].endswith(".html"):
            yield _Resource(key, names[0], "Syllabus", self._page(names[0])[0])
        elif kind.startswith("imswl"):
            link = self._xml[names[0]]
            address = next((url.get("href", "") for url in link.iterfind("url")), "")
            yield _Resource(key, names[0], text_of(link, "title"), f"<p>{escape(address)}</p>")
        elif kind != "webcontent":
            yield from self._graded(key, names)
        elif names[0].startswith(_PAGES):
            body, title, meta = self._page(names[0])
            is_locked = meta.get("workflow_state") in _UNPUBLISHED or "true" in (
                meta.get("hide_from_students"),
                meta.get("only_visible_to_overrides"),
            )
            is_locked |= not self.course.is_open(_moment(meta.get("unlock_at", "")))
            is_listed = _PAGES not in self._hidden_tabs or meta.get("front_page") == "true"
            yield _Resource(key, names[0], title, body, is_locked, is_listed)
        else:
            yield from (self._file(key, name, bool(roles) and "Learner" not in roles) for name in names)

    def _graded(self, key: str, names: list[str]) -> Iterator[_Resource]:
        """The instructions of an assignment or a quiz. Of a discussion, only the due date is taken."""
        roots = (self._xml[name] for name in names if name.endswith(".xml"))
        if (root := next((root for root in roots if root.tag in _SETTINGS), None)) is None:
            return
        settings = next(root.iterfind("extensions/assignment"), root)  # As version 1.3 has it.
        graded = next(settings.iterfind("assignment"), settings)
        # Modules point to a quiz or a discussion, not to the resource with its settings.
        key = text_of(root, "topic_id") or (root.get("identifier", key) if root.tag == "quiz" else key)
        module, _, is_shown = self._placed.get(key, ("", "", True))
        title, is_published = text_of(root, "title"), self._is_published(settings)
        if due := _time(graded, "due_at") or _time(settings, "due_at"):
            points, hidden = text_of(graded, "points_possible"), not (is_published and is_shown)
            self._deadlines.append(Deadline(due, title, _SETTINGS[root.tag], module, points, hidden))
            if text_of(graded, "all_day") == "true" and (day := _moment(text_of(graded, "all_day_date"))):
                self._readings.append(reading(due, day.replace(hour=23, minute=59)))
        if root.tag != "topicMeta":
            pages = (self._page(name)[0] for name in names if name.endswith(".html"))
            body = next(pages, text_of(root, "text") or text_of(root, "description"))
            is_open = is_published and self.course.is_open(_time(settings, "unlock_at"))
            yield _Resource(key, names[0], title, body, not is_open)

    def _file(self, key: str, name: str, is_for_staff: bool) -> _Resource:
        folders = (self._folder_rules.get(str(folder)) for folder in PurePosixPath(name).parents)
        rules = [rule for rule in (self._file_rules.get(key), *folders) if rule is not None]
        is_locked = is_for_staff or any(
            text_of(rule, "locked") == "true"
            or not self.course.is_open(_time(rule, "unlock_at"), _time(rule, "lock_at"))
            for rule in rules
        )
        needs_link = _FILES in self._hidden_tabs or any(text_of(rule, "hidden") == "true" for rule in rules)
        return _Resource(key, name, is_locked=is_locked, is_listed=not needs_link)

    def _page(self, name: str) -> tuple[str, str, dict[str, str]]:
        """The body, the title and the settings of a page that Canvas wrote."""
        self._page_bytes += self._contents[name].size
        if self._page_bytes > MAX_KEPT_BYTES:
            raise LimitError(f"is over the limit of {MAX_KEPT_BYTES // MEGABYTE} MB of pages")
        with self._contents[name].open() as file:
            page = LexborHTMLParser(file.read())
        title = page.css_first("title")
        meta = {
            tag.attributes.get("name") or "": tag.attributes.get("content") or "" for tag in page.css("meta")
        }
        return (page.body and page.body.inner_html) or "", title.text(strip=True) if title else "", meta

    def _reachable(self, resources: list[_Resource]) -> set[str]:
        """The files that students get to: from a module, from the menu, or by a link from one of those."""
        unlocked = [
            each for each in resources if not each.is_locked and self._placed.get(each.key, ("", "", True))[2]
        ]
        linked = {
            name: each
            for each in unlocked
            for name in (each.key, PurePosixPath(each.href).stem, each.href.removeprefix(_FILES))
        }
        reached = [each for each in unlocked if each.is_listed or each.key in self._placed]
        seen = {each.href for each in reached}
        for resource in reached:
            for link in _LINK.findall(resource.body or ""):
                path = unquote(unescape(link))
                target = linked.get(path) or linked.get(path.rpartition("/")[2])
                if target and target.href not in seen:
                    seen.add(target.href)
                    reached.append(target)
        return seen

    def _add(self, resources: list[_Resource], seen: set[str]) -> None:
        titled: dict[str, tuple[str, str]] = {}
        """The module and title of each file that has them, by its path up to the suffix."""
        for resource in sorted(resources, key=lambda resource: resource.key not in self._placed):
            module, title, _ = self._placed.get(resource.key, ("", "", True))
            path, hidden = PurePosixPath(resource.href), resource.href not in seen
            if resource.body is not None:
                self.course.add_page(module, title or resource.title or path.stem, resource.body, hidden)
                continue
            if track := _TRACK.fullmatch(resource.href):
                path, hidden = path.with_suffix(".srt"), track[1] not in seen
            stem = _SUFFIXES.sub("", str(path))
            names = ("Files", *str(path).removeprefix(_FILES).split("/"))
            if title:
                titled[stem] = module, title.removesuffix(path.suffix)
                names = (module, titled[stem][1] + path.suffix)
            elif stem in titled and path.suffix in (".srt", ".vtt"):  # Captions stay beside their video.
                names = (titled[stem][0], titled[stem][1] + str(path).removeprefix(stem))
            self.course.members.append(Member(names, self._contents[resource.href], hidden))


def _hidden_tabs(settings: Element) -> set[str]:
    try:
        hidden = {
            tab.get("id")
            for tab in json.loads(text_of(settings, "tab_configuration") or "[]")
            if tab.get("hidden")
        }
    except (ValueError, TypeError, AttributeError, RecursionError):
        return set(_TABS)
    return {folder for folder, tab in _TABS.items() if tab in hidden}


def _time(element: Element, name: str) -> datetime | None:
    return _moment(text_of(element, name))


def _moment(text: str) -> datetime | None:
    """Canvas writes times in UTC, mostly without saying so."""
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC) if 1970 < moment.year < 3000 else None
    return None
