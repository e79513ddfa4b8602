"""Open pages, while sources are taken back and people sign in and out."""

import pytest
from browsing import ask, enter, playing_from
from commands import serving
from playwright.sync_api import expect

NOTES = b"The okapi is the only living relative of the giraffe."
ROOMS = b"Keeper,Enclosure\nAda Example,Savannah\nBo Sample,Rainforest\n"


def wake(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_quotes_and_rows_leave_an_open_page_with_a_word_of_why(page, owner, student):
    notes, rooms = (
        owner.add({name: content})[0]["source_id"]
        for name, content in [("okapi.txt", NOTES), ("zoo.csv", ROOMS)]
    )
    owner.patch("/api/sources", json={"sources": [notes, rooms], "published": True})
    enter(page, student)
    ask(page, "What is the giraffe's living relative?")
    expect(page.locator("#transcript")).to_contain_text("okapi")
    owner.patch(f"/api/sources/{notes}", json={"published": False})
    expect(page.locator("#taken-back")).to_contain_text("no longer published")
    assert "okapi" not in page.locator("main").text_content().lower()

    ask(page, "Which enclosure does Bo Sample have?")
    expect(page.get_by_role("cell", name="Rainforest")).to_be_visible()
    expect(page.locator("#taken-back")).to_be_empty()
    owner.delete(f"/api/sources/{rooms}")
    wake(page)
    expect(page.locator("#taken-back")).to_contain_text("removed")
    assert "Rainforest" not in page.locator("main").text_content()


def test_the_class_link_is_a_preview_for_the_owner(page, owner):
    enter(page, owner)
    page.get_by_role("button", name="Library").click()
    with page.context.expect_page() as opened:
        page.get_by_role("button", name="See it as the class").click()
    preview = opened.value
    preview.get_by_role("button", name="Filters").click()
    assert playing_from(preview) < 1
    preview.reload()
    expect(preview.locator("#previewing")).to_be_visible()
    expect(preview.locator("#contents")).not_to_contain_text("Private")
    page.reload()
    expect(page.locator("#shelf")).to_contain_text("private.txt")
    preview.get_by_role("button", name="Back to your own view").click()
    expect(preview.locator("#contents")).to_contain_text("Private")

    preview.get_by_label("Sign out").click()
    expect(preview.locator("#sign-in")).to_be_visible()
    wake(page)
    expect(page.locator("#sign-in")).to_be_visible()


@pytest.mark.parametrize("pasted", ["“class-token”", " {address}/#token=class-token. "])
def test_a_token_is_found_in_what_is_pasted(page, address, pasted):
    page.goto(address)
    page.get_by_label("Token").fill("“wröng”")
    page.keyboard.press("Enter")
    expect(page.locator("#sign-in-error")).to_have_text("That token is not right.")
    page.get_by_label("Token").fill(pasted.format(address=address))
    page.keyboard.press("Enter")
    page.wait_for_selector(".entry")


def test_the_link_that_is_copied_has_the_present_token(page, library, course):
    (course / "rooms.csv").write_bytes(ROOMS)
    library.add(course)
    with serving("--library", library.folder, QUOTH_TOKEN="mine", QUOTH_CLASS_TOKEN="old") as url:
        page.goto(f"{url}#token=mine&view=library")
        page.wait_for_selector(".source")
    with serving(
        "--library", library.folder, port=url.rpartition(":")[2], QUOTH_TOKEN="mine", QUOTH_CLASS_TOKEN="new"
    ):
        page.get_by_role("button", name="Copy the class").click()
        expect(page.locator("#toast")).to_contain_text("Link copied")
        assert page.evaluate("navigator.clipboard.readText()").endswith("#token=new")
