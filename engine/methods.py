"""Registries of predictors, strategies and detectors.

A method is one function or class. Its description sits on its decorator and its parameters in
its signature, and from there they reach the menus, the command line, the reference and the tests.
"""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Integral, Real
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin

from engine._lazy import lazy_property
from engine.errors import InputError

__all__ = ["Method", "Parameter", "Registry", "Trait"]

Result = TypeVar("Result")
Implementation = TypeVar("Implementation", bound=Callable[..., Any])

ADDED: Counter[tuple[str, str]] = Counter()
"""How often each method that is not the engine's own was registered or looked up, by kind and key.

Such code can change with no trace in the engine's source, so the disk cache keeps no result during
which a count rose.
"""


class Trait(StrEnum):
    """A promise that a method makes, which callers may rely on and the contract tests check."""

    ANONYMOUS = "anonymous"
    """A strategy for which the order of the members does not matter."""
    NESTED = "nested"
    """A strategy whose shorter list is always the start of its longer one."""
    SHORTLIST = "shortlist"
    """A strategy that looks only at the most promising candidates, where there are many."""
    IMPERSONAL = "impersonal"
    """A predictor that takes no notice of a person's tastes."""
    INCREMENTAL = "incremental"
    """A detector that carries on from the snapshot before, in place of starting afresh."""
    OVERLAPPING = "overlapping"
    """A detector that gives each node shares of several communities."""
    JOINED = "joined"
    """A detector whose groups are then merged while that raises modularity."""


class UnknownMethodError(InputError, KeyError):
    """A key that no registered method has. As a `KeyError`, it lets `Registry.get` work."""

    __str__ = InputError.__str__  # a KeyError would put its message in quotes


@dataclass(frozen=True)
class Parameter:
    """The description of one keyword argument of a method.

    It is written once, in the method's signature. The sliders, the command line, the checks and
    the method's own docstring are all made from it.

    Parameters
    ----------
    label : str
        Its name on the screen.
    summary : str
        What it does, in one sentence.
    low, high : float, optional
        The bounds of a number.
    choices : tuple of str, optional
        The values of a text.
    default, whole
        The default, and whether it is a whole number. Both are filled in from the signature.

    Examples
    --------
    >>> def damped(data, *, damping: Annotated[float, Parameter("Damping", "…", 1, 100)] = 10): ...
    """

    label: str
    summary: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    default: Any = None
    whole: bool = False

    @property
    def allowed(self) -> str:
        """The values that it may take, in words."""
        if self.low is None or self.high is None:
            return ", ".join(self.choices) or "any"
        low, high = (f"{bound:f}".rstrip("0").rstrip(".") for bound in (self.low, self.high))
        return f"{low} to {high}"

    def check(self, name: str, value: Any) -> None:
        """Raise an `InputError` for a value outside the choices or the bounds."""
        if value is None and self.default is None:
            return
        if self.choices and value not in self.choices:
            raise InputError(f"{name} must be one of {self.allowed}, not {value!r}.")
        if self.low is None or self.high is None:
            return
        number: Any = value if isinstance(value, Integral if self.whole else Real) else None
        if number is None or not self.low <= number <= self.high:
            kind = "a whole number" if self.whole else "a number"
            raise InputError(f"{name} must be {kind} from {self.allowed}, not {value!r}.")


@dataclass(frozen=True, eq=False, repr=False)
class Method(Generic[Result]):
    """A registered predictor, strategy, detector or study. Calling it checks its options first.

    Attributes
    ----------
    key : str
        Its name in code, in links and on the command line.
    label, summary : str
        Its name on the screen, and what it does in one sentence.
    formula : str
        Its definition, in LaTeX.
    source : str
        Where it was published.
    family : str
        The heading under which menus list it.
    traits : frozenset of Trait
        What it promises.
    implementation : callable
        The function or class that was registered.

    Examples
    --------
    >>> import engine
    >>> engine.STRATEGIES["least-misery"]
    <least-misery: Least misery>
    """

    key: str
    label: str
    summary: str
    formula: str
    source: str
    family: str
    traits: frozenset[Trait]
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
        """Raise an `InputError` for options that the method lacks, or that are out of bounds."""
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

    def __repr__(self) -> str:
        return f"<{self.key}: {self.label}>"


