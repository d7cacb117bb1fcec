"""How an option is declared, and how the declarations check what a user gave."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from trendcast.errors import TrendcastError

Group = TypeVar("Group", bound=Mapping[str, Any])


@dataclass(frozen=True)
class Option:
    """The part of an `Annotated` field of a group that the interfaces are built from.

    `changes` says what a run with this option may overwrite. The default is the safe one:

        figures   a variant, with a page of its own and no ledger
        series    another series, with a page and a ledger of its own
        view      the same forecasts, shown otherwise
        nothing   only how the work is done, or which series it is done on
    """

    help: str
    default: Any = None
    read: Callable[[Any], Any] | None = None  # from what people type to the value; it raises ValueError
    changes: Literal["figures", "series", "view", "nothing"] = "figures"
    tag: str = ""  # in the page's file name, with {} for the value. By default the name and the value.
    caption: str = ""  # the same in words
    step: str = ""  # the module in `adjusting` that this option turns on
    needs: str = ""
    excludes: str = ""
    kind: Any = None  # the field's type, without None

    @property
    def described(self) -> str:
        return f"{self.help} By default {self.default}." if is_set(self.default) else self.help


@cache
def declared(group: type) -> dict[str, Option]:
    options = {}
    for name, annotation in group.__annotations__.items():
        kind, option = get_args(annotation)
        options[name] = replace(option, kind=get_args(kind)[0] if type(None) in get_args(kind) else kind)
    return options


def settled(group: type[Group], given: Mapping[str, Any]) -> Group:
    """Every option of the group, checked and of its own type. None stands for the default."""
    options = declared(group)
    values = {name: option.default for name, option in options.items()}
    for name, value in given.items():
        if name not in options:
            nearest = get_close_matches(name, options, 1)
            hint = f"Did you mean `{nearest[0]}`?" if nearest else f"The options are {', '.join(options)}."
            raise TrendcastError(f"There is no option {name!r} here. {hint}")
        if value is not None:
            values[name] = _read(name, options[name], value)
    for name in filter(lambda name: is_set(values[name]), given):
        if is_set(values.get(other := options[name].excludes)):
            raise TrendcastError(f"Use `{name}` or `{other}`, not both.")
        if (needed := options[name].needs) and values[name] != options[name].default and not is_set(values[needed]):
            raise TrendcastError(f"`{name}` needs `{needed}`.")
    return cast(Group, values)


def is_set(value: object) -> bool:
    return value is not None and value is not False


def _read(name: str, option: Option, value: Any) -> Any:
    try:
        return option.read(value) if option.read else coerced(value, option.kind)
    except (ValueError, TypeError) as error:
        shown = f"this {type(value).__name__}" if "\n" in repr(value) else repr(value)
        raise TrendcastError(f"`{name}` cannot be {shown}: {error}.") from None


def coerced(value: Any, kind: Any) -> Any:
    if type(value) is kind or (get_origin(kind) is Literal and value in get_args(kind)):
        return value  # as from the command line, which is thus spared pydantic's import
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind, config=ConfigDict(coerce_numbers_to_str=True)).validate_python(value)
    except ValidationError as error:
        raise ValueError(error.errors()[0]["msg"].replace("Input should", "it must")) from None
