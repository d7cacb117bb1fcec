"""File names for series: safe on every system, and distinct where letter case is ignored."""

import hashlib
import re

_PLAIN_SYMBOL = re.compile(r"(\^?)([a-z0-9]+(?:[.-][a-z0-9]+)*)")
_RESERVED = re.compile(r"(index|changes|con|prn|aux|nul|com\d|lpt\d)(\..*)?")  # our own files, and Windows' devices


def symbol_slug(symbol: str) -> str:
    """`^GSPC` is `gspc_index`, and `BRK-B` is `brk-b`. Odd symbols end in a fingerprint."""
    plain = _PLAIN_SYMBOL.fullmatch(symbol.lower())
    if plain is None or _RESERVED.fullmatch(plain[2]):
        return text_slug(symbol, symbol.lower())
    return plain[2] + ("_index" if plain[1] else "")


def text_slug(readable: str, identity: str) -> str:
    """A name that recalls `readable`, and differs wherever `identity` does."""
    words = "-".join(re.findall(r"[a-z0-9]+", readable.lower()))[:40].rstrip("-")
    return f"{words or 'series'}_{fingerprint(identity)}"


def fingerprint(identity: str) -> str:
    return hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()[:10]
