from tournament.models.accounts import ApiToken, User
from tournament.models.forecasts import Forecast, Rationale
from tournament.models.log import LogEntry
from tournament.models.participants import Departure, Participant, Reminder
from tournament.models.questions import Question, State, Timing
from tournament.models.tournaments import CrowdDisplay, Tournament, Visibility
from tournament.models.uploads import Upload

__all__ = [
    "ApiToken",
    "CrowdDisplay",
    "Departure",
    "Forecast",
    "LogEntry",
    "Participant",
    "Question",
    "Rationale",
    "Reminder",
    "State",
    "Timing",
    "Tournament",
    "Upload",
    "User",
    "Visibility",
]
