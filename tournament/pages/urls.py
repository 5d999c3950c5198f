from django.urls import include, path

from tournament.pages import answer, board, downloads, home, overview, question, rules

tournament_pages = [
    path("", overview.overview, name="tournament"),
    path("leaderboard/", board.leaderboard_page, name="leaderboard"),
    path("leaderboard/embed/", board.embed, name="embed"),
    path("q/<str:key>/", question.question_page, name="question"),
    path("q/<str:key>/costs/", question.costs, name="costs"),
    path("answer/", answer.answer_page, name="answer"),
    path("rules/", rules.rules_page, name="rules"),
    path("log/", overview.log_page, name="log"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("t/<slug:slug>/", include(tournament_pages)),
    path("", include("tournament.pages.insight_urls")),
    *downloads.urlpatterns,
]
