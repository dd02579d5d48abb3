"""One typed object holds all that a view depends on, and round-trips through a link."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from dashboard.session.settings.compare import CompareSettings
from dashboard.session.settings.data import DataSettings
from dashboard.session.settings.experiments import ExperimentsSettings
from dashboard.session.settings.fields import decode, encode
from dashboard.session.settings.learn import LearnSettings
from dashboard.session.settings.people import PeopleSettings
from dashboard.session.settings.shared import SharedSettings
from dashboard.session.settings.timeline import TimelineSettings
from dashboard.session.settings.vote import VoteSettings


@dataclasses.dataclass(frozen=True)
class Settings(
    PeopleSettings,
    VoteSettings,
    DataSettings,
    LearnSettings,
    ExperimentsSettings,
    TimelineSettings,
    CompareSettings,
    SharedSettings,
):
    """Every page's settings."""

    def changed(self, **changes: Any) -> "Settings":
        """A copy with these changes. Another data set resets whatever named the old one's parts."""
        if changes.get("data", self.data) != self.data:
            changes = {f.name: f.default for f in _FIELDS if f.metadata["per_data"]} | changes
        return dataclasses.replace(self, **changes)

    def subject(self) -> "Settings":
        """The data, the people and their strategy, with every other setting at its default."""
        return Settings(**{name: value for name, value in vars(self).items() if name in _SUBJECT})

    def to_query(self) -> dict[str, list[str]]:
        """The query parameters for whatever differs from the defaults."""
        values = ((f, getattr(self, f.name)) for f in _FIELDS)
        return {f.name: encode(value) for f, value in values if value != f.default}

    @classmethod
    def from_query(cls, query: Mapping[str, list[str]]) -> tuple["Settings", list[str]]:
        """The settings in a link, and the keys whose values could not be read."""
        values, mangled = {}, []
        for declared in _FIELDS:
            if declared.name in query:
                try:
                    values[declared.name] = decode(declared, query[declared.name])
                except ValueError:
                    mangled.append(declared.name)
        return cls(**values), mangled


_FIELDS = dataclasses.fields(Settings)
_SUBJECT = "data", "members", "group", "party", "arrived", "strategy"
