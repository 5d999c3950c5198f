import pytest

from tournament.actions.tokens import create_token
from tournament.models import Forecast


def test_the_reference_submits_a_forecast_and_loads_nothing_from_elsewhere(open_page, live_server, ann, rain):
    page, requested = open_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/v1/docs")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(create_token(ann, "test"))
    page.get_by_label("Apply credentials").click()
    page.locator(".modal-ux .btn-done").click()
    page.get_by_text("Submit Forecasts").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("slug").fill("spring")
    page.locator("textarea.body-param__text").fill(
        '{"forecasts": [{"question": "rain", "probability": 0.7}]}'
    )
    with page.expect_response("**/forecasts"):
        page.get_by_role("button", name="Execute").click()
    assert Forecast.objects.get().probabilities.tolist() == [0.3, 0.7]
    assert all(url.startswith(live_server.url) for url in requested)


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (1280, "dark")])
def test_the_reference_follows_the_colour_scheme_and_axe_finds_nothing(open_page, width, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    page = open_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    page.goto("/api/v1/docs")
    page.locator(".opblock-post .opblock-summary-control").first.click()
    page.wait_for_selector(".responses-table")
    assert page.locator("html.dark-mode").count() == (scheme == "dark")
    assert [(found["id"], found["nodes"][0]["html"]) for found in axe.run(page).response["violations"]] == []
