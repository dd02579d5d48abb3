"""The strategies that grouprec also has give its lists, as recorded from version 0.0.3."""

import json

import pytest

from engine import aggregate
from tests.support.grouprec_parity import PAIRS, RECORD, SHAPES, case, record


@pytest.mark.parametrize("name", PAIRS)
def test_the_same_lists_as_grouprec(name):
    pair, recorded = PAIRS[name], json.loads(RECORD.read_text())[name]
    for (members, items, k), theirs in zip(SHAPES, recorded, strict=True):
        if (pair.theirs, members) == ("SIAA", 1):  # its one weight is zero: it lists columns 0, 1…
            continue
        scores, weights = case(pair, members, items)
        ours = []
        for _ in range(pair.rounds):
            options = {"weights": weights, "threshold": pair.options.get("threshold")}
            ours.append(aggregate(scores, pair.ours, k, earlier=ours, **options).tolist())
        if pair.theirs == "AVGNM":  # it stops where we go on to the nearest misses
            ours = [ours[0][: (scores.min(axis=0) > 0.6).sum()]]
        assert ours == theirs


def test_the_record_is_what_grouprec_gives():
    pytest.importorskip("grouprec", reason="needs the peers extra")
    assert record() == RECORD.read_text()
