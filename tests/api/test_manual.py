import os
import re
import subprocess
import sys
from pathlib import Path

from tests import make
from tournament.actions.tokens import enrol
from tournament.models import Forecast

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_manuals_bot_answers_each_open_question_once(live_server, tournament, rain, cup):
    bot = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    make.question(tournament, "hidden", draft=True)
    environment = os.environ | {
        "CANDOR_TOKEN": enrol("robot", [], [], bot=True),
        "CANDOR_API": f"{live_server.url}/api/v1/tournaments/spring",
        "no_proxy": "*",
    }
    for expected in ("Answered: ['rain', 'cup']\n", "Answered: []\n"):
        # -S: with the standard library alone.
        assert (
            subprocess.check_output([sys.executable, "-S", "-c", bot], env=environment, text=True) == expected
        )
    assert [(row.question.key, row.participant.is_bot) for row in Forecast.objects.order_by("pk")] == [
        ("rain", True),
        ("cup", True),
    ]
    assert len(bot.splitlines()) <= 20
