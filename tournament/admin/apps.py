from django.contrib.admin.apps import SimpleAdminConfig


class CandorAdminConfig(SimpleAdminConfig):
    """Without autodiscovery, so that other apps' models stay out of the admin."""

    default_site = "tournament.admin.site.CandorAdminSite"
