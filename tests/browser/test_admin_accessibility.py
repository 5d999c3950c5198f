"""Axe and the width of a phone, on each layout of the admin and of accounts."""

from itertools import cycle

import pytest

from tests.access import world
from tournament.models import Participant

PHONE = {"width": 360, "height": 740}
SIGNED_OUT = ["/accounts/login/", "/accounts/signup/", "/accounts/password/reset/"]
ACCOUNT = [*(f"/account/{page}" for page in ["", "tokens/", "delete/"]), "/invitation/{token}/"]
ADMIN = [
    "",
    *(f"t/spring/{page}" for page in ["", "roster/", "rules/", "organisers/", "export/"]),
    *(f"tournament/{model}/?tournament=spring" for model in ["question", "participant", "forecast"]),
    "tournament/tournament/add/",
    "tournament/question/{done_id}/change/",
    "tournament/question/{live_id}/resolve/",
    "tournament/participant/{bob_entry}/change/",
    "tournament/user/{bob_id}/change/",
    "scoring/loss/add/",
]


def test_admin_and_account_pages_fit_a_phone_and_pass_axe(open_page):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    site = world.build("public")
    token = Participant.objects.get(pk=site.things["invited_entry"]).claim_token
    stranger, owner = open_page(viewport=PHONE), open_page(site.users["owner"], viewport=PHONE)
    visits = [
        *((stranger, path) for path in SIGNED_OUT),
        *((owner, path) for path in [*ACCOUNT, *(f"/admin/{path}" for path in ADMIN)]),
    ]
    faults = []
    for (page, path), scheme in zip(visits, cycle(["light", "dark"])):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        assert page.goto(path.format(token=token, **site.things)).ok, path
        faults += [(path, found["id"]) for found in axe.run(page).response["violations"]]
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults.append((path, "too wide"))
    assert faults == []
