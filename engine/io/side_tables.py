"""Beside the ratings: details of items and people, groups, their choices, and similar pairs."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.dataset import in_natural_order
from engine.data.titles import has_filed_titles, natural_titles
from engine.errors import InputError
from engine.io.aliases import WORD, is_id, plain
from engine.io.cells import Ids, distinct, read_ids, read_texts
from engine.io.roles import ABOUT_PEOPLE, DETAILS, ITEMS, PEOPLE, Plan
from engine.io.table import OVERFLOWS, Table, is_unnamed
from engine.text.grammar import counted

_NO_GENRE = ("", "(no genres listed)", "unknown", "nan")
_CHECKED_ROWS = 100_000  # enough to see whether a column goes with the item or with the person


class SideTables:
    """Gathers a data set's further fields in `known`, with a note on what each table gave."""

    def __init__(self, plan: Plan, users: pd.Index, items: pd.Index) -> None:
        self.plan, self.users, self.items, self.notes = plan, users, items, plan.notes
        self.known: dict[str, Any] = {}
        self.consulted: list[Table] = []  # those that gave nothing but a way into another

    def add_own_columns(self, row_ids: dict[str, Ids]) -> None:
        """Details that sit in the ratings' own rows go with whichever side they never vary in."""
        plan, table = self.plan, self.plan.table
        usual = {"item": (*DETAILS, "item"), "person": (*ABOUT_PEOPLE, "person")}
        asked = plan.columns("detail")
        for role in sorted(row_ids, reverse=True):
            ids, other = row_ids[role], usual["item" if role == "person" else "person"]
            offered = [n for n in asked if len(row_ids) == 1 or table.means(n) not in other]
            offered += [n for n in table.named(*usual[role], among=plan.free()) if not is_id(n)]
            names = [
                n for n in offered if table.contents[n] != "nothing" and _is_fixed(table, n, ids)
            ]
            is_filed = role == "item" and has_filed_titles(self.items.to_series())
            if not names and not is_filed:
                continue
            plan.give("detail", names)
            asked = [name for name in asked if name not in names]
            firsts = pd.Series(ids.codes).drop_duplicates().loc[lambda codes: codes >= 0]
            rows, keys = table.at(firsts.index.to_numpy()), pd.Series(ids.names[firsts.to_numpy()])
            if role == "person":
                self._add_people(rows, keys, names)
                continue
            labels = plan.columns("item")
            if len(labels) == 1 and table.contents[labels[0]] == "text" and not is_id(labels[0]):
                names = [n for n in names if table.means(n) not in ("title", "item")]
                self._add_catalogue(_item_details(rows, keys, names, title=labels[0]))
            else:
                self._add_catalogue(_item_details(rows, keys, names))
        if asked := [name for name in asked if table.contents[name] != "nothing"]:
            raise InputError(
                f"{asked[0]!r} cannot be a detail: it is not the same on every row of an item, "
                "nor of a person."
            )

    def add_details(self, table: Table, links: Sequence[Table]) -> None:
        """Item details from a table of their own, joined through `links` if its ids are others."""
        key, ids, through = self._item_key(table, links)
        others = [name for name in table.names if name != key and not is_id(name)]
        named = table.named(*DETAILS, "item", "name", among=others)
        untitled = others[0] if others and is_unnamed(others[0]) and not named else None
        details = _item_details(table, ids, named, untitled)
        if details.columns.empty:
            raise InputError(f"{table.name} has no titles, years, genres or other details.")
        self._add_catalogue(details)
        described = len(self.items.intersection(details.index))
        gave = ", ".join(name for name in details.columns if name != "aka")
        self._note(
            table, f"details ({gave}) of {described:,} of the {len(self.items):,} items{through}"
        )

    def add_people(self, table: Table) -> None:
        """Names, and every other column as a detail of each person."""
        key, ids = _key(table, self.users, table.named(*PEOPLE), "users")
        others = [n for n in table.names if n != key and table.contents[n] != "nothing"]
        if not others:
            raise InputError(f"{table.name} has nothing beside the users' ids.")
        gave = self._add_people(table, ids, others)
        found, unknown = self.users.isin(ids).sum(), (~ids.dropna().isin(self.users)).sum()
        rest = f" Its other {counted(unknown, 'row')} name nobody in the data." if unknown else ""
        self._note(table, f"{gave} of {found:,} of the {len(self.users):,} users", rest)

    def add_groups(self, table: Table) -> None:
        """From a row for each member, or a row for each group that lists its members."""
        key = next(iter(table.named("group")), table.names[0])
        others = [name for name in table.names if name != key]
        listed = [n for n in others if re.match("(?i)(member|user|person)s?\\W*\\d*$", n)]
        rows = table.text()[[key, *(listed or table.named(*PEOPLE, "name")[:1] or others)]]
        longer = [row.cells for row in table.skipped if row.reason == OVERFLOWS]
        ids = {name: user for user, name in self.known.get("user_names", {}).items()}
        ids |= {user: user for user in self.users.tolist()}
        pairs = []
        for group, *cells in [*rows.to_numpy().tolist(), *longer]:
            if table.header is not True and (both := re.fullmatch(r"(\d+) +(\d+)", group)):
                group, cells = both[1], [both[2], *cells]  # "216 346,414", split at its commas
            for cell in cells:
                members = [cell] if cell in ids else re.split(r"[,;|]|(?<=\d) +(?=\d)", cell)
                pairs += [(group, ids.get(member.strip(), member)) for member in members]
        columns = pa.table(list(zip(*pairs, strict=True)) or [[""], [""]], ["group", "user"])
        groups = _lists(*(read_ids(columns[name], name).each() for name in columns.column_names))
        members = pd.Index(sorted({user for own in groups.values() for user in own}), dtype="str")
        if not members.isin(self.users).any():
            raise InputError(f"No member of a group in {table.name} is among the users.")
        self.known["groups"] = {group: tuple(sorted(own)) for group, own in groups.items()}
        new = set(members.difference(self.users))
        empty = sum(new.issuperset(own) for own in groups.values())
        rest = ""
        if new:
            rest = (
                f" {len(new):,} of their {len(members):,} members, such as {min(new)!r}, have no "
            )
            rest += "history. They stay in their groups."
        if empty:
            rest += f" In {empty:,} of the {len(groups):,} groups, nobody has a history."
        self.users = self.users.union(members)
        self._note(table, counted(len(groups), "group"), rest, skips_rows=False)

    def add_choices(self, table: Table) -> None:
        """From a row for each item that a group chose, in the order of any rank or date."""
        groups = self.known.get("groups")
        if not groups:
            raise InputError(
                f"{table.name} holds groups' choices, but no table gives their members."
            )
        group = next(iter(table.named("group")), table.names[0])
        item = next((n for n in table.named(*ITEMS) + table.names if n != group), None)
        if item is None:
            raise InputError(f"{table.name} needs two columns: a group, and an item that it chose.")
        rows = pd.DataFrame({name: table.ids(name).each() for name in (group, item)})
        if ranks := [name for name in table.names if plain(name) in ("rank", "round")]:
            rows = rows.iloc[np.argsort(table.numbers(ranks[0]), kind="stable")]
        is_known = rows[group].isin(list(groups)) & rows[item].notna()
        if not is_known.any():
            raise InputError(f"No group in {table.name} is among those whose members are given.")
        choices = self.known["choices"] = _lists(rows[group][is_known], rows[item][is_known])
        rest = ""
        if not is_known.all():
            line = table.lines[rows.index[~is_known].min()]
            rest = f" Left out {counted((~is_known).sum(), 'row')} with an unknown group or no "
            rest += f"item, from line {line:,}."
        if len(new := pd.Index(rows[item][is_known].unique()).difference(self.items)):
            rest += f" Chosen items that are in nobody's history, such as {new[0]!r}, were "
            rest += f"added: {len(new):,}."
        self.items = self.items.union(new)
        made = counted(sum(map(len, choices.values())), "choice")
        self._note(table, f"{made} by {counted(len(choices), 'group')}", rest)

    def add_similar(self, table: Table) -> None:
        """Two items and how alike they are, from 0 to 1."""
        if len(table.names) < 3:
            raise InputError(f"{table.name} needs three columns: two items and their similarity.")
        item, other, value = table.names[:3]
        pairs = pd.DataFrame(
            {
                "item": table.ids(item).each(),
                "other": table.ids(other).each(),
                "similarity": table.numbers(value).astype(float).round(6),
            }
        ).dropna()
        if not pairs["similarity"].between(0, 1).all():
            raise InputError(f"The similarities in {table.name} must run from 0 to 1.")
        self.known["similar_pairs"] = pairs.sort_values(list(pairs.columns), ignore_index=True)
        self._note(table, counted(len(pairs), "similar pair"))

    def add_taggings(self, table: Table, tags: Sequence[Table]) -> None:
        """Last.fm: the three tags that most people gave each artist."""
        if not tags:
            raise InputError(f"{table.name} needs the table that names its tags.")
        self.consulted.append(tags[0])
        names = dict(tags[0].text().to_numpy()[:, :2])
        counts = table.text().iloc[:, 1:3].set_axis(["item", "tag"], axis=1)
        counts = counts.assign(tag=counts["tag"].map(names)).value_counts().reset_index()
        top = counts.sort_values(["count", "tag"], ascending=[False, True]).groupby("item").head(3)
        genres = pd.Series(_lists(top["item"], top["tag"]), dtype=object)
        self._add_catalogue(genres.to_frame("genres").rename_axis("item"))
        self._note(table, f"tags of {counted(self.items.isin(genres.index).sum(), 'item')}")

    def _item_key(self, table: Table, links: Sequence[Table]) -> tuple[str, pd.Series, str]:
        """The column that holds items' ids, each row's item, and the table that joined them."""
        own = {plain(name) for name in self.plan.columns("item")}
        for link in links:
            columns = {plain(name): name for name in link.names}
            shared = [name for name in table.names if plain(name) in columns]
            if own & columns.keys() and shared and not own & {*map(plain, shared)}:
                names = columns[plain(shared[0])], columns[min(own & columns.keys())]
                theirs, ours = (link.ids(name).each() for name in names)
                joined = pd.Series(ours.array, theirs.array)[~theirs.duplicated().to_numpy()]
                ids = table.ids(shared[0]).each().map(joined)
                self.consulted.append(link)
                return shared[0], ids, f", through {link.name}"
        same = [name for name in table.names if plain(name) in own]
        return *_key(table, self.items, same or table.named(*ITEMS), "items"), ""

    def _add_catalogue(self, details: pd.DataFrame) -> None:
        if "catalogue" in self.known:
            earlier = self.known["catalogue"]
            details = earlier.join(
                details[details.columns.difference(earlier.columns)], how="outer"
            )
        self.known["catalogue"] = details

    def _add_people(self, table: Table, ids: pd.Series, columns: list[str]) -> str:
        """Keep these columns, and say what they were."""
        is_first = (ids.isin(self.users) & ~ids.duplicated()).to_numpy()
        named = table.named("part of a name", among=columns)
        named = named or table.named("name", "person", among=columns)[:1]
        if not named and len(columns) == 1 and not table.means(columns[0]):
            named = [n for n in columns if is_unnamed(n) or plain(n).endswith("name")]
        if named := [name for name in named if table.contents[name] == "text"]:
            parts = [table.texts(name) for name in named]
            names = parts[0].str.cat(parts[1:], sep=" ") if parts[1:] else parts[0]
            names = names.str.strip().set_axis(ids)[is_first].loc[lambda name: name != ""]
            names = names.iloc[in_natural_order(names.index)]
            # People who share a name get their id after it.
            names = names.mask(names.duplicated(keep=False), names + " (" + names.index + ")")
            self.known["user_names"] = self.known.get("user_names", {}) | names.to_dict()
        if rest := [name for name in columns if name not in named]:
            details = pd.DataFrame({name: _as_detail(table, name) for name in rest})
            details = details.set_axis(pd.Index(ids, name="user"))[is_first]
            details = details.iloc[in_natural_order(details.index)]
            earlier = self.known.get("people_details")
            self.known["people_details"] = (
                details if earlier is None else earlier.combine_first(details)
            )
        return " and ".join(word for word, has in (("names", named), ("details", rest)) if has)

    def _note(self, table: Table, gave: str, rest: str = "", skips_rows: bool = True) -> None:
        if skips_rows and (lines := [row.line for row in table.skipped if row.reason == OVERFLOWS]):
            rest += f" Left out {counted(len(lines), 'row')} with too many cells, from line "
            rest += f"{lines[0]:,}."
        self.notes += [*table.notes, f"{table.name} gave {gave}.{rest}"]


