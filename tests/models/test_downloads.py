import hashlib
from pathlib import Path

import pytest
from commands import quoth
from hub import hub
from huggingface_hub import constants, hf_hub_download

from quoth.errors import ModelError
from quoth.models.checkpoint import WEIGHTS, fetch
from quoth.models.pins import PINS, Pin
from quoth.models.text import names
from quoth.speech.names import HUB_NAMES

PINNED, OTHER = "example/pinned", "example/other"
FILES = ["config.json", "tokenizer.json", WEIGHTS]


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The folder that a stand-in hub serves as every model, each file holding its own name."""
    (folder := tmp_path / "published").mkdir()
    for name in FILES:
        (folder / name).write_text(name)
    hashes = {name: hashlib.sha256(name.encode()).hexdigest() for name in FILES}
    monkeypatch.setitem(PINS, PINNED, Pin("b" * 40, hashes))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("QUOTH_CACHE", str(tmp_path / "graphs"))
    with hub(lambda model, revision, name: folder / name) as (address, _):
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield folder


def test_every_model_that_quoth_names_is_pinned():
    text_models = [name for constant, name in vars(names).items() if constant.isupper()]
    assert {*text_models, *HUB_NAMES.values()} <= PINS.keys()


@pytest.mark.parametrize("model", [PINNED, OTHER])
def test_a_damaged_download_is_fetched_again(published, model):
    (fetch(model).folder / WEIGHTS).write_text("model.saf?tensors")
    assert (fetch(model).folder / WEIGHTS).read_text() == WEIGHTS


def test_a_fresh_download_that_is_not_the_pinned_file_is_refused(published):
    (published / WEIGHTS).write_text("newer weights")
    with pytest.raises(ModelError, match="damaged or altered"):
        fetch(PINNED)
    (published / WEIGHTS).write_text(WEIGHTS)
    assert fetch(PINNED).folder.name == "b" * 40


@pytest.mark.parametrize("model", [PINNED, OTHER])
def test_weights_that_came_by_xet_are_verified_offline(published, tmp_path, monkeypatch, model):
    blob = (fetch(model).folder / WEIGHTS).resolve()
    blob.symlink_to(shared := blob.rename(tmp_path / "hub" / ("c" * 64)))
    with monkeypatch.context() as offline:
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        assert (fetch(model).folder / WEIGHTS).resolve() == shared
    shared.write_text("model.saf?tensors")
    assert (fetch(model).folder / WEIGHTS).read_text() == WEIGHTS


def test_check_finds_a_damaged_download(published, library):
    weights = fetch(PINNED).folder / WEIGHTS
    assert not library.check().repaired
    weights.write_text("model.saf?tensors")
    (repair,) = library.check().repaired
    assert "pinned" in repair and not weights.exists()


def test_a_folder_that_stands_in_for_a_pinned_model_must_hold_that_revision(published, monkeypatch):
    folder = published.rename(published.with_name("pinned"))
    monkeypatch.setenv("QUOTH_MODELS", str(folder.parent))
    assert fetch(PINNED).folder == folder
    (folder / WEIGHTS).write_text("newer weights")
    with pytest.raises(ModelError, match="not from revision bbb"):
        fetch(PINNED)


def test_a_first_run_downloads_the_pinned_models_and_a_second_nothing(tmp_path, speech):
    (tmp_path / "notes.md").write_text("The walrus has two tusks. It uses them to climb onto the ice.")
    with hub(lambda model, at, name: Path(hf_hub_download(model, name, revision=at))) as (address, requests):
        bare = {"HF_ENDPOINT": address, "HF_HUB_CACHE": tmp_path / "hub", "QUOTH_CACHE": tmp_path / "graphs"}
        added = quoth("add", "notes.md", speech, "--model", "tiny", cwd=tmp_path, **bare)
        assert f"Downloading {HUB_NAMES['tiny']}" in added.stderr
        for _, path, agent in requests:
            model, _, wanted = path[1:].partition("/resolve/")
            assert wanted.startswith(PINS[model].revision)
            assert "torch" not in agent  # The hub client's report of what is installed.
        requests.clear()
        assert "two tusks" in quoth("ask", "How many tusks has a walrus?", cwd=tmp_path, **bare).stdout
        assert not requests
