import atexit
import os
import shutil
import tempfile

# A folder of its own, so that tests never touch a real site's data.
_data_dir = os.environ["CANDOR_DATA_DIR"] = tempfile.mkdtemp(prefix="candor-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)

from tournament.settings import *  # noqa: E402, F403
from tournament.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in production: an in-memory database locks differently.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_candor_{os.getpid()}"}
    # The live server's threads would otherwise keep the test database from being dropped.
    DATABASES["default"]["CONN_MAX_AGE"] = 0