def _is_fixed(table: Table, name: str, ids: Ids) -> bool:
    """Whether a column is the same on every row of nearly every id."""
    marks, texts = distinct(table.cells[name][:_CHECKED_ROWS])
    is_filled = (texts != "").to_numpy()[marks]
    kinds = pd.Series(marks[is_filled]).groupby(ids.codes[:_CHECKED_ROWS][is_filled]).nunique()
    return bool((kinds > 1).mean() <= 0.25)


def _key(table: Table, known: pd.Index, named: list[str], what: str) -> tuple[str, pd.Series]:
    """The column that holds the known ids, and each row's id.

    A column that is not named for them must mostly hold them, since small numbers agree by chance.
    """
    foreign = [n for n in table.names if is_id(n) and table.meanings[n].form != WORD]
    others = [
        n for n in table.names if plain(n) == "id" or (n in table.names[:4] and n not in foreign)
    ]
    for names in named, others:
        columns = {name: table.ids(name) for name in names}
        shared = {name: len(ids.names.intersection(known)) for name, ids in columns.items()}
        key = max(shared, key=shared.__getitem__, default="")
        least = 1 if names is named or not key else min(len(known), len(columns[key].names)) / 2
        if shared.get(key, 0) >= max(least, 1):
            return key, columns[key].each()
    hint = " If they are another site's, add the file that links them." if foreign else ""
    raise InputError(
        f"No column of {table.name} holds ids of the {what}, such as {known[0]!r}.{hint}"
    )


