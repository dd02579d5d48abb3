"""Finding items by what people call them."""

import re
import unicodedata
from collections import defaultdict
from math import isnan
from typing import NamedTuple

import numpy as np

from engine.data.dataset import Dataset

_ARTICLES = "the|an?|l[aes]|les|los|el|il|der|die|das"
_FILED_ARTICLE = re.compile(rf"^(.+?), ({_ARTICLES})(?=$|:| \()")
_ARTICLE = re.compile(rf"^(?:{_ARTICLES}) (?=.)")
# What one catalogue adds to a title and another does not: "Episode IV - ", "(Dune, #1)".
_PLACE_IN_SERIES = re.compile(r"\bEpisode [IVX]+ ?[-–:] | \([^()]*#[\d.-]+\)$")
_SUBTITLE = re.compile(r": | [-–] | \(")
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
_MOST_OFFERS = 3
# Likeness runs from 0 to 100. These were chosen by eye on the film sample.
_NEAR, _FOUND = 85, 70
_WHOLE_TITLE_BONUS, _POPULARITY_BONUS, _BEHIND_THE_BEST = 0.1, 12, 15


class Match(NamedTuple):
    """`item` is the id that a title surely means. If there is none, `offers` are near ones."""

    item: str | None
    offers: tuple[str, ...] = ()


def plain(title: str) -> str:
    """A title without case, accents, punctuation or its article.

    >>> plain("Matrix, The") == plain("The Matrix"), plain("Amélie & Léon!"), plain("M*A*S*H")
    (True, 'amelie and leon', 'mash')
    """
    return _ARTICLE.sub("", _with_article(title))


def _with_article(title: str) -> str:
    text = _FILED_ARTICLE.sub(r"\2 \1", unicodedata.normalize("NFKD", title).casefold())
    text = re.sub(r"[\u0300-\u036f'’.*]", "", text.replace("&", " and "))
    return " ".join(re.findall(r"[^\W_]+", text)) or title


