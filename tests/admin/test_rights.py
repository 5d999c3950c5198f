import re

import pytest
from allauth.account.models import EmailAddress
from django.contrib import admin

from scoring.models import Loss
from tests import make
from tournament.actions.participants import join
from tournament.actions.resolutions import close_early
from tournament.actions.tokens import create_token, owner_of
from tournament.actions.tournaments import add_organisers
from tournament.models import Forecast, Participant, Question, Rationale, User

ORGANISERS = "t/spring/organisers/"
LISTS = [f"tournament/{model}/" for model in ("tournament", "question", "participant", "forecast")]


@pytest.fixture
def secrets(db):
    """Another organiser's private tournament, in which every name says `secret`."""
    rival = make.user("secret-rival", creates_tournaments=True)
    theirs = make.tournament("secret", rival, visibility="private")
    question = make.question(theirs, "secret")
    make.question(theirs, "secret-open")
    make.question(theirs, "secret-draft", draft=True)
    make.forecast(rival, question, 0.7, "secret")
    Participant.objects.update(group="secret")
    close_early(question, rival)
    loss = Loss.objects.create(name="secret", formula="sum((q-o)**2)/2", author=rival)
    return {
        "tournament": theirs,
        "question": question,
        "participant": rival.entries.get(),
        "loss": loss,
        "user": rival,
    }


@pytest.fixture
def assistant(tournament, ann):
    add_organisers(tournament, [ann])
    return ann


def test_no_list_or_form_names_what_belongs_to_others(visit, owner, secrets):
    paths = [
        "",
        *LISTS,
        "scoring/loss/",
        "t/spring/rules/",
        "tournament/tournament/add/",
        "tournament/question/add/",
    ]
    for path in [*paths, f"scoring/loss/add/?copy={secrets['loss'].pk}", ORGANISERS]:
        assert "secret" not in visit(path).html.lower()
    for path in paths:
        assert "secret" in visit(path, owner).html.lower()


def test_every_page_about_what_belongs_to_others_is_not_found(visit, secrets):
    paths = [
        "t/secret/",
        "t/secret/rules/",
        "t/secret/organisers/",
        *(f"{path}?tournament=secret" for path in LISTS),
    ]
    paths += [f"tournament/forecast/?{name}={secrets[name].pk}" for name in ("question", "participant")]
    paths += [f"tournament/participant/?unanswered={secrets['question'].pk}"]
    paths += [
        f"{model._meta.app_label}/{model._meta.model_name}/{secrets[model._meta.model_name].pk}/{name}/"
        for model, model_admin in admin.site._registry.items()
        for name in model_admin.pages.keys() - {"add"}
    ]
    assert len(paths) > 25
    for path in paths:
        assert visit(path, status=404).send().response.status_code == 404


def test_actions_and_choices_do_not_reach_what_belongs_to_others(visit, secrets):
    for path, action, model in (
        ("question", "publish", Question),
        ("participant", "put_in_group", Participant),
        ("forecast", "hide", Forecast),
    ):
        everything = [*model.objects.values_list("pk", flat=True)]
        visit(f"tournament/{path}/").send(
            action=action, _selected_action=everything, select_across=1, index=0
        )
    assert Question.objects.filter(draft=True).exists()
    assert Participant.objects.get().group == "secret"
    assert not Rationale.objects.get().hidden
    assert "loss" in visit("t/spring/rules/").send(loss="secret").errors


def test_an_assistant_is_added_by_exact_username_or_confirmed_address(visit, tournament, ann, bob):
    address = EmailAddress.objects.create(user=bob, email="bob@example.org")
    User.objects.filter(pk=bob.pk).update(email=address.email)
    for near_miss in ("An", "bob@example.org"):
        assert "Nobody" in visit(ORGANISERS).send(username=near_miss).errors["username"]
    address.set_verified()
    for name, user in (("ann", ann), ("Bob@example.org", bob)):
        assert visit(ORGANISERS).send(username=name).saved
        visit("t/spring/", user)
    visit(ORGANISERS).send(remove=ann.pk)
    visit("t/spring/", ann, status=302)


def test_an_assistant_cannot_raise_their_own_rights(visit, tournament, organiser, assistant):
    own = f"tournament/tournament/{tournament.pk}"
    for path in ("tournament/user/", "tournament/tournament/add/", f"{own}/copy/", f"{own}/delete/"):
        assert visit(path, assistant, 403).send(title="Mine", slug="spring").response.status_code == 403
    visit(f"tournament/user/{assistant.pk}/change/", assistant, 404).send(is_superuser="on")
    assert visit(ORGANISERS, assistant).send(remove=organiser.pk).response.status_code == 403
    assert not User.objects.filter(is_superuser=True).exists()
    assert tournament.organisers.count() == 2


