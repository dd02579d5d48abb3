"""Naming each community by what sets it apart."""

from collections import Counter
from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.data.dataset import Dataset
from engine.network.links import entry_rows
from engine.network.snapshot import Snapshot

_TITLE_LENGTH = 28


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
    """A distinct name for each community, such as "1990s Action · Speed", over its whole life.

    A decade is named when most members share it. A genre is named when it is common inside and
    clearly commoner than in the rest of the network. The title is that of a member with those
    traits: well known, long in the community, and short enough to show whole if possible.
    """
    community = np.concatenate([snapshot.community for snapshot in snapshots])
    if not len(community):
        return {}
    items, nodes = np.unique(np.concatenate([s.items for s in snapshots]), return_inverse=True)
    fame = np.concatenate([s.popularity / s.popularity.max(initial=1) for s in snapshots])
    members = sparse.csr_array((np.ones(len(nodes)), (community, nodes)))
    standing = sparse.csr_array((fame, (community, nodes))).data * np.sqrt(members.data)
    genres, decades, artists = _traits(data, items)
    eras = _telling(members, *decades, least=0.55, most=1)
    styles = _telling(members, *genres, least=0.3, most=2)
    makers = _telling(members, *artists, least=0.4, most=1)
    titles = data.details["title"].to_numpy()[items]
    titles = np.where(titles == "", data.labels[items], titles)
    whole = np.array([len(title) <= _TITLE_LENGTH for title in titles])
    found, uses = {}, Counter[str]()
    for number, (era, style, maker) in enumerate(zip(eras, styles, makers, strict=True)):
        own = slice(*members.indptr[number : number + 2])
        nodes, kind = members.indices[own], style if style.words else maker
        merit = standing[own] * 4.0 ** (era.held + kind.held) * (1 + whole[nodes])
        trait = f"{era.words} {kind.words}".strip()
        best = map(_short, titles[nodes[np.argsort(-merit, kind="stable")[:5]]])
        title = min(best, key=uses.__getitem__)
        name = f"{trait} · {title}" if trait else f"Around {title}"
        uses.update([title, name])
        found[number] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return found


class _Telling(NamedTuple):
    """A community's telling traits in words, and how many of them each member has."""

    words: str
    held: np.ndarray


def _telling(
    members: sparse.csr_array, traits: sparse.csr_array, labels: np.ndarray, least: float, most: int
) -> list[_Telling]:
    """For each community, up to `most` traits that at least a share `least` of it has."""
    counts, sizes = members @ traits, members.sum(axis=1)
    usual = counts.sum(axis=0) / sizes.sum()
    words, named = [], np.full((len(sizes), most), -1)
    for number, size in enumerate(sizes):
        own = slice(*counts.indptr[number : number + 2])
        columns, shares = counts.indices[own], counts.data[own] / size
        lift = shares / usual[columns]
        best = np.lexsort((columns, -shares * np.log(lift)))
        best = columns[best[((shares >= least) & (lift >= 1.25))[best]][:most]]
        named[number, : len(best)] = best
        words.append(" & ".join(labels[best]))
    theirs = traits[members.indices]
    rows = entry_rows(theirs)
    hits = (named[entry_rows(members)[rows]] == theirs.indices[:, None]).any(axis=1)
    held = np.split(np.bincount(rows, hits, members.nnz), members.indptr[1:-1])
    return [_Telling(w[:1].upper() + w[1:], h) for w, h in zip(words, held, strict=True)]


def _short(title: str) -> str:
    words = shorten(title, _TITLE_LENGTH, placeholder="…")
    return words if words != "…" else title[: _TITLE_LENGTH - 1] + "…"
