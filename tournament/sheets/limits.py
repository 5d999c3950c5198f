"""How much a file may hold, and the refusal of one that cannot be read at all."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO

MB = 1_000_000
ZIP = b"PK\x03\x04"  # How a zip file starts.


class UnreadableFile(Exception):
    """The message names the file, the cause and the remedy."""


@dataclass(frozen=True)
class Limits:
    size: int
    unzipped: int
    cells: int
    values: int  # Different ones, which cost far more than a cell that repeats another.
    questions: int
    people: int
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

    def check_text(self, name: str, characters: int) -> None:
        if characters > self.size:
            raise self.refusal(name, f"{self.size:,} characters in its cells")

    def check_values(self, name: str, count: int) -> None:
        if count > self.values:
            raise self.refusal(name, f"{self.values:,} different values")

    def check_questions(self, name: str, count: int) -> None:
        if count > self.questions:
            raise self.refusal(name, f"{self.questions:,} questions")

    def check_people(self, name: str, count: int) -> None:
        if count > self.people:
            raise self.refusal(name, f"{self.people:,} people")

    def check_probabilities(self, name: str, count: int) -> None:
        """A forecast takes room for each outcome of its question, even those that it leaves empty."""
        if count > self.cells:
            raise self.refusal(name, f"{self.cells:,} probabilities")

    def check_forecasts(self, name: str, count: int, noun: str = "forecasts") -> None:
        if count > self.forecasts:
            raise self.refusal(name, f"{self.forecasts:,} {noun}")


UPLOAD = Limits(
    size=50 * MB,
    unzipped=200 * MB,
    cells=6_000_000,
    values=1_000_000,
    questions=10_000,
    people=100_000,
    forecasts=250_000,
    remedy="Split it, or use the import_tournament command, which takes larger files.",
)
COMMAND_LINE = Limits(
    size=1000 * MB,
    unzipped=1000 * MB,
    cells=100_000_000,
    values=20_000_000,
    questions=100_000,
    people=1_000_000,
    forecasts=5_000_000,
    remedy="Split it.",
)


@contextmanager
def open_zip(data: bytes, name: str, limits: Limits) -> Iterator[zipfile.ZipFile]:
    """Read a member in blocks or with `read_member`: only then is its declared size a true bound."""
    limits.check_size(name, len(data))
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            limits.check_unzipped(name, sum(member.file_size for member in archive.infolist()))
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UnreadableFile(f"{name} is protected by a password. Save it without one.")
            if {member.compress_type for member in archive.infolist()} - {
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            }:
                raise UnreadableFile(f"{name} is compressed in an unusual way. Use the file as it was saved.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise damaged(name) from error


def read_member(archive: zipfile.ZipFile, member: str, name: str, limits: Limits) -> bytes:
    size = archive.getinfo(member).file_size
    limits.check_size(f"{member} in {name}", size)
    with archive.open(member) as stream:
        return stream.read(size)


def damaged(name: str) -> UnreadableFile:
    return UnreadableFile(f"{name} is cut short or damaged. Download or save it again.")