class Titles:
    """An index of a data set's items by every name that they have.

    Parameters
    ----------
    data : Dataset

    Attributes
    ----------
    last_year : int or None
        The year in which the catalogue ends.

    Examples
    --------
    >>> from engine import load
    >>> titles = Titles(load("films"))
    >>> titles.find("Toy Story (1995)"), titles.search("toy stroy", limit=1), titles.last_year
    (Match(item='1', offers=()), ['1'], 2016)
    """

    def __init__(self, data: Dataset) -> None:
        details = data.details.reindex(columns=["title", "year", "aka", "artist"])
        others, artists = (details[c].astype("str").fillna("").tolist() for c in ("aka", "artist"))
        self._ids = data.items.tolist()
        self._years = details["year"].to_numpy()
        self._popularity = np.log1p(data.item_counts) / np.log1p(max(data.item_counts.max(), 1))
        self._artists = [plain(artist) for artist in artists]
        self._named: dict[str, list[int]] = defaultdict(list)
        self._by_part: dict[str, list[int]] = defaultdict(list)
        self._titles = details["title"].where(details["title"] != "", data.labels).tolist()
        self._texts, plain_titles = [], []
        for item, (title, aka) in enumerate(zip(self._titles, others, strict=True)):
            spellings = dict.fromkeys([title, _PLACE_IN_SERIES.sub("", title), *aka.split(" / ")])
            names = dict.fromkeys(plain(name) for name in spellings if name)
            for name in names:
                self._named[name].append(item)
            if len(parts := _SUBTITLE.split(title)) > 1:
                for part in parts:
                    self._by_part[plain(part)].append(item)
            year = "" if isnan(self._years[item]) else f"{self._years[item]:.0f}"
            self._texts.append(f" {' '.join([*names, self._artists[item], year])} ")
            plain_titles.append(next(iter(names), ""))
        self._names, self._plain_titles = list(self._named), np.array(plain_titles, dtype=object)
        latest = details["year"].max()
        self.last_year = None if isnan(latest) else int(latest)

    def search(self, query: str, limit: int = 8) -> list[str]:
        """The items that a few words most likely mean, despite typos.

        Parameters
        ----------
        query : str
            Words of a title, an artist or a year.
        limit : int

        Returns
        -------
        list of str
            Item ids, the likeliest first.
        """
        from rapidfuzz import fuzz, process

        wanted = plain(query.strip())[:100]
        if not wanted:
            return []
        whole = np.zeros(len(self._texts))
        for name, score, _ in process.extract(wanted, self._names, scorer=fuzz.ratio, limit=50):
            whole[self._named[name]] = np.maximum(whole[self._named[name]], score)
        words = [f" {word}" for word in wanted.split()]
        by_word = process.cdist(words, self._texts, scorer=fuzz.partial_ratio)
        likeness = np.maximum(np.average(by_word, axis=0, weights=list(map(len, words))), whole)
        found = np.flatnonzero(likeness >= max(_FOUND, likeness.max() - _BEHIND_THE_BEST))
        merit = likeness + _WHOLE_TITLE_BONUS * whole + _POPULARITY_BONUS * self._popularity
        return [self._ids[n] for n in found[np.argsort(-merit[found], kind="stable")[:limit]]]

    def find(self, title: str, year: float | None = None, artist: str = "") -> Match:
        """The item that a title surely means, or else near ones to offer.

        A match is sure if one item alone has that very name, and neither its year nor its artist
        says otherwise. Catalogues may differ by one year, or by any number for the same artist,
        since a book has many editions.

        Parameters
        ----------
        title : str
            It may end in a year, as "Heat (1995)" does.
        year : float, optional
        artist : str, optional

        Returns
        -------
        Match
        """
        dated = re.fullmatch(r"(.+?),? \(?((?:18|19|20)\d\d)\)?", title.strip())
        if dated and year is None and plain(title) not in self._named:
            title, year = dated[1], float(dated[2])
        year = np.nan if year is None else year
        exact = self.match(title, year, artist)
        if len(exact) == 1:
            return Match(exact[0])
        return Match(None, tuple(exact or self._near(title, year, plain(artist)))[:_MOST_OFFERS])

    def match(self, title: str, year: float = np.nan, artist: str = "") -> list[str]:
        """The ids of all items that have this very name and can be it, the most rated first."""
        title, artist = _PLACE_IN_SERIES.sub("", title), plain(artist)
        items = [n for n in self._named.get(plain(title), []) if self._can_be(n, year, artist)]
        spelt = _with_article(title)
        alike = [n for n in items if _with_article(self._titles[n]) == spelt]
        if isnan(year) and not artist and spelt != plain(title):  # "The Batman" is not "Batman"
            items = [n for n in items if n in alike or self._plain_titles[n] != plain(title)]
        items = [n for n in items if self._years[n] == year] or items
        items = [n for n in items if n in alike] or items
        return [self._ids[n] for n in sorted(items, key=lambda n: -self._popularity[n])]

    def _can_be(self, item: int, year: float, artist: str) -> bool:
        if artist and (own := self._artists[item]):
            return artist.replace(" ", "") in own.replace(" ", "")  # one of several authors
        return not abs(self._years[item] - year) > 1

    def _near(self, title: str, year: float, artist: str) -> list[str]:
        """Items that differ in a subtitle or in spelling, but never in a sequel's number."""
        from rapidfuzz import fuzz, process

        name = plain(title)
        parts = [
            item for part in _SUBTITLE.split(title) for item in self._named.get(plain(part), [])
        ]
        near = dict.fromkeys([*parts, *self._by_part.get(name, [])], float(_NEAR))
        pool = np.flatnonzero(~(np.abs(self._years - year) > 1) | bool(artist))
        # Among the items of the same year, it is also enough that one title has the other's words.
        scorer = fuzz.ratio if isnan(year) or artist else fuzz.token_set_ratio
        titles = self._plain_titles[pool]
        for other, _, n in process.extract(name, titles, scorer=scorer, score_cutoff=_NEAR):
            if _NUMBER.findall(other) == _NUMBER.findall(name):
                near[pool[n]] = max(fuzz.ratio(name, other), near.get(pool[n], 0))
        items = [item for item in near if self._can_be(item, year, artist)]
        return [self._ids[n] for n in sorted(items, key=lambda n: (-near[n], -self._popularity[n]))]
