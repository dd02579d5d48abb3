"""What to call a data set's records in a sentence: nobody plays a product or rates a purchase."""

from typing import NamedTuple

from engine.data.dataset import Dataset


class Words(NamedTuple):
    """`records` are what the data holds; a `voter` is one entry, as counted for an item."""

    records: str
    verb: str
    done: str
    liked: str
    voter: str


_RATED = Words("ratings", "rate", "rated", "rated highly", "rating")
_BOUGHT = Words("purchases", "buy", "bought", "bought", "buyer")
_HEARD = Words("plays", "play", "played", "played", "listener")
_CHOSEN = Words("picks", "pick", "picked", "picked", "pick")
_BY_NOUN = {
    "product": _BOUGHT,
    "game": _HEARD._replace(voter="player"),
    **dict.fromkeys(("song", "artist", "album"), _HEARD),
}


def words(data: Dataset) -> Words:
    """The words that suit this kind of record and of item."""
    return _RATED if data.kind == "ratings" else _BY_NOUN.get(data.noun, _CHOSEN)
