"""The manual keeps up with the program."""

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
