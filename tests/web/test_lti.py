"""Two courses on one server, entered from a platform that we did not write."""

import re
import shutil
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import pytest
from commands import quoth_here, quoth_json, serving
from lti_platform import INSTRUCTOR, Platform
from playwright.sync_api import expect

from quoth import Library

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
SECRET = "A gargoyle is a carved waterspout on the roof of a cathedral."


@pytest.fixture(scope="module")
def campus(tmp_path_factory, example_library):
    """The example `course`, and `course2`, whose name begins with the other's."""
    home = tmp_path_factory.mktemp("campus")
    shutil.copytree(example_library, home / "library")
    (other := home / "course2").mkdir()
    (other / "notes.md").write_text(SECRET)
    (other / "rooms.csv").write_text("Topic,Room\nGargoyles,Crypt\nButtresses,Nave\n")
    with Library(home / "library") as library:
        assert not library.add(other).failed
        library.publish([source for source in library.sources() if source.path.name != "assessments.csv"])
    return home / "library"


@pytest.fixture(scope="module")
def tool(campus):
    with serving("--library", campus, QUOTH_TOKEN="owner") as address:
        yield address


@pytest.fixture(scope="module")
def platform(campus, tool):
    platform = Platform(tool=tool)
    quoth_here(
        *("lti", "register", "lms", "--issuer", "https://lms.example", "--client-id", "quoth"),
        *("--deployment", 1, "--login-url", f"{platform.site}/authorise", "--keys-url", platform.keys_url),
        *("--library", campus),
    )
    for course, folder in (("signals", "course"), ("gothic", "course2")):
        quoth_here("lti", "tie", "lms", course, folder, "--library", campus)
    platform.get_registration().set_tool_key_set(httpx.get(f"{tool}/lti/keys", trust_env=False).json())
    yield platform
    platform.close()


def begun(browser, platform, *arguments, **more):
    return platform.launch_form(browser.get(platform.login_url(*arguments, **more)).headers["location"])


def launched(platform, *arguments, **more):
    with httpx.Client(trust_env=False) as browser:
        form = begun(browser, platform, *arguments, **more)
        return browser.post(form["launch_url"], data=form)


@pytest.fixture
def enter(platform, tool, connect):
    def client(*arguments):
        keys = dict(parse_qsl(urlsplit(launched(platform, *arguments).headers["location"]).fragment))
        return connect(tool, keys["session"])

    return client


