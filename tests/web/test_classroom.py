import csv

import pytest
from browsing import PHONE, assert_accessible
from commands import quoth_json
from playwright.sync_api import expect

PARKING = "Where can I park my car?"


@pytest.fixture(autouse=True)
def empty_log(owner):
    owner.delete("/api/questions")
    yield
    owner.put("/api/questions/retention", json={"kept_days": 90})
    for answer in owner.get("/api/answers").json():
        owner.delete(f"/api/answers/{answer['id']}")


def test_the_owner_alone_sees_what_the_class_asked(owner, student, served_library):
    for question in ("What is aliasing?", "what is aliasing", "explain aliasing", PARKING):
        student.ask(question)
    student.ask("Who won the world cup?", folders=["course/week2"])
    student.ask(PARKING, logged=False)
    owner.ask("Does the owner's own question count?")
    asked = owner.get("/api/questions").json()
    assert [(group["count"], group["uncovered"]) for group in asked["groups"]] == [(1, 1), (3, 0)]
    assert asked["moments"][0]["source"].endswith("sampling.mp4")
    assert quoth_json("questions", "--library", served_library) == asked
    assert {
        student.get(f"/api/{path}").status_code for path in ("questions", "questions/csv", "answers")
    } == {403}


def test_an_export_stays_text_in_a_spreadsheet(owner, student):
    student.ask('=HYPERLINK("x");+cmd')
    rows = list(csv.reader(owner.get("/api/questions/csv").text.splitlines()))
    assert rows[1][0] == "'=HYPERLINK(\"x\");'+cmd"


def test_with_the_log_off_nothing_is_kept_and_students_are_not_told_otherwise(owner, student):
    student.ask(PARKING)
    owner.put("/api/questions/retention", json={"kept_days": 0})
    student.ask(PARKING)
    assert owner.get("/api/questions").json()["total"] == 0
    assert student.get("/api/questions/retention").json() == {"kept_days": 0}


def test_an_unhelpful_answer_is_answered_once_on_the_page(page, address, student):
    page.goto(f"{address}/#token=class-token&ask=What is aliasing?")
    page.wait_for_selector(".unhelpful")
    page.reload()
    page.wait_for_selector(".unhelpful")
    assert_accessible(page)
    page.get_by_role("button", name="This did not help").click()
    page.get_by_text("Thank you. Your lecturer").wait_for()
    page.context.clear_cookies()

    page.goto("about:blank")
    page.goto(f"{address}/#token=owner-token&view=questions")
    expect(page.locator("#groups")).to_contain_text("Asked once 1 unhelpful")
    page.set_viewport_size(PHONE)
    expect(page.get_by_role("button", name="Questions", exact=True)).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Answer “What is aliasing?”").click()
    page.get_by_role("dialog").get_by_label("Your answer").fill("See <b>chapter</b> two.")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#groups")).to_contain_text("you have answered it")
    assert_accessible(page)
    page.set_viewport_size({"width": 1280, "height": 720})
    assert student.ask("whats aliasing")["answers"][0]["text"] == "See <b>chapter</b> two."
    page.get_by_role("button", name="Ask", exact=True).click()
    page.locator("#question").fill("explain aliasing")
    page.locator("#question").press("Enter")
    expect(page.locator(".quote.best")).to_contain_text("What is aliasing?See <b>chapter</b> two.")

    page.get_by_role("button", name="Questions", exact=True).click()
    page.get_by_role("button", name="Edit", exact=True).click()
    page.get_by_role("button", name="Or choose a moment").click()
    page.locator("#transcript .words").first.wait_for()
    assert_accessible(page)
    page.get_by_role("button", name="Answer with this passage").click()
    expect(page.locator("#own-answers")).to_contain_text("From Sampling")
    chosen = student.ask("whats aliasing")["answers"][0]
    assert chosen["lecturer_answered"] == "What is aliasing?" and chosen["media_url"]
