"""The default rule: link the items that the same kind of people like.

Any two items share few people, so counting them is mostly noise. Correspondence analysis of the
table of people × liked items instead finds the few tastes in which people differ most. Each item
gets a place among those tastes, and is linked to the items nearest to it.

The constants were chosen for the agreement between halves of the users, on `films`, MovieLens
100K and half of MovieLens 1M together. `python -m benchmarks communities` measures it.
"""

import numpy as np
from scipy import sparse

from engine._sparse import randomized_svd
from engine.network.evidence import Linked, Margins
from engine.network.links import Links, scramble
from engine.network.records import Records
from engine.network.windows import Window

LINKS = 6
"""The links that an item keeps, unless another number is asked for."""
MOST_ITEMS = 600
"""A window's most rated items. Thinner ones make the halves agree less, and crowd the picture."""
MOST_PEOPLE = 10_000
"""Past this, a sample places the items nearly as well, and keeps the table to 24 MB."""

_LIKING = [0.25, 0.5, 0.75, 1], [0, 0.5, 1, 1.2]
"""Places on the rating scale (2, 3, 4 and 5 stars of 1–5), and what a rating there counts for."""
_MEMORY = 0.6
"""What a rating from before the window counts for. With none, halves of `films` hardly agree."""
_TASTES = 12
"""Dimensions kept. From 8 to 20 did about as well."""
_TASTE_POWER = 0.75
"""A taste counts by its eigenvalue to this power, so that faint and noisy ones count less."""
_SHRINKAGE = 0.5
"""The share of the mean item's total that is added to each, so that rare items set no taste."""
_NEIGHBOURHOOD, _NEIGHBOURHOOD_SHARE = 40, 1 / 5
"""How many items count as near one, and the share of a small catalogue that may."""
_ONCE_STRONG, _FADED = 0.2, 0.3
"""A taste is forgotten if it once explained this much of people's choices, and now explains under
this share of that. Planted tastes explain about 0.5, and chance differences under 0.15."""


def link_by_taste(records: Records, window: Window, edges: np.ndarray, links: int) -> Linked:
    """One window's graph. `edges` are the times that divide the history into periods."""
    recent = records.during(window)
    popularity = np.bincount(recent.items, minlength=len(records.data.items))
    rated = int(np.count_nonzero(popularity))
    shortlist = np.argsort(-popularity, kind="stable")[: min(rated, MOST_ITEMS)]
    likes, items, sampled = _likes(records, window, shortlist)

    people, rows = _renumbered(likes.users, len(records.data.users))
    columns = _renumbered(likes.items, len(popularity))[1]
    is_recent = np.ones(len(rows), bool) if window.end is None else window.holds(likes.times)
    table = np.zeros((len(people), len(items)), np.float32)
    table[rows, columns] = _liking(likes) * np.where(is_recent, 1, _MEMORY)

    pairs, closeness = np.empty((0, 2), dtype=int), np.empty(0)
    if len(items) > 1:
        association, item_scale = _association(table)
        strengths, tastes = (
            part[..., :_TASTES] for part in randomized_svd(association, 2 * _TASTES)
        )
        if len(strengths) and is_recent.any() and not is_recent.all():
            scores = tastes * item_scale[:, None]
            faded = _faded(scores, columns, rows, likes.periods(edges), is_recent)
            tastes = tastes - tastes @ faded @ faded.T
        pairs, closeness = _nearest(tastes * strengths**_TASTE_POWER, association > 0, links)

    fans = np.packbits(table.T > 0, axis=1)
    in_common = np.bitwise_count(fans[pairs[:, 0]] & fans[pairs[:, 1]]).sum(axis=1, dtype=np.int32)
    graph = Links.between(items[pairs], closeness, in_common)
    active = np.bincount(recent.users, minlength=len(records.data.users)) > 0
    return Linked(
        graph,
        popularity[graph.items],
        rated,
        people=int(active.sum()),
        earlier_people=int(np.count_nonzero(~active[people])),
        margins=Margins(np.bincount(np.bincount(rows)), items, np.bincount(columns)),
        shortlisted=rated > MOST_ITEMS,
        sampled=sampled,
    )


def _likes(
    records: Records, window: Window, shortlist: np.ndarray
) -> tuple[Records, np.ndarray, float]:
    """The likes of the shortlist up to the window's end, their items, and the share sampled."""
    listed = np.zeros(len(records.data.items), dtype=bool)
    listed[shortlist] = True
    wanted = listed[records.items]
    if window.end is not None:
        wanted &= window.with_past().holds(records.times)
    people = np.flatnonzero(np.bincount(records.users[wanted]))
    sampled = min(MOST_PEOPLE / max(len(people), 1), 1)
    if sampled < 1:
        wanted &= (scramble(records.user_hashes) < sampled)[records.users]
    likes = records.only(np.flatnonzero(wanted))
    liked = _liking(likes) > 0
    # One person's liking says nothing of which kind of people an item draws.
    shared = np.bincount(likes.items[liked], minlength=len(listed)) > 1
    return likes.only(liked & shared[likes.items]), np.flatnonzero(shared), sampled