def _item_details(
    table: Table, ids: pd.Series, names: Iterable[str], title: str | None = None
) -> pd.DataFrame:
    """A catalogue, from a row for each id. Of two columns that mean the same, one fills gaps."""
    sources: dict[str, list[str]] = {"title": [title]} if title else {}
    for name in sorted(names, key=lambda name: plain(name) == "artistterm"):
        meant = "title" if table.means(name) in ("item", "name") else table.means(name)
        is_other = meant == "title" and plain(name) == "description" and "title" in sources
        sources.setdefault(meant if meant in DETAILS and not is_other else name, []).append(name)
    details = pd.DataFrame(index=ids.index)
    for detail in sorted(sources, key=lambda d: DETAILS.index(d) if d in DETAILS else len(DETAILS)):
        texts = read_texts(table.cells[first := sources[detail][0]])
        for name in sources[detail][1:]:
            texts = texts.mask(texts == "", table.texts(name))
        if detail in ("duration", "hotness"):
            details[detail] = table.numbers(first).astype(float).round(5)
        elif detail == "year":
            details[detail] = texts.str.extract(r"\b([12]\d{3})\b")[0].astype(float)
        elif detail == "genres":
            details[detail] = _genres(texts, " " if first.endswith(":token_seq") else "")
        else:
            details[detail] = texts
    if "title" in details and has_filed_titles(details["title"]):
        natural = natural_titles(details["title"])
        year = natural["year"].fillna(details.get("year", np.nan))
        details = details.assign(title=natural["title"], year=year, aka=natural["aka"])
    details.index = pd.Index(ids, name="item")
    details = details[details.index.notna() & ~details.index.duplicated()]
    return details.iloc[in_natural_order(details.index)]


