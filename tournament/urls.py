from django.contrib import admin
from django.urls import include, path

from tournament.operations.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
    path("", include("tournament.pages.accounts.urls")),
    path("api/", include("tournament.api.urls")),
    path("", include("tournament.pages.urls")),
]
