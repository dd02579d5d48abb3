"""Whether ten answers, an imported history and a second round serve guests well."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

import numpy as np

import engine
from benchmarks.harness import Row, data_sets
from engine import groups
from engine.data import Dataset, Person
from engine.evaluation.ranking import ranking
from engine.guests import Questionnaire, Titles, telling_items
from engine.guests.elicitation import ASKABLE
from engine.predictors import PREDICTORS, Model

_RATED, _K = 10, 10
_ON_SHOW = 3
"""The form shows this many questions, so each is chosen without the two answers before it."""
_NEWCOMERS = 300
_HIDDEN_SHARE = 0.25
_COMPARED = 100
_GROUPS, _GUESTS = 200, 4

Answers = dict[str, float | None]
Interview = Callable[[Mapping[str, float]], Answers]
"""From all that a newcomer could rate to what they answer, until they have rated ten items."""


def run() -> Iterator[Row]:
    """Newcomers are users whom the model never saw, answering with their real ratings."""
    sets = data_sets("films", "ml-100k", "ml-1m-half")
    for name, data in sets:
        yield from _questions(name, data)
    films = sets[0][1]
    yield from _winners(films)
    for name, other in sets[1:]:
        yield _matching(films, name, other)
    for name, data in data_sets("films", "music"):
        for predictor in PREDICTORS if name == "films" else ["match"]:
            yield _as_guest(name, data, predictor)
    yield _second_round(films)


def _following(questions: Questionnaire) -> Interview:
    def interview(known: Mapping[str, float]) -> Answers:
        answers: Answers = {}
        shown = questions.next_items(answers, _ON_SHOW)
        while shown and len(known.keys() & answers) < _RATED:
            item = shown.pop(0)
            answers[item] = known.get(item)
            shown += questions.next_items(answers, skip=shown)
        return answers

    return interview


def _in_order(order: list[str]) -> Interview:
    def interview(known: Mapping[str, float]) -> Answers:
        rated = np.cumsum([item in known for item in order])
        return {item: known.get(item) for item in order[: np.searchsorted(rated, _RATED) + 1]}

    return interview


def _questions(name: str, data: Dataset) -> Iterator[Row]:
    """Two tests, in neither of which the items judged depend on what was asked."""
    random = np.random.default_rng(0)
    rows = random.choice(len(data.users), _NEWCOMERS, replace=False)
    train = data.subset(~np.isin(data.rows, rows))
    model, newcomers = engine.fit(train), data.people(data.users[rows])
    askable = train.most_rated(ASKABLE)
    ours, theirs = _following(Questionnaire(train)), _in_order(data.items[askable].tolist())
    hidden = [random.random(len(person.ratings)) < _HIDDEN_SHARE for person in newcomers]
    tests = {
        "the likes that cannot be asked about": [(p, p, askable) for p in newcomers],
        "a hidden quarter of all likes": [
            (p.subset(~mask), p.subset(mask), p.item_positions[~mask])
            for p, mask in zip(newcomers, hidden, strict=True)
        ],
    }
    for truth, cases in tests.items():
        found, beside = (
            np.array([_trial(model, way, *c) for c in cases]) for way in (ours, theirs)
        )
        asked = np.median(found[:, 1]), np.median(beside[:, 1])
        work = f"nDCG@10 after ten ratings, on {truth}"
        note = "median questions: {:.0f} against {:.0f}".format(*asked)
        means = float(np.nanmean(found[:, 0])), float(np.nanmean(beside[:, 0]))
        yield Row(work, name, means[0], "the most rated items", means[1], 1.1, "", False, note)


def _trial(
    model: Model, interview: Interview, known: Person, truth: Person, barred: np.ndarray
) -> tuple[float, int]:
    """One newcomer's nDCG, and how many questions it took."""
    data = model.data
    answers = interview(_by_id(data, known))
    guest = data.guest("Guest", {item: r for item, r in answers.items() if r is not None})
    wanted = np.zeros(len(data.items), dtype=bool)
    wanted[truth.item_positions[truth.ratings >= data.scale.liked]] = True
    values = model.score([guest]).values[0]
    values[barred], wanted[barred] = -1, False
    hits = wanted[np.argsort(-values, kind="stable")[:_K]]
    return ranking(hits[None], wanted.sum()[None], _K).ndcg[0], len(answers)


def _winners(data: Dataset) -> Iterator[Row]:
    """Four guests answer the first ten questions. How often does the commonest winner win?"""
    model, first = engine.fit(data), telling_items(data)[:_RATED]
    random = np.random.default_rng(0)
    taps = {
        "each taps at random": random.integers(1, 6, (_GROUPS, _GUESTS, _RATED)),
        "all give the same 3s and 5s": random.choice([3, 5], (_GROUPS, 1, _RATED)).repeat(
            _GUESTS, 1
        ),
    }
    for how, tables in taps.items():
        winners: Counter[str] = Counter()
        for table in tables:
            guests = [
                data.guest(str(n), dict(zip(first, r, strict=True))) for n, r in enumerate(table)
            ]
            winners.update(engine.recommend(model, guests, k=1).items)
        work, note = f"Wins of the commonest winner, {how}", f"{len(winners)} different winners"
        yield Row(work, data.name, max(winners.values()), "all", _GROUPS, None, "groups", note=note)


def _by_id(data: Dataset, person: Person) -> dict[str, float]:
    return dict(zip(data.items[person.item_positions], person.ratings.tolist(), strict=True))


def _as_guest(name: str, data: Dataset, predictor: str) -> Row:
    """How much of a user's own top ten they get when their ratings are entered as a guest's."""
    model, shared = engine.fit(data, predictor), []
    users = np.random.default_rng(0).choice(data.users, _COMPARED, replace=False)
    for person in data.people(users):
        guest = data.guest("Guest", _by_id(data, person))
        own, theirs = (set(engine.recommend(model, [who]).items) for who in (person, guest))
        shared.append(len(own & theirs))
    work, note = f"Own top ten as a guest, {predictor}", f"least {min(shared)}"
    return Row(work, name, float(np.mean(shared)), "as a user", 10, 0.8, "items", False, note)


def _second_round(data: Dataset) -> Row:
    """Groups of five take the top pick. What does the next one give whoever got the least?"""
    model, got = engine.fit(data), []
    for seed in range(_COMPARED):
        ballot = groups.ballot(model, engine.form_group(data, 5, "random", seed))
        first = groups.decide(ballot, k=1)
        nexts = (
            groups.decide(ballot, key, 1, earlier=[first.items]) for key in ("sdaa", "average")
        )
        got.append([(n.satisfied[first.satisfied.argmin()], n.group_satisfaction) for n in nexts])
    (ours, our_mean), (theirs, their_mean) = np.mean(got, axis=0).tolist()
    note = f"the group's mean: {our_mean:.3f} against {their_mean:.3f}"
    work = "The loser's satisfaction in the next round"
    return Row(work, data.name, ours, "Average", theirs, None, "share", False, note)


def _matching(data: Dataset, name: str, other: Dataset) -> Row:
    """Another catalogue's titles and years stand in for an export's."""
    titles, exact = Titles(data), set(data.labels)
    rows = other.details[["title", "year"]].to_numpy()
    found = [titles.find(title, year) for title, year in rows]
    matched = sum(match.item is not None for match in found)
    same = sum(label in exact for label in other.labels)
    note = f"of {len(found):,}"
    work = "Titles matched to the film sample"
    return Row(work, name, matched, "exact title and year", same, None, "titles", False, note)
