import time

import pytest

from quoth.ingest.discover import discover


@pytest.fixture
def found(tmp_path):
    """Discovers a path, unpacking into a store beside it."""
    return lambda path: discover([path], unpack_to=tmp_path / "store")


@pytest.fixture
def texts(found):
    """What an archive unpacks to, by name: first what students see, then what they do not."""

    def unpacked(path):
        discovery = found(path)
        assert not discovery.failed
        return [
            {
                item.name.partition("/")[2]: item.path.read_text()
                for item in discovery.items
                if item.hidden == hidden
            }
            for hidden in (False, True)
        ]

    return unpacked


@pytest.fixture(autouse=True)
def _in_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()
