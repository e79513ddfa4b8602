"""One library and one `quoth serve` process, shared by all of these tests."""

import shutil
import subprocess
import time

import httpx
import pytest
from commands import serving
from playwright.sync_api import sync_playwright
from recordings import SILENCE, joined, speak

from quoth import Library

OWNER_TOKEN, CLASS_TOKEN = "owner-token", "class-token"
MARKUP = """WEBVTT

00:00:01.000 --> 00:00:06.000
Never paste &lt;img src=x onerror=alert(1)&gt; into a guestbook.

00:01:05.000 --> 00:01:09.000
A gargoyle is a carved waterspout on the roof of a cathedral.
"""
MARKS = "Student,Mark\nZebedee Example,41\nYolanda Sample,87\nXerxes Fictional,63\n"


class Client(httpx.Client):
    def ask(self, question, **more):
        return self.post("/api/ask", json={"question": question, **more}).raise_for_status().json()

    def sources(self):
        return {each["source"].rpartition("/")[2]: each for each in self.get("/api/sources").json()}

    def found(self, words):
        return self.post("/api/search", json={"words": words}).raise_for_status().json()["moments"]

    def words(self, name):
        return self.get(f"/api/sources/{self.sources()[name]['id']}/transcript").json()["words"]

    def send_files(self, files, **params):
        return self.post("/api/uploads", params=params, files=[("files", each) for each in files.items()])

    def add(self, files, **params):
        """Upload, and wait for the jobs."""
        return self.finished(
            [job["id"] for job in self.send_files(files, **params).raise_for_status().json()]
        )

    def finished(self, ids):
        for _ in range(2400):
            jobs = [job for job in self.get("/api/jobs").json() if job["id"] in ids]
            if not any(job["state"] in ("waiting", "working") for job in jobs):
                return jobs
            time.sleep(0.05)
        raise TimeoutError(jobs)


@pytest.fixture(scope="session")
def served_library(tmp_path_factory, example_library):
    """The example course, published, beside a sheet of marks and a private note, which are not."""
    home = tmp_path_factory.mktemp("served")
    shutil.copytree(example_library, home / "library")
    (course := home / "course").mkdir()
    (course / "<i>markup.vtt").write_text(MARKUP)
    (course / "marks.csv").write_text(MARKS)
    (course / "private.txt").write_text("The password of the exam vault is zanzibar.")
    with Library(home / "library") as library:
        assert not library.add(*course.iterdir()).failed
        for source in library.sources():
            library.publish(source, source.path.name not in ("marks.csv", "private.txt"))
    return home / "library"


@pytest.fixture(scope="session")
def address(served_library):
    with serving("--library", served_library, QUOTH_TOKEN=OWNER_TOKEN, QUOTH_CLASS_TOKEN=CLASS_TOKEN) as url:
        yield url


@pytest.fixture(scope="session")
def connect():
    def client(url, token=None, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return Client(base_url=url, headers=headers, timeout=120, trust_env=False, **options)

    return client


@pytest.fixture
def owner(address, connect):
    with connect(address, OWNER_TOKEN) as client:
        yield client
        for correction in reversed(client.get("/api/corrections").json()):
            client.delete(f"/api/corrections/{correction['id']}")
        for job in client.get("/api/jobs").json():
            client.delete(f"/api/jobs/{job['id']}")
        for source in client.get("/api/sources").json():
            if source["uploaded"]:
                client.delete(f"/api/sources/{source['id']}")


@pytest.fixture
def student(address, connect):
    with connect(address, CLASS_TOKEN) as client:
        yield client


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """The paths of a `certificate` for this computer, and of its `key`."""
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl program")
    certificate, key = (tmp_path_factory.mktemp("tls") / name for name in ("certificate.pem", "key.pem"))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return {"certificate": certificate, "key": key}


@pytest.fixture(scope="session")
def spoken_question(tmp_path_factory):
    folder = tmp_path_factory.mktemp("question")
    said = speak(folder / "said.wav", "Why does a wagon wheel seem to turn backwards?")
    return joined(folder / "question.wav", (SILENCE, 0.7), said, (SILENCE, 20))


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    return speak(tmp_path_factory.mktemp("speech") / "speech.wav")


@pytest.fixture(scope="module")
def browser(spoken_question):
    # The headless shell draws no window of its own, and so leaves the cores to the tests.
    chromium = next(filter(None, map(shutil.which, ("chromium-headless-shell", "chromium"))), None)
    if not chromium:
        pytest.skip("chromium is not on PATH")
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={spoken_question}",
        # A name that is not localhost, to which browsers refuse the microphone.
        "--host-resolver-rules=MAP campus.test 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser, request):
    """Any script error, dialog, breach of the policy or request to elsewhere fails the test."""
    context = browser.new_context(
        permissions=["clipboard-read", "clipboard-write"],
        reduced_motion="reduce",
        **getattr(request, "param", {}),
    )
    page, faults = context.new_page(), []
    context.on("weberror", lambda failure: faults.append(failure.error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    ours = ("http://127.0.0.1:", "http://campus.test:", "data:")
    page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
    yield page
    context.close()
    assert not faults
