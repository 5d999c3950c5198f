"""How much a file may hold, and the refusal of one that cannot be read at all."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO

MB = 1_000_000


class UnreadableFile(Exception):
    """The message names the file, the cause and the remedy."""


@dataclass(frozen=True)
class Limits:
    size: int
    unzipped: int
    cells: int
    forecasts: int
    remedy: str

    def refusal(self, name: str, limit: str) -> UnreadableFile:
        return UnreadableFile(f"{name} is over the limit of {limit}. {self.remedy}")

    def check_size(self, name: str, size: int) -> None:
        if size > self.size:
            raise self.refusal(name, f"{self.size // MB:,} MB")

    def check_unzipped(self, name: str, size: int) -> None:
        if size > self.unzipped:
            raise self.refusal(name, f"{self.unzipped // MB:,} MB unzipped")

    def check_cells(self, name: str, count: int) -> None:
        if count > self.cells:
            raise self.refusal(name, f"{self.cells:,} cells")

    def check_forecasts(self, name: str, count: int) -> None:
        if count > self.forecasts:
            raise self.refusal(name, f"{self.forecasts:,} forecasts")


UPLOAD = Limits(
    size=50 * MB,
    unzipped=200 * MB,
    cells=6_000_000,
    forecasts=250_000,
    remedy="Split it, or use the import_tournament command, which takes larger files.",
)
COMMAND_LINE = Limits(
    size=1000 * MB, unzipped=1000 * MB, cells=100_000_000, forecasts=5_000_000, remedy="Split it."
)


@contextmanager
def open_zip(data: bytes, name: str, limits: Limits) -> Iterator[zipfile.ZipFile]:
    """zipfile never yields more than a member's declared size, so the declared sizes are a true bound."""
    limits.check_size(name, len(data))
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            limits.check_unzipped(name, sum(member.file_size for member in archive.infolist()))
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UnreadableFile(f"{name} is protected by a password. Save it without one.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise damaged(name) from error


def damaged(name: str) -> UnreadableFile:
    return UnreadableFile(f"{name} is cut short or damaged. Download or save it again.")
