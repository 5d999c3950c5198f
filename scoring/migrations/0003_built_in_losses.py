from decimal import Decimal
from typing import Any

from django.db import migrations

from scoring.losses import BUILT_INS

DESCRIPTIONS = {
    "brier": "Squared error, from 0 (sure and right) to 1 (sure and wrong). A good default.",
    "brier-sum": "Squared error summed over the outcomes, from 0 to 2: the classical Brier score.",
    "log": "Minus the logarithm of the probability given to what happened. Hard on confident mistakes.",
    "spherical": "One minus the probability given to what happened, once the forecast is scaled to length 1.",
    "rps": "The ranked probability score, for ordered outcomes: a near miss costs less than a far one.",
}


def add_built_ins(apps: Any, schema_editor: Any) -> None:
    for name, description in DESCRIPTIONS.items():
        loss = BUILT_INS[name]
        apps.get_model("scoring", "Loss").objects.using(schema_editor.connection.alias).create(
            name=name,
            description=description,
            formula=loss.formula,
            floor=Decimal(loss.floor.numerator) / loss.floor.denominator,
            built_in=True,
        )


class Migration(migrations.Migration):
    dependencies = [("scoring", "0002_initial")]
    operations = [migrations.RunPython(add_built_ins, migrations.RunPython.noop)]
