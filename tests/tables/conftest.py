import pytest
from shelves import filled


@pytest.fixture(scope="session")
def course(tmp_path_factory, examples):
    yield from filled(tmp_path_factory.mktemp("course"), *sorted((examples / "course").glob("*.csv")))


@pytest.fixture(scope="session")
def cinema(tmp_path_factory, examples):
    files = [examples / "cinema" / name for name in ("cinema.sqlite", "cinema.toml")]
    yield from filled(tmp_path_factory.mktemp("cinema"), *files)
