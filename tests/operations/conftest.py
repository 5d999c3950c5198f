import json
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.operations.services import Postgres
from tests.operations.site import Site
from tests.operations.traffic import People


@pytest.fixture(scope="session")
def open_folder():
    """Unlike pytest's own, a folder that servers running as other users can enter."""
    folder = Path(tempfile.mkdtemp(prefix="candor-servers-"))
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(scope="session")
def postgres(open_folder):
    server = Postgres(open_folder / "postgres")
    yield server.start()
    server.stop()


@pytest.fixture
def new_service(open_folder):
    """Makes a Site, or another kind of Service, that is stopped when the test ends."""
    made = []

    def make(kind=Site, **settings):
        folder = Path(tempfile.mkdtemp(dir=open_folder))
        folder.chmod(0o755)
        made.append(kind(folder, **settings))
        return made[-1]

    yield make
    for service in reversed(made):
        service.stop()
        shutil.rmtree(service.folder, ignore_errors=True)


@pytest.fixture(scope="session")
def seeded(open_folder):
    """A backup of a site with 300 people and open questions, and their tokens."""
    site = Site(open_folder / "seed")
    site.run("migrate")
    tokens = json.loads(site.python("from tests.operations.seed import seed; seed()"))
    return site.run("backup"), tokens


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The settings for an empty database of each kind."""
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("postgres").new_database()}


@pytest.fixture
def site(new_service, database, seeded):
    site = new_service(**database)
    site.run("restore", seeded[0])
    return site.start()


@pytest.fixture
def people(site, seeded):
    return People(site.url, seeded[1])
