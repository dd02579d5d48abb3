"""What the visitor's settings put into a report."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import counted, percent
from dashboard.session import candidates, current, members, store
from dashboard.session.links import link, public_view
from dashboard.session.state import settings
from dashboard.views.group import results
from dashboard.views.group.listing import Listing, title_of
from dashboard.views.guests.rounds import last_round
from dashboard.views.guests.what_if import described
from dashboard.views.report.document import Report
from engine.groups import MEASURES, STRATEGIES, Recommendation
from engine.methods import Method
from engine.predictors import PREDICTORS


def gather(shown: Listing, *, hidden: bool, test: bool) -> Report:
    """The report of the view on show. If names are `hidden`, nothing in it says who is who."""
    now, predictor = settings(), current.predictor()
    listing = anonymous(shown) if hidden else shown
    methods = None
    if test and predictor in PREDICTORS:
        methods = current.tuned(PREDICTORS[predictor]), current.tuned(STRATEGIES[now.strategy])
    return Report(
        listing,
        results.ratings(shown, 0),
        current.decision(now.strategy),
        _circumstances(listing, hidden),
        _settings(listing, hidden),
        *_link(hidden),
        tested=methods,
    )


def anonymous(shown: Listing) -> Listing:
    """The same list for Member 1, Member 2 and so on. Ids stay inside, and are never shown."""
    nameless = tuple(
        member._replace(person=replace(member.person, name=f"Member {n}"), identity="", taste="")
        for n, member in enumerate(shown.members, 1)
    )
    result = shown.result
    if isinstance(result, Recommendation):
        people = [member.person for member in nameless]
        result = replace(result, ballot=replace(result.ballot, people=people))
    return replace(shown, result=result, members=nameless)


def needs_workspace() -> bool:
    """Whether the view rests on an upload, a guest, a what-if, a pick or a vote."""
    data, people = current.dataset(), current.people()
    return bool(
        _rests_on_private_data()
        or members.edits(data, people)
        or members.rounds(data, people)
        or current.answered()
    )


def _rests_on_private_data() -> bool:
    return (
        settings().data in store.uploads()
        or current.predictor() not in PREDICTORS
        or not members.guests().keys().isdisjoint(settings().members)
    )


def _link(hidden: bool) -> tuple[str, str]:
    """The report's link, and how far it reproduces the list."""
    if hidden:
        return "", "None, since it would show who the members are."
    if _rests_on_private_data():
        return "", "None, since the list rests on uploads or guests, which are private."
    if needs_workspace():
        return link(public_view()), "It leaves out what-ifs, picks and votes, which are private."
    return link(public_view()), "It opens this same view."


def _circumstances(listing: Listing, hidden: bool) -> list[str]:
    """What a reader must know before believing the list."""
    data, people, said = listing.data, current.people(), []
    if not hidden:
        said.append(results.who(listing))
    if current.answered():
        said.append("The members were asked, and their own answers replace the predictions.")
    if isinstance(listing.result, Recommendation) and (rounds := members.rounds(data, people)):
        said.append(last_round(listing.result, rounds))
    if edits := members.edits(data, people):
        said.append(f"This is a what-if, with {counted(len(edits), 'changed rating')}.")
    if edits and not hidden:
        by_id = {person.id: person for person in current.seated(what_ifs=False)}
        said += [described(data, by_id[edit.person], edit) for edit in edits]
    return said


def _settings(listing: Listing, hidden: bool) -> dict[str, str]:
    now, data, filters, predictor = settings(), listing.data, current.filters(), current.predictor()

    def method(chosen: Method[Any]) -> str:
        changed = "".join(f", {n} = {v}" for n, v in current.parameters(chosen).items())
        return f"{chosen.label}{changed}. {chosen.summary}"

    def titles(items: Iterable[str]) -> str:
        return "; ".join(title_of(data, item) for item in items)

    sizes = counted(len(data.users), "user"), counted(len(data.items), data.noun)
    people = [" · ".join(filter(None, [m.name, m.identity])) for m in listing.members]
    scores = "An uploaded file of scores" + (
        "" if hidden else f": {current.predictors()[predictor]}"
    )
    if predictor in PREDICTORS:
        scores = method(PREDICTORS[predictor])
    if listing.as_given:
        scores = "The members' own ratings or answers, with any gaps marked."
    strategy = method(STRATEGIES[now.strategy])
    measure = MEASURES[now.satisfaction]
    facts = {
        "Data": f"{data.name}: {', '.join(sizes)}; fingerprint {data.fingerprint[:12]}",
        "Members": ", ".join(people),
        "Scores": scores,
        "Strategy": listing.result.label if now.combine == "profiles" else strategy,
        GLOSSARY["k"].label: str(now.k),
        "Satisfaction": f"{measure.label}. {measure.summary}",
        GLOSSARY["threshold"].label: percent(current.threshold()),
        "Weights": ", ".join(f"{weight:g}×" for weight in current.weights() or ()),
        "Shortlist": titles([*(filters["among"] or ()), *candidates.typed_titles(data, now)]),
        "Genres": ", ".join(filters["genres"]),
        "Years": "–".join(map(str, filters["years"] or ())),
        "Already rated": {True: "Allowed", False: "Left out", None: ""}[now.rated],
        "Vetoed": titles(filters["exclude"]),
        "Earlier picks": titles(past.item for past in members.rounds(data, current.people())),
    }
    return {name: value for name, value in facts.items() if value}
