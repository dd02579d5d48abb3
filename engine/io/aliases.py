"""What the usual names of columns mean."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

_ALIASES = {
    "person": "user u uid customer client member person listener viewer reader reviewer buyer "
    "visitor rater voter respondent response participant student employee guest friend who your "
    "whatisyour colleague attendee borrower patron taster judge kunde kunden nutzer benutzer "
    "mitglied mitarbeiter teilnehmer utilisateur membre usuario cliente socio utente klant",
    "account": "account profile player email emailaddress customeremail",
    "part of a name": "firstname givenname lastname surname familyname vorname nachname",
    "name": "name fullname naam nom nombre nome namn navn",
    "item": "item i iid movie film product song track book game article sku asin isbn stock show "
    "anime series video recipe restaurant business joke course dish wine beer place lineitem "
    "what pick choice option artikel produkt produit producto produto prodotto pelicula "
    "buch livre libro livro boek spiel jeu juego",
    "title": "title titel titre titulo titlename description",
    "rating": "rating ratings rate score stars bewertung sterne valoracion voto nota punkte "
    "puntuacion cijfer betyg",
    "count": "plays playcount count counts listens quantity qty units purchases views clicks "
    "visits streams downloads orders playtime hours menge anzahl quantite cantidad aantal",
    "value": "value weight r grade vote liked like preference points mark note overall frequency",
    "time": "timestamp ts t time datetime date when day datum zeitstempel fecha horodateur",
    "group": "group team household family party",
    "year": "year yearofpublication yearpublished releasedate released jahr",
    "genres": "genres genre tags tag categories category kategorie artistterm",
    "artist": "artist author authors band performer director brand",
    "release": "release album",
    "duration": "duration runtime length",
    "hotness": "hotness hotttnesss popularity",
    "personal": "age gender sex occupation country region city segment department floor tenure",
    "fact": "pages players vintage abv difficulty",
    "money": "price amount cost revenue sales discount profit tax preis betrag prix precio",
    "remark": "comment comments notes remarks url uri link host progress finished status "
    "type format",
    "counter": "id no nr index row rank ranking position week round meeting",
}
_MEANINGS = {alias: meant for meant, aliases in _ALIASES.items() for alias in aliases.split()}
_ID_WORDS = ("id", "no", "nr", "number", "nummer", "code", "key", "idx")
_HAVE_IDS = ("person", "account", "item", "group", "artist", "release")
# What a longer name means by its last word: "order date", "page views", "Book-Title".
_BY_LAST_WORD = ("rating", "count", "time", "year", "genres", "title", "artist", "hotness", "money")
# A summary's name has one of the first words, and nothing beyond both lists: not "Total Recall".
_SUMMARY = "total totals subtotal sum average avg mean median count votes seen num std stdev "
_SUMMARY += "highest lowest spread imdb tmdb letterboxd goodreads metacritic metascore rotten"
_OF_WHAT = "grand group club overall our of no number rating ratings score stars points review "
_OF_WHAT += "reviews films movies books tomatoes by dev"
_SUMMARY_WORDS, _SUMMARY_FILLERS = set(_SUMMARY.split()), set(_OF_WHAT.split())

ID, WORD, NAME, PHRASE = range(4)


class Meaning(NamedTuple):
    """`of` is a key of the aliases, "summary", or "" if unknown. Of rivals, a low `form` wins."""

    of: str
    form: int = WORD


def words(name: str) -> list[str]:
    """A name as plain lower-case words, without units in brackets or RecBole's type.

    >>> words("movieID"), words("Quantité (kg)"), words("user_id:token")
    (['movie', 'id'], ['quantite'], ['user', 'id'])
    """
    bare = unicodedata.normalize("NFKD", name[:200])
    bare = re.sub(r"\(.*\)|:(token|float)(_seq)?$|[\u0300-\u036f]", "", bare)
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).lower())


def plain(name: str) -> str:
    """A name in the form in which "User ID" equals "user_id"."""
    return "".join(words(name))


def meaning(name: str) -> Meaning:
    """What a column with this name usually holds.

    >>> [meaning(name).of for name in ("userId", "Club average", "Total Recall", "Order date")]
    ['person', 'summary', '', 'time']
    """
    parts = words(name)
    whole = "".join(parts)
    if whole in _MEANINGS:
        return Meaning(_MEANINGS[whole])
    for ending in (*_ID_WORDS, "name", "title"):
        if (meant := _MEANINGS.get(whole.removesuffix(ending), "")) in _HAVE_IDS:
            return Meaning(meant, ID if ending in _ID_WORDS else NAME)
    if _SUMMARY_WORDS & {*parts} and {*parts} <= _SUMMARY_WORDS | _SUMMARY_FILLERS:
        return Meaning("summary")
    if {"avg", "average", "mean", "club"} & {*parts} and _MEANINGS.get(parts[-1]) == "rating":
        return Meaning("summary")
    if name == "#" or (parts and parts[-1] == "id"):
        return Meaning("counter", ID)
    if len(parts) > 1 and "birth" not in parts:
        if len(parts[-1]) > 1 and (meant := _MEANINGS.get(parts[-1], "")) in _BY_LAST_WORD:
            return Meaning(meant, PHRASE)
        if _MEANINGS.get(parts[0]) in ("rating", "count"):  # "rating out of 5", "hours played"
            return Meaning(_MEANINGS[parts[0]], PHRASE)
    return Meaning("")


def is_id(name: str) -> bool:
    """Whether a column's name says that it holds identifiers."""
    return (bool(parts := words(name)) and parts[-1] in _ID_WORDS) or meaning(name).form == ID


def form_items(names: list[str]) -> dict[str, str]:
    """The item that each of a form's columns asks about. Google Forms writes "Question [Item]".

    >>> form_items(["Price [EUR]", "Rate [Up]", "Rate [Heat]"])
    {'Rate [Up]': 'Up', 'Rate [Heat]': 'Heat'}
    """
    parts = {name: found for name in names if (found := re.fullmatch(r"(.*?) ?\[(.+)\]", name))}
    asked = Counter(found[1] for found in parts.values())
    return {name: found[2] for name, found in parts.items() if asked[found[1]] > 1}
