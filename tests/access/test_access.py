from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, reverse

from tests.access import world
from tests.access.table import INSIDERS, NOBODY, ROLES, TABLE

# The organiser's backup of a tournament holds everything, and taking it is a line in the public log.
FULL_ARCHIVE = "admin:export_archive"
JOINING = {"answer"}


def names(patterns, namespace=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from names(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else namespace
            )
        else:
            yield f"{namespace}{pattern.name}"


def visit(site, role, route, method, **replaced):
    """The response, and whether it wrote anything. Whatever it wrote is taken back."""
    things = site.things | replaced
    arguments = [things.get(word, word) for word in route.arguments.split()]
    address = reverse(route.name, args=arguments)
    options = {}
    if route.name.startswith("api"):
        headers = {"Authorization": f"Bearer {site.tokens[role]}"} if role in site.tokens else {}
        options = {"headers": headers, "content_type": "application/json", "data": "{}"}
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = site.clients[role].generic(method, f"{address}?{route.query}", **options)
        transaction.set_rollback(True)
    return response, any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)


def readable(response):
    body = response.getvalue()
    if is_zipfile(BytesIO(body)):
        archive = ZipFile(BytesIO(body))
        body = b"".join(map(archive.read, archive.namelist()))
    return body.decode(errors="ignore") + str(response.headers)


def refused(response):
    sent_to_sign_in = response.status_code == 302 and "/login/" in response["Location"]
    return sent_to_sign_in or response.status_code in (401, 403, 404)


def audience(route, visibility):
    if route.name == "embed" and visibility != "public":
        return NOBODY
    closed_to_others = visibility == "private" or (visibility == "invitation" and route.name in JOINING)
    return route.who & INSIDERS if route.inside and closed_to_others else route.who


@pytest.fixture(params=["public", "invitation", "private"])
def site(db, request, client_of):
    site = world.build(request.param)
    site.visibility = request.param
    site.clients = {"stranger": Client(), **{role: client_of(user) for role, user in site.users.items()}}
    return site


def test_every_address_is_in_the_table():
    assert set(names(get_resolver().url_patterns)) == {route.name for route in TABLE}


def test_each_role_gets_what_the_table_says_and_no_secret(site):
    faults, shown = [], set()
    for route in TABLE:
        # Those who may see most go first, so that a cache shared between audiences would show.
        for role in ["owner", "organiser", "member", "rival", "outsider", "stranger"]:
            response, wrote = visit(site, role, route, route.method)
            if role in audience(route, site.visibility):
                right = response.status_code in route.status and not refused(response)
            else:
                right = refused(response) and not wrote
            found = set(filter(readable(response).__contains__, site.secrets))
            leaked = {secret for secret in found if role not in site.secrets[secret]}
            if not right or (leaked and route.name != FULL_ARCHIVE):
                faults.append(f"{route} as {role}: {response.status_code} {leaked or ''}")
            shown |= found
    assert not faults, "\n".join(faults)
    # The search would have found a leak: it finds each secret where that may be shown.
    assert shown >= {secret for secret, who in site.secrets.items() if who} | {"Blind reasoning"}


@pytest.mark.parametrize("site", ["private"], indirect=True)
def test_those_who_may_not_read_an_address_cannot_write_to_it(site):
    for route in TABLE:
        for role in ROLES - audience(route, site.visibility):
            response, wrote = visit(site, role, route, "post")
            assert not wrote and (refused(response) or response.status_code == 405), f"{route} as {role}"


@pytest.mark.parametrize("site", ["private"], indirect=True)
def test_to_outsiders_a_private_tournament_is_like_one_that_does_not_exist(site):
    for route in (route for route in TABLE if route.inside):
        for role in ROLES - INSIDERS:
            real, _ = visit(site, role, route, route.method)
            imagined, _ = visit(site, role, route, route.method, slug="autumn")
            assert (real.status_code, len(real.content)) == (imagined.status_code, len(imagined.content)), (
                route
            )


@pytest.mark.parametrize("site", ["public"], indirect=True)
def test_only_the_embedded_board_may_be_framed_and_every_page_has_a_strict_policy(site):
    for route in TABLE:
        response, _ = visit(site, "owner", route, route.method)
        if response.get("Content-Type", "").startswith("text/html"):
            policy = response["Content-Security-Policy"]
            assert "default-src" in policy and "unsafe" not in policy, route
            assert ("frame-ancestors 'none'" in policy) == (route.name != "embed"), route
