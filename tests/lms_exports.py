"""Builders of small Canvas exports, Moodle backups and zips."""

import hashlib
import io
import tarfile
import zipfile
from html import escape

FAR_FUTURE = 4_000_000_000


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tarred(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            entry, data = tarfile.TarInfo(name), content.encode()
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return path


def xml(tag, inner="", attributes="", **fields):
    elements = "".join(f"<{name}>{escape(str(value))}</{name}>" for name, value in fields.items())
    return f"<{tag} {attributes}>{elements}{inner}</{tag}>"


class Canvas:
    def __init__(self):
        self.files, self._resources, self._modules = {}, [], []

    def resource(self, key, kind, files, attributes=""):
        self.files |= files
        listed = "".join(f'<file href="{escape(name)}"/>' for name in files)
        self._resources.append(xml("resource", listed, f'identifier="{key}" type="{kind}" {attributes}'))
        return key

    def page(self, key, title, body, state="active"):
        page = f'<html><head><title>{title}</title><meta name="workflow_state" content="{state}"/></head>'
        return self.resource(key, "webcontent", {f"wiki_content/{key}.html": f"{page}<body>{body}</body>"})

    def file(self, key, name, content):
        return self.resource(key, "webcontent", {f"web_resources/{name}": content})

    def assignment(self, key, title, body, **settings):
        files = {
            f"{key}/work.html": f"<html><title>Assignment: {title}</title><body>{body}</body></html>",
            f"{key}/assignment_settings.xml": xml("assignment", title=title, **settings),
        }
        return self.resource(key, "associatedcontent/imscc_xmlv1p1/learning-application-resource", files)

    def module(self, title, items, inner="", **settings):
        listed = "".join(xml("item", identifierref=key, title=name) for key, name in items.items())
        self._modules.append(xml("module", xml("items", listed) + inner, title=title, **settings))

    def contents(self):
        namespace = 'xmlns="http://canvas.instructure.com/xsd/cccv1p0"'
        return self.files | {
            "imsmanifest.xml": xml("manifest", xml("resources", "".join(self._resources)), 'xmlns="urn:cc"'),
            "course_settings/module_meta.xml": xml("modules", "".join(self._modules), namespace),
        }


class Moodle:
    def __init__(self, **information):
        self.files, self._information = {}, information
        self._sections, self._activities, self._stored = [], [], []

    def section(self, name, summary="", visible=1):
        key = len(self._sections) + 1
        self._sections.append(xml("section", sectionid=key, directory=f"sections/section_{key}"))
        self.files[f"sections/section_{key}/section.xml"] = xml(
            "section", number=key, name=name, summary=summary, visible=visible
        )

    def activity(self, kind, name, inner="", placing=None, **settings):
        key = len(self._activities) + 1
        folder = f"activities/{kind}_{key}"
        self._activities.append(
            xml("activity", sectionid=len(self._sections), modulename=kind, directory=folder)
        )
        self.files[f"{folder}/{kind}.xml"] = xml(
            "activity", xml(kind, inner, name=name, **settings), f'contextid="{key}"'
        )
        self.files[f"{folder}/module.xml"] = xml("module", **{"visible": 1} | (placing or {}))

    def file(self, component, area, name, content):
        """It belongs to the last activity."""
        digest = hashlib.sha1(content.encode()).hexdigest()
        self.files[f"files/{digest[:2]}/{digest}"] = content
        facts = {"contenthash": digest, "component": component, "filearea": area, "filename": name}
        self._stored.append(xml("file", contextid=len(self._activities), filepath="/", **facts))

    def contents(self):
        listed = xml("activities", "".join(self._activities)) + xml("sections", "".join(self._sections))
        return self.files | {
            "moodle_backup.xml": xml(
                "moodle_backup", xml("information", xml("contents", listed), **self._information)
            ),
            "files.xml": xml("files", "".join(self._stored)),
        }
