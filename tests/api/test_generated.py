"""Requests generated from the OpenAPI description, valid and invalid, sent to the site in this process."""

from collections import Counter

import pytest
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests import make
from tournament.actions.resolutions import resolve
from tournament.actions.tokens import create_token

pytestmark = pytest.mark.slow


def test_no_request_causes_a_server_error_or_an_undescribed_reply(
    transactional_db, organiser, tournament, rain, cup
):
    schemathesis = pytest.importorskip("schemathesis")
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

    for number in range(5):
        question = make.question(tournament, f"q{number}")
        make.forecast(organiser, question, 0.7)
        resolve(question, None, "Yes")
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    headers = {"Authorization": f"Bearer {create_token(organiser, 'test')}"}
    operations = [result.ok() for result in schema.get_all_operations()]
    successes = Counter()

    def try_out(operation, mode):
        # Mostly real names, so that requests get past the 404.
        @given(operation.as_strategy(generation_mode=mode), st.sampled_from(["rain", "cup", "q0", None]))
        @settings(max_examples=40, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        def check(case, key):
            if key:
                real = {"slug": "spring", "key": key}
                case.path_parameters = {name: real[name] for name in case.path_parameters or ()}
            checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
            response = case.call_and_validate(headers=headers, checks=checks)
            successes[operation.label] += response.status_code < 300

        check()

    for operation in operations:
        try_out(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            try_out(operation, schemathesis.GenerationMode.NEGATIVE)
    assert [operation.label for operation in operations if not successes[operation.label]] == []
