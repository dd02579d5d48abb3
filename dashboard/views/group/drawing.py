"""The card, the table and the bars, as elements that the page and the report both show."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import htpy as h
import numpy as np

from dashboard.components.bars import Bar, bars
from dashboard.components.charts import colour
from dashboard.components.controls.clicks import clickable
from dashboard.components.tables import cell, member_label, row, table
from dashboard.components.text import counted, percent, shortened
from dashboard.views.group import wording
from dashboard.views.group.listing import Listing, Member
from engine.groups import Explanation

STYLE = Path(__file__).with_name("group.css")
ROW_CLICK = "row"

_ROOM_FOR_TASTES = 5
_ROOM_FOR_TILES = 5
_LONG_TITLE = 28
_GENRES_ON_THE_CARD = 3
_OTHERS_OPACITY = 0.4
"""The bars of all but those who give up most are paler by this."""


def pick_title(listing: Listing, column: int) -> h.Element:
    """One half of the card: a listed item, and the verdict on it."""
    data, item, title = listing.data, listing.items[column], listing.titles[column]
    genres = data.details["genres"].iloc[data.items.get_loc(item)] if item in data.items else ()
    warning = wording.warning(listing, column)
    classes = "title long" if len(title) > _LONG_TITLE else "title"
    return h.div(".pick")[
        h.p(".eyebrow")[
            h.b[wording.place(listing, column)],
            [f" · {shortened(genre, 30)}" for genre in genres[:_GENRES_ON_THE_CARD]],
        ],
        h.p(class_=classes, role="heading", aria_level=2)[h.bdi[title]],
        h.p(".verdict")[wording.pick_verdict(listing, column)],
        h.p(".beware")[warning] if warning else None,
    ]


def pick_standings(listing: Listing, column: int, ratings: np.ndarray | None) -> h.Element:
    """The other half: where the item stands with each member.

    `ratings` holds each member's rating of it, given or predicted, where the data has ratings.
    """
    tiles = []
    for index, member in enumerate(listing.members):
        rank, stars = listing.ranks[index, column], None
        if ratings is not None and not np.isnan(ratings[index]):
            is_own = listing.given[index, column]
            kind = "their own" if is_own else "predicted"
            exception = h.small[kind] if is_own != listing.as_given else None
            stars = h.span(".stars")[f"★ {ratings[index]:.1f} ", exception]
        standing = h.b(".standing")[h.small["No. "], f"{rank:,}"]
        is_favourite = bool(rank <= listing.result.favourites)
        tiles.append(
            h.li(class_={"keen": is_favourite})[h.span(".who")[_label(member)], standing, stars]
        )
    key = None
    if ratings is not None and not listing.as_given:
        key = h.p(".key")[wording.STARS_MEANING]
    return h.div(class_=["pick", {"crowd": is_a_crowd(listing)}])[
        h.p(".eyebrow")[wording.ranking_meaning(listing)],
        h.ul(".tiles")[tiles],
        key,
    ]


def is_a_crowd(listing: Listing) -> bool:
    """Whether there are too many members for the halves of the card to lie side by side."""
    return len(listing.members) > _ROOM_FOR_TILES


def _label(member: Member, detail: h.Node = None) -> h.Element:
    """A member's colour and name. The pointer shows who is behind it."""
    about = " · ".join(filter(None, [member.name, member.identity, member.taste]))
    return h.span(title=about)[member_label(member.seat, member.name, detail)]


