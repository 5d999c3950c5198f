"""Adding, changing and deleting losses."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from scoring.models import Loss
from scoring.verdicts import require_usable


def save_loss(loss: Loss) -> None:
    """Call it outside any transaction, unless the loss is already proved: a first check takes a while."""
    loss.full_clean()
    _refuse_if_in_use(loss)
    try:
        require_usable(loss.function, {loss.outcome_count})
    except ValidationError as error:
        raise ValidationError({"formula": error}) from error
    with transaction.atomic():
        Loss.objects.select_for_update(no_key=True).filter(pk=loss.pk).first()
        _refuse_if_in_use(loss)
        loss.save()


@transaction.atomic
def delete_loss(loss: Loss) -> None:
    Loss.objects.select_for_update().filter(pk=loss.pk).first()
    if is_frozen(loss):
        raise ValidationError(_("A loss that is built in or in use cannot be deleted."))
    loss.delete()


def is_frozen(loss: Loss) -> bool:
    return loss.pk is not None and (loss.built_in or loss.boards.exists())


def _refuse_if_in_use(loss: Loss) -> None:
    if is_frozen(loss):
        raise ValidationError(_("A loss that is built in or in use cannot be edited. Make a copy instead."))