def _liking(records: Records) -> np.ndarray:
    """What each rating counts for. A play or a pick counts as one like, however often repeated."""
    data = records.data
    if data.kind != "ratings" or data.scale.low == data.scale.high:
        return np.ones(len(records.values))
    return np.interp((records.values - data.scale.low) / data.scale.span, *_LIKING)


def _renumbered(values: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique(values, return_inverse=True)` for integers under `limit`, without a sort."""
    present = np.bincount(values, minlength=limit) > 0
    return np.flatnonzero(present), (present.cumsum(dtype=np.int32) - 1)[values]


def _association(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Items × items: RᵀR, for the residuals R = (X − ab/n) / √(ab) of people × items.

    Here a and b are the totals of the rows and columns, and n that of the table. Also returns
    each item's divisor, inverted.
    """
    item_totals = table.sum(axis=0)
    scaled = table / np.sqrt(table.sum(axis=1, keepdims=True))
    association = scaled.T @ scaled
    by_chance = np.outer(item_totals, item_totals / item_totals.sum())
    association -= by_chance
    association[np.abs(association) < 1e-4 * by_chance] = 0  # only rounding error
    item_scale = 1 / np.sqrt(item_totals + _SHRINKAGE * item_totals.mean())
    association *= np.outer(item_scale, item_scale)
    return association, item_scale


def _faded(
    scores: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    periods: np.ndarray,
    is_recent: np.ndarray,
) -> np.ndarray:
    """Tastes × directions: those that used to divide people, and in this window no longer do.

    Without this, memory would keep two communities apart long after their audiences had merged.
    """
    (once, once_total), (now, now_total) = (
        _covariances(scores, columns[part], rows[part], periods[part])
        for part in (~is_recent, is_recent)
    )
    losses, directions = np.linalg.eigh(once - now)

    def along(covariance: np.ndarray) -> np.ndarray:
        return np.einsum("ik,ij,jk->k", directions, covariance, directions)

    explained_once = along(once) / (along(once_total) + 1e-12)
    explained_now = along(now) / (along(now_total) + 1e-12)
    gone = (explained_once > _ONCE_STRONG) & (explained_now < _FADED * explained_once)
    return directions[:, gone & (losses > 0)].astype(np.float32)


def _covariances(
    scores: np.ndarray, columns: np.ndarray, rows: np.ndarray, periods: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of the items' `scores`: between two likes by one person in one period, and of one like.

    Their ratio is the intraclass correlation. Each period is centred on its own mean, since a
    change in what everyone chooses divides nobody.
    """
    count = periods.max() + 1
    baskets, basket = _renumbered(rows * count + periods, 0)
    sizes, period = np.bincount(basket), baskets % count
    shape = len(baskets), len(scores)
    contents = sparse.coo_array((np.ones(len(basket), np.float32), (basket, columns)), shape)
    sums = contents @ scores
    in_period = np.eye(count, dtype=np.float32)[period]
    means = (in_period.T @ sums / np.maximum(sizes @ in_period, 1)[:, None])[period]

    def squares(weights: np.ndarray) -> np.ndarray:
        """The sum over the likes of (score − mean)(score − mean)ᵀ, times the basket's weight."""
        crossed = (sums.T * weights) @ means
        own = (scores.T * (contents.T @ weights)) @ scores
        return own - crossed - crossed.T + (means.T * (weights * sizes)) @ means

    weights = (sizes > 1) / np.maximum(sizes - 1, 1)
    centred = sums - sizes[:, None] * means
    between = (centred.T * weights) @ centred - squares(weights)
    paired = max(sizes[sizes > 1].sum(), 1)
    return between / paired, squares(np.ones(len(sizes))) / len(basket)


def _nearest(places: np.ndarray, allowed: np.ndarray, links: int) -> tuple[np.ndarray, np.ndarray]:
    """Each item's `links` best partners among the `allowed`, as distinct pairs, with their cosines.

    The best partners are those with most near items in common (Jarvis and Patrick 1973). That is
    steadier than the cosine itself, which only breaks ties.
    """
    size = len(places)
    unit = places / (np.linalg.norm(places, axis=1, keepdims=True) + 1e-12)
    cosines = unit @ unit.T
    links = min(links, size - 1)
    reach = max(min(_NEIGHBOURHOOD, round(size * _NEIGHBOURHOOD_SHARE)), links + 1)
    near = (cosines >= np.sort(cosines, axis=1)[:, [-reach]]).astype(np.float32)
    merit = near @ near.T / reach + 0.1 * cosines
    merit -= np.float32(2) * ~(allowed & (cosines > 0))  # not set to 0, as ties slow a partition
    np.fill_diagonal(merit, -2)
    others = np.argpartition(merit, -links, axis=1)[:, -links:].ravel()
    own = np.repeat(np.arange(size), links)
    keys = np.minimum(own, others) * size + np.maximum(own, others)
    pairs = np.column_stack(np.divmod(np.unique(keys[merit[own, others] > 0]), size))
    return pairs, np.minimum(cosines[pairs[:, 0], pairs[:, 1]], 1)
