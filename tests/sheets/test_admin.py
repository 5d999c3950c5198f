import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests import make
from tests.sheets.samples import MEANS, QUESTIONS, WIDE, chances, means
from tournament.actions.tournaments import add_organisers
from tournament.models import Forecast, Upload
from tournament.sheets.archive import public_archive
from tournament.sheets.table import read_table
from tournament.sheets.writing import write_table


@pytest.fixture
def admin(client_of, organiser, tournament):
    return client_of(organiser)


def upload(client, slug="spring", **files):
    """The preview of `files`."""
    files = {
        kind: SimpleUploadedFile(kind, text.encode() if isinstance(text, str) else text)
        for kind, text in files.items()
    }
    response = client.post(reverse("admin:import", args=[slug]), files)
    return client.get(response.url) if response.status_code == 302 else response


def send(page, confirm=False, **choices):
    return page.client.post(
        page.wsgi_request.get_full_path(),
        choices | {"confirm": page.context["digest"]} if confirm else choices,
    )


def test_nothing_is_stored_until_the_preview_is_confirmed(admin, organiser, tournament):
    page = upload(admin, questions=QUESTIONS, forecasts=WIDE)
    assert "Ready to import" in page.text
    assert not tournament.questions.exists()
    assert send(page, confirm=True).url == reverse("leaderboard", args=["spring"])
    assert means("spring") == pytest.approx(MEANS)
    assert tournament.log.get(kind="imported").actor == organiser
    assert not Upload.objects.exists()


def test_confirming_twice_imports_once(admin):
    page = upload(admin, questions=QUESTIONS, forecasts=WIDE)
    assert [send(page, confirm=True).status_code for _ in range(2)] == [302, 302]
    assert Forecast.objects.count() == 4


def test_a_corrected_mapping_is_previewed_before_it_is_imported(admin, rain):
    choices = {"column.forecasts.1": "participant", "column.forecasts.2": "key:rain [Yes]"}
    page = upload(admin, forecasts="Wer,Regen\nAnn,70\n")
    page = send(page, confirm=True, **choices)
    assert "You changed a choice" in page.text
    assert chances("rain") == []
    send(page, confirm=True, **choices)
    assert chances("rain") == [("Ann", 0.7)]


def test_a_doubt_and_a_bad_cell_each_wait_for_the_organiser(admin, rain):
    page = upload(admin, forecasts="Name,rain\nAnn,70\nBob,0.5\nCy,<b>maybe\n")
    assert "needs your answer" in page.text
    assert "&lt;b&gt;maybe" in page.text
    page = send(send(page, scale="percent"), confirm=True, scale="percent")
    assert chances("rain") == []
    send(page, confirm=True, scale="percent", skip_invalid="on")
    assert chances("rain") == [("Ann", 0.7), ("Bob", 0.005)]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "Choose a file"),
        ({"forecasts": b"%PDF-1.7"}, "is a PDF"),
        ({"archive": WIDE}, "not a Candor archive"),
        ({"questions": WIDE}, "Import it as forecasts"),
        ({"forecasts": QUESTIONS}, "Import it as questions"),
        ({"archive": "x", "questions": "x"}, "not both"),
    ],
)
def test_the_wrong_file_is_refused_with_the_reason(admin, files, cause):
    assert cause in upload(admin, **files).text


def test_an_upload_is_for_its_own_sender(admin, client_of, tournament, ann):
    add_organisers(tournament, [ann])
    address = upload(admin, questions=QUESTIONS).wsgi_request.get_full_path()
    assert client_of(ann).get(address).url == reverse("admin:import", args=["spring"])


def test_an_archive_is_restored_into_an_empty_tournament(load, admin):
    source = make.tournament("quiz", skips="field")
    load(questions=QUESTIONS, forecasts=WIDE)
    send(upload(admin, archive=public_archive(source)), confirm=True)
    assert means("spring") == means() == pytest.approx({"Ann": 0.14, "Bob": 0.1})


@pytest.mark.parametrize("has_questions", [False, True])
def test_the_templates_import_once_filled_in(admin, tournament, has_questions):
    if has_questions:
        make.question(tournament, "Q 1", description="Line one\n\n- two")
        make.question(tournament, "2", text="Who [really] wins?", outcomes=["A", "B", "C"])
    questions, forecasts = (
        admin.get(reverse(f"admin:import_{kind}_template", args=["spring", "xlsx"])).content
        for kind in ("questions", "forecasts")
    )
    filled = [read_table(forecasts, "template").header, ["Ann", "", "", "", 70, 20, 50, 30]]
    send(upload(admin, questions=questions, forecasts=write_table(filled, "xlsx")), confirm=True)
    assert [list(row.probabilities) for row in Forecast.objects.order_by("pk")] == [
        [0.3, 0.7],
        [0.2, 0.5, 0.3],
    ]
    assert "edit" not in tournament.log.get(kind="imported").text


def test_the_full_archive_is_taken_only_by_a_post(admin):
    address = reverse("admin:export_archive", args=["spring"])
    assert address in admin.get(reverse("admin:export", args=["spring"])).text
    assert admin.get(address).status_code == 405
    assert admin.post(address)["Content-Type"] == "application/zip"
