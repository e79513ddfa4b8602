import pytest
from browsing import PHONE, ask, assert_accessible, enter, playing_from
from commands import serving
from playwright.sync_api import expect
from recordings import ffmpeg


def test_a_typed_question_plays_at_the_right_second(page, student):
    best = student.ask("What is aliasing?")["answers"][0]
    assert best["start"] < 73 < best["end"]
    enter(page, student)
    ask(page, "What is aliasing?")
    page.locator(".best .when").click()
    assert playing_from(page) == pytest.approx(best["start"], abs=0.1)
    expect(page.locator("#transcript .quoted")).to_have_text(best["text"].split())
    expect(page.locator("#transcript .quoted.now")).to_be_in_viewport()
    expect(page.locator("#marks [aria-current]")).to_have_count(1)
    assert page.evaluate("media.textTracks[0].mode == 'showing' && media.textTracks[0].cues.length > 20")
    assert_accessible(page)

    word = student.get(f"/api/sources/{best['source_id']}/transcript").json()["words"][20]
    page.locator("span[data-at='20']").click()
    assert playing_from(page) == pytest.approx(word["start"], abs=0.1)


def test_a_citation_links_back_to_its_moment(page, student):
    best = student.ask("How do I remove hum?")["answers"][0]
    enter(page, student)
    ask(page, "How do I remove hum?")
    page.locator(".best").get_by_label("Copy as citation").click()
    expect(page.locator("#toast")).to_have_text("Citation copied")
    citation = page.evaluate("navigator.clipboard.readText()")
    assert citation.startswith(f"“{best['text']}” (course, week2, filters.mp3, ")
    page.goto("about:blank")
    page.goto(citation.split()[-1])
    expect(page.locator("#transcript .quoted")).to_have_text(best["text"].split())
    page.get_by_label("Play", exact=True).click()
    assert playing_from(page) == pytest.approx(best["start"], abs=0.1)


def test_by_keyboard_alone_on_a_narrow_screen(page, student):
    page.set_viewport_size(PHONE)
    enter(page, student)
    page.keyboard.type('"notch filter"\n')
    page.wait_for_selector(".hit mark:text-is('notch filter')")
    while not page.evaluate("document.activeElement.matches('.hit, body')"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert playing_from(page) > 60
    assert page.evaluate("[viewer, asking, document.body].every((e) => e.scrollWidth <= innerWidth)")
    page.wait_for_selector("#transcript .now")
    while not page.evaluate("document.activeElement.matches('#transcript, body')"):
        page.keyboard.press("Tab")
    for key in ("Home", "Enter"):
        page.keyboard.press(key)
    assert playing_from(page) < 1
    page.go_back()
    expect(page.locator(".hit").first).to_be_focused()
    assert_accessible(page)


def test_a_spoken_question(page, student):
    enter(page, student)
    page.get_by_label("Ask aloud").click()
    expect(page.locator(".best")).to_contain_text("wheel", timeout=240_000)
    assert "backwards" in page.get_by_label("Your question").input_value()


def test_an_upload_to_its_first_answer_and_its_removal(page, owner, speech, tmp_path):
    enter(page, owner)
    page.get_by_role("button", name="Library").click()
    (tmp_path / "broken.mp4").write_text("<html>")
    page.set_input_files("#files", [ffmpeg(tmp_path / "evening.wma", "-i", speech), tmp_path / "broken.mp4"])
    expect(page.locator(".source", has_text="broken.mp4")).to_contain_text("web page")
    expect(page.locator(".source", has_text="evening.wma")).to_contain_text("transcribed")
    assert_accessible(page)
    page.get_by_role("button", name="Ask", exact=True).click()
    ask(page, "Where do they listen to music after dinner?")
    expect(page.locator(".quote").first).to_contain_text("garden")
    page.locator(".when").first.click()
    assert playing_from(page) < 6
    page.get_by_role("button", name="Library").click()
    page.get_by_label("Remove evening.wma").click()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.locator(".source", has_text="evening.wma")).to_have_count(0)


def test_markup_stays_text_and_hosted_video_is_linked(page, owner):
    enter(page, owner)
    page.get_by_role("button", name="Library").click()
    page.get_by_label("Link <i>markup.vtt to a hosted video").click()
    page.keyboard.type("https://youtu.be/abc\n")
    expect(page.locator(".source", has_text="<i>markup.vtt")).to_contain_text("on youtu.be")
    expect(page.locator("#dialog")).to_be_hidden()
    page.keyboard.press("/")
    ask(page, "What should I never paste into a guestbook?")
    page.locator(".when").first.click()
    for part in ("#results", "#transcript"):
        expect(page.locator(part)).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("main img:not(#sheet-picture), main i")).to_have_count(0)
    expect(page.locator(".quote .away").first).to_have_attribute("href", "https://youtu.be/abc?t=1")
    page.locator("span[data-at]", has_text="gargoyle").click()
    expect(page.locator("#elsewhere a")).to_have_attribute("href", "https://youtu.be/abc?t=65")


def test_a_class_cannot_reach_a_sheet_until_it_is_published(page, owner, student):
    page.goto(str(student.base_url))
    page.get_by_label("Token").fill("class-token")
    assert_accessible(page)
    page.keyboard.press("Enter")
    ask(page, "What mark did Yolanda Sample get?")
    for secret in ("87", "Marks", "Private"):
        assert secret not in page.locator("main").text_content()
    expect(page.get_by_role("button", name="Library")).to_have_count(0)
    path = f"/api/sources/{owner.sources()['marks.csv']['id']}"
    assert (
        page.evaluate("(path) => fetch(path, {method: 'DELETE'}).then((reply) => reply.status)", path) == 403
    )

    owner.patch(path, json={"published": True})
    try:
        ask(page, "What mark did Yolanda Sample get?")
        expect(page.get_by_role("cell", name="87")).to_be_visible()
        expect(page.locator(".understood")).to_contain_text("Yolanda Sample")
        assert_accessible(page)
    finally:
        owner.patch(path, json={"published": False})


def test_scope_and_not_covered(page, student):
    enter(page, student)
    page.get_by_text("In the whole course").click()
    page.get_by_label("All of week2").check()
    assert_accessible(page)
    ask(page, "Who won the football world cup?")
    expect(page.locator(".uncovered")).to_contain_text("Not in week2")
    assert set(page.locator(".nearest .place b").all_inner_texts()) == {"Filters"}


def test_an_empty_library_over_plain_http_explains_itself(page, tmp_path):
    with serving("--library", tmp_path, "--allow-host", "campus.test", QUOTH_TOKEN="t") as url:
        page.goto(f"{url.replace('127.0.0.1', 'campus.test')}#token=t")
        expect(page.locator(".empty")).to_contain_text("Drop recordings")
        page.get_by_label("Ask aloud").click()
        expect(page.locator("#ask-status")).to_contain_text("HTTPS")


def test_a_recording_that_this_browser_refuses_is_still_heard(page, student):
    page.route("**/media", lambda route: route.fulfill(body="no codec for this", content_type="video/mp4"))
    enter(page, student)
    ask(page, "What is aliasing?")
    page.locator(".best .when").click()
    assert playing_from(page) == pytest.approx(
        student.ask("What is aliasing?")["answers"][0]["start"], abs=0.1
    )
    assert page.evaluate("media.currentSrc").endswith("sound_only=true")
