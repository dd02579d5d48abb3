"""Finding items by what people call them."""

import re
import unicodedata
from collections import defaultdict
from math import isnan

import numpy as np

from engine.data.dataset import Dataset

_ARTICLES = "the|an?|l[aes]|les|los|el|il|der|die|das"
_FILED_ARTICLE = re.compile(rf", (?:{_ARTICLES})(?=$|:| \()")
_ARTICLE = re.compile(rf"^(?:{_ARTICLES}) (?=.)")
_SUBTITLE = re.compile(r": | - | \(")
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")


def plain(title: str) -> str:
    """A title without case, accents, punctuation or its article.

    >>> plain("Matrix, The") == plain("The Matrix"), plain("Amélie & Léon!"), plain("M*A*S*H")
    (True, 'amelie and leon', 'mash')
    """
    text = _FILED_ARTICLE.sub("", unicodedata.normalize("NFKD", title).casefold())
    text = re.sub(r"[\u0300-\u036f'’.*]", "", text.replace("&", " and "))
    return _ARTICLE.sub("", " ".join(re.findall(r"[^\W_]+", text))) or title


class Titles:
    """Every name of every item: its title and its other titles."""

    def __init__(self, data: Dataset) -> None:
        details = data.details.reindex(columns=["title", "year", "aka", "artist"])
        others, artists = (details[c].astype("str").fillna("").tolist() for c in ("aka", "artist"))
        self._data = data
        self._years = details["year"].to_numpy()
        self._artists = [plain(artist) for artist in artists]
        self._named: dict[str, list[int]] = defaultdict(list)
        self._by_part: dict[str, list[int]] = defaultdict(list)
        self._texts = []
        titles = np.where(details["title"] == "", data.labels, details["title"])
        for item, (title, aka) in enumerate(zip(titles, others, strict=True)):
            names = dict.fromkeys(plain(name) for name in [title, *aka.split(" / ")] if name)
            for name in names:
                self._named[name].append(item)
            if len(parts := _SUBTITLE.split(title)) > 1:
                for part in parts:
                    self._by_part[plain(part)].append(item)
            year = "" if isnan(self._years[item]) else f"{self._years[item]:.0f}"
            self._texts.append(f" {' '.join([*names, self._artists[item], year])} ")
        self._names = list(self._named)

    def search(self, query: str, limit: int = 8) -> list[str]:
        """The ids of the items that a few words most likely mean, despite typos."""
        from rapidfuzz import fuzz, process

        wanted = plain(query.strip())[:100]
        if not wanted:
            return []
        whole = np.zeros(len(self._texts))
        for name, score, _ in process.extract(wanted, self._names, scorer=fuzz.ratio, limit=50):
            whole[self._named[name]] = np.maximum(whole[self._named[name]], score)
        words = [f" {word}" for word in wanted.split()]
        found = process.cdist(words, self._texts, scorer=fuzz.partial_ratio)
        fit = np.maximum(np.average(found, axis=0, weights=list(map(len, words))), whole)
        fame = np.log1p(self._data.item_counts) / np.log1p(self._data.item_counts.max())
        order = np.argsort(-(fit + 0.1 * whole + 12 * fame) * (fit >= 70), kind="stable")[:limit]
        return self._data.items[order[fit[order] >= max(70, fit.max() - 15)]].tolist()

    def match(self, title: str, year: float = np.nan, artist: str = "") -> list[str]:
        """The items that a title from elsewhere can be. Only a single one is a safe match.

        Catalogues disagree by a year, on subtitles and in small spellings, but never in a
        sequel's number. Whatever is not an exact name needs the year or the artist to agree.
        Where the artist agrees the year need not, since a book has many editions.
        """
        name, artist = plain(title), plain(artist)
        for exact in True, False:
            items = np.array(self._named.get(name, []) if exact else self._near(title), dtype=int)
            gaps = np.abs(self._years[items] - year)
            theirs = np.array([self._artists[item] for item in items], dtype=object)
            same_artist = (theirs == artist) & bool(artist)
            possible = same_artist | (~(gaps > 1) & ((theirs == "") | (not artist)))
            if not exact:
                possible &= (gaps == 0) | same_artist
            if possible.any():
                best = possible & (gaps == 0)
                return self._data.items[np.unique(items[best if best.any() else possible])].tolist()
        return []

    def is_name(self, title: str) -> bool:
        """Whether some item goes by exactly this name."""
        return plain(title) in self._named

    def _near(self, title: str) -> list[int]:
        from rapidfuzz import fuzz, process

        name = plain(title)
        close = process.extract(name, self._names, scorer=fuzz.ratio, score_cutoff=90, limit=10)
        names = [other for other, *_ in close if _NUMBER.findall(other) == _NUMBER.findall(name)]
        names += map(plain, _SUBTITLE.split(title))
        items = [item for other in names for item in self._named.get(other, [])]
        return items + self._by_part.get(name, [])