def _genres(listed: pd.Series, mark: str) -> list[tuple[str, ...]]:
    """Split at bars, else semicolons, else commas. Lists that a program printed are read too."""
    mark = mark or next((m for m in "|;" if listed.str.contains(m, regex=False).any()), ",")
    split = {}
    for cell in listed.unique():
        genres = [genre.strip() for genre in cell.split(mark)]
        if cell.startswith("["):  # ['Drama'] or [{'id': 18, 'name': 'Drama'}]
            named = re.findall(r"""['"]name['"]: ['"](.+?)['"][,}]""", cell)
            genres = named or [genre.strip(" []'\"") for genre in genres]
        split[cell] = tuple(dict.fromkeys(g for g in genres if g.lower() not in _NO_GENRE))
    return [split[cell] for cell in listed.tolist()]


def _as_detail(table: Table, name: str) -> pd.Series:
    """Numbers where every filled cell is a plain one, and else text."""
    texts = table.texts(name).replace("", None)
    is_numeric = texts.dropna().str.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d+)?").all()
    return texts.astype(float) if is_numeric else texts


def _lists(keys: pd.Series, members: pd.Series) -> dict[str, tuple[str, ...]]:
    """Each key's different members, in their order, with the keys in natural order."""
    lists: dict[str, dict[str, None]] = {}
    is_whole = keys.notna() & members.notna()
    for key, member in zip(keys[is_whole].tolist(), members[is_whole].tolist(), strict=True):
        lists.setdefault(key, {})[member] = None
    names = pd.Index(list(lists), dtype="str")
    return {key: tuple(lists[key]) for key in names[in_natural_order(names)].tolist()}
