"""The site that the slow tests start from. It runs in the site's own process."""

import json

from django.contrib.auth.hashers import make_password
from django.db import transaction

from tests import make
from tournament.actions.tokens import create_token
from tournament.models import User

PEOPLE, QUESTIONS, RESPONSES = 300, 12, 120_000


def seed():
    """Prints everyone's API token."""
    password = make_password(make.PASSWORD)
    names = ["organiser", *(f"p{number}" for number in range(PEOPLE))]
    users = User.objects.bulk_create(User(username=name, password=password) for name in names)
    race = make.tournament("race", users[0])
    for number in range(QUESTIONS):
        make.question(race, f"q{number}")
    with transaction.atomic():
        print(json.dumps({user.username: create_token(user, "test") for user in users}))


def responses():
    """A file of forecasts on every question, from people with no accounts."""
    pairs = (divmod(row, QUESTIONS) for row in range(RESPONSES))
    rows = (f"x{person},q{question},60%\n" for person, question in pairs)
    return "participant,question,probability\n" + "".join(rows)
