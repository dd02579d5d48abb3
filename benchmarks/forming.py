"""Forming one group from data that is already loaded, beside grouprec."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import engine
from benchmarks.harness import Row, data_sets, timed
from engine.groups import cohesiveness


def run() -> Iterator[Row]:
    """Our first call also builds the taste space, which the note reports."""
    import grouprec

    for name, data in data_sets("ml-100k", "ml-1m-half"):
        theirs = grouprec.Dataset(data.ratings[["user", "item", "rating"]])
        first = timed(partial(engine.form_group, data, 5, "similar"), 1)
        for kind in "similar", "dissimilar":
            own = partial(engine.form_group, data, 5, kind)
            peer = partial(grouprec.groups.synthetic, theirs, kind, 5)
            drawn = [own(seed) for seed in range(20)], [list(g) for g in peer(20, seed=0)]
            alike = [np.mean([cohesiveness(data, g) or 0 for g in groups]) for groups in drawn]
            note = f"cohesiveness {alike[0]:.0%} against {alike[1]:.0%}; first call {first:.3f} s"
            seconds = timed(own, 21), timed(partial(peer, 1, seed=0))
            yield Row(
                f"Form a {kind} group", name, seconds[0], "grouprec", seconds[1], 10, note=note
            )