class Registry(Mapping[str, Method[Result]]):
    """The methods of one kind: a read-only mapping from key to `Method`, in the order of the menus.

    An unknown key raises an `InputError` that lists the known ones. `help` on any entry shows
    its summary, parameters and source.

    Parameters
    ----------
    kind : str
        What one of its methods is called, such as "strategy".
    method_type : type, optional
        A subclass of `Method`, where this kind has further fields for `register` to take.

    Examples
    --------
    >>> import engine
    >>> "borda" in engine.STRATEGIES, engine.STRATEGIES.get("nonsense")
    (True, None)
    """

    def __init__(self, kind: str, method_type: type[Method[Any]] = Method) -> None:
        self.kind = kind
        self._method_type = method_type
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
        traits: Iterable[Trait | str] = (),
        **fields: Any,
    ) -> Callable[[Implementation], Implementation]:
        """Make a decorator that adds a function or class to the registry.

        Registering a key again replaces it, as notebooks need.

        Parameters
        ----------
        key, label, summary, formula, source, family, traits
            As the attributes of `Method`.
        **fields
            Any further fields of this registry's `method_type`.

        Returns
        -------
        callable
            The decorator, which gives back what it is given.

        Raises
        ------
        InputError
            If a trait is unknown.

        Examples
        --------
        >>> rules = Registry("rule")
        >>> @rules.register("first", label="First", summary="Takes the first k.")
        ... def first(scores, k):
        ...     return list(range(k))
        >>> rules
        <Registry: first>
        """
        traits = list(traits)
        if unknown := [trait for trait in traits if trait not in list(Trait)]:
            raise InputError(f"Unknown trait {unknown[0]!r}. Choose from: {', '.join(Trait)}.")
        promises = frozenset(map(Trait, traits))

        def add(implementation: Implementation) -> Implementation:
            module = getattr(implementation, "__module__", None) or ""
            if key in self or not module.startswith("engine."):
                ADDED[self.kind, key] += 1
            about = key, label, summary, formula, source, family, promises
            method = self._methods[key] = self._method_type(*about, implementation, **fields)
            vars(method)["__doc__"] = _docstring(method)  # an instance's own, which `help` shows
            return implementation

        return add

    def resolve(self, method: "str | Method[Result] | Callable[..., Result]") -> Method[Result]:
        """The `Method` for a key, or an unregistered one that stands for a plain function."""
        if isinstance(method, Method):
            return method
        if not callable(method):
            return self[method]
        name = getattr(method, "__name__", type(method).__name__)
        return self._method_type(name, name, "", "", "", "Other", frozenset(), method)

    def labels(self) -> dict[str, str]:
        """What to call each method on the screen, by key."""
        return {key: method.label for key, method in self.items()}

    def __getitem__(self, key: str) -> Method[Result]:
        if not isinstance(key, str) or key not in self._methods:
            raise UnknownMethodError(
                f"Unknown {self.kind} {key!r}. Choose from: {', '.join(self)}."
            )
        if (self.kind, key) in ADDED:
            ADDED[self.kind, key] += 1
        return self._methods[key]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and key in self._methods

    def __iter__(self) -> Iterator[str]:
        return iter(self._methods)

    def __len__(self) -> int:
        return len(self._methods)

    def __repr__(self) -> str:
        return f"<Registry: {', '.join(self)}>"


def number_or_text(text: str) -> int | float | str:
    """A typed value as the number that it spells, if any."""
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def _docstring(method: Method[Any]) -> str:
    """A numpydoc docstring, from the decorator, the signature and the implementation's own."""
    sections = [
        f"{method.label}. {method.summary}",
        inspect.cleandoc(method.implementation.__doc__ or ""),
    ]
    if method.parameters:
        entries = [
            f"{name} : {parameter.allowed}, default {parameter.default!r}\n    {parameter.summary}"
            for name, parameter in method.parameters.items()
        ]
        sections.append("\n".join(["Parameters", "----------", *entries]))
    if method.source:
        sections.append(f"References\n----------\n{method.source}")
    return "\n\n".join(filter(None, sections))
