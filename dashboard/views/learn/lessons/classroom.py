"""The temporal paper's worked example as a network, for the steps of the communities lesson."""

from collections.abc import Collection, Iterable, Mapping

import htpy as h
import numpy as np

import engine
from dashboard.views.learn import drawings
from dashboard.views.learn.drawings import Pair, Spot
from engine.data import Dataset
from engine.network import Snapshot

SPOTS = {
    "Slumdog Millionaire": Spot(85, 40, above=True),
    "Inception": Spot(235, 40, above=True),
    "The Dark Knight": Spot(65, 140),
    "American Beauty": Spot(275, 130),
    "Beauty and the Beast": Spot(90, 255),
    "The Matrix": Spot(235, 255),
    "True Story": Spot(400, 40, above=True),
    "Toy Story": Spot(560, 40, above=True),
    "Rambo": Spot(410, 105),
    "Titanic": Spot(545, 105),
    "Jumanji": Spot(465, 185, above=True),
    "Braveheart": Spot(340, 205),
    "Gladiator": Spot(570, 195, above=True),
    "Star Wars": Spot(425, 265),
    "Vampire": Spot(535, 265),
}


def snapshot(data: Dataset | None = None, minimum: int = 1) -> Snapshot:
    """The paper's literal rule on its table, or on an edited one."""
    data = engine.load("classroom") if data is None else data
    return engine.timeline(
        data, rule="paper", static=True, minimum=minimum, same_rating="equal", links=0
    )[0]


def films(network: Snapshot) -> list[str]:
    """The nodes' names."""
    return list(network.communities)


def pairs(network: Snapshot, edges: np.ndarray | None = None) -> set[Pair]:
    """The network's links, or other `edges` between its nodes, by name."""
    names = np.array(films(network), dtype=object)
    return set(map(frozenset, names[network.edges if edges is None else edges].tolist()))


def picture(
    links: Iterable[Pair],
    groups: Mapping[str, int],
    strong: Collection[Pair] = (),
    chosen: str | None = None,
) -> h.Element:
    """The films in their fixed places."""
    return drawings.network(SPOTS, links, groups, size=(620, 302), strong=strong, chosen=chosen)