def list_table(
    listing: Listing,
    *,
    clicks: bool = False,
    opened: Explanation | None = None,
    chosen: str = "",
    moves: Mapping[str, int] | None = None,
) -> h.Element:
    """Every member's score for every listed item, with each row's mean and each member's sums.

    With `clicks`, a row can be chosen. The reasons that are `opened` go under their item's row.
    `moves` says by how many places an item has risen since the members answered.
    """
    roomy = len(listing.members) <= _ROOM_FOR_TASTES and not listing.as_given
    columns: list[h.Node] = [
        _label(member, _about(member) if roomy else None) for member in listing.members
    ]
    columns.append(["Average", h.small["weighted"] if listing.result.rule.weighted else None])
    rows = []
    for column, (item, title) in enumerate(zip(listing.items, listing.titles, strict=True)):
        name = h.button(type="button")[h.bdi[title]] if clicks else h.bdi[title]
        heading = [h.span(".rank")[column + 1], name, _move((moves or {}).get(item, 0))]
        cells = [_score(listing, index, column) for index in range(len(listing.members))]
        cells.append(cell(listing.number(listing.means[column]), class_="mean"))
        attributes = clickable(ROW_CLICK, item) if clicks else {}
        rows.append(row(heading, cells, **attributes, aria_current=item == chosen and "true"))
        if opened is not None and opened.item == item:
            inside = cell(reasons(listing, opened), colspan=len(columns) + 1)
            rows.append(h.tr(".opened")[inside])
    corner = listing.data.noun[:1].upper() + listing.data.noun[1:]
    return table(corner, columns, rows, footer=_sums(listing), kind="even listing")


def _about(member: Member) -> str:
    return "little is known" if member.little_known else shortened(member.taste, 40)


def _score(listing: Listing, member: int, column: int) -> h.Element:
    score, given = listing.scores[member, column], listing.given[member, column]
    text = listing.number(score)
    is_gap = listing.as_given and not given
    if is_gap:
        text = wording.GUESS_MARK + text
    elif given and not listing.as_given:
        text += wording.OWN_MARK
    if listing.fallback[member, column]:
        text += wording.FALLBACK_MARK
    return cell(text, listing.shade(score), class_="gap" if is_gap else None)


def _move(places: int) -> h.Node:
    if not places:
        return None
    arrow, way = ("▲", "Up") if places > 0 else ("▼", "Down")
    meaning = f"{way} {counted(abs(places), 'place')} from the prediction"
    return h.span(".move", title=meaning)[f"{arrow}{abs(places)}"]


def _sums(listing: Listing) -> list[h.Element]:
    """The two sums whose ratio is satisfaction. For one pick, the first is the top row itself."""
    judged = listing.judged
    if listing.judges_one_pick:
        return []
    sums = {"Total for this list": judged.got, wording.possible_meaning(listing): judged.possible}
    return [
        row(label, [*(cell(listing.number(total)) for total in totals), cell("")])
        for label, totals in sums.items()
    ]


def satisfaction_bars(listing: Listing) -> h.Element:
    """A bar for each member, with its two sums. Whoever gives up most has the strongest."""
    judged, worst = listing.judged, wording.giving_up_most(listing)
    rows = []
    for index, member in enumerate(listing.members):
        sums = f"{listing.number(judged.got[index])} of {listing.number(judged.possible[index])}"
        opacity = _OTHERS_OPACITY if worst and index not in worst else 1
        remark = "gives up most" if index in worst else None
        if member.little_known:
            remark = "little is known"
        label = [h.bdi[member.name], h.small[remark] if remark else None]
        text = [f"{judged.points[index]}%", h.small[sums]]
        fill = colour(member.seat, opacity)
        rows.append(Bar(label, judged.satisfied[index], text, fill, strong=index in worst))
    unhappy = int(judged.unhappy.sum())
    count = f"{unhappy} of {len(rows)}" if unhappy else "nobody"
    return h.figure(".satisfaction")[
        bars(rows, line=judged.threshold),
        h.figcaption[
            h.p(".totals")[
                ["Group average: ", h.b[percent(judged.group_satisfaction)]],
                [" · Dissatisfied: ", h.b[count]],
            ],
            h.p(".context")[wording.dissatisfied_meaning(listing)],
        ],
    ]


def reasons(listing: Listing, why: Explanation) -> h.Element:
    """Why an item is on the list or is not, and then each member's view of it."""
    members = {member.person.id: member for member in listing.members}
    voices = [
        h.li[
            h.span(".role")[voice.role.label],
            h.b[_label(members[voice.person.id])],
            h.p[_sentences([voice.sentence])],
        ]
        for voice in why.voices
    ]
    return h.div(".reasons")[
        h.p[h.b[_sentences([why.headline])], " ", _sentences(why.sentences)],
        h.ul(".voices")[voices],
    ]


def _sentences(sentences: Sequence[str]) -> str:
    """The engine's sentences quote titles whole, however long they are."""
    return " ".join(shortened(sentence, 500) for sentence in sentences)
