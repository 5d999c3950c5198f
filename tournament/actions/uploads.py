"""Keeping a file between its preview and its import."""

from datetime import timedelta

from django.utils import timezone

from tournament.models import Tournament, Upload, User

UPLOAD_LIFETIME = timedelta(days=1)


def keep_upload(tournament: Tournament, user: User, name: str, content: bytes) -> Upload:
    Upload.objects.filter(created_at__lt=timezone.now() - UPLOAD_LIFETIME).delete()
    return Upload.objects.create(tournament=tournament, user=user, name=name[-255:], content=content)


def discard_uploads(uploads: list[Upload]) -> None:
    Upload.objects.filter(pk__in=[upload.pk for upload in uploads]).delete()
