import os
import re
from urllib.parse import urlsplit

import pytest
from manual_pages import PAGES, ROOT, anchors, inline_code, links


def leads_somewhere(page, link):
    parts = urlsplit(link)
    target = os.path.normpath(ROOT / page / ".." / parts.path) if parts.path else page
    return (ROOT / target).exists() and (not parts.fragment or parts.fragment in anchors(target))


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_and_anchors_lead_somewhere(page):
    assert [link for link in links(page) if "://" not in link and not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("page", PAGES)
def test_the_projects_files_are_where_the_page_says(page):
    own = re.compile(r"(?:src|tests|docs|benchmarks|training|examples|\.ci)/\S*")
    paths = [match[0] for code in inline_code(page) if (match := own.match(code))]
    assert [path for path in paths if not any(ROOT.glob(path))] == []


def test_the_readme_leads_to_every_page():
    linked = {urlsplit(link).path for link in links("README.md")}
    assert [page for page in PAGES if page.startswith("docs/") and page not in linked] == []
