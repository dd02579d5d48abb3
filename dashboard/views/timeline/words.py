"""The timeline in sentences: the page's finding, and the caption of each snapshot."""

from collections import Counter
from collections.abc import Iterable

from dashboard.components import text
from engine.network import Event, Timeline
from engine.text.nouns import words

_CLEAR, _FAINT = 0.1, 0.02
"""How far modularity must stand above its baseline to count as clear, and as anything at all."""


def finding(timeline: Timeline) -> tuple[str, ...]:
    """The sentence that the page opens on, then the phrases to pick out."""
    nouns = f"{timeline.data.noun}s"
    table = timeline.table().dropna(subset="modularity")
    if table.empty:
        return (f"With these settings no two {nouns} are linked.",)
    usual = table[["communities", "modularity", "baseline"]].median()
    found = text.counted(round(usual["communities"]), "community", "communities")
    found = found if len(table) == 1 else f"about {found}"
    margin = usual["modularity"] - usual["baseline"]
    verdict = (
        "clearly tighter than chance"
        if margin >= _CLEAR
        else "a little tighter than chance"
        if margin >= _FAINT
        else "no tighter than chance"
    )
    scores = f"modularity {usual['modularity']:.2f}, against {usual['baseline']:.2f} shuffled"
    scores = scores if len(table) == 1 else f"typical {scores}"
    chosen = words(timeline.data).verb
    sentence = f"The {nouns} that people {chosen} together form {found}, {verdict} ({scores})."
    kinds = Counter(event.kind for event in timeline.events)
    if changes := [text.counted(kinds[kind], kind) for kind in ("merge", "split") if kinds[kind]]:
        sentence += f" Play to see {text.listed(changes)}."
    return sentence, found, verdict


def ranked(events: Iterable[Event]) -> list[Event]:
    """Merges and splits before the rest, and the largest first."""
    return sorted(events, key=lambda event: (event.kind not in ("merge", "split"), -event.size))


def main_event(timeline: Timeline, step: int) -> str:
    """The sentence of the step's first-ranked event, if it has any."""
    events = ranked(event for event in timeline.events if event.step == step)
    return events[0].sentence if events else ""


def hint(timeline: Timeline) -> str:
    """How to read the picture."""
    return (
        f"A dot is one {timeline.data.noun}, linked to those that people "
        f"{words(timeline.data).verb} with it. Click a dot or a name for more."
    )
