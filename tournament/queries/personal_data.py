"""Everything that the site holds about a person, for them to take away."""

from allauth.socialaccount.models import SocialAccount

from tournament.models import Participant, User

ACCOUNT = "username public_name first_name last_name email is_bot wants_reminders date_joined last_login"
ENTRY = "name group is_bot disqualified joined_at real_name email student_id import_key invited_at"


def personal_data(user: User) -> dict[str, object]:
    return {
        "account": {name: getattr(user, name) for name in ACCOUNT.split()},
        "identity_providers": list(SocialAccount.objects.filter(user=user).values("uid", "extra_data")),
        "api_tokens": list(user.tokens.values("name", "created_at")),
        "organises": list(user.organised.values_list("slug", flat=True)),
        "entries": [_entry(entry) for entry in user.entries.select_related("tournament")],
    }


def _entry(entry: Participant) -> dict[str, object]:
    questions = entry.tournament.questions.published().in_bulk()
    forecasts = []
    for forecast in entry.forecasts.select_related("rationale").order_by("at", "pk"):
        if forecast.question_id not in questions:  # Imported for a question that is still hidden.
            continue
        question = questions[forecast.question_id]
        chances = dict(zip(question.outcomes, forecast.probabilities.tolist(), strict=True))
        forecasts.append(
            {
                "question": question.key,
                "text": question.text,
                "time": forecast.time,
                "probabilities": None if forecast.withdrawn else chances,
                "rationale": forecast.rationale.text if hasattr(forecast, "rationale") else "",
            }
        )
    details = {name: getattr(entry, name) for name in ENTRY.split()}
    return {"tournament": entry.tournament.slug, **details, "forecasts": forecasts}
