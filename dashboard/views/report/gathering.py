"""What the visitor's settings put into a report."""

from typing import Any

from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import counted, percent
from dashboard.session import current, members, store
from dashboard.session.links import link, public_view
from dashboard.session.state import settings
from dashboard.views.guests.what_if import described
from dashboard.views.report.document import Report, anonymous
from engine.groups import STRATEGIES, Recommendation
from engine.predictors import PREDICTORS


def gather(result: Recommendation, *, hidden: bool, test: bool) -> Report:
    """The report of the view on show."""
    now, data, people = settings(), result.ballot.data, result.ballot.people
    shown = anonymous(result) if hidden else result
    edits = members.edits(data, people)
    real = {p.id: p for p in members.resolve(data, result.ballot.members, what_ifs=False)}
    what_ifs = [described(data, real[edit.person], edit) for edit in edits]
    if hidden and edits:
        what_ifs = [f"It includes {counted(len(edits), 'changed rating')}."]
    return Report(
        shown,
        current.tuned(PREDICTORS[now.predictor]),
        current.tuned(STRATEGIES[now.strategy]),
        current.decision(now.strategy),
        _settings(shown),
        *_link(result, hidden),
        rounds=members.rounds(data, people),
        what_ifs=what_ifs,
        test=test,
        hidden=hidden,
    )


def needs_workspace(result: Recommendation) -> bool:
    """Whether the view rests on an upload, a guest, a what-if or a pick."""
    data, people = result.ballot.data, result.ballot.people
    return bool(
        settings().data in store.uploads()
        or members.guests().keys() & set(result.ballot.members)
        or members.edits(data, people)
        or members.rounds(data, people)
    )


def _link(result: Recommendation, hidden: bool) -> tuple[str, str]:
    """The report's link, and how far it reproduces the list."""
    if settings().data in store.uploads():
        return "", "None, since the data is private. Upload it and use the settings above."
    if hidden:
        return "", "None, since it would show who the members are."
    if members.guests().keys() & set(result.ballot.members):
        return "", "None, since the guests' ratings are private to a workspace."
    if needs_workspace(result):
        return link(public_view()), "It leaves out the what-ifs and picks, which are private."
    return link(public_view()), "It opens this same view."


def _settings(result: Recommendation) -> dict[str, str]:
    now, data, filters = settings(), result.ballot.data, current.filters()

    def method(registry: Any, key: str) -> str:
        changed = "".join(f", {n} = {v}" for n, v in current.parameters(registry[key]).items())
        return f"{registry[key].label}{changed}. {registry[key].summary}"

    def titles(items: Any) -> str:
        return "; ".join(data.labels[data.positions(items)])

    sizes = counted(len(data.users), "user"), counted(len(data.items), data.noun)
    earlier = [item for (item,) in current.decision(now.strategy)["earlier"]]
    facts = {
        "Data": f"{data.name}: {', '.join(sizes)}; fingerprint {data.fingerprint[:12]}",
        "Members": ", ".join(person.name for person in result.ballot.people),
        GLOSSARY["predictor"].label: method(PREDICTORS, now.predictor),
        GLOSSARY["strategy"].label: method(STRATEGIES, now.strategy),
        "Combined": "As one merged profile" if now.combine == "profiles" else "",
        GLOSSARY["k"].label: str(now.k),
        GLOSSARY["threshold"].label: percent(now.threshold),
        "Weights": ", ".join(f"{weight:g}×" for weight in current.weights() or ()),
        "Genres": ", ".join(filters["genres"]),
        "Years": "–".join(map(str, filters["years"] or ())),
        "Already rated": "Allowed" if now.rated else "Left out",
        "Vetoed": titles(filters["exclude"]),
        "Earlier picks": titles(earlier),
    }
    return {name: value for name, value in facts.items() if value}
