"""What every admin form shares."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.html import format_html, format_html_join
from django.utils.text import slugify

from tournament.web import posted, succeeds


class BoundField(forms.BoundField):
    def first_shown(self) -> Any:
        """The value that the form first came with, however often it has been sent back since."""
        return self.form.data.get(self.html_initial_name, self.initial)


class Form(forms.Form):
    """The fields named in `folded` wait behind "More options"."""

    bound_field_class = BoundField
    folded: list[str] = []

    def shown_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.folded]

    def folded_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name in self.folded]

    def needs_unfolding(self) -> bool:
        return self.is_bound and any(name in self.errors or name in self.changed_data for name in self.folded)


class EditForm(Form):
    """Sets on `instance` only what its user changed, so a form left open undoes nobody else's work.

    It checks no rule: the action that stores the instance does.
    """

    def __init__(self, data: QueryDict | None, instance: Any) -> None:
        initial = {name: getattr(instance, name) for name in self.base_fields if hasattr(instance, name)}
        super().__init__(data, initial=initial)
        self.instance = instance
        for name, field in self.fields.items():
            field.show_hidden_initial = bool(instance.pk) and (data is None or f"initial-{name}" in data)

    def clean(self) -> dict[str, Any]:
        for name in self.fields:
            if self.instance.pk and name not in self.changed_data:
                self.errors.pop(name, None)
            elif name in self.cleaned_data and name in self.initial:
                setattr(self.instance, name, self.cleaned_data[name])
        return self.cleaned_data


def field_of(model: Any, name: str, **options: Any) -> Any:
    """The form field that a model's field implies."""
    return model._meta.get_field(name).formfield(**options)


def form_page(
    request: HttpRequest, form: forms.BaseForm, template: str = "admin/form.html", **context: Any
) -> HttpResponse:
    """The template needs `title` and `button`; it also takes `lede`, `warning`, `danger` and `back`."""
    return render(request, template, {"form": form, **context})


def confirm_page(
    request: HttpRequest, action: Callable[[], object], done: object, then: str, **context: Any
) -> HttpResponse:
    """Ask before an `action` that cannot be undone. After it, say `done` on the page `then`."""
    form = Form(posted(request))
    if succeeds(form, action):
        messages.success(request, str(done))
        return redirect(then)
    return form_page(request, form, danger=True, **context)


def explained(label: object, explanation: object) -> str:
    """A radio button's label, with a sentence under it."""
    return format_html('{} <span class="helptext">{}</span>', label, explanation)


def free_slug(text: str, fallback: str, taken: Callable[[str], bool]) -> str:
    """The first words of `text`, fit for an address, and numbered if need be."""
    words = slugify(text)
    stem = (words if len(words) <= 32 else words[:33].rpartition("-")[0]) or fallback
    return next(slug for n in count(1) if not taken(slug := stem if n == 1 else f"{stem}-{n}"))


def options_html(choices: Iterable[tuple[str, object]], chosen: str) -> str:
    """Django's Select renders a template for each option, which for hundreds is most of a page's time."""
    rows = ((value, " selected" * (value == chosen), label) for value, label in choices)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)
