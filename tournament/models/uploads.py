from uuid import uuid4

from django.db import models
from django.utils import timezone

from tournament.models.accounts import User
from tournament.models.tournaments import Tournament


class Upload(models.Model):
    """A file between its preview and its import, kept where every web node can reach it."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(default=timezone.now)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
