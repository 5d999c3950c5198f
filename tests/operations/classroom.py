"""A lesson, run inside a private network whose only machine has ADDRESS."""

import os
import sys
from pathlib import Path

import django

ADDRESS = "192.0.2.7"


def lesson(folder):
    from tests.make import PASSWORD
    from tests.operations.site import Site
    from tests.operations.traffic import Browser

    site = Site(folder).start("--host", "0.0.0.0")
    try:
        site.owner_link()
        student = Browser(f"http://{ADDRESS}:{site.port}")
        assert f"can use {student.url}/" in site.log()
        student.submit("/accounts/signup/", {"username": "student", "password1": PASSWORD})
        assert student.is_signed_in()
    finally:
        site.stop()
    site.env["EMAIL_URL"] = "smtp://127.0.0.1"
    assert "Set CANDOR_URL" in site.refusal("serve", "--host", "0.0.0.0")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    lesson(Path(sys.argv[1]))
