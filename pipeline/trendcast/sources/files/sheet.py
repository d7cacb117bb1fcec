"""A file's cells as text, held compactly: a Python object for each cell would take five times the memory."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Ints

SAMPLE_ROWS = 200
MOST_CELLS = 50_000_000  # empty ones included: about what the largest file allowed can hold
_CELLS_PER_CHUNK = 100_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    has_quotes: bool
    ends_mid_line: bool


@dataclass(frozen=True)
class Sheet:
    """Blank rows are left out, and cells are stripped. Rows may differ in length."""

    name: str  # of the file, for messages
    cells: np.ndarray  # row after row, and then one empty cell
    starts: Ints  # where each row starts in `cells`, and where the last one ends
    lines: list[int]  # each row's line in the file
    dialect: Dialect | None  # None for a workbook

    @classmethod
    def of(cls, name: str, numbered_rows: Iterable[tuple[int, Sequence[str]]], dialect: Dialect | None = None) -> Sheet:
        chunks, widths, lines = [], [0], []
        pending: list[str] = []
        for line, row in numbered_rows:
            if "".join(row).strip():
                pending += row
                widths.append(len(row))
                lines.append(line)
                if len(pending) > _CELLS_PER_CHUNK:
                    chunks.append(_packed(pending))
                    pending = []
                    if sum(map(len, chunks)) > MOST_CELLS:
                        raise TrendcastError(f"{name} is over the limit of {MOST_CELLS:,} cells. Split it.")
        last = [*map(str.strip, pending), ""]
        # Packing takes time, and a small file has no memory to save.
        cells = np.concatenate([*chunks, _packed(last)]) if chunks else np.array(last, object)
        return cls(name, cells, np.cumsum(widths), lines, dialect)

    @property
    def all_rows(self) -> Ints:
        return np.arange(len(self.lines))

    def row(self, row: int) -> list[str]:
        return list(self.cells[self.starts[row] : self.starts[row + 1]].tolist())

    def widths(self, rows: Ints) -> Ints:
        return self.starts[rows + 1] - self.starts[rows]

    def column(self, position: int, rows: Ints) -> list[str]:
        return list(self.cells[np.where(position < self.widths(rows), self.starts[rows] + position, -1)].tolist())

    def error(self, row: int, problem: str) -> TrendcastError:
        return TrendcastError(f"{self.name}, line {self.lines[row]}: {problem}")

    def refuse_slipped(self, rows: Ints, width: int) -> None:
        """Rows whose cells cannot be under the right names, as after an unquoted 1,234.5."""
        if self.dialect is None:
            return
        widths = self.widths(rows)
        for row in rows[widths > width].tolist():
            if any(self.row(row)[width:]):
                problem = f"there are more values than the {width} columns. Quote numbers that hold a comma."
                raise self.error(row, problem)
        if self.dialect.separator == " " and (widths < width).any():
            problem = f"there are fewer values than the {width} words in the header. Separate them with commas or tabs."
            raise self.error(rows[widths < width][0], problem)
        is_last_line = rows[-1] == len(self.lines) - 1 and len(rows) > 1
        if self.dialect.ends_mid_line and is_last_line and widths[-1] < min(width, widths[:-1].min()):
            raise self.error(rows[-1], "the file is cut off in this row. Download it again, or remove the row.")


def spread_sample(rows: Ints) -> Ints:
    return rows[:: len(rows) // SAMPLE_ROWS + 1]


def _packed(cells: list[str]) -> np.ndarray:
    return np.array([*map(str.strip, cells)], np.dtypes.StringDType())
