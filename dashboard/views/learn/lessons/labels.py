"""The step of the communities lesson that runs LabelRank one operator at a time."""

import htpy as h
import numpy as np
import pandas as pd

from dashboard.components.bars import Bar, bars
from dashboard.components.charts import colour
from dashboard.components.text import counted, percent
from dashboard.views.learn import latex, parts
from dashboard.views.learn.drawings import letter
from dashboard.views.learn.inputs import Dial, Inputs
from dashboard.views.learn.lesson import Question, Scene, Step, outcome
from dashboard.views.learn.lessons import classroom
from dashboard.views.learn.parts import bold, panel
from engine.network import DETECTORS, labelrank

_USUAL = DETECTORS["labelrank"].parameters
CUTOFF, AGREEMENT = _USUAL["cutoff"].default, _USUAL["q"].default
INFLATION = Dial(
    "inflation", _USUAL["inflation"].label, 2, 1, 6, 0.5, tip=_USUAL["inflation"].summary
)
MOMENT = Dial("at", "Operators run", 0, 0, 999, 1)
OPERATORS = ("Propagate", "Inflate", "Cut off", "Update")
ENDINGS = ("All share a label", "A few groups", "Each keeps its own")


def operators(inputs: Inputs) -> Scene:
    """One film's shares of the labels after each operator, beside everyone's top label."""
    network, inflation = classroom.snapshot(), inputs.number(INFLATION)
    films, adjacency = classroom.films(network), network.links.adjacency
    film = inputs.choice("film", films, "Titanic")
    node = films.index(film)
    states = list(labelrank.rounds(adjacency, inflation, CUTOFF, AGREEMENT))
    last = len(OPERATORS) * (len(states) - 1)
    at = min(round(inputs.number(MOMENT)), last)
    done, operator = divmod(max(at - 1, 0), len(OPERATORS))

    heard_from = labelrank.with_self_loops(adjacency)[[node]]
    heard = labelrank.propagate(heard_from, states[done])
    inflated = labelrank.inflate(heard, inflation)
    stages = heard, inflated, labelrank.cut_off(inflated, CUTOFF), states[done + 1][[node]]
    values = [stage.toarray()[0] for stage in stages]
    shares = values[operator] if at else states[0][[node]].toarray()[0]
    top = int(values[0].argmax())
    symbol = f"P_{letter(top)}"
    voices = states[done][heard_from.indices].toarray()[:, top]
    powers = np.sort(heard.data)[::-1]
    raised = [f"{latex.number(value, 3)}^{{{inflation:g}}}" for value in powers]
    moves = labelrank.unsettled(adjacency, states[done], AGREEMENT)[node]
    degree = len(voices) - 1

    rounds = at // len(OPERATORS)
    leading = labelrank.top_labels(states[rounds]) if rounds else np.arange(len(films))
    if at == last:
        leading = labelrank.winners(adjacency, states[-1])
    count = len(set(leading))
    sentence, formula = [
        (
            f"{film} averages its own shares with those of its {counted(degree, 'neighbour')}.",
            f"{symbol} = {latex.mean(voices, 3)} = {values[0][top]:.2f}",
        ),
        (
            "Every share is raised to a power, so the strong gain on the weak.",
            f"{symbol} = {latex.fraction(raised[0], latex.total(raised))} = {values[1][top]:.2f}",
        ),
        (
            f"{film} drops the shares under {percent(CUTOFF)}, and keeps {stages[2].nnz} of "
            f"{counted(heard.nnz, 'label')}.",
            rf"P_c \to 0 \text{{ wherever }} P_c < {CUTOFF:g}",
        ),
        (
            (
                f"{film} takes its new shares, as too few"
                if moves
                else f"{film} keeps its old shares, as enough"
            )
            + f" neighbours agree. {counted(count, 'top label')} left.",
            rf"\text{{update if the neighbours who agree are at most }} q \cdot \text{{links}} = "
            rf"{AGREEMENT:g} \times {degree} = {AGREEMENT * degree:g}",
        ),
    ][operator]
    finding: h.Node = [bold(f"Round {done + 1}, {OPERATORS[operator].lower()}."), f" {sentence}"]
    if at == last:
        finding = [
            bold(f"The end, after {counted(rounds, 'round')}."),
            " The films share ",
            bold(counted(count, "top label")),
            ", and each marks a community.",
        ]
    elif not at:
        finding = [
            bold("The start."),
            f" Every film has a label of its own. {film} holds equal shares of that and of the "
            f"labels of its {counted(degree, 'neighbour')}.",
        ]
        formula = f"P_{letter(node)} = {latex.fraction(1, f'1 + {degree}')} = {shares[node]:.2f}"

    # The same labels in the same order all through a round, so that the bars can be followed.
    shown = np.flatnonzero(np.sum(values, axis=0) if at else shares)
    rows = [
        Bar(f"{letter(c)}, from {films[c]}", shares[c], percent(shares[c]), colour(c))
        for c in shown.tolist()
    ]
    first = done * len(OPERATORS) + 1
    steps = {str(first + n): label for n, label in enumerate(OPERATORS)}
    links = classroom.pairs(network)
    leaders = dict(zip(films, leading.tolist(), strict=True))
    return Scene(
        finding,
        [
            panel(
                "Each film's top label (click a film)",
                classroom.picture(links, leaders, {p for p in links if film in p}, film),
                width=1.25,
            ),
            panel(
                f"{film}'s shares",
                parts.choices(
                    MOMENT.name,
                    steps | {str(min(first + len(OPERATORS), last + 1)): "Next round"},
                    str(at),
                ),
                parts.slider(MOMENT._replace(high=last), at),
                parts.slider(INFLATION, inflation),
                h.div(".compact")[bars(rows, line=CUTOFF)],
            ),
        ],
        formula,
        {
            "shares": pd.Series(shares, films),
            "leaders": leaders,
            "ending": ENDINGS[(count > 1) + (count == len(films))],
        },
    )


STEP = Step(
    "Labels",
    "LabelRank finds communities by gossip. Each film holds shares of labels, and every round "
    "applies the same operators to them. Films that end with the same top label are a community. "
    "Press the operators in turn, or drag through the whole run.",
    operators,
    Question(
        "We run it to the end. What becomes of the labels?",
        {MOMENT.name: MOMENT.high},
        ENDINGS,
        outcome("ending"),
        "Labels win where links are dense, and stall at the thin bridges in between.",
    ),
)
