"""The admin's pages, besides those of its models."""

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import path
from django.views.generic import RedirectView

from tournament.admin import exports, home, imports, organisers, roster, rules

urls = [
    path("", admin.site.admin_view(home.home), name="index"),
    path("login/", secure_admin_login(RedirectView.as_view(pattern_name="admin:index")), name="login"),
    path("logout/", RedirectView.as_view(pattern_name="account_logout"), name="logout"),
    path("t/<slug:slug>/", home.hub, name="hub"),
    path("t/<slug:slug>/rules/", rules.change, name="rules"),
    path("t/<slug:slug>/organisers/", organisers.manage, name="organisers"),
    *imports.urls,
    *exports.urls,
    *roster.urls,
]
