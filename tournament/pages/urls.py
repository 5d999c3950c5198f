from django.urls import include, path

from tournament.pages import (
    answer,
    board,
    calendar,
    crowd,
    downloads,
    groups,
    home,
    log,
    losses,
    overview,
    participant,
    question,
    rules,
)

tournament_pages = [
    path("", overview.overview, name="tournament"),
    path("leaderboard/", board.leaderboard_page, name="leaderboard"),
    path("leaderboard/embed/", board.embed, name="embed"),
    path("q/<str:key>/", question.question_page, name="question"),
    path("q/<str:key>/costs/", question.costs, name="costs"),
    path("q/<str:key>/crowd.svg", crowd.crowd_chart, name="crowd_chart"),
    path("q/<str:key>/spread.svg", crowd.spread_chart, name="spread_chart"),
    path("p/<int:pk>/", participant.participant, name="participant"),
    path("p/<int:pk>/<slug:chart>.svg", participant.participant_chart, name="participant_chart"),
    path("groups/", groups.groups, name="groups"),
    path("answer/", answer.answer_page, name="answer"),
    path("rules/", rules.rules_page, name="rules"),
    path("log/", log.log_page, name="log"),
    path("calendar.ics", calendar.calendar, name="calendar"),
    path("leaderboard.<slug:format>", downloads.leaderboard, name="leaderboard-download"),
    path("my-forecasts.<slug:format>", downloads.my_forecasts, name="my-forecasts-download"),
    path("archive.zip", downloads.archive, name="archive-download"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("t/<slug:slug>/", include(tournament_pages)),
    path("losses/", losses.losses, name="losses"),
    path("losses/plot.svg", losses.loss_chart, name="loss_chart"),
]
