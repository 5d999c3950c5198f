"""Who may use each address. A new address must be added here before the tests pass."""

from dataclasses import dataclass, field

# Stranger: signed out. Outsider: signed in, with no part in the tournament. Rival: organises another one.
ROLES = {"stranger", "outsider", "rival", "member", "organiser", "owner"}
ANYONE = ROLES
SIGNED_IN = ROLES - {"stranger"}
INSIDERS = {"member", "organiser", "owner"}
STAFF = {"rival", "organiser", "owner"}
ORGANISERS = {"organiser", "owner"}
OWNER = {"owner"}
NOBODY = set()


@dataclass(frozen=True)
class Route:
    """`arguments` name things in the world. An address `inside` a private tournament is for insiders only."""

    name: str
    who: set
    arguments: str = ""
    query: str = ""
    method: str = "get"
    status: set = field(default_factory=lambda: {200})

    @property
    def inside(self):
        return self.arguments.startswith("slug")

    def __str__(self):
        return " ".join(filter(None, [self.method, self.name, self.arguments, self.query]))


REDIRECTS, MAY_REDIRECT, WANTS_A_BODY = {302}, {200, 302}, {422}
LISTS = ["question", "participant", "forecast"]

PAGES = [
    Route("healthz", ANYONE),
    Route("home", ANYONE),
    Route("losses", ANYONE),
    Route("loss_chart", NOBODY),  # Without the signed plot that the page gives.
    *(
        Route(name, ANYONE, "slug")
        for name in ["tournament", "leaderboard", "rules", "log", "groups", "calendar", "archive-download"]
    ),
    Route("leaderboard", ANYONE, "slug", "loss=log&q=b"),
    Route("embed", ANYONE, "slug"),  # Public tournaments only.
    Route("answer", SIGNED_IN, "slug"),  # Those of them who may join.
    *(Route("leaderboard-download", ANYONE, f"slug {kind}") for kind in ["csv", "xlsx"]),
    Route("my-forecasts-download", SIGNED_IN, "slug csv"),
    *(Route(name, ANYONE, f"slug {key}") for name in ["question", "costs"] for key in ["live", "done"]),
    *(Route(name, ORGANISERS, f"slug {key}") for name in ["question", "costs"] for key in ["draft", "later"]),
    *(Route(name, ANYONE, "slug done") for name in ["crowd_chart", "spread_chart"]),
    *(Route(name, NOBODY, "slug live") for name in ["crowd_chart", "spread_chart"]),
    Route("participant", ANYONE, "slug bob_entry"),
    Route("participant", NOBODY, "slug rival_entry"),
    *(Route("participant_chart", ANYONE, f"slug bob_entry {chart}") for chart in ["mean", "reliability"]),
]

ACCOUNTS = [
    *(
        Route(name, ANYONE, status=MAY_REDIRECT)
        for name in [
            "account_login",
            "account_logout",
            "account_signup",
            "account_inactive",
            "account_reset_password",
            "account_reset_password_done",
            "socialaccount_login_cancelled",
        ]
    ),
    Route("account_reset_password_from_key", ANYONE, "1 guess"),  # Says that the link is no good.
    Route("socialaccount_signup", NOBODY),  # Except on the way back from the provider.
    Route("openid_connect_login", NOBODY, "guess"),
    Route("openid_connect_callback", NOBODY, "guess"),
    *(
        Route(name, SIGNED_IN)
        for name in [
            "account",
            "account_email",
            "account_tokens",
            "account_download",
            "account_delete",
            "account_change_password",
        ]
    ),
    Route("account_resend", SIGNED_IN, method="post", status=REDIRECTS),
    Route("account_confirm", SIGNED_IN, "guess", status=REDIRECTS),  # Says that the link is no good.
    Route("account_revoke_token", NOBODY, "bob_token", method="post"),
    *(Route(name, NOBODY, "guess") for name in ["unsubscribe", "join", "claim_entry", "claim_site"]),
]

ADMIN = [
    Route("admin:login", STAFF, status=REDIRECTS),
    Route("admin:logout", ANYONE, status=REDIRECTS),
    *(
        Route(f"admin:{name}", STAFF, status=MAY_REDIRECT)
        for name in [
            "index",
            "tournament_tournament_changelist",
            "tournament_tournament_add",
            "tournament_question_add",
            "scoring_loss_changelist",
            "scoring_loss_add",
        ]
    ),
    *(Route(f"admin:tournament_{model}_changelist", STAFF, status=MAY_REDIRECT) for model in LISTS),
    *(
        Route(f"admin:tournament_{model}_changelist", ORGANISERS, query="tournament=spring")
        for model in LISTS
    ),
    Route("admin:tournament_question_add", ORGANISERS, query="tournament=spring"),
    *(
        Route(f"admin:{name}", ORGANISERS, "slug")
        for name in [
            "hub",
            "rules",
            "organisers",
            "import",
            "import_progress",
            "export",
            "roster",
            "roster_template",
        ]
    ),
    Route("admin:import_preview", ORGANISERS, "slug", status=REDIRECTS),
    *(
        Route(f"admin:{name}", ORGANISERS, "slug csv")
        for name in ["import_questions_template", "import_forecasts_template", "export_gradebook"]
    ),
    *(
        Route(f"admin:{name}", ORGANISERS, "slug", method="post", status=MAY_REDIRECT)
        for name in ["export_archive", "roster_join_link", "roster_links", "roster_mail"]
    ),
    Route("admin:roster_renew", ORGANISERS, "slug invited_entry", method="post", status=REDIRECTS),
    *(
        Route(f"admin:tournament_{model}_{verb}", ORGANISERS, argument, status=MAY_REDIRECT)
        for model, argument, verbs in [
            ("tournament", "tournament_id", "change copy delete"),
            ("question", "live_id", "change resolve annul close"),
            ("question", "done_id", "undo reopen"),
            ("question", "draft_id", "change delete"),
            ("participant", "bob_entry", "change disqualify reinstate remove"),
        ]
        for verb in verbs.split()
    ),
    *(Route(f"admin:scoring_loss_{verb}", ORGANISERS, "loss_id") for verb in ["change", "delete"]),
    Route("admin:tournament_user_changelist", OWNER),
    *(
        Route(f"admin:tournament_user_{verb}", OWNER, "bob_id")
        for verb in ["change", "reset", "sign_out", "delete"]
    ),
]

API = [
    *(Route(name, ANYONE) for name in ["api:openapi-json", "api:openapi-view", "api:tournaments"]),
    *(Route(name, NOBODY) for name in ["api:api-root", "api-unknown"]),
    *(Route(f"api:{name}", ANYONE, "slug") for name in ["tournament", "leaderboard", "questions"]),
    Route("api:questions", ANYONE, "slug", "state=draft"),
    Route("api:question", ANYONE, "slug live"),
    *(Route("api:question", ORGANISERS, f"slug {key}") for key in ["draft", "later"]),
    Route("api:crowd", ANYONE, "slug done"),
    Route("api:crowd", NOBODY, "slug live"),
    Route("api:forecasts", SIGNED_IN, "slug"),
    Route("api:forecasts", SIGNED_IN, "slug", method="post", status=WANTS_A_BODY),
    Route("api:history", SIGNED_IN, "slug live"),
    Route("api:question", ORGANISERS, "slug live", method="put"),
    Route("api:close", ORGANISERS, "slug live", method="post"),
    Route("api:resolution", ORGANISERS, "slug live", method="put", status=WANTS_A_BODY),
    Route("api:resolution", ORGANISERS, "slug done", method="delete"),
]

TABLE = [*PAGES, *ACCOUNTS, *ADMIN, *API]
