"""The decision brief, and the files that an outcome makes."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import engine
from engine.evaluation import Estimate, study
from engine.groups import STRATEGIES, top
from engine.predictors import PREDICTORS
from engine.text import citations
from engine.text.studies import brief as say

MARKUP = "</text><script>alert(1)</script> & 5% \x07\u202e_{x}"
UP, DOWN, UNSURE = (Estimate(m, m - w, m + w, 9) for m, w in [(0.2, 0.1), (-0.2, 0.1), (0.1, 0.2)])


def worst(scores, k):
    return top(-scores.sum(axis=0), k)


@pytest.fixture(scope="module")
def data(small):
    people = pd.DataFrame(
        {"age": np.arange(100) + 18, MARKUP: ["north"] * 60 + ["south"] * 38 + ["one", "two"]},
        index=small.users,
    )
    return replace(small, name=MARKUP, people_details=people)


@pytest.fixture(scope="module")
def brief(data):
    options = {"groups": 40, "size": 3, "splits": 2, "by": MARKUP}
    return study(data, "brief", strategies=[worst, "average", "least-misery"], **options)


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("text")]


def test_every_number_is_that_of_the_pooled_members(brief):
    served = brief.runs.groupby("strategy")["hit_rate"].mean()
    hits = brief.runs.groupby("strategy")["hits"].sum()
    shown = {name: {p.label: p.value for p in c.points} for name, c in brief.charts.items()}
    assert brief.runs["split"].nunique() == 2
    assert shown["served"]["Group list"] == pytest.approx(served[brief.strategy])
    assert shown["served"]["Bestsellers"] == pytest.approx(served["bestsellers"])
    assert shown["strategies"]["Average"] == pytest.approx(served["average"] - served["worst"])
    assert shown["fairness"]["worst"] == pytest.approx(hits["worst"] / hits["average"] - 1)
    assert f"{served[brief.strategy]:.1%} of members" in brief.finding


def test_a_strategy_is_replaced_only_by_one_that_is_clearly_better(data, brief):
    assert brief.strategy != "worst"
    same = {"in use": "average", "its twin": "average", "worst": worst}
    kept = study(data, "brief", predictors="popular", strategies=same, groups=10, splits=1)
    assert (kept.strategy, kept.sheet.panels[1].answer) == ("in use", "Keep “in use”")


def test_losers_split_by_any_column_and_no_bar_is_about_one_person(data, brief):
    kinds = [kind.rpartition(": ")[2] for kind in brief.tables["members"]["kind"]]
    assert kinds == ["north", "south", say.OTHER_VALUES]
    north = brief.runs[brief.runs["member"].isin(data.users[:60])]
    served = north.groupby("strategy")["hit_rate"].mean()
    gain = served[brief.strategy] - served["account-holder"]
    assert brief.tables["members"]["gain"][0] == pytest.approx(gain)
    options = {"predictors": "popular", "strategies": "average", "groups": 60, "splits": 1}
    ages = study(data, "brief", by="age", **options).tables["members"]["kind"]
    assert [bool(re.fullmatch(r"age: \d+ to \d+", kind)) for kind in ages] == [True] * 3
    with pytest.raises(engine.InputError, match="no column 'height'"):
        study(data, "brief", by="height")


@pytest.mark.parametrize(
    ("gaps", "answer", "headline"),
    [
        ((UP, UP, UP), "Yes", "are worth building"),
        ((UP, UNSURE, UP), "Partly", "but not all"),
        ((UP, UP, DOWN), "No", "worse than bestsellers"),
        ((UNSURE, UNSURE, UNSURE), "Too close to call", "no clear difference"),
    ],
)
def test_the_verdict_claims_only_what_the_intervals_allow(small, gaps, answer, headline):
    gaps = dict(zip(say.TODAY, gaps, strict=True))
    assert say.worth_building(small, "Average", gaps, gaps).short == answer
    assert headline in say.headline(small, 0.5, dict.fromkeys(gaps, 0.4), gaps)


def test_the_slide_is_16_by_9_with_every_answer_and_its_basis_as_text(brief):
    slide = brief.slide()
    written = " ".join(texts(slide.svg))
    assert all(panel.question in written for panel in brief.sheet.panels)
    assert "80 made-up groups of 3" in written
    assert "(generated)" in written
    assert "<script>alert(1)</script>" in written
    picture = Image.open(io.BytesIO(slide.png()))
    assert picture.width * 9 == picture.height * 16
    heading = np.asarray(picture.convert("L").crop((0, 100, picture.width, 260)))
    assert 0.01 < (heading < 100).mean() < 0.5


def test_a_figure_shows_each_value_and_saves_as_either_kind(brief, tmp_path):
    figure = brief.figure("fairness")
    assert {point.text for point in brief.charts["fairness"].points} <= set(texts(figure.svg))
    for name in "a.svg", "a.png":
        figure.save(tmp_path / name)
    assert Image.open(tmp_path / "a.png").format == "PNG"
    assert (tmp_path / "a.svg").read_text("utf-8") == figure.svg
    for attempt in lambda: figure.save(tmp_path / "a.gif"), lambda: brief.figure("gone"):
        with pytest.raises(engine.InputError):
            attempt()


def test_users_text_stays_text_in_the_document_and_in_latex(brief):
    assert "<script" not in brief.document()
    assert "\u202e" not in brief.document()
    table = brief.latex("hit_rate")
    row = brief.summary.query("strategy == 'average' and measure == 'hit_rate'").iloc[0]
    line = next(line for line in table.splitlines() if "Average" in line)
    assert re.findall(r"[\d.]+", line) == [
        f"{row[end] * 100:.1f}" for end in ("mean", "low", "high")
    ]
    assert not re.search(r"(?<!\\)[%_<>\x07]", table)


def test_every_csv_names_its_data_and_its_splits(brief):
    for name in "runs", "summary", "members":
        table = pd.read_csv(io.BytesIO(brief.csv(name)))
        assert set(table["fingerprint"]) == {brief.data.fingerprint}
        assert table["data"].str.endswith("(generated)").all()
        assert {"0", "1"} == set(re.findall(r"seed (\d)", " ".join(table["split"].unique())))


def test_every_built_in_method_has_a_full_citation_and_a_plug_ins_is_kept(brief):
    sources = [method.source for method in (*PREDICTORS.values(), *STRATEGIES.values())]
    assert "@misc" not in citations.bibtex(sources)
    assert re.findall(r"@\w+{(.*),", brief.bibtex()) == [
        "steck2019",
        "masthoff2004",
        "cremonesi2010",
    ]
    assert r"note = {Hu \& Co 2031}" in citations.bibtex(["Hu & Co 2031"])


def test_groups_choices_play_no_part_in_a_test_of_members_own_ratings(small):
    groups = {f"g{n}": small.users[2 * n : 2 * n + 2] for n in range(20)}
    plain = replace(small, groups=groups)
    chose = replace(plain, choices=dict.fromkeys(groups, small.items[small.most_rated(5)]))
    without, beside = (study(d, "brief", strategies="average", splits=1) for d in (plain, chose))
    pd.testing.assert_frame_equal(beside.summary, without.summary)
    assert "choices play no part" in " ".join(beside.notes)
