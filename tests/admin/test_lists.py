import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import make
from tournament.actions.resolutions import close_early, resolve
from tournament.models import Participant

LISTS = [f"tournament/{model}/" for model in ("tournament", "question", "participant", "forecast", "user")]
PATHS = ["", "t/spring/", "scoring/loss/", *LISTS, *(f"{path}?tournament=spring" for path in LISTS[1:4])]


def grow(tournament, first, size):
    people = [make.user(f"person-{size}-{n}") for n in range(size)]
    for n in range(size):
        make.question(make.tournament(f"other-{size}-{n}"), "elsewhere")
        _open, closed, resolved = (make.question(tournament, f"{kind}-{size}-{n}") for kind in "ocr")
        for person in {first, *people}:
            make.forecast(person, resolved, 0.7, "Because")
        close_early(closed, first)
        resolve(resolved, first, "Yes")


def test_query_counts_do_not_grow(visit, tournament, owner, ann):
    counts = []
    for size in (1, 3):
        grow(tournament, ann, size)
        counts.append({})
        for path in [*PATHS, f"tournament/forecast/?participant={ann.entries.get().pk}"]:
            page = visit(path, owner)
            with CaptureQueriesContext(connection) as queries:
                page.client.get(page.url)
            counts[-1][path] = len(queries)
    assert counts[0] == counts[1]
    assert max(counts[1].values()) <= 16


@pytest.mark.parametrize("path", LISTS)
def test_a_mangled_address_is_never_a_server_error(visit, owner, rain, ann, path):
    make.forecast(ann, rain, 0.7)
    client = visit(path, owner).client
    names = [
        "q",
        "o",
        "p",
        "e=1&p",
        "tournament",
        "state",
        "group",
        "unanswered",
        "question",
        "role",
        "_to_field",
    ]
    for name in names:
        for value in ("%00", "9" * 30):
            assert client.get(f"/admin/{path}?{name}={value}").status_code < 500
    assert client.post(f"/admin/{path}", {"action": "publish", "_selected_action": "x"}).status_code == 400


def test_a_long_list_links_to_its_next_page_and_keeps_its_filters(client_of, organiser, tournament):
    Participant.objects.bulk_create(Participant(tournament=tournament).named(f"P{n:03}") for n in range(101))
    address, client = "/admin/tournament/participant/", client_of(organiser)
    assert 'href="?tournament=spring&amp;p=2"' in client.get(address, {"tournament": "spring"}).text
    assert "P100" in client.get(address, {"tournament": "spring", "p": 2}).text
