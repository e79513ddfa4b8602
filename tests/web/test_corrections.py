import json

import pytest
from browsing import PHONE, ask, assert_accessible, enter
from playwright.sync_api import expect

HEARD = "We write our programs in List. A shopping List is no program. The wrist, is a cons cell."
GLOSSARY = b"Lisp is the language. Lisp has pairs, and we write programs in Lisp."


@pytest.fixture
def lecture(owner):
    """The id of a published transcript in which one word is doubtful."""
    words = [
        {"word": f" {text}", "start": at, "end": at + 0.9, "probability": 0.2 if text == "wrist," else 0.9}
        for at, text in enumerate(HEARD.split())
    ]
    segment = {"start": 0, "end": len(words), "text": HEARD, "words": words}
    (job,) = owner.add({"pairs.json": json.dumps({"language": "en", "segments": [segment]}).encode()})
    owner.patch(f"/api/sources/{job['source_id']}", json={"published": True})
    return job["source_id"]


def text(client):
    return " ".join(word["text"] for word in client.words("pairs.json"))


def edit(client, lecture, first, new, **more):
    body = {"words": [first, first + 1], "text": new, **more}
    return client.post(f"/api/sources/{lecture}/corrections", json=body)


def open_lecture(page, client):
    enter(page, client)
    page.get_by_role("button", name="Pairs").click()
    expect(page.locator("#transcript")).to_contain_text("cons cell")


def test_an_edit_keeps_its_time_reaches_the_class_and_is_undone(owner, student, lecture):
    assert [word["text"] for word in owner.words("pairs.json") if word.get("doubtful")] == ["wrist,"]
    made = edit(owner, lecture, 13, "cdr", expected="wrist,").json()
    assert [moment["source_id"] for moment in student.found("cdr")] == [lecture]
    assert student.words("pairs.json")[13] == {"text": "cdr", "start": 13, "end": 13.9}
    assert edit(owner, lecture, 13, "rest", expected="wrist,").status_code == 409
    assert edit(owner, lecture, 99, "rest").status_code == 422
    assert owner.get("/api/corrections").json() == [made]
    assert owner.delete(f"/api/corrections/{made['id']}").status_code == 204
    assert text(student) == HEARD
    assert owner.delete(f"/api/corrections/{made['id']}").status_code == 422


def test_a_preview_changes_nothing_and_some_of_its_places_can_be_chosen(owner, lecture):
    asked = {"old": "List", "new": "Lisp", "sources": [lecture]}
    preview = owner.post("/api/replacements", json=asked | {"preview": True}).json()
    assert (preview["id"], [change["words"] for change in preview["changes"]]) == (None, [[5, 6], [8, 9]])
    assert text(owner) == HEARD
    owner.post("/api/replacements", json=asked | {"only": [[lecture, 5]]}).raise_for_status()
    assert text(owner) == HEARD.replace("List.", "Lisp.")
    assert owner.post("/api/replacements", json=asked | {"only": [[lecture, 5]]}).status_code == 409


def test_a_class_can_neither_correct_nor_see_suggestions_or_history(page, owner, student, lecture):
    made = edit(owner, lecture, 0, "You").json()
    refused = [
        edit(student, lecture, 1, "spoil"),
        student.post("/api/replacements", json={"old": "List", "new": "Spoilt"}),
        student.post("/api/replacements", json={"old": "zanzibar", "new": "x", "preview": True}),
        student.get("/api/corrections"),
        student.get("/api/suggestions"),
        student.delete(f"/api/corrections/{made['id']}"),
    ]
    assert [reply.status_code for reply in refused] == [403] * 6

    open_lecture(page, student)
    page.locator("#transcript").press("e")
    expect(page.locator(".editor, .doubtful, #correct:visible, #to-corrections:visible")).to_have_count(0)
    page.goto(f"{student.base_url}#view=corrections&old=List&new=Spoilt")
    page.reload()
    expect(page.locator("#study")).to_be_visible()
    expect(page.locator("#corrections")).to_be_hidden()
    assert text(owner) == HEARD.replace("We", "You")


def test_correcting_by_keyboard_alone(page, owner, lecture):
    open_lecture(page, owner)
    expect(page.locator(".doubtful")).to_have_text(["wrist,"])
    page.locator("#transcript").press("n")
    assert_accessible(page)
    page.keyboard.type("<b>cdr</b> part\n")
    expect(page.locator("#transcript")).to_contain_text("The <b>cdr</b> part, is a cons")
    expect(page.locator(".doubtful, .editor")).to_have_count(0)
    expect(page.locator("#transcript")).to_be_focused()

    for key in ("Home", "Shift+E"):
        page.keyboard.press(key)
    expect(page.locator(".editor textarea")).to_have_value("We write our programs in List.")
    page.keyboard.type(" Never saved")
    page.keyboard.press("Escape")
    expect(page.locator("#transcript")).to_be_focused()
    assert "Never" not in text(owner)
    page.locator("#toast").get_by_role("button", name="Undo").press("Enter")
    expect(page.locator(".doubtful")).to_have_text(["wrist,"])
    assert text(owner) == HEARD


