from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

from django.db import connection
from django.utils import timezone

from tests import make
from tests.sheets.samples import chances
from tournament.models import Forecast
from tournament.sheets.importing import File, Import
from tournament.sheets.limits import UPLOAD
from tournament.sheets.options import Options


def test_a_submission_that_waits_for_an_import_is_neither_lost_nor_late(
    transactional_db, tournament, ann, time_machine
):
    time_machine.move_to(timezone.now())
    rain = make.question(tournament, "rain", closes=timezone.now() + timedelta(hours=1))
    waiting, submissions = Event(), []

    def note_the_wait(execute, sql, *rest):
        if "BEGIN" in sql or "FOR NO KEY UPDATE" in sql:
            waiting.set()
        return execute(sql, *rest)

    def submit():
        with connection.execute_wrapper(note_the_wait):
            make.forecast(ann, rain, 0.2)
        connection.close()

    def while_storing(done, total):
        submissions.append(pool.submit(submit))
        assert waiting.wait(20)
        time_machine.move_to(rain.closes + timedelta(hours=1))

    with ThreadPoolExecutor(1) as pool:
        Import("spring", {"forecasts": File("f", b"Name,rain\nAnn,70\n")}, Options(), UPLOAD).run(
            None, while_storing
        )
    submissions[0].result()
    assert chances("rain") == [("Ann", 0.7), ("Ann (2)", 0.2)]
    assert not Forecast.objects.get(imported=False).late
