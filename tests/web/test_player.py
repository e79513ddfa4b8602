"""The player and its transcript, under a real mouse and keyboard."""

import pytest
from browsing import SIDEWAYS, ask, assert_accessible, drag, enter, playing_from
from playwright.sync_api import expect


def open_filters(page, client):
    enter(page, client)
    page.get_by_role("button", name="Filters").click()
    playing_from(page)
    page.wait_for_selector("span[data-at='20']")


def pause_at(page, share):
    """Pause, and click that far along the timeline. The time comes back."""
    page.get_by_label("Pause", exact=True).click()
    box = page.locator("#position").bounding_box()
    page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
    return page.evaluate("position.valueAsNumber")


def copied(page, button):
    page.evaluate("toast.replaceChildren()")
    page.get_by_label(button).click()
    expect(page.locator("#toast")).to_contain_text("copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_a_drag_selects_words_and_a_click_in_the_editor_sets_the_caret(page, owner):
    open_filters(page, owner)
    page.keyboard.press("k")
    said = " ".join(word["text"] for word in owner.words("filters.mp3")[3:8])
    drag(page, "span[data-at='3']", "span[data-at='7']")
    assert copied(page, "Copy this passage").startswith(f"“{said}”")
    page.get_by_label("Correct the transcript").click()
    field = page.locator(".editor textarea")
    expect(field).to_have_value(said)
    field.click(position={"x": 4, "y": 15})
    page.keyboard.type("So ")
    expect(field).to_have_value(f"So {said}")


def test_a_place_sought_while_paused_is_kept_and_is_the_one_that_is_cited(page, student):
    open_filters(page, student)
    page.locator("#transcript").press("Home")
    drag(page, "span[data-at='3']", "span[data-at='7']")
    time = pause_at(page, 0.7)
    said = [word["text"] for word in student.words("filters.mp3") if time - 1 < word["start"] <= time][-1]
    citation = copied(page, "Copy this passage")
    assert said in citation and "&words=0-" not in citation and "&words=3-" not in citation

    def assert_there():
        expect(page.locator("#viewer")).to_be_visible()
        assert page.evaluate("position.valueAsNumber") == pytest.approx(time, abs=0.1)

    page.reload()
    assert_there()
    page.get_by_label("Close this source").click()
    page.go_back()
    assert_there()
    page.get_by_label("Close this source").click()
    page.get_by_role("button", name="Filters").click()
    assert playing_from(page) == pytest.approx(time, abs=0.1)


def test_space_and_k_pause_wherever_the_focus_is(page, student):
    enter(page, student)
    ask(page, "What is aliasing?")
    for starter in (page.locator(".best .when").click, lambda: page.locator(".best .when").press("Enter")):
        starter()
        expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
        page.keyboard.press("Tab")
    page.get_by_label("Answer", exact=True).press("K")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")


def test_what_failed_to_load_comes_when_the_network_does(page, student):
    enter(page, student)
    page.context.set_offline(True)
    page.get_by_role("button", name="Filters").click()
    expect(page.locator("#transcript")).to_contain_text("cannot be reached")
    expect(page.locator("#stage-note")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.locator("#transcript")).to_contain_text("notch filter")
    assert playing_from(page) < 1
    assert "sound_only" not in page.evaluate("media.currentSrc")


@pytest.mark.parametrize(
    "page", [{"viewport": SIDEWAYS, "has_touch": True, "is_mobile": True}], indirect=True
)
def test_a_phone_held_sideways_shows_the_video_the_words_and_the_chapters(page, student):
    source = student.sources()["sampling.mp4"]["id"]
    topic = student.get("/api/outline", params={"sources": source}).json()[-1]
    enter(page, student)
    page.get_by_role("button", name="Sampling").tap()
    page.get_by_label("Pause", exact=True).tap()
    page.locator("#chapters summary").tap()
    assert_accessible(page)
    page.locator("#chapter-list button").last.tap()
    assert playing_from(page) == pytest.approx(topic["start"], abs=0.1)
    expect(page.locator("#chapter")).to_have_text(topic["text"])
    for part in ("#media", "#transcript .now", "#play", "#fullscreen"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