@pytest.mark.parametrize("page", [{"viewport": PHONE, "has_touch": True, "is_mobile": True}], indirect=True)
def test_correcting_a_recording_on_a_phone_mends_its_captions_and_the_hits(page, owner):
    enter(page, owner)
    ask(page, '"notch filter"')
    page.locator(".hit").first.tap()
    page.get_by_label("Correct the transcript").tap()
    page.locator("#transcript span", has_text="notch").first.tap()
    page.keyboard.type("band-stop")
    page.locator("#transcript .margin").last.dispatch_event("click")
    page.get_by_role("button", name="Whole line").tap()
    assert "band-stop filter" in page.locator(".editor textarea").input_value()
    expect(page.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)
    assert page.evaluate("[transcript, document.body].every((e) => e.scrollWidth <= innerWidth)")
    hits = page.locator(".hit").count()
    page.get_by_role("button", name="Save").tap()
    expect(page.locator("#transcript")).to_contain_text("band-stop filter")
    expect(page.locator(".hit")).to_have_count(hits - 1)
    for _ in range(100):
        if page.evaluate("[...media.textTracks[0].cues ?? []].some((cue) => /band-stop/.test(cue.text))"):
            return
        page.wait_for_timeout(100)
    pytest.fail("The captions still have the old word.")


def test_typing_is_kept_when_somebody_else_corrects_the_same_word(page, owner, lecture):
    open_lecture(page, owner)
    page.locator("#transcript").press("n")
    edit(owner, lecture, 13, "rest,").raise_for_status()
    page.keyboard.type("cdr\n")
    expect(page.locator(".editor .error")).to_contain_text("Check them before you save")
    expect(page.locator(".editor textarea")).to_have_value("cdr,")
    assert "rest," in text(owner)
    page.keyboard.press("Enter")
    expect(page.locator("#transcript")).to_contain_text("The cdr, is")


def test_replacing_everywhere_from_a_word_and_undoing_it_in_the_history(page, owner, lecture):
    open_lecture(page, owner)
    page.get_by_label("Correct the transcript").click()
    page.locator("span[data-at='5']").click()
    page.keyboard.type("Lisp")
    page.get_by_role("button", name="Everywhere").click()
    page.locator("#preview li", has_text="shopping List Lisp").get_by_role("checkbox").uncheck()
    assert_accessible(page)
    assert text(owner) == HEARD
    page.get_by_role("button", name="Replace at 1 place").click()
    expect(page.locator("#history summary")).to_have_text(["List Lisp1 place in Pairs"])
    assert text(owner) == HEARD.replace("List.", "Lisp.")
    page.get_by_label("Undo the correction of List").click()
    expect(page.locator("#history")).to_contain_text("Nothing has been corrected")
    assert text(owner) == HEARD


def test_undoing_a_replacement_says_where_a_later_edit_holds(page, owner, lecture):
    owner.post("/api/replacements", json={"old": "List", "new": "Lisp", "sources": [lecture]})
    edit(owner, lecture, 8, "list").raise_for_status()
    enter(page, owner)
    page.get_by_role("button", name="Corrections").click()
    page.get_by_label("Undo the correction of List").click()
    expect(page.locator("#dialog")).to_contain_text("Undone, but for 1 place")
    expect(page.locator("#dialog li")).to_contain_text("Pairs, 0:08")


def test_a_suggestion_is_made_only_when_it_is_accepted(page, owner):
    lines = ["We write programs in List.", "The List interpreter has pairs.", "That is how List works."] * 3
    cues = (f"00:{at:02}.000 --> 00:{at:02}.900\n{line}\n" for at, line in enumerate(lines))
    owner.add({"lisp.vtt": "\n".join(["WEBVTT\n", *cues]).encode(), "glossary.txt": GLOSSARY})
    enter(page, owner)
    page.get_by_role("button", name="Corrections").click()
    page.get_by_label("Dismiss List").click()
    page.get_by_role("button", name="Show 1 dismissed").click()
    page.locator("#suggestions summary", has_text="List Lisp").click()
    assert not owner.get("/api/corrections").json()
    page.locator("#suggestions").get_by_role("button", name="Replace at").click()
    expect(page.locator("#history summary")).to_contain_text(["List Lisp"])
    assert "Lisp" in [word["text"] for word in owner.words("lisp.vtt")]
