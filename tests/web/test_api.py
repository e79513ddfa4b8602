import asyncio
import threading
from contextlib import ExitStack

import pytest
import schemathesis
from commands import serving
from hypothesis import HealthCheck, Phase, given, settings
from recordings import SILENCE, ffmpeg, generated
from starlette.exceptions import HTTPException
from starlette.requests import Request

from quoth import Library
from quoth.web import limits
from quoth.web.failures import without_commands
from quoth.web.lanes import Lane
from quoth.web.links import moment_url


def test_an_answer_is_the_librarys_with_a_media_url(owner, served_library):
    reply = owner.ask("What is aliasing?")
    best = dict(reply["answers"][0])
    for answer in reply["answers"]:
        answer.pop("media_url", None)
        answer.pop("blocks", None)
    with Library(served_library) as library:
        assert reply == library.ask("What is aliasing?").to_json()
        video = library.source("sampling.mp4").path.read_bytes()

    part = owner.get(best["media_url"], headers={"Range": "bytes=100-20099"})
    assert (part.status_code, part.headers["content-type"], part.content) == (
        206,
        "video/mp4",
        video[100:20100],
    )
    words = owner.get(f"/api/sources/{best['source_id']}/transcript").json()["words"][slice(*best["words"])]
    assert (" ".join(word["text"] for word in words), words[0]["start"]) == (best["text"], best["start"])


def test_search_keeps_to_its_scope_and_limit(student):
    filters = student.sources()["filters.mp3"]["id"]
    found = student.post("/api/search", json={"words": "filter", "sources": [filters], "limit": 2}).json()
    assert [moment["source_id"] for moment in found["moments"]] == [filters, filters]
    assert found["truncated"]


def test_the_pages_of_a_search_make_up_its_total(student):
    def page(**more):
        return student.post("/api/search", json={"words": "the", "folders": ["course/week2"], **more}).json()

    whole, first = page(limit=500), page(limit=7)
    assert first["total"] == len(whole["moments"]) > 7
    assert first["moments"] + page(first=7, limit=500)["moments"] == whole["moments"]
    assert {moment["source"] for moment in whole["moments"]} == {"course/week2/filters.mp3"}
    assert student.post("/api/search", json={"words": "the", "folders": ["course/week"]}).status_code == 404


def test_ranges_of_a_recording(student, examples):
    sound, url = (
        (examples / "course/week2/filters.mp3").read_bytes(),
        student.sources()["filters.mp3"]["media_url"],
    )
    ranges = {"bytes=7-": sound[7:], "bytes=-9": sound[-9:], "bytes=0-0": sound[:1], "bytes=0-1,5-6": sound}
    assert {each: student.get(url, headers={"Range": each}).content for each in ranges} == ranges
    assert student.get(url, headers={"Range": f"bytes={len(sound)}-"}).status_code == 416
    assert student.head(url).headers["content-length"] == str(len(sound))


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("It is too large. Choose a course with --in.", "It is too large."),
        ("is not text; if it is, name its encoding with --encoding", "is not text"),
        ("Ask in English, choose with --in, or use `quoth add x --multilingual`.", "Ask in English."),
        ('There is no "--x" in a--b.txt.', 'There is no "--x" in a--b.txt.'),
    ],
)
def test_a_message_names_no_command(message, shown):
    assert without_commands(message) == shown


def test_stopping_does_not_wait_for_a_paused_player(connect, tmp_path):
    with connect("") as client, ExitStack() as paused, serving("--library", tmp_path) as url:
        client.base_url = url
        sound = ffmpeg(tmp_path / "long.wav", *generated(SILENCE, 900)).read_bytes()
        (job,) = client.add({"long.wav": sound, "long.srt": b"1\n00:00:01,000 --> 00:00:02,000\nHello.\n"})
        # `serving` stops the server, and checks its exit, while this is still unread.
        assert paused.enter_context(client.stream("GET", f"/api/sources/{job['source_id']}/media")).is_success


