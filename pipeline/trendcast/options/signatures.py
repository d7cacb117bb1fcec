"""Spells a group's options out as a function's parameters, for `help()`, the command line and the flow."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast, get_args

from trendcast.options.declaring import Option, declared, settled
from trendcast.options.groups import AllOptions, PriceOptions

Function = TypeVar("Function", bound=Callable[..., Any])
Describe = Callable[[Option], tuple[Any, Any]]  # an option's annotation and default in one interface


def spelled_out(
    group: type, describe: Describe = lambda option: (option.kind, option.default)
) -> Callable[[Function], Function]:
    """For a function that ends in `**options: Unpack[group]`. The options that all functions share come last."""

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        own = {name: each for name, each in signature.parameters.items() if each.kind != each.VAR_KEYWORD}
        for name, option in sorted(declared(group).items(), key=lambda each: each[0] in declared(PriceOptions)):
            annotation, default = describe(option)
            keyword = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            own.setdefault(name, keyword)
        function.__signature__ = signature.replace(parameters=list(own.values()))
        function.__annotations__ = {name: each.annotation for name, each in own.items()}
        return function

    return decorate


def typed_form(option: Option) -> Any:
    """The type of what a person gives for an option, which a reader may then turn into another."""
    return option.read.__annotations__["value"] if option.read else option.kind


def takes_several(option: Option) -> bool:
    return list[str] in get_args(typed_form(option))


def completed(group: type, given: Mapping[str, Any]) -> AllOptions:
    """What was given for a group, checked, and the defaults of all other options."""
    return cast(AllOptions, {**settled(AllOptions, {}), **settled(group, given)})