@pytest.fixture
def framed(browser, platform):
    """Opens a launch in the platform's page, with third-party cookies blocked."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    page, faults = context.new_page(), []
    context.on("weberror", lambda failure: faults.append(failure.error))
    blocked = {"disableThirdPartyCookieMetadata": True, "disableThirdPartyCookieHeuristics": True}
    developer_tools = context.new_cdp_session(page)
    developer_tools.send("Network.enable")
    developer_tools.send("Network.setCookieControls", {"enableThirdPartyCookieRestriction": True, **blocked})

    def frame(*arguments, site=platform.site, **more):
        page.goto(f"{site}/?{urlencode({'frame': platform.login_url(*arguments, **more)})}")
        return page.frame_locator("iframe")

    yield frame
    assert not context.cookies() and not faults
    context.close()


def ask(frame, question):
    frame.locator("#question").fill(question)
    frame.locator("#question").press("Enter")
    frame.locator("#viewer").wait_for()


def test_a_student_reaches_an_answer_and_its_video_in_a_frame(framed):
    frame = framed("signals")
    ask(frame, "What is aliasing?")
    expect(frame.locator("#logged")).to_contain_text("not who asked")
    frame.locator(".quote.best .when").click()
    playing = (
        "video => new Promise(done => video.addEventListener('timeupdate', () => done(video.currentTime)))"
    )
    assert frame.locator("#media").evaluate(playing) > 1


def test_a_deep_link_opens_at_its_moment_and_in_its_course_alone(framed, platform):
    frame = framed("signals", INSTRUCTOR, linking=True)
    ask(frame, "What is aliasing?")
    frame.locator("#transcript .words").first.wait_for()
    frame.get_by_role("button", name="Insert this moment").click()
    frame.get_by_text("Linked").wait_for()
    (link,) = platform.returned
    assert re.fullmatch(r"Sampling, at \d:\d\d", link["title"])
    assert (
        link["custom"]["quoth_moment"]
        in launched(platform, "signals", custom=link["custom"]).headers["location"]
    )
    assert "another course" in launched(platform, "gothic", custom=link["custom"]).text
    assert "Only the course's instructors" in launched(platform, "signals", linking=True).text


def test_only_registered_sites_may_frame_the_page(platform, tool):
    policy = httpx.get(tool, trust_env=False).headers["content-security-policy"]
    assert policy.endswith(f"frame-ancestors {platform.site}")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"life_s": -30}, "expired"),
        ({"forged": True}, "signature"),
        ({"claims": {"iss": "https://other.example"}}, "issuer"),
        ({"claims": {"aud": "another-tool"}}, "audience"),
        ({"claims": {"aud": ["quoth", "another-tool"], "azp": "another-tool"}}, "audience"),
        ({"claims": {f"{CLAIM}deployment_id": "2"}}, "deployment"),
        ({"claims": {f"{CLAIM}version": "1.1"}}, "LTI 1.3"),
        ({"claims": {f"{CLAIM}context": {"id": "<b>history"}}}, '"&lt;b&gt;history"'),
    ],
)
def test_a_bad_launch_is_refused_with_its_cause(platform, fault, cause):
    refusal = launched(platform, "signals", **fault)
    assert refusal.status_code == 403 and cause in refusal.text


def test_a_launch_works_once_and_in_the_browser_that_began_it(platform):
    with httpx.Client(trust_env=False) as browser:
        first, second, third = (begun(browser, platform, "signals") for _ in range(3))
        address = first["launch_url"]
        assert browser.post(address, data=first).status_code == 303
        assert "used already" in browser.post(address, data=first).text
        assert "nonce" in browser.post(address, data=first | {"state": second["state"]}).text
    elsewhere = {"origin": "http://other.example"}
    assert "another browser" in httpx.post(address, data=third, headers=elsewhere, trust_env=False).text


def test_a_new_key_of_the_platform_is_followed(platform):
    assert launched(platform, "signals").status_code == 303
    platform.use_key("second")
    assert launched(platform, "signals").status_code == 303


def test_a_launch_opens_one_course_with_its_own_questions_and_answers(enter):
    theirs, their_student = enter("gothic", INSTRUCTOR), enter("gothic")
    their_student.ask("Is the gargoyle exam open book?")
    given = {"question": "Who marks the essay?", "text": "The gargoyle."}
    answer_id = theirs.post("/api/answers", json=given).json()["id"]

    student, instructor = enter("signals"), enter("signals", INSTRUCTOR)
    assert [each.get("/api/session").json()["role"] for each in (student, instructor)] == [
        "class",
        "instructor",
    ]
    assert instructor.sources().keys() - student.sources().keys() == {"assessments.csv"}
    for question in ("what is a carved waterspout", given["question"], "which room are buttresses in"):
        assert not re.search("gargoyle|Nave", str(student.ask(question)["answers"]))
    for path in ("questions", "questions/csv", "answers"):
        assert "gargoyle" in theirs.get(f"/api/{path}").text
        assert "gargoyle" not in instructor.get(f"/api/{path}").text
    assert instructor.put(f"/api/answers/{answer_id}", json=given).is_error
    assert instructor.delete(f"/api/answers/{answer_id}").is_error
    assert instructor.post("/api/answers", json=given | {"folder": "course2"}).is_error
    instructor.delete("/api/questions").raise_for_status()
    assert theirs.get("/api/questions").json()["total"] == 1
    assert their_student.ask("who is marking the essay")["answers"][0]["text"] == "The gargoyle."


def test_untying_a_course_signs_its_students_out(enter, platform, campus):
    student = enter("gothic")
    quoth_here("lti", "untie", "lms", "gothic", "--library", campus)
    assert student.get("/api/sources").status_code == 401
    assert "not tied" in launched(platform, "gothic").text
    (listed,) = quoth_json("lti", "list", "--library", campus)
    assert [course["folder"] for course in listed["courses"]] == ["course"]
    assert (
        "No source"
        in quoth_here("lti", "tie", "lms", "gothic", "cours", "--library", campus, status=2).stderr
    )
