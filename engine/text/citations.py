"""BibTeX for the sources that methods name."""

import re
from collections.abc import Iterable
from pathlib import Path

from engine.text.studies.latex import escaped

_ENTRIES = Path(__file__).with_name("citations.bib")
_NICKNAMES = {"sparsity paper": "Ghazarian", "temporal paper": "Angadi"}
_OURS = "Tastemates"


def bibtex(sources: Iterable[str]) -> str:
    """An entry for each work that these sources name, once.

    A work is known by its first author, and by its year where the source gives any. A source that
    is not known here, such as a plug-in's, becomes a `@misc` entry with the source as its note.

    >>> print(bibtex(["After Steck 2019 (EASE)"]).splitlines()[0])
    @inproceedings{steck2019,
    """
    known = [entry.strip() for entry in _ENTRIES.read_text("utf-8").split("\n\n")]
    entries: list[str] = []
    for source in dict.fromkeys(sources):
        for nickname, author in _NICKNAMES.items():
            source = source.replace(nickname, author)
        found = [entry for entry in known if _is_named(entry, source)]
        if not found and source and source != _OURS:
            key = "".join(re.findall("[a-z0-9]", source.lower()))[:40]
            found = [f"@misc{{{key or 'source'},\n  note = {{{escaped(source)}}},\n}}"]
        entries += found
    return "".join(f"{entry}\n\n" for entry in dict.fromkeys(entries))


def _is_named(entry: str, source: str) -> bool:
    """An entry's key is its first author's surname and its year: `amer-yahia2009`."""
    key = entry.partition("{")[2].partition(",")[0]
    surname, year = key[:-4], key[-4:]
    for part in source.lower().split(";"):
        years = re.findall(r"\b(?:19|20)\d\d\b", part)
        if re.search(rf"\b{surname}\b", part) and (year in years or not years):
            return True
    return False
