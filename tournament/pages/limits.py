"""Rate limits for visitors, who are known only by their network address."""

from collections.abc import Mapping
from functools import wraps
from ipaddress import IPv6Address, ip_address

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from tournament.limits import seconds_to_wait
from tournament.web import View


def limited(name: str, view: View) -> View:
    """Count each POST against the network address's `name` in ADDRESS_LIMITS."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: str) -> HttpResponseBase:
        if request.method == "POST" and (wait := network_wait(request, name, settings.ADDRESS_LIMITS[name])):
            return too_many_requests(request, wait)
        return view(request, **kwargs)

    return guarded


def network_wait(request: HttpRequest, name: str, limits: Mapping[int, int]) -> int:
    """Count one use against `limits`, which are {seconds: uses}, and return the seconds to wait, if any."""
    for period, limit in limits.items():
        if wait := seconds_to_wait(f"{name}/{period}", network_of(request), limit, period):
            return wait
    return 0


def network_of(request: HttpRequest) -> object:
    """One IPv6 subscriber has a whole /64 of addresses."""
    address = ip_address(get_adapter().get_client_ip(request))
    if isinstance(address, IPv6Address):
        return address.ipv4_mapped or int(address) >> 64
    return address


def too_many_requests(request: HttpRequest, wait: int) -> HttpResponse:
    return retry_after(render(request, "429.html", status=429), wait)


def retry_after(response: HttpResponse, seconds: int) -> HttpResponse:
    if seconds:
        response["Retry-After"] = seconds
    return response
