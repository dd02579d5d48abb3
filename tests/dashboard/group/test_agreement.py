"""The table, its order, the bars, the reasons, the headline, the report and the CSV all agree.

Most checks redo by hand, from the text on the page, what a class would.
"""

import re
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import engine
from engine.predictors import PREDICTORS

GROUPS = 8


def cases(club, predictor):
    rng = np.random.default_rng(list(predictor.encode()))
    for seed in range(GROUPS):
        size = int(rng.integers(2, 6))
        group = engine.form_group(club, size, ("random", "similar", "dissimilar")[seed % 3], seed)
        options = {
            "strategy": ("average", "everyone", "average", "least-misery")[seed % 4],
            "k": int(rng.integers(2, 8)),
            "measure": "paper" if seed == 3 else "share",
            "weights": [2, *[1] * (size - 1)] if seed == 2 else None,
            "include_rated": True if seed == 4 else None,
        }
        yield group, options


@pytest.mark.parametrize("predictor", list(PREDICTORS))
def test_everything_shown_agrees(group_page, upload, club, untested, predictor):
    _, link = upload(club)
    model = engine.fit(club, predictor)
    unit, rounding = (1, 0.05001) if model.predicts_ratings else (100, 0.5001)
    for group, options in cases(club, predictor):
        result = engine.recommend(model, group, **options)
        page = group_page(
            ["share"],
            **link,
            members=group,
            predictor=predictor,
            strategy=options["strategy"],
            k=options["k"],
            satisfaction=options["measure"],
            weights=options["weights"] or [],
            rated=[1] if options["include_rated"] else [],
            why=result.items[0],
        )
        doc = page.doc
        scores, means = doc.numbers[:, :-1], doc.numbers[:, -1]

        # The table is the engine's, and Average's order is that of its rows.
        assert doc.titles == list(club.labels_of(result.items).values())
        assert doc.names == group
        np.testing.assert_allclose(scores.T, unit * result.scores, atol=rounding)
        by_hand = np.average(scores, axis=1, weights=options["weights"])
        np.testing.assert_allclose(means, by_hand, atol=2 * rounding)
        if options["strategy"] == "average":
            assert (np.diff(means) <= 0).all()

        bars = check_the_bars(doc, scores, rounding)
        np.testing.assert_allclose(bars["points"].astype(float), 100 * result.satisfied, atol=1)
        check_the_headline(doc, bars, result)
        check_the_reasons(doc, group)

        report = page.report()
        assert (report.titles, report.cells) == (doc.titles, doc.cells)
        assert report.bars.equals(doc.bars)
        for part in "finding", "verdict", "tiles", "reasons", "totals":
            assert report.text(part) == doc.text(part)

        sheet = pd.read_csv(StringIO(page.csv()))
        assert (sheet["item"].tolist(), sheet["title"].tolist()) == (result.items, doc.titles)
        np.testing.assert_allclose(sheet[[*group, "mean"]], doc.numbers, atol=1.02 * rounding)


def check_the_bars(doc, scores, rounding):
    """Each is its column's total, divided by the other sum."""
    bars, (totals, possible) = doc.bars, doc.sums
    np.testing.assert_allclose(totals, scores.sum(axis=0), atol=rounding * (len(scores) + 1))
    assert (bars["got"].tolist(), bars["possible"].tolist()) == (list(totals), list(possible))
    points = bars["points"].astype(float)
    assert (abs(points - 100 * totals / possible) <= 1 + 200 * rounding / possible).all()
    assert (abs(points - bars["width"]) <= 1).all()
    return bars


def check_the_headline(doc, bars, result):
    finding, points = doc.text("finding"), bars["points"]
    worst = points.index[points == points.min()].tolist() if points.nunique() > 1 else []
    assert bars.index[bars["strong"].astype(bool)].tolist() == worst
    assert ("up most" in finding) == bool(worst)
    if len(worst) <= 3:
        assert set(worst) <= set(re.findall(r"P\d+", finding))

    line = 100 * result.threshold
    count = f"{(points < line).sum()} of {len(points)}" if (points < line).any() else "nobody"
    assert doc.text("totals").endswith(f"Dissatisfied: {count}")

    top = int(found[1]) if (found := re.search(r"own top (\d+)", finding)) else 1
    candidates = result.ballot.scores
    places = 1 + (candidates[:, None] > candidates[:, result.columns, None]).sum(axis=2)
    finders = int((places.min(axis=1) <= top).sum())
    opening = {0: "Nobody finds", len(points): "Everyone finds"}.get(finders, f"{finders} of the")
    assert finding.startswith(opening)
    assert doc.texts("standing") == [f"No. {place}" for place in places[:, 0]]


def check_the_reasons(doc, group):
    """Each member's reason gives the place on the card and the score in the table."""
    assert doc.text("title") == doc.titles[0]
    assert doc.text("reasons").startswith(f"{doc.titles[0]} is number 1")
    for voice in doc.all("voices")[0]:
        member = group.index(voice.find(".//bdi").text)
        sentence, cell = voice.find("p").text, doc.cells[0][member]
        if cell.endswith("✓"):
            assert "rated it" in sentence
            continue
        assert re.search(rf"score of {re.escape(cell.strip('†'))}\b", sentence)
        place = doc.texts("standing")[member].removeprefix("No. ")
        assert re.search(rf"number {place}\b|at the very bottom", sentence)
