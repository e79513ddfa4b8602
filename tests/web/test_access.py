import ssl
from contextlib import closing

import pytest
from commands import serving

from quoth.errors import UsageError
from quoth.web.access import Access, Grant, Role
from quoth.web.sessions import Sessions, ticket_for


def test_only_the_shell_and_health_need_no_token(address, connect):
    with connect(address) as nobody, connect(address, "wrong") as guesser:
        for path in ("/", "/page/scripts/main.js", "/api/health"):
            assert nobody.get(path).status_code == 200
        for path in ("/openapi.json", "/api/sources", "/api/sources/1/media", "/api/jobs"):
            assert nobody.get(path).status_code == guesser.get(path).status_code == 401
        assert nobody.post("/api/ask", json={"question": "why"}).status_code == 401
        assert nobody.get("/page/%2e%2e/app.py").status_code == 404
        assert "default-src 'none'" in nobody.get("/").headers["content-security-policy"]


def test_signing_out_ends_every_copy_of_the_cookie(student, address, connect):
    cookie = student.post("/api/session").headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and "class-token" not in cookie
    del student.headers["Authorization"]
    with connect(address, cookies=dict(student.cookies)) as copy:
        session = copy.get("/api/session").json()
        assert (session["role"], session["class_token"]) == ("class", None)
        assert copy.post("/api/session").status_code == 403
        student.delete("/api/session")
        assert copy.get("/api/session").status_code == 401


def test_a_session_without_a_cookie_has_a_ticket_for_media_alone(student, address, connect):
    media, key = student.sources()["filters.mp3"]["media_url"], student.post("/api/session/key").json()["key"]
    with connect(address, key) as tab, connect(address) as player:
        ticket = {"ticket": tab.get("/api/session").json()["ticket"]}
        assert player.get(media, params=ticket).status_code == 200
        assert player.get("/api/sources", params=ticket).status_code == 401
        assert player.get("/api/sources", headers={"Authorization": f"Bearer {ticket['ticket']}"}).is_error
        tab.delete("/api/session")
        assert player.get(media, params=ticket).status_code == tab.get("/api/sources").status_code == 401


def test_a_session_outlasts_a_restart_but_not_its_token_or_its_time(tmp_path):
    def sessions(class_token):
        return closing(Sessions(tmp_path, Access.of("127.0.0.1", "owner", class_token, [])))

    with sessions("old") as first:
        grants = [Grant(Role.CLASS), Grant(Role.INSTRUCTOR, "campus/Biology")]
        keys = [*(first.open(grant, 60) for grant in grants), first.open(Grant(Role.OWNER), -1)]
    assert not any(key.encode() in file.read_bytes() for key in keys for file in tmp_path.iterdir())
    with sessions("old") as same, sessions("new") as changed:
        assert [same.grant(ticket_for(key)) for key in keys] == [*grants, None]
        assert [changed.grant(ticket_for(key)) for key in keys] == [None, grants[1], None]


def test_other_hosts_and_origins_are_refused(owner, address):
    assert owner.get("/api/sources", headers={"Host": "rebound.example"}).status_code == 400
    for origin in ("http://other.example", "null", "http://127.0.0.1:1", "http://["):
        assert owner.post("/api/session", headers={"Origin": origin}).status_code == 403
    assert owner.post("/api/session", headers={"Origin": address}).status_code == 204


@pytest.mark.parametrize(
    "settings",
    [
        ("0.0.0.0", None, None, []),
        ("", " ", None, []),
        ("127.0.0.1", None, "class", []),
        ("127.0.0.1", None, None, ["course.example"]),
        ("127.0.0.1", "same", "same", []),
        ("127.0.0.1", "pässword", None, []),
    ],
)
def test_unsafe_settings_are_refused(settings):
    with pytest.raises(UsageError, match=r"(?i)token"):
        Access.of(*settings)


def test_a_server_on_the_network_knows_its_addresses_and_given_names():
    access = Access.of("0.0.0.0", "token", None, ["Course.Example"])
    assert all(map(access.knows, ["192.0.2.7:8000", "[2001:db8::1]", "course.example:443", "localhost"]))
    assert not any(map(access.knows, ["other.example", "localhost.other.example", ""]))


def test_a_class_cannot_reach_what_is_unpublished(owner, student):
    hidden = [owner.sources()[name]["id"] for name in ("marks.csv", "private.txt")]
    for question, secret in {
        "What mark did Yolanda Sample get?": "87",
        "What is the vault's password?": "zanzibar",
    }.items():
        assert secret in str(owner.ask(question)["answers"][0])
        assert not any(
            secret in each["text"] + str(each.get("rows")) for each in student.ask(question)["answers"]
        )
    assert owner.post("/api/search", json={"words": "zanzibar"}).json()["moments"]
    assert not student.post("/api/search", json={"words": "zanzibar"}).json()["moments"]
    assert not {"marks.csv", "private.txt"} & set(student.sources())
    absent = student.get("/api/sources/9999/transcript")
    for source_id in hidden:
        replies = [
            student.get(f"/api/sources/{source_id}/{part}") for part in ("transcript", "export", "media")
        ]
        replies.append(student.post("/api/ask", json={"question": "marks", "sources": [source_id]}))
        assert {(reply.status_code, reply.text) for reply in replies} == {(404, absent.text)}


def test_a_class_changes_nothing(owner, student):
    before = owner.sources()
    path = f"/api/sources/{before['notes.md']['id']}"
    replies = [
        student.patch(path, json={"published": False}),
        student.delete(path),
        student.patch("/api/sources", json={"sources": [before["notes.md"]["id"]], "published": False}),
        student.send_files({"mine.txt": b"Hello there."}),
        student.get("/api/jobs"),
        student.delete("/api/jobs/1"),
    ]
    assert {reply.status_code for reply in replies} == {403}
    assert owner.sources() == before


def test_a_class_is_told_nothing_of_what_failed(owner, student):
    (job,) = owner.add({"broken.mp4": b"<html>"})
    path = f"/api/sources/{job['source_id']}"
    owner.patch(path, json={"published": True})
    assert {student.get(f"{path}/{part}").status_code for part in ("transcript", "export", "media")} == {404}
    assert "broken.mp4" not in student.sources() and "searched" not in student.ask("What is aliasing?")
    assert not {"error", "warnings", "model"} & set(student.sources()["sampling.mp4"])


def test_https_and_an_empty_library_without_tokens(connect, certificate, tmp_path):
    certificate, key = certificate.values()
    with (
        serving("--library", tmp_path / "new", "--certificate", certificate, "--key", key) as url,
        connect(url, verify=ssl.create_default_context(cafile=certificate)) as client,
    ):
        assert url.startswith("https://127.0.0.1:")
        assert client.ask("What is aliasing?")["answered"] is False
        assert client.get("/api/sources", headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 403
