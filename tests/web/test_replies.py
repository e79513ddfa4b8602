"""How replies are shown: follow-ups, scopes, pages of hits, and documents."""

from browsing import ask, assert_accessible, enter
from playwright.sync_api import expect

HANDOUT = r"""# Tides

## The tidal force

The tidal force falls off as $1/r^3$ (with distance $r$), and a ticket costs $5 or $10.

$$F = \frac{2GMmd}{r^3} \label{media} \href{https://elsewhere.example}{x}$$

$$E = \frac{a}{b} \label{position}$$

1. Measure the height of the water.
2. Subtract the mean sea level.

| Harbour | Range |
|---|---|
| Saltmouth | 11 metres |
| Brinewick | 2 metres |

```python
def tide(t):
    return "<img src=x onerror=alert(1)>"
```

<script>alert(2)</script>
"""


def test_a_follow_up_shows_what_it_carried_over_and_can_drop_it(page, student):
    assert student.ask("why?", after=["How do I remove hum?"])["carried"] == "How do I remove hum?"
    enter(page, student)
    ask(page, "How do I remove hum?")
    ask(page, "why?")
    page.reload()
    expect(page.locator(".carried")).to_contain_text("How do I remove hum?")
    page.get_by_label("Ask it on its own").click()
    expect(page.locator(".carried")).to_have_count(0)
    ask(page, "What is aliasing, and how do I remove hum?")
    expect(page.locator("#results .rubric").first).to_have_text("Answer, in 2 parts")
    expect(page.locator(".best")).to_have_count(2)
    assert "after=" not in page.url


def test_a_scope_is_named_when_it_has_nothing_and_holds_for_recent_questions(page, student):
    enter(page, student)
    ask(page, "What is aliasing?")
    page.get_by_role("link", name="Quoth").click()
    page.get_by_text("In the whole course").click()
    page.get_by_label("All of week2").check()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="What is aliasing?").click()
    page.wait_for_selector(".quote")
    assert set(page.locator(".quote .place b").all_text_contents()) == {"Filters"}
    ask(page, '"wagon wheel"')
    expect(page.locator(".uncovered h2")).to_have_text("Not in week2.")
    page.get_by_role("button", name="Look in the whole course").click()
    expect(page.locator(".hits").first).to_contain_text("week1")


def test_a_common_word_is_found_in_pages_however_it_is_spelt(page, owner):
    cues = (
        f"{at // 60:02}:{at % 60:02}.000 --> {at // 60:02}:{at % 60:02}.900\nCount {at} is 8,000 herons.\n"
        for at in range(130)
    )
    owner.add({"herons.vtt": "\n".join(["WEBVTT\n", *cues]).encode()})
    enter(page, owner)
    ask(page, '"8000 herons"')
    expect(page.locator("#results .rubric")).to_have_text("100 of 130 moments")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".hit mark")).to_have_text(["8,000 herons"] * 130)


def test_a_document_keeps_its_structure_and_runs_nothing(page, owner):
    owner.add({"tides.md": HANDOUT.encode()})
    enter(page, owner)
    ask(page, "How does the tidal force fall off with distance?")
    expect(page.locator(".quote .section").first).to_have_text("The tidal force")
    expect(page.locator(".quote").first.locator("msup").first).to_be_visible()
    words = page.locator("#transcript")
    expect(words.locator(".quoted").first).to_be_in_viewport()
    expect(words.locator(".display mfrac")).to_have_count(1)
    expect(words).to_contain_text("costs $5 or $10")
    expect(words.locator("li")).to_have_text(
        ["1. Measure the height of the water.", "2. Subtract the mean sea level."]
    )
    expect(words.locator("th, td")).to_have_text(
        ["Harbour", "Range", "Saltmouth", "11 metres", "Brinewick", "2 metres"]
    )
    assert words.locator("pre").text_content() == 'def tide(t):\n    return "<img src=x onerror=alert(1)>"'
    expect(page.locator("#results, #transcript").locator("img, script, [id], [href^=http]")).to_have_count(0)
    last = words.locator("span[data-at]").last
    assert owner.words("tides.md")[int(last.get_attribute("data-at"))]["text"] == last.text_content()
    assert_accessible(page)
