"""The declared options as flags."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, get_origin

from cyclopts import Parameter

from trendcast.options.declaring import Option
from trendcast.options.signatures import Function, spelled_out, takes_several, typed_form

Symbols = Annotated[str, Parameter(help="Yahoo symbols, or series in the file. By default ^GSPC.")]
Open = Annotated[bool, Parameter(name="--open", help="Open the page in a browser.")]


def flags(group: type) -> Callable[[Function], Function]:
    """The command gets only the options that were typed, and mostly as text."""
    return spelled_out(group, _as_flag)


def _as_flag(option: Option) -> tuple[Any, Any]:
    form = typed_form(option)
    kind = form if form is bool or get_origin(form) is Literal else list[str] if takes_several(option) else str
    negative = None if form is bool and option.default is None else ()  # None lets cyclopts add --no-...
    return Annotated[kind | None, Parameter(help=option.described, negative=negative)], None
