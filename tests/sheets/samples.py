from tests import make
from tournament.models import Forecast, Tournament

QUESTIONS = "key,question,outcomes,outcome\n1,Will it rain?,,yes\n2,Who wins?,A|B|C,B\n"
WIDE = (
    "Name,1. Will it rain?,2. Who wins? [A],2. Who wins? [B],2. Who wins? [C]\n"
    "Ann,70,20,50,30\nBob,40,,,\nBob,90,,,\n"
)
MEANS = {"Ann": 0.14, "Bob": (0.01 + 1 / 3) / 2}


def means(slug="quiz"):
    return make.means(Tournament.objects.get(slug=slug))


def chances(key="1"):
    """Each stored forecast on a question, as its author and the last outcome's probability."""
    rows = Forecast.objects.filter(question__key=key).order_by("participant", "at", "pk")
    return [(row.participant.name, row.probabilities[-1]) for row in rows]
