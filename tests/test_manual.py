"""The manual keeps up with the program, and its links lead somewhere."""

import re

import typer

from companion import cli
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "firmware/README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_its_heading():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in [*PAGES, *ROOT.glob("companion/games/*/rules.md")]
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert set(others) - {target for target, _ in links(readme)} == set()


def test_every_command_is_listed_with_exactly_its_options():
    text = prose(ROOT / "docs/commands.md")
    listed = dict(re.findall(r"^\| `([a-z]+).* \| .* \|(.*)\|$", text, re.MULTILINE))
    listed["serve"] = text.partition("## `serve`")[2].partition("\n## ")[0]
    for name, command in typer.main.get_command(cli.app).commands.items():
        options = {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
        assert set(re.findall(r"`(--[\w-]+)", listed[name])) == options - {"--data"}, name
