"""The one exception that the engine raises on purpose."""


class InputError(ValueError):
    """A refusal of a user's input. The message names the cause, in one plain line."""


def expect(value: object, kind: type, maker: str) -> None:
    """Refuse an argument of another kind, and name the call that makes the right one."""
    if not isinstance(value, kind):
        raise InputError(
            f"Expected a {kind.__name__}, as {maker} gives, not this {type(value).__name__}."
        )
