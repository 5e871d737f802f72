import doctest
import re
from pathlib import Path

import pytest

from samedeal.cli import COMMANDS
from samedeal.features.tournaments import logs as tournament_logs
from samedeal.live.entries import TYPES
from tests.support.servers import samedeal

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_example_of_the_rules_runs():
    failed, attempted = doctest.testfile(
        str(DOCS / "rules.md"), module_relative=False, encoding="utf-8"
    )

    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize(
    ("heading", "types"), [("Events", TYPES), ("Tournaments", tournament_logs.TYPES)]
)
def test_stored_events_keep_the_documented_tags_and_order_of_fields(heading, types):
    section = (DOCS / "log.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (\d+) \| `(\w+)` \|(.*)\|", section, re.MULTILINE)

    assert [
        (int(tag), name, re.findall(r"`(\w+)`", rest.split(":")[0])) for tag, name, rest in rows
    ] == [
        (tag, kind.__struct_config__.tag, list(kind.__struct_fields__[2:]))
        for tag, kind in enumerate(types)
    ]


def test_every_command_and_every_flag_of_serve_is_documented():
    manual = (DOCS / "cli.md").read_text()
    flags = set(re.findall(r"--[a-z][a-z-]+", samedeal("serve", "--help", COLUMNS="200").stdout))

    assert [name for name in COMMANDS if f"samedeal {name}" not in manual] == []
    assert "--port" in flags
    assert [flag for flag in flags - {"--help"} if flag not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    named = re.findall(r"`([\w-]+(?:/[\w-]+)+\.(?:py|js|lua|toml|css))`", page.read_text())
    roots = [ROOT, ROOT / "server" / "samedeal", ROOT / "client" / "web"]

    assert [path for path in named if not any((root / path).exists() for root in roots)] == []
