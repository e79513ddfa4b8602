"""Two courses on one server, each with visitors who are confined to its folder."""

import re
from contextlib import closing

import pytest
from commands import serving

from quoth import Library
from quoth.web.access import Access, Grant, Role
from quoth.web.sessions import Sessions

# One folder's name begins with the other's.
FILES = {
    "Bio/week1/cells.txt": "The mitochondrion gives a cell its energy.",
    "Bio/draft.txt": "The exam asks about ribosomes.",
    "Biophysics/week1/secret.txt": "Zanzibar is where a cell gets its energy. The Mitokondrion is elsewhere.",
    "Biophysics/secret.csv": "Cell,Energy\nZanzibar,41\nPemba,7\n",
}


@pytest.fixture(scope="module")
def campus(tmp_path_factory, connect):
    """The owner, and the student and the instructor of Bio."""
    home = tmp_path_factory.mktemp("courses")
    for name, text in FILES.items():
        (home / "campus" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "campus" / name).write_text(text)
    with Library(home / "library") as library:
        library.add(home / "campus", language="en")
        library.publish([source for source in library.sources() if "draft" not in source.name])
        library.replace("elsewhere", "in Zanzibar")
    with closing(Sessions(library.folder, Access.of("127.0.0.1", "owner", None, []))) as sessions:
        keys = [sessions.open(Grant(role, "campus/Bio"), 3600) for role in (Role.CLASS, Role.INSTRUCTOR)]
    with (
        serving("--library", library.folder, QUOTH_TOKEN="owner") as url,
        connect(url, "owner") as owner,
        connect(url, keys[0]) as student,
        connect(url, keys[1]) as instructor,
    ):
        yield owner, student, instructor


def test_no_route_gives_or_changes_anything_of_another_course(campus):
    owner, *visitors = campus
    (job,) = owner.add({"campus/Biophysics/secret too.txt": b"Zanzibar again."})
    (correction,), other = owner.get("/api/corrections").json(), owner.sources()["secret.txt"]["id"]
    before = [owner.get(f"/api/{each}").json() for each in ("sources", "corrections", "jobs")]
    ids = {"source_id": other, "correction_id": correction["id"], "job_id": job["id"]}
    asked = {"question": "Where does a cell get its energy?", "old": "its", "new": "x", "text": "x"}
    asked |= {"published": False, "preview": True, "if_taken": "replace"}
    scopes = [
        {},
        {"sources": [other], "preview": False},
        {"folders": ["campus/Biophysics"], "preview": False},
        {"folders": ["campus"]},
    ]
    replies = []
    for template, methods in owner.get("/openapi.json").json()["paths"].items():
        path = re.sub(r"{(\w+)}", lambda name: str(ids.get(name[1], 1)), template)
        body = asked | {"words": [0, 1] if "{" in template else "energy"}
        for method in methods.keys() - ({"delete"} if path == "/api/session" else set()):
            for visitor, scope in ((visitor, scope) for visitor in visitors for scope in scopes):
                reply = visitor.request(method, path, json=body | scope, params=scope)
                assert reply.status_code < 500 and not re.search("zanzibar|secret|pemba", reply.text, re.I), (
                    reply.url
                )
                assert "{" not in template or reply.is_error, reply.url
                replies.append(reply.text)
    assert sum("mitochondrion" in text for text in replies) >= 8
    assert [owner.get(f"/api/{each}").json() for each in ("sources", "corrections", "jobs")] == before


def test_an_instructor_manages_their_own_course(campus):
    owner, student, instructor = campus
    assert (set(student.sources()), set(instructor.sources())) == ({"cells.txt"}, {"cells.txt", "draft.txt"})
    (job,) = instructor.add({"../Biophysics/week2/genes.txt": b"A gene is a stretch of DNA."})
    assert owner.sources()["genes.txt"]["source"].startswith("campus/Bio/")
    assert [each["id"] for each in instructor.get("/api/jobs").json()] == [job["id"]]
    assert len(instructor.post("/api/publishing", json={}).json()["changed"]) == 2
    instructor.post("/api/replacements", json={"old": "energy", "new": "power"}).raise_for_status()
    assert [moment["source"] for moment in student.found("power")] == ["campus/Bio/week1/cells.txt"]
    assert len(owner.found("power")) == 1
