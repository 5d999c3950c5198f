from tests import make
from tournament.actions.resolutions import resolve


def test_charts_load_and_fit_a_phone(open_page, rain, cup, ann, bob):
    for person, chance in [(ann, 0.7), (bob, 0.2)]:
        make.forecast(person, rain, chance)
        make.forecast(person, cup, [0.2, 0.5, 0.3])
    resolve(rain, None, "Yes")
    resolve(cup, None, "B")
    page = open_page(viewport={"width": 360, "height": 700})
    for url in ("/t/spring/q/cup/", f"/t/spring/p/{ann.entries.get().pk}/"):
        page.goto(url)
        assert (
            page.evaluate("[...document.querySelectorAll('figure img')].map(i => i.naturalWidth > 0)")
            == [True] * 2
        )
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_belief_can_be_tried_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/losses/")
    page.get_by_label("Your belief").fill("30")
    page.get_by_label("Another report").fill("80")
    page.get_by_role("button", name="Check and plot").click()
    page.wait_for_url("**belief=30**")
    assert "0.2500" in page.locator("tfoot tr").last.inner_text()
