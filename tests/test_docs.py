import re

import click

from desktop.cli.main import shuwen
from tests.cli.test_cli import ROOT


def test_every_command_and_option_is_in_the_docs():
    docs = (ROOT / "docs" / "cli.md").read_text("utf-8")

    def names(group, path):
        context = click.Context(group)
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            yield f"`{path}{name}"
            yield from (p.opts[0] for p in command.params if isinstance(p, click.Option))
            if isinstance(command, click.Group):
                yield from names(command, f"{name} ")

    assert [name for name in names(shuwen, "") if name not in docs] == []


def test_every_link_in_the_docs_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
