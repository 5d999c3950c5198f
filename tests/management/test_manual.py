import re
from pathlib import Path

from django.core.management import get_commands, load_command_class

MANUAL = Path(__file__).parents[2] / "docs" / "commands.md"


def test_the_manual_lists_every_command_with_real_options():
    listed = dict(re.findall(r"^\| `(\w+)(.*?)` \|", MANUAL.read_text(), re.MULTILINE))
    assert set(listed) == {name for name, app in get_commands().items() if app == "tournament"}
    for name, arguments in listed.items():
        usage = load_command_class("tournament", name).create_parser("candor", name).format_usage()
        assert set(re.findall(r"--[\w-]+", arguments)) <= set(re.findall(r"--[\w-]+", usage))
