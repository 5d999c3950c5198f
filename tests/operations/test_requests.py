import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection


def upload(client, megabytes):
    return client.post("/admin/", {"file": SimpleUploadedFile("big.csv", bytes(megabytes * 10**6))})


def test_only_organisers_may_send_large_files(client, client_of, tournament, organiser, ann):
    assert upload(client, 6).status_code == upload(client_of(ann), 6).status_code == 413
    assert upload(client_of(organiser), 6).status_code == 200
    too_large = client_of(organiser).post("/admin/", CONTENT_LENGTH="56000000")
    assert too_large.status_code == 413 and "50 MB" in too_large.text


def test_pages_forbid_inline_code_and_framing(client, db):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


@pytest.mark.django_db
def test_health_follows_the_database(client, caplog):
    assert client.get("/healthz").text == "ok\n"
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE tournament_tournament RENAME TO gone")
    reply = client.get("/healthz")
    assert (reply.status_code, reply.text) == (503, "database unavailable\n")
    assert "tournament_tournament" in caplog.text