def test_a_username_that_looks_like_an_address_is_not_taken_for_one(visit, tournament):
    squatter = make.user("ta@example.org")
    page = visit(ORGANISERS).send(username="ta@example.org")
    assert "anyone could have chosen it" in page.errors["sure"]
    assert not squatter.organised.exists()
    real = make.user("ta", email="ta@example.org")
    EmailAddress.objects.create(user=real, email=real.email, verified=True)
    assert page.send().saved
    assert (real.organised.count(), squatter.organised.count()) == (1, 0)
    assert visit(ORGANISERS).send(username=make.user("b@example.org").username).send(sure="on").saved


def test_an_assistant_cannot_remove_a_lecturer_who_came_later(visit, tournament, assistant):
    add_organisers(tournament, [lecturer := make.user("lecturer", creates_tournaments=True)])
    assert visit(ORGANISERS, assistant).send(remove=lecturer.pk).response.status_code == 403


def test_a_colleague_who_helps_cannot_take_the_tournament_over(visit, tournament, organiser):
    add_organisers(tournament, [colleague := make.user("colleague", creates_tournaments=True)])
    delete = f"tournament/tournament/{tournament.pk}/delete/"
    assert visit(delete, colleague, 403).send(slug="spring").response.status_code == 403
    assert visit(ORGANISERS, colleague).send(remove=organiser.pk).response.status_code == 403
    visit(ORGANISERS).send(remove=organiser.pk)
    assert visit(delete, colleague).send(slug="spring").saved


def test_an_assistant_cannot_open_up_the_crowd_or_the_tournament_unseen(visit, tournament, rain, assistant):
    settings = f"tournament/tournament/{tournament.pk}/change/"
    visit(settings).send(visibility="invitation")
    make.forecast(assistant, rain, 0.7)
    visit(settings, assistant).send(title="Renamed")
    visit(settings, assistant).send(visibility="public", crowd_display="always")
    assert [(line.actor, line.text) for line in tournament.log.order_by("pk")] == [
        (assistant, "Public: anyone reads, and anyone signed in joins."),
        (assistant, "The crowd's forecast is shown: always."),
    ]


def test_the_last_organiser_stays(visit, tournament, organiser):
    visit(ORGANISERS).send(remove=organiser.pk)
    assert tournament.organisers.get() == organiser


def test_the_owner_decides_who_may_create_tournaments(visit, owner, ann):
    visit(f"tournament/user/{ann.pk}/change/", owner).send(creates_tournaments="on")
    assert visit("tournament/tournament/add/", ann).send(title="Ann's").saved
    visit(f"tournament/user/{ann.pk}/change/", owner).send(creates_tournaments=None)
    visit("tournament/tournament/add/", ann, status=403)
    visit("t/anns/", ann)


@pytest.mark.parametrize("right", ["is_superuser", "is_active"])
def test_the_owner_cannot_lock_themselves_out(visit, owner, right):
    page = visit(f"tournament/user/{owner.pk}/change/", owner).send(**{right: None})
    assert "lock yourself out" in page.errors["__all__"]
    assert User.objects.filter(pk=owner.pk, **{right: True}).exists()


def test_the_owners_reset_link_sets_a_new_password(visit, client, owner, ann):
    link = visit(f"tournament/user/{ann.pk}/reset/", owner).send().response.context["link"]
    client.post(client.get(link).url, {"password1": "a new long phrase", "password2": "a new long phrase"})
    ann.refresh_from_db()
    assert ann.check_password("a new long phrase")


def test_the_owner_ends_an_accounts_sessions_tokens_and_calendars_in_one_step(
    visit, client_of, owner, ann, bob
):
    join(make.tournament("secret", visibility="private"), ann)
    browser, bobs = client_of(ann), client_of(bob)
    [feed] = re.findall(r"/t/secret/calendar.ics\?key=[-\w]+", browser.get("/account/").text)
    tokens = [create_token(user, "bot") for user in (ann, bob)]
    visit(f"tournament/user/{ann.pk}/sign_out/", owner).send()
    assert (browser.get("/account/").status_code, browser.get(feed).status_code) == (302, 404)
    assert ([*map(owner_of, tokens)], bobs.get("/account/").status_code) == ([None, bob], 200)
    browser.post("/accounts/login/", {"login": "Ann", "password": make.PASSWORD})
    assert browser.get("/account/").status_code == 200


def test_the_owner_can_delete_an_account_but_not_the_last_owner(visit, owner, ann):
    assert visit(f"tournament/user/{ann.pk}/delete/", owner).send().saved
    assert not visit(f"tournament/user/{owner.pk}/delete/", owner).send().saved
    assert [*User.objects.filter(pk__in=[ann.pk, owner.pk])] == [owner]


def test_the_admin_signs_nobody_in_by_itself(client, visit, organiser, owner):
    credentials = {"username": "owner", "password": make.PASSWORD}
    assert client.post("/admin/login/", credentials).url.startswith("/accounts/login/")
    assert "_auth_user_id" not in client.session
    staff = visit("").client
    staff.post("/admin/login/", credentials)
    assert staff.session["_auth_user_id"] == str(organiser.pk)
