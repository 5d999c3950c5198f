"""A lecturer's term, from the roster to the gradebook, on a site with no mail."""

import csv

import pytest
from django.urls import reverse

from tests import make

ROSTER = """Name;E-mail;Group;Student ID
Ann Lee;ann@example.org;Monday;001
Zoë Roy;zoe@example.org;Friday;002
Cy Absent;cy@example.org;Friday;003
"""
PHONE = {"width": 360, "height": 740}


@pytest.fixture
def tournament(organiser):
    return make.tournament(organiser=organiser, visibility="invitation")


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("main").get_by_role("button", name=name).click()


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def take_part(page, link, username, public_name, percentage):
    page.goto(link)
    page.get_by_role("link", name="Create an account").click()
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(make.PASSWORD)
    press(page, "Sign up")
    page.get_by_label("Public name").fill(public_name)
    press(page, "Join the tournament")
    page.goto(reverse("answer", args=["spring"]))
    page.get_by_role("textbox").first.fill(percentage)
    press(page, "Save forecasts")


def test_a_lecturer_gets_from_roster_to_gradebook(open_page, organiser, rain):
    lecturer = open_page(organiser)
    lecturer.goto(reverse("admin:hub", args=["spring"]))
    lecturer.get_by_role("link", name="Invite", exact=True).click()
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": ROSTER.encode("cp1252")}
    for _ in range(2):
        lecturer.get_by_label("Roster file").set_input_files(file)
        press(lecturer, "Load roster")
    sheet = downloaded(lecturer, lecturer.get_by_role("button", name="Download links (CSV)"))
    links = {row["Name"]: row["Personal link"] for row in sheet}
    assert len(sheet) == 3

    take_part(open_page(viewport=PHONE), links["Ann Lee"], "ann.lee", "Night Owl", "80")
    take_part(open_page(viewport=PHONE, java_script_enabled=False), links["Zoë Roy"], "zroy", "Fox", "40%")

    lecturer.goto(reverse("admin:tournament_question_resolve", args=[rain.pk]))
    lecturer.get_by_role("radio", name="Yes").check()
    lecturer.get_by_label("Close it now").check()
    press(lecturer, "Resolve")

    stranger = open_page()
    stranger.goto(reverse("leaderboard", args=["spring"]))
    assert "0.0400" in stranger.get_by_role("row", name="Night Owl").inner_text()
    assert [
        secret for secret in ("Ann Lee", "ann.lee", "Zoë", "example.org") if secret in stranger.content()
    ] == []

    lecturer.goto(reverse("admin:export", args=["spring"]))
    grades = downloaded(lecturer, lecturer.get_by_role("link", name="Gradebook as CSV"))
    assert [
        (row["real_name"], row["student_id"], row["group"], float(row["mean_loss"])) for row in grades
    ] == [
        ("Ann Lee", "001", "Monday", pytest.approx(0.04)),
        ("Zoë Roy", "002", "Friday", pytest.approx(0.36)),
        ("Cy Absent", "003", "Friday", pytest.approx(0.25)),
    ]
