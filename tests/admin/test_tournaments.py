from datetime import UTC, datetime

from tests import make
from tournament.actions.resolutions import close_early, resolve
from tournament.models import Forecast, Tournament

ADD = "tournament/tournament/add/"


def page_of(tournament, name):
    return f"tournament/tournament/{tournament.pk}/{name}/"


def test_a_title_is_enough_for_a_public_tournament_with_honest_rules(visit, organiser):
    page = visit(ADD).send(title="Économie 101")
    new = Tournament.objects.get(slug="economie-101")
    assert page.response.url == "/admin/t/economie-101/"
    assert (new.visibility, new.board.loss.name, new.board.skips) == ("public", "brier", "uniform")
    assert new.organisers.get() == organiser


def test_rules_and_zone_are_chosen_on_creation(visit):
    visit(ADD).send(
        title="Spring", time_zone="Pacific/Auckland", skips="omit", coverage=50, visibility="private"
    )
    new = Tournament.objects.get(slug="spring-2")
    assert (new.time_zone, new.visibility) == ("Pacific/Auckland", "private")
    assert (new.board.skips, new.board.coverage) == ("omit", 50)


def test_a_taken_short_name_or_a_repeated_form_creates_nothing(visit, tournament):
    assert "exists" in visit(ADD).send(title="Other", slug="spring").errors["slug"]
    assert "already" in visit(ADD).send(title=tournament.title).errors["title"]
    assert Tournament.objects.count() == 1


def test_a_stale_settings_form_does_not_make_a_private_tournament_public(visit, tournament):
    page = visit(page_of(tournament, "change"))
    assert visit(page_of(tournament, "change")).send(visibility="private").saved
    assert "slug" in page.send(slug="no good").errors
    assert page.send(slug="no good").send(title="Renamed", slug="spring").saved
    assert Tournament.objects.values_list("title", "visibility").get() == ("Renamed", "private")


def test_a_copy_has_the_questions_as_drafts_that_can_be_published_together(visit, tournament, ann):
    question = make.question(tournament, "rain", closes=datetime(2040, 1, 2, 12, tzinfo=UTC))
    make.forecast(ann, question, 0.7)
    assert visit(page_of(tournament, "copy")).send(title="Autumn", weeks=1).saved
    copy = Tournament.objects.get(slug="autumn").questions.get()
    assert (copy.state, copy.closes.day, copy.forecast_count) == ("draft", 9, 0)
    visit("tournament/question/?tournament=autumn").send(action="publish", _selected_action=copy.pk)
    copy.refresh_from_db()
    assert copy.state == "open"


def test_deleting_needs_the_short_name(visit, tournament, rain, ann):
    make.forecast(ann, rain, 0.7, "Clouds")
    resolve(rain, None, "Yes")
    page = visit(page_of(tournament, "delete"))
    assert "slug" in page.send(slug="sprung").errors
    assert page.send(slug="spring").saved
    assert not Tournament.objects.exists()
    assert not Forecast.objects.exists()


def test_the_demo_goes_in_two_clicks(visit, tournament):
    Tournament.objects.update(simulated=True)
    assert page_of(tournament, "delete") in visit("t/spring/").html
    assert visit(page_of(tournament, "delete")).send().saved
    assert not Tournament.objects.exists()


def test_an_empty_admin_says_what_to_do_next(visit, tournament, owner):
    assert "Next: ask a question" in visit("t/spring/").html
    tournament.delete()
    assert "Start your first tournament" in visit("", owner).html


def test_what_waits_to_be_resolved_comes_first(visit, rain, cup):
    close_early(cup, None)
    for path in ("", "t/spring/"):
        assert [*visit(path).response.context["waiting"]] == [cup]
    assert [*visit("tournament/question/").response.context["cl"].result_list] == [cup, rain]
    assert [*visit("tournament/question/?state=open").response.context["cl"].result_list] == [rain]


def test_the_hub_warns_of_an_address_that_others_cannot_reach(visit):
    page = visit("t/spring/")
    assert "only on this computer" not in page.html
    assert "only on this computer" in page.client.get(page.url, headers={"host": "localhost:8000"}).text
