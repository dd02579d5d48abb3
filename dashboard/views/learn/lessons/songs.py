"""The last step of "Filling the gaps": learning which songs are alike, and the kernel's shape."""

from functools import partial

import numpy as np
import pandas as pd

import engine
from dashboard.cache import cached
from dashboard.components.bars import Bar, bars
from dashboard.views.learn import drawings, parts
from dashboard.views.learn.inputs import Dial, Inputs
from dashboard.views.learn.lesson import TRENDS, Question, Scene, Step, trend
from dashboard.views.learn.parts import bold, panel
from engine.predictors import PREDICTORS
from engine.predictors.item_similarity import LabelledPairs, labelled_pairs
from engine.predictors.kernels import KernelRegressor, puk, puk_kernel
from engine.predictors.pair_features import pair_features

SIGMA, OMEGA = (
    Dial(name, known.label, known.default, 0.2, high, 0.1, ".1f", known.summary)
    for name, high in (("sigma", 3), ("omega", 10))
    for known in [PREDICTORS["sparse-cf"].parameters[name]]
)
KINDS = {"release": "Same album", "artist": "Same artist", "other": "Another artist"}


def _example() -> tuple[LabelledPairs, pd.DataFrame, dict[str, str]]:
    """Pairs to learn from; then the most played song against one of each kind, with titles."""
    data = engine.load("music")
    ranked = data.most_rated()
    first, rest = data.details.iloc[ranked[0]], data.details.iloc[ranked[1:]]
    album, artist = (rest[name].eq(first[name]).to_numpy() for name in ("release", "artist"))
    others = np.array([ranked[1:][fits][0] for fits in (album, artist & ~album, ~artist)])
    features = pair_features(data.details, np.full(len(others), ranked[0]), others)
    titles = [f"“{first['title']}” and “{title}”" for title in data.details["title"].iloc[others]]
    features.index = pd.Index(KINDS)
    return labelled_pairs(data, limit=400), features, dict(zip(KINDS, titles, strict=True))


def alike(inputs: Inputs) -> Scene:
    """Two songs' features, and the weight that the kernel gives to pairs of known similarity."""
    kind, sigma, omega = (
        inputs.choice("pair", KINDS, "artist"),
        inputs.number(SIGMA),
        inputs.number(OMEGA),
    )
    known, features, titles = cached(_example)
    pair = features.loc[[kind]]
    kernel = partial(puk_kernel, sigma=sigma, omega=omega)
    regressor = KernelRegressor(kernel).fit(known.features, known.target)
    similarity = float(regressor.predict(pair).clip(0, 1)[0])
    distances = np.linalg.norm(known.features.to_numpy() - pair.to_numpy(), axis=1)
    shown = np.quantile(distances, [0, 0.1, 0.3, 0.5, 1], method="nearest")
    weights = puk(shown, sigma, omega)
    rows = [Bar(name.capitalize(), v, f"{v:.2f}") for name, v in pair.iloc[0].items()]
    across = np.linspace(0, np.ceil(shown[-1]), 81)
    curve = drawings.curve(
        across,
        puk(across, sigma, omega),
        zip(shown, weights, strict=True),
        "Distance to a known pair (dots)",
        "Its weight",
    )
    spread = rf"2 \times {shown[-1]:.3f} \sqrt{{2^{{1 / {omega:g}}} - 1}} \,/\, {sigma:g}"
    return Scene(
        [
            f"{titles[kind]} get a ",
            bold(f"similarity of {similarity:.2f}"),
            f", learnt from {len(known.target)} known pairs of generated songs.",
        ],
        [
            panel("How alike their details are", parts.choices("pair", KINDS, kind), bars(rows)),
            panel(
                "The Pearson VII kernel",
                parts.slider(SIGMA, sigma),
                parts.slider(OMEGA, omega),
                curve,
            ),
        ],
        rf"K(\text{{farthest pair}}) = 1 \,/\, \big(1 + ({spread})^{{2}}\big)^{{{omega:g}}} = "
        f"{weights[-1]:.2f}",
        {"similarity": similarity, "farthest": float(weights[-1])},
    )


STEP = Step(
    "Alike songs",
    "Similarity between items is learnt. A pair of songs becomes a list of numbers: how alike "
    "their titles, artists and so on are. A regression (SVR) then consults pairs whose similarity "
    "is known, and a kernel decides how fast their weight fades with distance.",
    alike,
    Question(
        "ω goes all the way down. What does the weight of the farthest known pair do?",
        {OMEGA.name: OMEGA.low},
        TRENDS,
        trend("farthest"),
        "A small ω gives a long tail, and a large one a bell. σ sets the width at half height.",
    ),
)
