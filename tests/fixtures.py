import pytest
from django.test import Client

from tests import make


@pytest.fixture
def organiser(db):
    return make.user("organiser", creates_tournaments=True)


@pytest.fixture
def tournament(organiser):
    return make.tournament(organiser=organiser)


@pytest.fixture
def rain(tournament):
    return make.question(tournament, "rain", text="Will it rain on Friday?")


@pytest.fixture
def cup(tournament):
    return make.question(tournament, "cup", text="Who wins the cup?", outcomes=["A", "B", "C"])


@pytest.fixture
def ann(db):
    return make.user("Ann")


@pytest.fixture
def bob(db):
    return make.user("Bob")


@pytest.fixture
def client_of(db):
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in
