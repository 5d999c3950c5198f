"""The pages and charts that explain a leaderboard."""

from django.urls import path

from tournament.pages import crowd, groups, losses, participant

urlpatterns = [
    path("losses/", losses.losses, name="losses"),
    path("losses/plot.svg", losses.loss_chart, name="loss_chart"),
    path("t/<slug:slug>/groups/", groups.groups, name="groups"),
    path("t/<slug:slug>/p/<int:pk>/", participant.participant, name="participant"),
    path(
        "t/<slug:slug>/p/<int:pk>/<slug:chart>.svg", participant.participant_chart, name="participant_chart"
    ),
    path("t/<slug:slug>/q/<str:key>/crowd.svg", crowd.crowd_chart, name="crowd_chart"),
    path("t/<slug:slug>/q/<str:key>/spread.svg", crowd.spread_chart, name="spread_chart"),
]
