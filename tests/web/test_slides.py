import asyncio
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from browsing import ask, assert_accessible, enter, playing_from
from mcp import Client
from PIL import Image
from playwright.sync_api import expect
from pptx import Presentation
from reportlab.pdfgen.canvas import Canvas

from quoth import Library
from quoth.mcp import create_server
from quoth.ocr import video

PAGES = ["Welcome to the geology of islands.", "An atoll is a ring of coral that surrounds a lagoon."]
needs_ocr = pytest.mark.skipif(not video.available(), reason="the ocr extra is not installed")


def pdf(**options):
    canvas = Canvas(None, (720, 405), **options)
    for text, colour in zip(PAGES, ("white", "red"), strict=True):
        canvas.setFillColor(colour)
        canvas.rect(0, 0, 100, 405, fill=True, stroke=False)
        canvas.setFillColor("black")
        canvas.drawString(120, 200, text)
        canvas.showPage()
    return canvas.getpdfdata()


def test_a_pdf_is_cited_by_page_and_served_while_published_and_unchanged(owner, student, served_library):
    (job,) = owner.add({"islands.pdf": pdf()})
    path = f"/api/sources/{job['source_id']}"
    best = owner.ask("What is an atoll?")["answers"][0]
    assert (best["page"], best["start"], best["pdf_url"]) == (2, None, f"{path}/pdf#page=2")
    assert [student.get(f"{path}/{part}").status_code for part in ("pdf", "pages/2")] == [404, 404]

    owner.patch(path, json={"published": True})
    served = student.get(f"{path}/pdf")
    assert served.content.startswith(b"%PDF") and served.headers["content-type"] == "application/pdf"
    picture = Image.open(BytesIO(student.get(f"{path}/pages/2").content))
    assert (picture.width, picture.getpixel((5, 5))) == (1600, (255, 0, 0))
    assert student.get(f"{path}/pages/3").status_code == 404

    (file,) = served_library.rglob("islands.pdf")
    file.write_bytes(pdf(pageCompression=0) + b"% Changed")
    assert "pdf_url" not in student.ask("What is an atoll?")["answers"][0]
    assert [student.get(f"{path}/{part}").status_code for part in ("pdf", "pages/2")] == [404, 404]


def test_powerpoint_is_quoted_but_its_file_is_never_served(owner):
    deck, file = Presentation(), BytesIO()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = PAGES[1]
    deck.save(file)
    jobs = owner.add({"islands.pptx": file.getvalue(), "locked.pdf": pdf(encrypt="password")})
    assert [job["state"] for job in jobs] == ["done", "failed"]
    assert "is encrypted" in jobs[1]["notes"][0]
    (moment,) = owner.found("atoll")
    assert moment["page"] == 1 and "pdf_url" not in moment
    for part in ("pdf", "pages/1", "media"):
        assert owner.get(f"/api/sources/{moment['source_id']}/{part}").status_code == 404


def test_a_quote_from_a_pdf_opens_its_page(page, owner):
    owner.add({"islands.pdf": pdf()})
    enter(page, owner)
    ask(page, "What is an atoll?")
    page.get_by_label("Read Page 2 of Islands").click()
    expect(page.locator("#transcript .quoted")).to_have_text(PAGES[1].split())
    assert (
        page.get_by_alt_text("Page 2").evaluate("(img) => img.decode().then(() => img.naturalWidth)") == 1600
    )
    assert page.locator(".best .away").get_attribute("href").endswith("/pdf#page=2")
    expect(page.get_by_label("Correct the transcript")).to_be_hidden()
    assert_accessible(page)
    page.locator(".best").get_by_label("Copy as citation").click()
    expect(page.locator("#toast")).to_have_text("Citation copied")
    assert "islands.pdf, page 2)" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_label("Previous page").click()
    page.reload()
    expect(page.get_by_alt_text("Page 1")).to_be_visible()


@needs_ocr
def test_words_on_screen_are_marked_as_shown_and_play_while_they_are(page, student):
    enter(page, student)
    ask(page, '"Kotelnikov"')
    expect(page.locator(".hit")).to_contain_text(["Shown on screen, not said"])
    page.locator(".hit").click()
    assert playing_from(page) == pytest.approx(41.6, abs=0.5)
    expect(page.locator("#transcript .quoted", has_text="Kotelnikov")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Said", exact=True).check()
    expect(page.locator("#transcript")).to_contain_text("speed limit")
    expect(page.locator("#transcript .quoted")).to_have_count(0)


@needs_ocr
def test_an_assistant_is_told_what_is_only_shown(served_library):
    async def read(library):
        async with Client(create_server(library.published)) as client:
            found = await client.call_tool("search", {"words": "Kotelnikov"})
            (moment,) = found.structured_content["moments"]
            asked = {"source": moment["source_id"], "on_screen": True, "start": 45, "end": 50}
            return moment, (await client.call_tool("read_transcript", asked)).structured_content["lines"]

    # Playwright keeps this thread's event loop.
    with Library(served_library) as library, ThreadPoolExecutor(1) as thread:
        moment, lines = thread.submit(asyncio.run, read(library)).result()
    assert moment["on_screen"]
    assert [lines[0]["text"], lines[-1]["text"]] == ["The sampling theorem", moment["text"]]
