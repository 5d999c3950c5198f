from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import make
from tests.accounts.conftest import at_once, links_in
from tournament.actions.accounts import delete_account
from tournament.actions.invitations import send_invitations
from tournament.actions.participants import join
from tournament.models import Participant
from tournament.sheets.table import read_table
from tournament.sheets.writing import write_table

ROSTER = "Name,E-mail,Group,Student ID\nAnn Lee,ann@example.org,A,007\nZoë Roy,zoe@example.org,B,008\n"
PEOPLE = [("Ann Lee", "ann@example.org", "A", "007"), ("Zoë Roy", "zoe@example.org", "B", "008")]
PAGE = "/admin/t/spring/roster/"


def people():
    return sorted(Participant.objects.values_list("real_name", "email", "group", "student_id"))


def numbered(count):
    return "name,email\n" + "".join(f"Student {n:03},s{n}@example.org\n" for n in range(count))


@pytest.mark.parametrize(
    "content",
    [
        ROSTER,
        ROSTER.replace(",", ";").encode("cp1252"),
        ("Class list\n\n" + ROSTER.replace(",", "\t")).encode("utf-16"),
        ROSTER + "ann lee,ANN@example.org,A,007\n",
        write_table([["Name", "E-mail", "Group", "Student ID"], *PEOPLE], "xlsx"),
        "First name,Surname,ID number,Email address,Groups\nAnn,Lee,007,Ann <Ann@example.org>,A\n"
        "Zoë,Roy,008,mailto:zoe@example.org,B\n",
        "Name,Surname,id,mail,team\nAnn,Lee,007,ann@example.org,A\nZoë Roy,Roy,008,zoe@example.org,B\n",
        "Student,ID,SIS User ID,Email,Section\n Points Possible,,,,\nAnn Lee,1,007,ann@example.org,A\n"
        "Zoë Roy,2,008,zoe@example.org,B\n",
    ],
    ids=["plain", "semicolons", "title", "repeat", "xlsx", "split names", "name and surname", "gradebook"],
)
def test_a_roster_as_people_save_it_gives_the_same_people(upload, content):
    assert "2 new" in upload(content).text
    assert people() == PEOPLE


@pytest.mark.parametrize(
    ("content", "causes"),
    [
        (ROSTER + "Cy,cy at example,A,1\n,,B,\n", ["Row 4, e-mail “cy at example”", "Row 5 has no name"]),
        (ROSTER + "Cy,ann@example.org,A,1\n", ["Rows 2 and 4 share an address"]),
        (ROSTER + "Cy,cy@example.org,A,008\n", ["Rows 3 and 4 share"]),
        ("Name\nAnn Lee\nann lee\n", ["Row 2: another row also has the name"]),
        ("Name,Group\nAnn,tutor@example.org\n", ["Groups are public"]),
        ("Name\n" + "x" * 201, ["at most 200 characters"]),
        ("Ann Lee,ann@example.org\nCy,cy@example.org\n", ["no column headed Name"]),
        ("Name,Email,E-mail\nAnn,a@example.org,b@example.org\n", ["two “Email” columns"]),
        ("Name,Email\n", ["has 0 people"]),
        ("", ["not empty"]),
    ],
)
def test_a_bad_roster_names_each_cause_and_stores_nothing(upload, content, causes):
    page = upload(content).text
    assert [cause for cause in causes if cause not in page] == []
    assert people() == []


@pytest.mark.parametrize("content", [ROSTER, "Name\nAnn Lee\nZoë Roy\n", "ID\n007\n008\n"])
def test_loading_twice_makes_no_duplicates_and_keeps_the_links(upload, content):
    upload(content)
    before = list(Participant.objects.values())
    assert "0 new, 0 updated, 2 unchanged" in upload(content).text
    assert list(Participant.objects.values()) == before


def test_other_spellings_of_a_group_or_a_number_do_not_split_it(upload):
    upload("id,group\n1.0,Monday\n2.0,MONDAY\n")
    assert people() == [("", "", "Monday", "1"), ("", "", "Monday", "2")]


def test_a_later_roster_updates_and_adds_but_erases_nothing(upload):
    upload(ROSTER)
    assert (
        "1 new, 1 updated" in upload("email,group,name\nANN@example.org,C,\ncy@example.org,C,Ann Lee\n").text
    )
    assert people() == [
        ("Ann Lee", "ann@example.org", "C", "007"),
        ("Ann Lee", "cy@example.org", "C", ""),
        PEOPLE[1],
    ]


def test_an_id_that_only_numbers_the_rows_does_not_overwrite_someone_else(upload):
    upload(ROSTER)
    assert "Row 2 has the ID" in upload("id,name,email\n007,Cy,cy@example.org\n").text
    assert people() == PEOPLE


def test_public_names_and_ids_say_nothing_of_the_roster_or_its_order(upload, tournament):
    upload(numbered(40))
    entries = list(tournament.participants.order_by("pk"))
    assert [entry.name for entry in entries] == [f"Participant {number}" for number in range(1, 41)]
    assert entries != sorted(entries, key=lambda entry: entry.real_name)


