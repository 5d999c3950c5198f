"""What anyone who may read a tournament can take away."""

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tournament.limits import seconds_to_wait
from tournament.pages.limits import network_of, too_many_requests
from tournament.sheets.archive import public_archive
from tournament.sheets.attachments import archive_response, table_response
from tournament.sheets.exports import leaderboard_rows, own_forecast_rows
from tournament.visibility import viewer_of

# An archive reads every forecast, which is the most that a stranger can ask of the site.
ARCHIVES_PER_MINUTE = 10


@require_safe
def leaderboard(request: HttpRequest, slug: str, format: str) -> HttpResponse:
    return table_response(
        leaderboard_rows(viewer_of(request.user, slug).tournament), f"{slug}-leaderboard", format
    )


@require_safe
def my_forecasts(request: HttpRequest, slug: str, format: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    if viewer.user is None:
        return redirect_to_login(request.get_full_path())
    return table_response(own_forecast_rows(viewer), f"{slug}-my-forecasts", format)


@require_safe
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = viewer_of(request.user, slug).tournament
    if wait := seconds_to_wait("archive", request.user.pk or f"@{network_of(request)}", ARCHIVES_PER_MINUTE):
        return too_many_requests(request, wait)
    return archive_response(public_archive(tournament), slug)
