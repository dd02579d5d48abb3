"""One visitor's try at reading their files. It lives in their session, and is never shared."""

from dataclasses import dataclass, field
from typing import Any

from engine import InputError
from engine.io.bundle import Bundle
from engine.io.columns import choose_columns
from engine.io.files import Upload
from engine.io.options import ROLES, Options
from engine.io.reading import Reading, interpret, open_bundle

_OF_THE_FILE = ("table", "encoding", "header")
_OF_THE_COLUMNS = (*ROLES, "kind", "scale", "dates")
# What an earlier correction no longer applies to, once an option changes.
_RESETS = dict.fromkeys(_OF_THE_FILE, ("layout", *_OF_THE_COLUMNS)) | {
    "layout": _OF_THE_COLUMNS,
    "rating": ("kind", "scale"),
    "kind": ("scale",),
    "time": ("dates",),
}


@dataclass
class Attempt:
    """After `read`, there is a `reading` or a `refusal`. `options` are the best that is known."""

    files: list[Upload]
    extras: dict[str, Upload] = field(default_factory=dict)
    corrections: dict[str, Any] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    bundle: Bundle | None = None
    reading: Reading | None = None
    refusal: InputError | None = None

    def correct(self, option: str, value: Any) -> None:
        """Set an option. A column that already has another role changes places with this one's."""
        changes = {option: value}
        if option in ("user", "item"):
            other = "item" if option == "user" else "user"
            if getattr(self.options, other) == value:
                changes[other] = getattr(self.options, option)
        stale = _RESETS.get(option, ())
        self.corrections = {k: v for k, v in self.corrections.items() if k not in stale} | changes
        self._forget(files_too=option in _OF_THE_FILE)

    def attach(self, extras: dict[str, Upload]) -> None:
        """Use these further tables."""
        if extras != self.extras:
            self.extras = extras
            self._forget(files_too=True)

    def start_again(self) -> None:
        """Drop every correction."""
        self.corrections = {}
        self._forget(files_too=True)

    def read(self) -> None:
        """Do whatever the last change left to do."""
        if self.reading or self.refusal:
            return
        self.options = Options(**self.corrections)
        try:
            given = Options.checked(self.corrections)
            self.bundle = self.bundle or open_bundle(self.files, given, self.extras)
            self.options = choose_columns(self.bundle.ratings, given)
            self.reading = interpret(self.bundle, given)
            self.options = self.reading.options
        except InputError as refusal:
            self.refusal = refusal.with_traceback(None)

    def _forget(self, *, files_too: bool) -> None:
        self.reading = self.refusal = None
        if files_too:
            self.bundle = None
