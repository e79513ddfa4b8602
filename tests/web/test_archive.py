"""A library with too many sources to show at once."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsing import PHONE, ask, assert_accessible
from commands import serving
from mcp import Client
from playwright.sync_api import expect

from quoth import Library
from quoth.mcp import create_server

FOLDERS = {"Biology/Cells": 3, "Biology/Genes": 110, "Économie": 4}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    home = tmp_path_factory.mktemp("archive")
    for folder, size in FOLDERS.items():
        (home / "campus" / folder).mkdir(parents=True)
        for number in range(1, size + 1):
            text = f"The key to room {number} of {folder} is under the mat."
            (home / "campus" / folder / f"talk {number}.txt").write_text(text, "utf-8")
    (home / "campus/Biology/Cells/marks.csv").write_text("Student,Mark\nAda Example,41\nBo Sample,87\n")
    (home / "campus/Biology/intro.txt").write_text("Biology is the study of life.")
    (home / "campus/Économie/broken.mp4").write_text("<html>")
    with Library(home / "library") as library:
        assert len(library.add(home / "campus", model="tiny", language="en").failed) == 1
    return library.folder


@pytest.fixture(scope="module")
def campus(archive, connect):
    with serving("--library", archive) as url, connect(url) as client:
        yield client


def test_the_list_is_sent_again_only_when_it_has_changed(campus):
    first = campus.get("/api/sources")
    known = {"If-None-Match": first.headers["ETag"]}
    assert campus.get("/api/sources", headers=known).status_code == 304
    ids = [source["id"] for source in first.json()[:2]]
    assert campus.patch("/api/sources", json={"sources": [*ids, 9999], "published": True}).status_code == 404
    assert campus.get("/api/sources", headers=known).status_code == 304
    campus.patch("/api/sources", json={"sources": ids, "published": True}).raise_for_status()
    assert [
        each["id"] for each in campus.get("/api/sources", headers=known).json() if each["published"]
    ] == ids
    campus.patch("/api/sources", json={"sources": ids, "published": False})


def test_folders_are_opened_and_searched(page, campus):
    page.goto(str(campus.base_url))
    contents = page.locator("#contents")
    expect(contents.locator(".opener")).to_have_text(["Biology114 sources", "Économie4 sources"])
    for name in ("Biology", "Genes"):
        contents.get_by_role("button", name=name).click()
    expect(contents.locator(".entry", has_text="Talk")).to_have_count(100)
    contents.get_by_role("button", name="Show more of the 10 others").click()
    expect(contents.locator(".entry", has_text="Talk").last).to_have_text("Talk 110")
    contents.get_by_label("Find a source").fill("economie 3")
    contents.get_by_role("button", name="Talk 3").click()
    expect(page.locator("#transcript")).to_contain_text("room 3 of Économie")


def test_a_folder_is_a_scope_with_a_short_address(page, campus):
    page.set_viewport_size(PHONE)
    page.goto(str(campus.base_url))
    page.get_by_text("In the whole course").click()
    page.locator("#scope").get_by_label("Find a source").fill("biology intro")
    page.get_by_label("All of Biology").check()
    assert_accessible(page)
    ask(page, "Where is the key to room 4 of Économie?")
    assert "folders=campus%2FBiology" in page.url
    page.reload()
    expect(page.locator("#scope-label")).to_have_text("In Biology")
    expect(page.locator(".quote").first).to_contain_text("Biology/")
    expect(page.locator("#results")).not_to_contain_text("Économie")


def test_publishing_in_bulk_is_said_first_and_keeps_to_what_is_shown(page, campus):
    def confirm(button, title):
        page.get_by_label(button, exact=True).click()
        expect(dialog.locator("h2")).to_have_text(title)
        text = dialog.text_content()
        dialog.get_by_role("button", name=button.split()[0], exact=True).click()
        return text

    page.goto(f"{campus.base_url}#view=library")
    dialog, finder = page.locator("#dialog"), page.locator("#shelf").get_by_label("Find a source")
    finder.fill("cells")
    page.get_by_label("Publish the 4 shown", exact=True).click()
    expect(dialog.get_by_label("1 source held back")).to_contain_text("Biology/Cells/marks.csv")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.locator("#class")).to_contain_text("sees 0 of 120")
    assert "Biology/Cells/talk 3.txt" in confirm("Publish the 4 shown of Biology", "Publish 3 sources?")
    expect(page.locator("#shelf .folder").first).to_contain_text("3 of 115 published")
    finder.fill("")
    confirm("Publish Biology", "Publish 111 sources?")
    expect(page.locator("#class")).to_contain_text("sees 114 of 120")
    confirm("Unpublish all", "Unpublish 114 sources?")
    expect(page.locator("#class")).to_contain_text("sees 0 of 120")
    finder.fill("failed")
    expect(page.locator(".source .name")).to_have_text(["broken.mp4"])


def test_an_assistant_is_given_a_page_of_sources_and_the_folders(archive):
    async def listings(library):
        async with Client(create_server(library.everything)) as client:
            calls = ({}, {"within": "campus/Biology"}, {"first": 100})
            return [(await client.call_tool("list_sources", each)).structured_content for each in calls]

    # The browser's event loop has this thread.
    with Library(archive) as library, ThreadPoolExecutor() as thread:
        whole, biology, last = thread.submit(asyncio.run, listings(library)).result()
    assert (len(whole["sources"]), whole["total"], whole["next"]) == (50, 120, 50)
    assert whole["folders"] == {"campus/Biology": 115, "campus/Économie": 5}
    assert biology["folders"] == {"campus/Biology/Cells": 4, "campus/Biology/Genes": 110}
    assert (len(last["sources"]), last["next"]) == (20, None)
