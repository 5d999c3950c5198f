from typing import Any

import numpy as np
from django.db import models
from numpy.typing import DTypeLike, NDArray


class PackedField(models.Field):
    """A one-dimensional array stored as its bytes: far quicker to read and write than a row an element."""

    empty_values: list[Any] = []

    def __init__(self, dtype: DTypeLike, **options: Any) -> None:
        self.dtype = np.dtype(dtype)
        super().__init__(**{**options, "editable": False})

    def deconstruct(self) -> Any:
        name, path, _, options = super().deconstruct()
        return name, path, [self.dtype.descr if self.dtype.names else self.dtype.str], options

    def get_internal_type(self) -> str:
        return "BinaryField"

    def from_db_value(self, value: bytes | None, *_: Any) -> NDArray[Any] | None:
        return None if value is None else np.frombuffer(value, self.dtype)

    def get_prep_value(self, value: Any) -> bytes:
        return np.asarray(value, self.dtype).tobytes()

    def to_python(self, value: Any) -> Any:
        return np.frombuffer(bytes.fromhex(value), self.dtype) if isinstance(value, str) else value

    def value_to_string(self, obj: models.Model) -> str:
        return self.get_prep_value(self.value_from_object(obj)).hex()
