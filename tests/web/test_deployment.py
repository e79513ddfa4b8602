"""Quoth as a campus runs it: behind the manual's nginx with HTTPS, in Firefox, and on its first day."""

import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from browsing import ask
from commands import serving
from firefox import eventually, firefox
from hub import hub
from huggingface_hub import hf_hub_download
from playwright.sync_api import expect

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
CONFIGURATION = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off; {folders}
    ssl_certificate {certificate}; ssl_certificate_key {key};
    server {{ listen 127.0.0.1:{port} ssl; {block} }}
}}"""


@pytest.fixture(scope="module")
def proxied(address, certificate, examples, tmp_path_factory):
    """The HTTPS address of nginx, with the block that docs/serving.md gives."""
    if not NGINX:
        pytest.skip("nginx is not installed")
    home = tmp_path_factory.mktemp("nginx")
    (block,) = re.findall(
        r"```nginx\n(.+?)```", (examples.parent / "docs/serving.md").read_text("utf-8"), re.S
    )
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (home / "nginx.conf").write_text(
        CONFIGURATION.format(
            folders=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
            port=port,
            block=block.replace("http://127.0.0.1:8000", address),
            **certificate,
        )
    )
    with subprocess.Popen([NGINX, "-p", home, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            eventually((home / "nginx.pid").exists)
            yield f"https://127.0.0.1:{port}"
        finally:
            nginx.terminate()


def test_the_manuals_proxy_carries_cookies_uploads_and_ranges(proxied, certificate, connect, owner, examples):
    trust = ssl.create_default_context(cafile=certificate["certificate"])
    video = (examples / "course/week1/sampling.mp4").read_bytes()
    assert len(video) > 2**20  # What nginx takes by default.
    with connect(proxied, "owner-token", verify=trust) as client:
        assert "Secure" in client.post("/api/session", headers={"Origin": proxied}).headers["set-cookie"]
        del client.headers["Authorization"]
        (job,) = client.add(
            {"far.mp4": video[:-1] + b"\1", "far.vtt": b"WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n"}
        )
        part = client.get(f"/api/sources/{job['source_id']}/media", headers={"Range": "bytes=9-600008"})
        assert (part.status_code, part.content) == (206, video[9:600009])


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not on PATH")
def test_the_page_in_firefox(proxied, owner, tmp_path):
    best = owner.ask("What is aliasing?")["answers"][0]
    (job,) = owner.add({"law.md": rb"The force is $$F = \frac{GMm}{r^2}$$ by Newton's law."})
    video = "document.querySelector('video')"
    with firefox(FIREFOX, tmp_path / "profile") as page:
        page.send("WebDriver:Navigate", url=f"{proxied}/#token=owner-token")
        page.find(".entry")
        page.click("#question")
        page.type("What is aliasing?\n")
        page.click(".best .when")
        eventually(lambda: best["start"] + 0.2 < page.evaluate(f"{video}.currentTime") < best["end"] + 30)
        page.type(" ")
        eventually(lambda: page.evaluate(f"{video}.paused"))
        assert page.evaluate(f"{video}.videoWidth")

        first = best["words"][0]
        page.drag(f"span[data-at='{first}']", f"span[data-at='{first + 2}']")
        page.click("#correct")
        page.find(".editor textarea")
        page.type("Folding is what\n")
        eventually(lambda: owner.found('"Folding is what"'))
        assert owner.get("/api/corrections").json()[0]["changes"][0]["old"] == " ".join(
            best["text"].split()[:3]
        )

        page.click("#rewind")
        time = page.evaluate(f"{video}.currentTime")
        page.send("WebDriver:Refresh")
        eventually(lambda: abs(page.evaluate(f"{video}.currentTime") - time) < 0.2)
        page.send("WebDriver:Navigate", url=f"{proxied}/#source={job['source_id']}")
        page.find("#transcript mfrac")


def test_a_first_run_fetches_its_models_and_names_each_step(page, speech, tmp_path):
    with hub(lambda model, at, name: Path(hf_hub_download(model, name, revision=at))) as (address, requests):
        bare = {"HF_ENDPOINT": address, "HF_HUB_CACHE": tmp_path / "hub", "QUOTH_CACHE": tmp_path / "graphs"}
        with serving("--library", tmp_path / "library", **bare) as url:
            page.goto(url)
            page.get_by_role("button", name="Add files").click()
            assert not requests
            page.evaluate("""() => {
                window.steps = new Set();
                const note = () => steps.add(jobs.querySelector(".state")?.textContent.replace(/ \\d+%/, ""));
                new MutationObserver(note).observe(jobs, {subtree: true, childList: true});
            }""")
            page.set_input_files("#files", speech)
            expect(page.locator("#toast")).to_contain_text("can be asked now", timeout=600_000)
            steps = page.evaluate("[...steps].filter(Boolean)")
            assert "Preparing a model" in steps and all(re.fullmatch("[A-Z][a-z ]+", step) for step in steps)
            page.get_by_role("button", name="Ask", exact=True).click()
            ask(page, "Where do they listen to music after dinner?")
            expect(page.locator(".quote").first).to_contain_text("garden")
    assert any("whisper-tiny" in path for _, path, _ in requests)