def test_limits_are_stated(student):
    too_long = student.post("/api/ask", json={"question": "why " * 300})
    assert too_long.status_code == 422 and "1000" in too_long.text
    assert student.post("/api/ask", json={"question": "?"}).status_code == 422
    for body in (b" " * (limits.MAX_JSON_BYTES + 1), iter([b" " * limits.MAX_JSON_BYTES, b" "])):
        too_big = student.post("/api/ask", content=body, headers={"Content-Type": "application/json"})
        assert too_big.status_code == 413 and "1 MB" in too_big.text
    assert student.post("/api/hear", content=bytes(limits.MAX_SPOKEN_QUESTION_BYTES + 1)).status_code == 413
    assert student.post("/api/hear", content=b"not sound").status_code == 422


def test_a_full_lane_turns_work_away_and_recovers():
    async def crowd():
        lane, request, release = (
            Lane(1, 2),
            Request({"type": "http"}, asyncio.Event().wait),
            threading.Event(),
        )
        admitted = [asyncio.create_task(lane.run(request, release.wait)) for _ in range(3)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(HTTPException) as refused:
                await lane.run(request, int)
        finally:
            release.set()
        assert (refused.value.status_code, refused.value.headers) == (503, {"Retry-After": "2"})
        assert await asyncio.gather(*admitted) == [True] * 3
        assert await lane.run(request, int) == 0

    asyncio.run(crowd())


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.youtube.com/watch?v=abc&t=5s", "https://www.youtube.com/watch?v=abc&t=65"),
        ("https://youtu.be/abc", "https://youtu.be/abc?t=65"),
        ("https://www.youtube.com/embed/abc", "https://www.youtube.com/embed/abc?start=65"),
        (
            "https://v.example/Panopto/Pages/Viewer.aspx?id=1",
            "https://v.example/Panopto/Pages/Viewer.aspx?id=1&start=65",
        ),
        ("https://youtu.be/abc#notes", "https://youtu.be/abc?t=65#notes"),
        ("https://vimeo.com/12#t=3s", "https://vimeo.com/12#t=65s"),
        (
            "https://v.example/media/t/1_abcd1234?st=9",
            "https://v.example/media/t/1_abcd1234?kalturaStartTime=65",
        ),
        ("https://v.example/talk?kalturaStartTime=0", "https://v.example/talk?kalturaStartTime=65"),
        (
            "https://v.example/paella7/ui/watch.html?id=1",
            "https://v.example/paella7/ui/watch.html?id=1&time=65s",
        ),
        ("https://v.example/#/watch/12", "https://v.example/#/watch/12"),
        ("https://v.example/a.mp4#track=audio", "https://v.example/a.mp4#track=audio&t=65"),
        ("https://v.example/a.mp4?t=signed#t=1", "https://v.example/a.mp4?t=signed#t=65"),
    ],
)
def test_links_to_hosted_moments(url, expected):
    assert moment_url(url, 65.8) == expected


def test_only_web_addresses_can_be_linked(owner):
    path = f"/api/sources/{owner.sources()['filters.mp3']['id']}"
    assert owner.patch(path, json={"url": "javascript:alert(1)"}).status_code == 422


def test_schemathesis_finds_no_server_error(connect, examples, tmp_path):
    # A server of its own, since it deletes sources.
    with Library(tmp_path) as library:
        library.add(examples / "course" / "week2", examples / "course" / "notes.md")
    with serving("--library", tmp_path) as url:
        operations = [
            each.ok() for each in schemathesis.openapi.from_url(f"{url}/openapi.json").get_all_operations()
        ]
        assert len(operations) >= 15
        for operation in sorted(operations, key=lambda operation: operation.method.lower() == "delete"):
            modes = schemathesis.GenerationMode

            @settings(max_examples=16, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(operation.as_strategy(modes.POSITIVE) | operation.as_strategy(modes.NEGATIVE))
            def call(case):
                checks = schemathesis.checks
                wanted = [checks.not_a_server_error, checks.response_schema_conformance]
                case.call_and_validate(checks=wanted, timeout=120)  # A first call may build a model.

            call()
