"""Naming each community by what sets it apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from textwrap import shorten
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.data.dataset import Dataset
from engine.network.links import entry_rows
from engine.network.snapshot import Snapshot

_TITLE_LENGTH = 28
"""What fits on one line of a legend."""
# The next four were set by reading the names that they give on `films` and `music`.
_LEAST_SHARES = 0.45, 0.55, 0.4
"""The share of a community that must have a genre, a decade or an artist, over its life."""
_DIP = 0.9
"""In no snapshot may the share fall under this much of that, by popularity or by head."""
_LIFT = 1.4
"""How many times commoner a trait must be inside than in the whole network."""
_TYPICAL = 4
"""For the title, each named trait that an item has is worth being this many times better known."""


def trait_matrix(data: Dataset, items: np.ndarray) -> sparse.csr_array:
    """These items × their genres, decades and artists, 1 where an item has the trait."""
    return sparse.hstack([matrix for matrix, _ in _traits(data, items)], format="csr")


def _traits(data: Dataset, items: np.ndarray) -> list[tuple[sparse.csr_array, np.ndarray]]:
    """For genres, decades and artists in turn: items × values, and the values' names."""
    details = data.details.iloc[items]
    decades = [() if np.isnan(year) else (f"{year // 10 * 10:.0f}s",) for year in details["year"]]
    artist = details.get("artist", [None] * len(items))
    artists = [(a,) if isinstance(a, str) and a else () for a in artist]
    found = []
    for values in details["genres"].tolist(), decades, artists:
        flat = np.array([value for own in values for value in own], dtype=object)
        columns, labels = pd.factorize(flat, sort=True)
        parts = np.ones(len(flat)), columns, np.cumsum([0, *map(len, values)])
        found.append((sparse.csr_array(parts, shape=(len(items), len(labels))), labels))
    return found


def names(data: Dataset, snapshots: Sequence[Snapshot]) -> dict[int, str]:
    """A distinct name for each community, such as "1990s Action · Speed", true for its whole life.

    The title is that of a well-known item that is a member in every snapshot. The words before
    it are traits that set the community apart in every snapshot. The largest communities choose
    first, and no two that live at the same time get the same words.
    """
    community = np.concatenate([snapshot.community for snapshot in snapshots])
    if not len(community):
        return {}
    steps = np.repeat(np.arange(len(snapshots)), [len(s.community) for s in snapshots])
    positions = np.concatenate([snapshot.item_positions for snapshot in snapshots])
    items, nodes = np.unique(positions, return_inverse=True)
    popularity = np.concatenate([s.popularity / s.popularity.max(initial=1) for s in snapshots])
    stays = sparse.csr_array((np.ones(len(nodes)), (community, nodes)))
    standing = sparse.csr_array((popularity, (community, nodes))).data

    # A row for each community in each snapshot, in order of community.
    lives, row = np.unique(community * len(snapshots) + steps, return_inverse=True)
    members = sparse.csr_array((popularity, (row, nodes)))
    owner, when = np.divmod(lives, len(snapshots))
    genres, decades, artists = (
        _distinctive(members, owner, *traits, least)
        for traits, least in zip(_traits(data, items), _LEAST_SHARES, strict=True)
    )
    titles = data.details["title"].to_numpy()[items]
    titles = np.where(titles == "", data.labels[items], titles)
    fits = np.array([len(title) <= _TITLE_LENGTH for title in titles])

    found, uses = {}, Counter[str]()
    alive_with: dict[frozenset[str], set[int]] = defaultdict(set)
    for number in np.argsort(-stays.sum(axis=1), kind="stable").tolist():
        life = set(when[slice(*np.searchsorted(owner, [number, number + 1]))].tolist())
        choices = _phrases(decades[number], genres[number], artists[number])
        phrase = next((p for p in choices if alive_with[_labels(p)].isdisjoint(life)), ())
        alive_with[_labels(phrase)] |= life
        own = slice(*stays.indptr[number : number + 2])
        lifelong = stays.data[own] == len(life)
        nodes = stays.indices[own][lifelong]
        merit = standing[own][lifelong] * (1 + fits[nodes])
        for trait in phrase:
            merit[np.isin(nodes, trait.holders)] *= _TYPICAL
        best = map(_short, titles[nodes[np.argsort(-merit, kind="stable")[:5]]])
        title = min(best, key=uses.__getitem__)
        name = f"{_words(phrase)} · {title}" if phrase else f"Around {title}"
        uses.update([title, name])
        found[number] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return dict(sorted(found.items()))


class _Trait(NamedTuple):
    """A genre, decade or artist, and the nodes that have it."""

    label: str
    holders: np.ndarray
    is_decade: bool = False


def _distinctive(
    members: sparse.csr_array,
    owner: np.ndarray,
    traits: sparse.csr_array,
    labels: np.ndarray,
    least: float,
) -> list[list[_Trait]]:
    """For each community, the traits that set it apart, the most telling first.

    `members` has a row for each community in each snapshot, and `owner` says whose each row is.
    Members count by their popularity, since a reader judges a name by the titles that they know.
    """
    counts, sizes = members @ traits, members.sum(axis=1)
    usual = counts.sum(axis=0) / sizes.sum()
    rows = entry_rows(counts)
    shares = counts.data / sizes[rows]
    by_head = (members.sign() @ traits).data / np.diff(members.indptr)[rows]
    cells, shape = (owner[rows], counts.indices), (owner[-1] + 1, len(labels))
    lifespans = np.bincount(owner)[owner[rows]]
    mean = sparse.csr_array((shares / lifespans, cells), shape)
    lasting = sparse.csr_array(
        ((np.minimum(shares, by_head) >= _DIP * least) / lifespans, cells), shape
    )
    lift = mean.data / usual[mean.indices]
    telling = np.flatnonzero((mean.data >= least) & (lasting.data > 1 - 1e-6) & (lift >= _LIFT))
    telling = telling[np.argsort(-(mean.data * np.log(lift))[telling], kind="stable")]
    by_trait = traits.tocsc()
    found: list[list[_Trait]] = [[] for _ in range(shape[0])]
    for number, column in zip(entry_rows(mean)[telling], mean.indices[telling], strict=True):
        holders = by_trait.indices[slice(*by_trait.indptr[column : column + 2])]
        found[number].append(_Trait(labels[column], holders))
    return found


def _phrases(
    decades: list[_Trait], genres: list[_Trait], artists: list[_Trait]
) -> list[tuple[_Trait, ...]]:
    """The ways to describe a community, the best first."""
    era = tuple(decade._replace(is_decade=True) for decade in decades[:1])
    kinds = [*combinations(genres[:3], 2), *combinations(genres[:3] + artists[:1], 1), ()]
    return [era + kind for kind in kinds if era + kind]


def _labels(phrase: tuple[_Trait, ...]) -> frozenset[str]:
    """The same two genres in another order are the same words."""
    return frozenset(trait.label for trait in phrase)


def _words(phrase: tuple[_Trait, ...]) -> str:
    kinds = " & ".join(trait.label for trait in phrase if not trait.is_decade)
    era = [trait.label for trait in phrase if trait.is_decade]
    return " ".join([*era, kinds[:1].upper() + kinds[1:]]).strip()


def _short(title: str) -> str:
    words = shorten(title, _TITLE_LENGTH, placeholder="…")
    return words if words != "…" else title[: _TITLE_LENGTH - 1] + "…"
