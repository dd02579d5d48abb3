"""Registries of predictors, strategies and detectors.

A method is one function or class. Its description sits on its decorator and its parameters in
its signature, and from there they reach the menus, the command line, the reference and the tests.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin

from engine._lazy import lazy_property
from engine.errors import InputError

Result = TypeVar("Result")
Implementation = TypeVar("Implementation", bound=Callable[..., Any])


def number_or_text(text: str) -> int | float | str:
    """A typed value as the number that it spells, if any."""
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            continue
    return text


@dataclass(frozen=True)
class Parameter:
    """Describes a keyword argument: `alpha: Annotated[float, Parameter("…", "…", 0, 100)] = 10`."""

    label: str
    summary: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    default: Any = None
    whole: bool = False

    def check(self, name: str, value: Any) -> None:
        """Refuse a value outside the choices or the bounds."""
        if value is None and self.default is None:
            return
        if self.choices and value not in self.choices:
            raise InputError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}.")
        if self.low is None or self.high is None:
            return
        number: Any = value if isinstance(value, Integral if self.whole else Real) else None
        if number is None or not self.low <= number <= self.high:
            kind = "a whole number" if self.whole else "a number"
            low, high = (f"{x:f}".rstrip("0").rstrip(".") for x in (self.low, self.high))
            raise InputError(f"{name} must be {kind} from {low} to {high}, not {value!r}.")


@dataclass(frozen=True, eq=False)
class Method(Generic[Result]):
    """A registered method. `formula` is LaTeX; `traits` are promises that callers can ask about."""

    key: str
    label: str
    summary: str
    formula: str
    source: str
    family: str
    traits: frozenset[str]
    implementation: Callable[..., Result]

    @lazy_property
    def arguments(self) -> Mapping[str, inspect.Parameter]:
        """The keyword-only arguments of the implementation."""
        arguments = inspect.signature(self.implementation, eval_str=True).parameters
        return {name: arg for name, arg in arguments.items() if arg.kind is arg.KEYWORD_ONLY}

    @lazy_property
    def parameters(self) -> dict[str, Parameter]:
        """The arguments that carry a `Parameter`, with their defaults filled in."""
        described = {}
        for name, argument in self.arguments.items():
            if get_origin(argument.annotation) is Annotated:
                kind, parameter = get_args(argument.annotation)[:2]
                whole = kind is int or int in get_args(kind)
                described[name] = replace(parameter, default=argument.default, whole=whole)
        return described

    def check(self, options: Mapping[str, Any]) -> None:
        """Refuse options that the method does not have, or that are out of bounds."""
        for name, value in options.items():
            if name not in self.arguments:
                known = ", ".join(self.arguments) or "none"
                raise InputError(f"{self.key} has no parameter {name!r}. It takes: {known}.")
            if name in self.parameters:
                self.parameters[name].check(name, value)

    def __call__(self, *inputs: Any, **options: Any) -> Result:
        """Run the method on checked options."""
        self.check(options)
        return self.implementation(*inputs, **options)


class Registry(Generic[Result]):
    """The methods of one kind by key, in the order of registration."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._methods: dict[str, Method[Result]] = {}

    def register(
        self,
        key: str,
        *,
        label: str,
        summary: str,
        formula: str = "",
        source: str = "",
        family: str = "Other",
        traits: Iterable[str] = (),
    ) -> Callable[[Implementation], Implementation]:
        """Decorate a function or class. Registering a key again replaces it, as notebooks need."""

        def add(implementation: Implementation) -> Implementation:
            self._methods[key] = Method(
                key, label, summary, formula, source, family, frozenset(traits), implementation
            )
            return implementation

        return add

    def __getitem__(self, key: str) -> Method[Result]:
        if not isinstance(key, str) or key not in self._methods:
            raise InputError(f"Unknown {self.kind} {key!r}. Choose from: {', '.join(self)}.")
        return self._methods[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._methods)

    def __contains__(self, key: object) -> bool:
        return key in self._methods

    def labels(self) -> dict[str, str]:
        """What to call each method, by key."""
        return {key: method.label for key, method in self._methods.items()}

    def methods(self) -> list[Method[Result]]:
        """Every registered method."""
        return list(self._methods.values())
