from django.urls import reverse

RESPONSES = (
    "Timestamp;Your name;Email Address;1. Will it rain?;2. Who wins? [A];2. Who wins? [B];2. Who wins? [C]\n"
    "14/03/2020 10:00;Zoë;zoe@example.org;70 %;20;50;30\n"
    "02/03/2020 11:00;Bob;bob@example.org;90;no idea;;\n"
)


def upload(page, kind, text):
    page.goto(reverse("admin:import", args=["spring"]))
    file = {"name": f"{kind}.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    page.set_input_files(f"[name={kind}]", file)
    page.get_by_role("button", name="Preview").click()


def test_a_forms_responses_become_a_leaderboard(open_page, organiser, tournament):
    page = open_page(organiser)
    upload(page, "forecasts", RESPONSES)
    assert page.get_by_label("Make these questions").is_checked()
    page.get_by_label("Import the rest").check()
    page.get_by_role("button", name="Import").click()
    page.get_by_text("Imported. From a spreadsheet: 2 questions").wait_for()

    upload(page, "questions", "key,outcome\n1,yes\n2,B\n")
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/leaderboard/")
    assert "0.1400" in page.get_by_role("row", name="Zoë").inner_text()
    assert "example.org" not in page.content()
