"""A tournament full of things that must not leak, and someone in each role."""

from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from scoring.models import Loss
from tests import make
from tests.access.table import NOBODY, ORGANISERS, OWNER, ROLES, SIGNED_IN
from tournament.actions.forecasts import hide_rationale
from tournament.actions.invitations import make_links, set_join_link
from tournament.actions.participants import join, save_participant
from tournament.actions.resolutions import resolve
from tournament.actions.tokens import create_token
from tournament.models import Participant, Rationale

# What only a private tournament's insiders may read.
CONTENTS = [
    "Quince contest",
    "Live question",
    "Done question",
    "Bobolink",
    "Section nine",
    "Shared reasoning",
]


def build(visibility):
    users = {role: make.user(role, creates_tournaments=role in ("organiser", "rival")) for role in SIGNED_IN}
    users["owner"].is_superuser = users["owner"].is_staff = True
    users["owner"].save()
    bob = make.user("bobs-login", public_name="Bobolink", email="bob@account.example")
    other = make.tournament("other", users["rival"])
    tournament = make.tournament("spring", users["organiser"], title="Quince contest", visibility=visibility)
    loss = Loss.objects.create(name="unshared-loss", formula="3*sum((q-o)**2)", author=users["organiser"])

    questions = {
        "live": make.question(tournament, "live", text="Live question", closes=timezone.now() + timedelta(1)),
        "done": make.question(tournament, "done", text="Done question"),
        "draft": make.question(tournament, "draft", text="Drafted question", draft=True),
        "later": make.question(
            tournament, "later", text="Unopened question", opens=timezone.now() + timedelta(1)
        ),
    }
    entry = join(tournament, bob)
    entry.real_name, entry.email, entry.student_id = "Roster name", "bob@roster.example", "ID-554433"
    entry.group = "Section nine"
    save_participant(entry)
    join(tournament, users["member"])
    make.forecast(bob, questions["live"], "0.731942", "Blind reasoning")
    make.forecast(bob, questions["done"], 0.8, "Shared reasoning")
    make.forecast(users["member"], questions["live"], 0.4)
    rude = make.user("rude")
    join(tournament, rude)
    make.forecast(rude, questions["done"], 0.3, "Moderated reasoning")
    hide_rationale(Rationale.objects.get(text="Moderated reasoning"))
    resolve(questions["done"], users["organiser"], "Yes")

    resolve(make.question(tournament, "also done"), users["organiser"], "No")

    invited = Participant(tournament=tournament, name="Forecaster 9", real_name="Invited name")
    save_participant(invited)
    make_links(tournament)
    set_join_link(tournament, wanted=True)
    invited.refresh_from_db()
    create_token(bob, "Bob's script")

    return SimpleNamespace(
        users=users,
        tokens={role: create_token(user, "test") for role, user in users.items()},
        things={
            "slug": "spring",
            "tournament_id": tournament.pk,
            "loss_id": loss.pk,
            "bob_id": bob.pk,
            "bob_entry": entry.pk,
            "bob_token": bob.tokens.get().pk,
            "invited_entry": invited.pk,
            "rival_entry": join(other, users["rival"]).pk,
            **{f"{key}_id": question.pk for key, question in questions.items()},
        },
        # Each secret, with who may read it.
        secrets={
            **dict.fromkeys(["0.7319", "73.19", "73.2%", "26.8%", "0.26805", "Blind reasoning"], NOBODY),
            **dict.fromkeys(["Drafted question", "Unopened question", "Moderated reasoning"], ORGANISERS),
            **dict.fromkeys(["Roster name", "bob@roster.example", "ID-554433", "Invited name"], ORGANISERS),
            **dict.fromkeys([invited.claim_token, tournament.join_token, loss.name], ORGANISERS),
            **dict.fromkeys(["bob@account.example", "bobs-login"], ORGANISERS | OWNER),
            **dict.fromkeys(CONTENTS, ORGANISERS | {"member"} if visibility == "private" else ROLES),
        },
    )
