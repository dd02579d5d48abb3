"""Naming each community by what sets it apart."""

from collections import Counter
from collections.abc import Sequence
from textwrap import shorten

import numpy as np
import pandas as pd
from scipy import sparse

from engine.data.dataset import Dataset
from engine.network.snapshot import Snapshot

_TITLE_LENGTH = 28


def trait_matrix(data: Dataset, items: np.ndarray) -> sparse.csr_array:
    """These items × their genres, decades and artists, 1 where an item has the trait."""
    return sparse.hstack([matrix for matrix, _ in _traits(data, items)], format="csr")


def _traits(data: Dataset, items: np.ndarray) -> list[tuple[sparse.csr_array, np.ndarray]]:
    """For genres, decades and artists in turn: items × values, and the values' names."""
    details = data.details.iloc[items]
    decades = [() if np.isnan(year) else (f"{year // 10 * 10:.0f}s",) for year in details["year"]]
    artists = [(a,) if isinstance(a, str) and a else () for a in details.get("artist", decades)]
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
    clearly commoner than in the rest of the network. The title is the most rated member's.
    """
    community = np.concatenate([snapshot.community for snapshot in snapshots])
    if not len(community):
        return {}
    items, nodes = np.unique(np.concatenate([s.items for s in snapshots]), return_inverse=True)
    popularity = np.concatenate([snapshot.popularity for snapshot in snapshots])
    members = sparse.csr_array((np.ones(len(nodes)), (community, nodes)))
    fame = sparse.csr_array((popularity, (community, nodes)))
    by_genre, by_decade, by_artist = _traits(data, items)
    genres = _telling(members, *by_genre, least=0.3, most=2)
    eras = _telling(members, *by_decade, least=0.55, most=1)
    artists = _telling(members, *by_artist, least=0.4, most=1)
    titles, found = data.details["title"].to_numpy()[items], {}
    uses: Counter[str] = Counter()
    for number in range(members.shape[0]):
        own = slice(*fame.indptr[number : number + 2])
        trait = " ".join(filter(None, [eras[number], genres[number] or artists[number]]))
        options = []
        for node in fame.indices[own][np.argsort(-fame.data[own], kind="stable")[:3]]:
            title = _short(titles[node] or data.labels[items[node]])
            options.append(f"{trait} · {title}" if trait else f"Around {title}")
        name = min(options, key=uses.__getitem__)
        uses[name] += 1
        found[number] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return found


def _telling(
    members: sparse.csr_array, traits: sparse.csr_array, labels: np.ndarray, least: float, most: int
) -> list[str]:
    """For each community, up to `most` traits that at least a share `least` of it has."""
    counts, sizes = members @ traits, members.sum(axis=1)
    usual = counts.sum(axis=0) / sizes.sum()
    found = []
    for number, size in enumerate(sizes):
        own = slice(*counts.indptr[number : number + 2])
        columns, shares = counts.indices[own], counts.data[own] / size
        lift = shares / usual[columns]
        best = np.lexsort((columns, -shares * np.log(lift)))
        best = best[((shares >= least) & (lift >= 1.25))[best]][:most]
        words = " & ".join(labels[columns[best]])
        found.append(words[:1].upper() + words[1:])
    return found


def _short(title: str) -> str:
    words = shorten(title, _TITLE_LENGTH, placeholder="…")
    return words if words != "…" else title[: _TITLE_LENGTH - 1] + "…"
