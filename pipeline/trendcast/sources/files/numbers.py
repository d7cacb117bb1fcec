"""Numbers as people write them: with either decimal mark, thousands separators and currency signs."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np

from trendcast.numerics.arrays import Floats
from trendcast.sources.files.vocabulary import CURRENCIES, ENCODINGS, NO_VALUE

_CURRENCY = "|".join(map(re.escape, CURRENCIES))
_SIGNS = re.compile(rf"^([-+(]?) ?(?:{_CURRENCY}) ?| ?(?:{_CURRENCY})(?=\)?$)", re.IGNORECASE)
_NUMBER_LIKE = re.compile(r"[-+(]? ?(?:\d[\d.,' ]*|[.,]\d+)(?:[eE][-+]?\d+)? ?[-)%KMB]?")
_GROUPED = {
    mark: re.compile(
        rf"[-+]?(?:\d+|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:{re.escape(other)}\d\d)+[{other}]\d{{3}}"
        rf"|(?=[{mark}]\d))(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class BadCell(Exception):
    def __init__(self, position: int, problem: str) -> None:
        super().__init__(problem)
        self.position = position


def is_missing(cell: str) -> bool:
    return cell.lower() in NO_VALUE or cell.startswith("#N/A")


def looks_like_number(cell: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(_bare(cell)))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells prove, if any does: `8,73M` proves a comma, and `119.380` nothing."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        if "." in cell or "," in cell:
            number = _bare(cell).rstrip("%KMB ")
            fits = [mark for mark in votes if _GROUPED[mark].fullmatch(number)]
            if len(fits) == 1:
                votes[fits[0]] += 1
                if votes[fits[0]] > 50:
                    break
    return max(votes, key=lambda mark: votes[mark]) if any(votes.values()) else None


def parse_numbers(cells: list[str], mark: str | None) -> Floats:
    """NaN for a cell with no value. With no `mark`, a cell that it would matter to is refused."""
    text = "".join(cells)
    if (mark == "." or "." not in text) and re.fullmatch(r"[-+.0-9eE]*", text):
        try:
            plain = np.array([cell or "nan" for cell in cells], np.float64)
            if not np.isinf(plain).any():
                return plain
        except ValueError:
            pass  # the careful reading below knows what "." means, and can name a bad cell
    return np.array([_parse(cell, mark, position) for position, cell in enumerate(cells)], np.float64)


def _parse(cell: str, mark: str | None, position: int) -> float:
    number = _bare(cell)
    if is_missing(number):
        return np.nan
    if mark is None and _EITHER.fullmatch(number):
        raise BadCell(position, f"{cell!r} could be two different numbers. Add `decimal='.'` or `decimal=','` to say.")
    if _GROUPED[mark or "."].fullmatch(number):
        value = float(re.sub(r"[^-+\deE,]" if mark == "," else r"[^-+\deE.]", "", number).replace(",", "."))
        if abs(value) < np.inf:
            return value
    hint = f" (the decimal mark here is {mark!r})" if mark and looks_like_number(cell) else ""
    raise BadCell(position, f"{cell[:40]!r} is not a number{hint}. Correct it, or leave the cell empty.")


@cache
def _garbled_signs() -> re.Pattern[str]:
    """What the signs in and around numbers turn into when a file's encoding is guessed wrongly."""
    signs = "£€¥₹₩₽₺₪’\xa0\u202f"
    saved = [sign.encode(encoding, "ignore") for sign in signs for encoding in ("utf_8", "cp1252")]
    read = {each.decode(encoding, "ignore") for each in saved for encoding in ENCODINGS if encoding != "utf_16"}
    return re.compile("|".join(sorted(read - {"", *signs}, key=len, reverse=True)))


def _bare(cell: str) -> str:
    """Without a currency sign, and with a leading minus however the file shows negatives."""
    if not cell.isascii():
        cell = (
            unicodedata.normalize("NFKC", _garbled_signs().sub(" ", cell).strip()).replace("−", "-").replace("’", "'")
        )
    if not (cell[:1].isdigit() and cell[-1].isdigit()):
        cell = _SIGNS.sub(r"\1", cell.removeprefix("'")).strip()
        if cell[:1] + cell[-1:] == "()" or (cell[-1:] == "-" and cell[:1].isdigit()):
            return "-" + cell.strip("()-")
    return cell
