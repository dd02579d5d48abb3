"""The finding that the page opens on: whether this one group should change its strategy."""

from collections.abc import Mapping

import streamlit as st

from dashboard.components import text
from dashboard.markup import markdown_safe
from dashboard.session.state import link_params, settings
from dashboard.views.compare import choosing
from engine import groups
from engine.groups import Recommendation
from engine.methods import Trait


def finding(results: Mapping[str, Recommendation]) -> str | None:
    """Say which strategy serves the group best, and give its key if there is a choice to make."""
    usual, *others = results.values()
    if usual.lists_everything:
        text.finding("Only one candidate is left, so every strategy picks it.")
        return None
    if not others:
        text.finding(f"Only {usual.label} is on show. Add others under Strategies.", usual.label)
        return None
    advice = groups.advise(usual, others)
    basis = "their own ratings" if usual.ballot.as_given else "what they are predicted to like"
    context = (
        f"This advice is about this one group, and goes by {basis}. "
        "Experiments tests the strategies on hundreds of groups."
    )
    if len(usual.items) < settings().k:
        context += " The list holds most of the candidates, so only top picks are compared."
    text.finding(advice.sentence, advice.choice.label, context=context)
    return choosing.key_of(advice.choice)


def footer(results: Mapping[str, Recommendation]) -> None:
    """The way to the list in use, and whatever qualifies any of the lists."""
    usual = next(iter(results.values()))
    st.page_link(
        "app_pages/group.py",
        label=markdown_safe(f"See why {usual.label} lists each {usual.ballot.data.noun}"),
        icon=":material/arrow_forward:",
        query_params=link_params(why=usual.items[0]),
    )
    notes = [f"Chosen from {text.counted(len(usual.ballot.candidate_positions), 'candidate')}."]
    searchers = [
        choosing.short_label(key)
        for key, result in results.items()
        if key != choosing.MERGED and Trait.SHORTLIST in result.rule.strategy.traits
    ]
    if searchers:
        verb = "looks" if len(searchers) == 1 else "look"
        notes.append(f"{text.listed(searchers)} {verb} only at the most promising of them.")
    notes += dict.fromkeys(note for result in results.values() for note in result.notes)
    text.notes([*notes, *usual.ballot.model.notes])
