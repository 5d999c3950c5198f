from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tournament.models import Forecast, Participant, Question


@pytest.fixture
def load(db, tmp_path):
    """Runs import_tournament on files given as text or bytes, and returns what it printed."""

    def run(*flags, slug="quiz", **files):
        paths = {kind: tmp_path / kind for kind in files}
        for kind, content in files.items():
            paths[kind].write_bytes(content.encode() if isinstance(content, str) else content)
        output = StringIO()
        call_command("import_tournament", slug, *flags, stdout=output, **paths)
        return output.getvalue()

    return run


@pytest.fixture
def refusal(load):
    """Like `load`, for an import that must be refused and store nothing. Returns the reasons."""

    def run(*flags, **files):
        before = [model.objects.count() for model in (Question, Participant, Forecast)]
        with pytest.raises(CommandError) as error:
            load(*flags, **files)
        assert [model.objects.count() for model in (Question, Participant, Forecast)] == before
        return str(error.value)

    return run
