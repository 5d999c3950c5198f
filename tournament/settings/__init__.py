"""Settings. All that an operator chooses comes from the environment; see docs/operating.md."""

from tournament.settings.accounts import *  # noqa: F403
from tournament.settings.application import *  # noqa: F403
from tournament.settings.environment import *  # noqa: F403
from tournament.settings.security import *  # noqa: F403
from tournament.settings.storage import *  # noqa: F403
