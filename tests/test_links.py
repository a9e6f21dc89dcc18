"""Every link in the manual, and every page that the source names, leads to a file and a heading."""

import re

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```.*?^```$", re.DOTALL | re.MULTILINE)
SOURCE_FOLDERS = (".ci", "configs", "csrc", "examples", "scripts", "simcli")
PAGE_NAME = re.compile(r"([\w-]+\.md)\b(?:#([\w-]+))?")


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    """Returns the anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Yields the file and the anchor of each relative link."""
    for link in re.findall(r"\]\((?!https?://)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def named_pages():
    """Yields the source file, the page's name and the anchor wherever the source names a page."""
    files = [file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*")]
    for file in (ROOT / "Makefile", ROOT / "pyproject.toml", *files):
        if file.is_file() and file.suffix not in (".pyc", ".so"):
            for name, anchor in PAGE_NAME.findall(file.read_text("utf-8", "replace")):
                yield file, name, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_resolve(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) <= listed


def test_the_pages_that_the_source_names_exist():
    pages, named = {page.name: page for page in PAGES}, list(named_pages())
    broken = [
        f"{file}: {name}#{anchor}"
        for file, name, anchor in named
        if name not in pages or (anchor and anchor not in anchors(pages[name]))
    ]
    assert named
    assert not broken
