"""What people call their columns."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Within a role, the words of an earlier line win: a table of tracks and artists is about tracks.
_WORDS = {
    "user": (
        "user u uid usr customer cust client member person listener viewer reader reviewer buyer "
        "shopper visitor rater respondent participant student employee subscriber guest friend "
        "who your whatisyour kunde kunden nutzer benutzer utilisateur usuario cliente utente klant",
        "account profile player household email emailaddress customeremail useremail",
    ),
    "item": (
        "item i iid movie film product prod song track book game article sku asin isbn stock "
        "anime show series video recipe restaurant business joke course dish wine beer place "
        "lineitem what pick choice artikel produkt ware produit producto produto prodotto pelicula",
        "title titel titre titulo",
        "album artist description",
    ),
    "rating": (
        "rating ratings r rate rated score stars star starrating yourrating myrating userrating "
        "bookrating reviewscore reviewrating overall bewertung sterne valoracion voto nota",
        "grade vote liked like preference points mark note",
    ),
    "count": (
        "plays play playcount count counts listens listencount quantity qty units purchases "
        "views clicks visits streams timesplayed playtime menge anzahl quantite cantidad aantal",
        "weight frequency times hours",
    ),
    "time": (
        "timestamp ts t datetime date ratedat daterated ratingdate playedat unixreviewtime "
        "datum zeitstempel fecha horodateur",
        "time when created createdat day zeit",
    ),
    "group": ("group team household family party",),
    "title": ("title name titel titre titulo", "description"),
    "year": ("year releaseyear yearofpublication publicationyear jahr", "releasedate released"),
    "genres": ("genres genre tags tag categories category kategorie", "style type artistterm"),
    "artist": ("artist author band performer", "director brand"),
    "release": ("release album",),
    "duration": ("duration runtime length",),
    "hotness": ("hotness hotttnesss popularity",),
    "money": ("price amount total cost revenue sales spend preis betrag prix montant precio",),
}
_TIERS = {role: [set(line.split()) for line in lines] for role, lines in _WORDS.items()}
_IDS = ("id", "ids", "no", "nr", "number", "nummer", "code", "key", "idx", "ref")
_NAMES = ("name", "title")
# Roles that a longer name may end in ("order date") or begin with ("rating out of 5").
_IN_PHRASES = ("rating", "count", "time", "genres", "hotness", "money", "year", "title", "artist")
_NOT_PERSONAL = {"average", "avg", "mean", "imdb", "predicted", "num", "ratings", "birth"}


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """A name as plain lower-case words, without what it has in brackets.

    >>> words("movieID"), words("Quantité (kg)")
    (('movie', 'id'), ('quantite',))
    """
    bare = re.sub(r"\(.*\)", "", unicodedata.normalize("NFKD", name[:200]))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub("[\u0300-\u036f]", "", bare))
    return tuple(re.findall(r"[^\W_]+", spaced.lower()))


@lru_cache(maxsize=4096)
def fit(name: str, role: str) -> tuple[int, int] | None:
    """How well a column's name suits a role, lowest best; None if it does not."""
    parts = words(name)
    whole = "".join(parts)
    forms = [(whole, 1)]
    if role in ("user", "item", "group", "artist", "release"):
        forms += [(whole.removesuffix(end), 2) for end in _NAMES]
    if role in ("user", "item", "group"):
        forms += [(whole.removesuffix(end), 0) for end in _IDS if whole.endswith(end)]
        forms += [(whole[2:], 0)] if whole.startswith("id") else []
    for tier, known in enumerate(_TIERS[role]):
        if ranks := [rank for form, rank in forms if form in known]:
            return tier, min(ranks)
    if role in _IN_PHRASES and len(parts) > 1 and not _NOT_PERSONAL & {*parts}:
        ends = {parts[-1], parts[0]} if role in ("rating", "count", "time") else {parts[-1]}
        if role == "time" and (parts[-1] in ("at", "on") or whole.endswith("datum")):
            return len(_TIERS[role]), 0
        if not is_id(name) and any(len(end) > 2 and end in _TIERS[role][0] for end in ends):
            return len(_TIERS[role]), 0
    return None


def best(names: Iterable[str], role: str) -> list[str]:
    """The names that suit a role best: none, one, or several that tie."""
    ranks = {name: rank for name in names if (rank := fit(name, role))}
    top = min(ranks.values(), default=None)
    return [name for name, rank in ranks.items() if rank == top]


def is_id(name: str) -> bool:
    """Whether a column's name says that it holds identifiers."""
    return bool(words(name)) and words(name)[-1] in _IDS


def is_known(name: str) -> bool:
    """Whether a text is a usual name for a column."""
    return len(name) > 1 and (is_id(name) or any(fit(name, role) for role in _WORDS))
