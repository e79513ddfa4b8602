"""Steps that the tests of the page share."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
SIDEWAYS = {"width": 740, "height": 340}
expect.set_options(timeout=60_000)


def enter(page, client):
    page.goto(f"{client.base_url}#token={client.headers['Authorization'].split()[1]}")
    page.wait_for_selector(".entry")
    assert "token" not in page.url


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    page.wait_for_selector("#results[aria-busy=false] > *")


def drag(page, start, end):
    """With the mouse's button held, from the middle of one element to that of another."""
    page.locator(start).hover()
    page.mouse.down()
    box = page.locator(end).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()


def drop(page, *paths):
    """Files or folders, as they come from a file manager."""
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})


def playing_from(page):
    """Where the latest playback began, once it has moved on."""
    return page.evaluate("""async () => {
        const media = document.querySelector("video");
        const latest = () => [...Array(media.played.length).keys()].map((at) => media.played.start(at))
            .findLast((start) => start + 0.1 < media.currentTime && media.currentTime < start + 10);
        // On a busy computer it may play from 0 for an instant, before the page hears that it has loaded.
        const isPlaced = () => !media.paused && Math.abs(position.valueAsNumber - media.currentTime) < 5;
        for (let tries = 0; tries < 1000 && !(isPlaced() && latest() !== undefined); tries++)
            await new Promise((resolve) => setTimeout(resolve, 20));
        return latest();
    }""")


def assert_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page).response["violations"]
        grave = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], [node["html"] for node in each["nodes"]]) for each in grave]
