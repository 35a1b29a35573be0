"""What the manual links to, quotes and counts is still there."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote

from harness import ROOT, services
from harness.tools import PINS
from manual.pages import FENCE


def pages():
    folders = ["docs", "examples", "packaging", "services", "tests"]
    return [*ROOT.glob("*.md"), *(page for folder in folders for page in (ROOT / folder).rglob("*.md"))]


def prose(page):
    return FENCE.sub("", page.read_text())


@cache
def anchors(page):
    """As GitHub makes them from headings."""
    seen, found = Counter(), set(re.findall(r'<a (?:id|name)="([^"]+)"', prose(page)))
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        text = re.sub(r"\]\(.*?\)", "", heading).strip().lower()
        anchor = re.sub(r"[^\w\- ]", "", text).replace(" ", "-")
        found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return found


def test_every_relative_link_and_anchor_resolves():
    links = [
        (page, link)
        for page in pages()
        for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
        if not re.match(r"[a-z]+:", link)
    ]

    def resolves(page, link):
        path, _, anchor = unquote(link).partition("#")
        target = (page.parent / path).resolve() if path else page
        return target.exists() and (not anchor or (target.is_file() and anchor in anchors(target)))

    assert links
    assert [f"{page.relative_to(ROOT)}: {link}" for page, link in links if not resolves(page, link)] == []


def test_the_readme_leads_to_every_page_and_counts_every_kind():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []
    counts = {service: len(list(ROOT.glob(f"crds/{service}/*.yaml"))) for service in services()}
    listed = re.findall(r"\(docs/kinds/(\w+)\.md\) \((\d+)\)", readme)
    assert {service: int(count) for service, count in listed} == counts
    assert f"{sum(counts.values())} kinds of {len(counts)} services" in readme


def test_the_versions_that_are_said_to_be_tested_are_the_pinned_ones():
    pins = dict(pin.split(" ==") for pin in PINS)
    claim = f"The tests run on {pins['kubernetes-server']}, with Helm {pins['kubernetes-helm']}."
    assert claim in (ROOT / "docs/kubernetes-versions.md").read_text()


def source_lines():
    """The product's code without its tests and comments, and with each continued string on one line."""
    files = [*ROOT.glob("crates/*/src/**/*.rs"), *ROOT.glob("templates/**/*.tpl"), *ROOT.glob("templates/**/*.yaml")]
    for file in files:
        if file.name != "tests.rs" and "testkit" not in file.relative_to(ROOT).parts:
            code = re.sub(r"\\\n\s*", "", re.split(r"#\[cfg\(test\)\]\nmod \w+ \{", file.read_text())[0])
            yield from (line for line in code.splitlines() if '"' in line and not line.lstrip().startswith("//"))


def test_every_message_that_troubleshooting_quotes_is_in_the_source():
    tables = re.findall(r"^\| Message .*\n.*\n((?:\|.*\n)+)", prose(ROOT / "docs/troubleshooting.md"), re.MULTILINE)
    messages = [re.match(r"\| `([^`]+)` \|", row)[1] for table in tables for row in table.splitlines()]
    source = "\n".join(source_lines())

    def is_there(message):
        return re.search(".*".join(re.escape(part.strip()) for part in message.strip("… ").split("…")), source)

    assert messages
    assert [message for message in messages if not is_there(message)] == []
