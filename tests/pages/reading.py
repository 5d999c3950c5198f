"""Reading a response as a person would."""

import re
from html import unescape

from django.db import connection
from django.test.utils import CaptureQueriesContext


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def text_of(response):
    return words(response.text)


def table_rows(response):
    return [words(row) for row in re.findall(r"<tr\b.*?</tr>", response.text, re.DOTALL)[1:]]


def query_count(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)
