"""Looking after a library: listing, exporting, publishing, checking and removing."""

from . import documents, inputs
from .inputs import LECTURE_MINUTES
from .lecturer import WORDS_A_MINUTE
from .trial import Feature, expect

PNG = b"\x89PNG"


def list_sources(trial):
    listed = trial.timed(
        python=lambda library: [source.name for source in library.sources()],
        command=["list"],
        http=lambda client: client.get("/sources").text,
    )
    expect(str(listed).count(".json") == trial.inputs.sources - 1, "every lecture")


def export(trial):
    source = trial.library.source("lecture1.json")
    text = trial.timed(
        python=lambda library: library.export(source.id, "srt"),
        command=["export", source.name, "--format", "srt"],
        http=lambda client: client.get(f"/sources/{source.id}/export?format=srt").text,
    )
    cues = (cue.split("\n", 2)[2] for cue in text.strip().split("\n\n"))
    expect(" ".join(cues).split() == trial.library.transcript(source).text.split(), "every word, in cues")


def read_transcript(trial):
    source = trial.library.source("lecture1.json")
    words = trial.timed(
        python=lambda library: library.transcript(source.id).words,
        http=lambda client: client.get(f"/sources/{source.id}/transcript").json()["words"],
    )
    expect(len(words) >= LECTURE_MINUTES * WORDS_A_MINUTE, "a lecture's words")


def draw_page(trial):
    (source,) = trial.library.sources()
    picture = trial.timed(http=lambda client: client.get(f"/sources/{source.id}/pages/20").content)
    expect(picture.startswith(PNG), "a picture")


def publish(trial):
    sources = trial.library.sources()
    trial.timed(
        python=lambda library: [library.publish(source) for source in sources],
        command=["publish", "--all"],
        http=lambda client: [client.patch(f"/sources/{s.id}", json={"published": True}) for s in sources],
    )
    expect(len(trial.library.sources(published_only=True)) == len(sources), "every source to be published")
    for source in sources:
        trial.library.publish(source, False)


def link(trial):
    source, url = trial.library.source("lecture1.json"), "https://video.example/lecture1.mp4"
    trial.timed(
        python=lambda library: library.link(source.id, url),
        command=["link", source.name, url],
        http=lambda client: client.patch(f"/sources/{source.id}", json={"url": url}),
    )
    expect(trial.library.source(source).url == url, "a link")
    trial.library.link(source, None)


def check(trial):
    report = trial.timed(python=lambda library: library.check(models=False).problems)
    expect(not report, "a sound library")


def check_with_models(trial):
    report = trial.timed(command=["check", "--json"])
    expect(report == {"repaired": [], "problems": []}, f"a sound library, and not {report}")


def remove(trial):
    source = trial.library.source("lecture1.json")
    trial.timed(
        python=lambda library: library.remove(source.id),
        command=["remove", source.name],
        http=lambda client: client.delete(f"/sources/{source.id}"),
    )
    expect(len(trial.library.sources()) == trial.inputs.sources - 1, "one source fewer")


FEATURES = [
    Feature("list", "List", list_sources, inputs.course, ("files",)),
    Feature("export", "Export as SRT", export, inputs.course, ("length", "files")),
    Feature("transcript", "Read a transcript", read_transcript, inputs.course, ("length",)),
    Feature(
        "page",
        "Draw a PDF's page",
        draw_page,
        inputs.written(documents.pdf, ".pdf", 20, "pages"),
        ("length",),
    ),
    Feature("publish", "Publish everything", publish, inputs.course, ("files",)),
    Feature("link", "Link a video", link, inputs.course, ("files",)),
    Feature("check", "Check the library", check, inputs.course, ("files", "length")),
    Feature(
        "check-models", "Check it and the models", check_with_models, inputs.course, ("files",), repeats=False
    ),
    Feature("remove", "Remove a lecture", remove, inputs.course, ("files", "length"), repeats=False),
]
