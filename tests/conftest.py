import pytest
from django.apps import apps
from django.core.cache import caches
from hypothesis import settings

from scoring.models import Loss, Verdict
from scoring.verdicts import findings

# The tests of `scoring` also run without it.
if apps.is_installed("tournament"):
    from tests.fixtures import *  # noqa: F403

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def seed_rows(django_db_setup, django_db_blocker):
    """The built-in losses, and Brier's commonest verdicts so that each test need not prove them again."""
    with django_db_blocker.unblock():
        findings(Loss.objects.get(name="brier").function, {2, 3, 4})
        return {model: list(model.objects.all()) for model in (Loss, Verdict)}


@pytest.fixture(autouse=True)
def clean_site(request):
    uses_database = {"db", "transactional_db", "live_server"} & set(request.fixturenames)
    if uses_database or request.node.get_closest_marker("django_db"):
        seeds = request.getfixturevalue("seed_rows")
        request.getfixturevalue("_django_db_helper")
        # Tests that commit empty the tables when they end.
        for model, rows in seeds.items():
            if not model.objects.exists():
                model.objects.bulk_create(rows)
        for cache in caches.all():
            cache.clear()
