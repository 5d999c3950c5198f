from html.parser import HTMLParser

import pytest

from tests import make


class FormReader(HTMLParser):
    """What a browser would send for the last form of a page that has a CSRF token."""

    def __init__(self, html):
        super().__init__()
        self.data, self.open = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attrs = dict(attributes)
        name = attrs.get("name")
        if name == "csrfmiddlewaretoken":
            self.data = {}
        elif tag in ("textarea", "select"):
            self.open = name
        elif tag == "option" and "selected" in attrs:
            self.data[self.open] = attrs["value"]
        elif tag == "input" and name and "disabled" not in attrs:
            if attrs.get("type") not in ("radio", "checkbox"):
                self.data[name] = attrs.get("value", "").replace("\r\n", "\n").replace("\n", "\r\n")
            elif "checked" in attrs:
                self.data[name] = attrs.get("value", "on")

    def handle_data(self, text):
        if self.open and self.lasttag == "textarea":
            self.data[self.open] = text.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self.open = None


class Page:
    """A page as it was when opened, whose form can be sent later."""

    def __init__(self, client, url, response):
        self.client, self.url, self.response = client, url, response
        self.html = response.content.decode()

    @property
    def errors(self):
        return {name: " ".join(problems) for name, problems in self.response.context["form"].errors.items()}

    @property
    def saved(self):
        return self.response.status_code == 302

    def send(self, **typed):
        data = FormReader(self.html).data | typed
        response = self.client.post(
            self.url, {name: value for name, value in data.items() if value is not None}
        )
        return Page(self.client, self.url, response)


@pytest.fixture
def visit(client_of, organiser, tournament):
    """Opens a page under /admin/, as the organiser unless told otherwise."""
    organiser.refresh_from_db()

    def opened(path, user=organiser, status=200):
        client = client_of(user)
        response = client.get(f"/admin/{path}")
        assert response.status_code == status
        return Page(client, f"/admin/{path}", response)

    return opened


@pytest.fixture
def owner(db):
    return make.user("owner", is_superuser=True, is_staff=True)