def test_an_imported_entry_is_matched_by_address_but_an_account_is_not(upload, tournament, bob):
    bob.email = "zoe@example.org"
    bob.save()
    Participant(tournament=tournament, user=bob).named("Zoë Roy").save()
    Participant(tournament=tournament, email="Ann@example.org", import_key="email:a").named("Owl").save()
    assert "1 new, 1 updated" in upload(ROSTER).text
    assert (bob.entries.get().email, Participant.objects.get(name="Owl").student_id) == ("", "007")


def test_links_download_for_invited_and_imported_entries_only(
    upload, tournament, organiser, client_of, client
):
    upload("Name\n=SUM(A1)\n")
    Participant(tournament=tournament, import_key="row:1").named("Forecaster 1").save()
    Participant(tournament=tournament).named("Former participant 9").save()
    sheet = client_of(organiser).post(f"{PAGE}links/").content
    rows = [cells for _, cells in read_table(sheet, "links.csv").rows()]
    assert [(row[0], client.get(row[-1]).status_code) for row in rows] == [
        ("Forecaster 1", 200),
        ("=SUM(A1)", 200),
    ]
    assert b"'=SUM" in sheet


def test_each_person_is_mailed_their_own_link_once(upload, inbox):
    upload(ROSTER, mail="on")
    assert "0 invitations mailed" in upload(ROSTER, mail="on").text
    assert inbox.recipients == ["ann@example.org", "zoe@example.org"]
    for message in inbox:
        assert Participant.objects.get(email=message["To"]).claim_token in links_in(message)[0]


def test_a_corrected_address_gets_a_new_link_and_the_old_one_dies(upload, inbox, client):
    upload("name,email,id\nAnn,wrong@example.org,7\n", mail="on")
    upload("name,email,id\nAnn,right@example.org,7\n", mail="on")
    assert [client.get(links_in(message)[0]).status_code for message in inbox] == [404, 200]


def test_mail_that_fails_half_way_is_finished_without_repeats(upload, inbox, organiser, client_of):
    inbox.capacity, inbox.unknown = 2, ["s1@example.org"]
    assert "The mail server failed" in upload(numbered(6), mail="on").text
    assert Participant.objects.exclude(invited_at=None).count() == len(inbox) == 2
    inbox.capacity = 100
    assert "refused these addresses: s1@" in client_of(organiser).post(f"{PAGE}mail/", follow=True).text
    assert inbox.recipients == [f"s{number}@example.org" for number in (0, 2, 3, 4, 5)]


def test_two_organisers_mailing_at_once_invite_nobody_twice(transactional_db, upload, inbox, tournament):
    upload(numbered(10))
    at_once(*[partial(send_invitations, tournament)] * 2)
    assert len(set(inbox.recipients)) == len(inbox) == 10


def test_without_mail_nobody_is_marked_as_invited(upload, mailoutbox):
    assert "Mail is not set up" in upload(ROSTER, mail="on").text
    assert (mailoutbox, Participant.objects.filter(invited_at=None).count()) == ([], 2)


@pytest.mark.parametrize(("host", "warned"), [("localhost", True), ("testserver", False)])
def test_links_that_nobody_else_can_open_come_with_a_warning(tournament, organiser, client_of, host, warned):
    assert ("only on this computer" in client_of(organiser).get(PAGE, headers={"Host": host}).text) == warned


def test_the_page_takes_as_many_queries_for_a_class_as_for_two(upload, organiser, client_of):
    client, counts = client_of(organiser), []
    for size in (2, 120):
        upload(numbered(size))
        with CaptureQueriesContext(connection) as queries:
            assert "Student 001" in client.get(PAGE).text
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("has_forecast", [False, True])
@pytest.mark.parametrize("roster", [ROSTER, "Name\nAnn Lee\nZoë Roy\n"])
def test_an_old_roster_leaves_out_whoever_deleted_their_account(upload, rain, ann, roster, has_forecast):
    upload(roster)
    Participant.objects.filter(real_name="Ann Lee").update(user=ann)
    if has_forecast:
        make.forecast(ann, rain, 0.7)
    delete_account(ann)
    before = people()
    assert "deleted their account: row 2." in upload(roster).text
    assert people() == before
    assert "Ann Lee" not in str(before)


def test_a_namesake_of_someone_who_left_is_entered_and_they_can_come_back(upload, tournament, ann, bob):
    upload(ROSTER)
    Participant.objects.filter(real_name="Ann Lee").update(user=ann)
    delete_account(ann)
    assert "1 new" in upload("Name,E-mail\nAnn Lee,another@example.org\n").text
    Participant.objects.filter(pk=join(tournament, bob).pk).update(email="ann@example.org")
    assert "Left out" not in upload(ROSTER).text
    assert bob.entries.get().student_id == "007"
