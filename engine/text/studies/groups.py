"""Findings on groups: said against true satisfaction, real groups' rules, and any grid."""

from collections.abc import Mapping, Sequence
from math import inf, isnan

from engine.data.dataset import Dataset
from engine.text.grammar import counted
from engine.text.nouns import words
from engine.text.studies.terms import JUDGES, VARIABLES, Interval, Measure, quoted

SAID_SATISFACTION = Measure("Predicted satisfaction", "", style=".0%")
TRUE_SATISFACTION = Measure("True satisfaction", "", style=".0%", most=inf)
DIAGONAL = "Perfect agreement"
FIFTHS = "Lowest fifth", "Second fifth", "Middle fifth", "Fourth fifth", "Highest fifth"


def fifth(name: str, said: float) -> str:
    """One point of the chart."""
    return f"{name} of members, predicted to get {said:.0%}. They really got"


def true_satisfaction(data: Dataset) -> str:
    """What true satisfaction is."""
    return (
        f"Hidden {data.noun}s that members {words(data).liked} on their group's list, as a share "
        "of those on their own best list. Each point is a fifth of the members."
    )


def calibration(data: Dataset, verdict: str, said: Sequence[float], true: Sequence[float]) -> str:
    """Whether what members were told is what they got. The fifths run from the lowest."""
    if any(map(isnan, true)):
        return (
            f"This data cannot settle it: too few hidden {words(data).records} turn up on anyone's "
            "list to measure what members really get."
        )
    opening = {
        "holds": "Yes, on average the satisfaction shown is close to the truth",
        "fails": "No, the satisfaction shown is clearly off here",
        "unclear": "This data cannot settle it",
    }
    miss = max(abs(one - other) for one, other in zip(said, true, strict=True))
    return (
        f"{opening[verdict]}: the fifth of members predicted to get least ({said[0]:.0%}) really "
        f"got {true[0]:.0%}, and the fifth predicted to get most ({said[-1]:.0%}) got "
        f"{true[-1]:.0%}. By hidden {words(data).records}, the furthest that any fifth is from its "
        f"prediction is {miss * 100:.1f} percentage points."
    )


def calibration_method(data: Dataset) -> str:
    """How satisfaction is checked, for someone who has read nothing else."""
    return (
        "The Group page gives each member a satisfaction: how much the group's list offers them, "
        "as a share of what a list made for them alone would offer. That is a prediction.\n\n"
        f"To check it, some {words(data).records} are hidden from the model. We then count the "
        f"hidden {data.noun}s that members {words(data).liked}, on both lists.\n\n"
        "Points on the dashed line mean that the prediction is right. Points under it mean that "
        "members get less than they are told."
    )


CHANCE = "Picking at random"
FROM_TASTES = "From the members' own tastes alone"
WITH_HISTORY = "When the model also knows the groups' other choices"


def followed(k: int) -> Measure:
    """What a rule is scored by."""
    what = "The rule's top pick is" if k == 1 else f"The rule's top {k} hold"
    return Measure(
        "Agreement with real choices", f"{what} a choice that the group made.", style=".1%"
    )


def rule_followed(
    k: int, rates: Mapping[str, float], best: str, chance: float, leads: Mapping[str, Interval]
) -> str:
    """By each rule's label, how often it is right and the `best` one's lead over it or chance."""
    written = followed(k).written
    picks = "its top pick is" if k == 1 else f"its top {k} hold"
    figures = (
        f"{picks} something that the group really chose for {written(rates[best])} of groups, "
        f"against {written(chance)} by chance."
    )
    if leads[CHANCE].sign <= 0:
        return (
            "No rule clearly explains these groups' choices from their members' own tastes: "
            f"{quoted(best)} comes closest, and {figures}"
        )
    level = [label for label in rates if label != best and not leads[label].sign]
    if not level:
        return f"These groups choose most like {quoted(best)}: {figures}"
    return (
        f"No single rule stands out: {quoted(best)} fits best, and {figures} But "
        f"{len(level)} of the {len(rates) - 1} other rules cannot be told apart from it."
    )


def history_helps(k: int, best: str, rate: float, most_chosen: float, chance: float) -> str:
    """What knowing the other choices does."""
    written = followed(k).written
    return (
        f"Here each choice is hidden in turn, and the model learns from the rest. {quoted(best)} "
        f"then finds a hidden choice {written(rate)} of the time, against {written(most_chosen)} "
        f"for what groups choose most, and {written(chance)} by chance. With only some choices "
        "hidden there are fewer to find, so compare bars within a chart, and not between the two."
    )


def choices_basis(count: int) -> str:
    """What the rules were scored against."""
    return f"Their {counted(count, 'choice')} were hidden from the model, and ties went at random."


def no_choices(data: Dataset) -> str:
    """What the data lacks."""
    return (
        f"This experiment needs real groups and what they chose, which {data.name} does not "
        "record. Add a table of groups (group, user) and one of choices (group, item) to your data."
    )


def judged_by(measure: Measure, records: str) -> str:
    """A chart's subtitle."""
    return f"Judged by {JUDGES[measure.judge].named(records).lower()}. {measure.direction}".strip()


def marks_its_own_work(records: str) -> str:
    """Why own scores cannot rank predictors."""
    return (
        "Here each predictor marks its own work, so this cannot say which is best: "
        f"compare strategies within one predictor, or judge by hidden {records}."
    )


NOTHING_SCORED = "Nothing is scored: no member has a hidden like that their group could be offered."


def pairing(predictor: str, strategy: str) -> str:
    """A predictor and a strategy as one method."""
    return f"{predictor} with {strategy}"


def leader(
    measure: Measure, records: str, first: str, score: float, second: str, lead: Interval | None
) -> str:
    """Which method does best on a measure, and whether its `lead` over the second is clear."""
    judged = f"Judged by {JUDGES[measure.judge].named(records).lower()}"
    label = measure.label[0].lower() + measure.label[1:]
    if lead is None:
        return f"{judged}, {quoted(first)} scores {measure.written(score)} on {label}."
    best = f"{judged}, {quoted(first)} does best on {label}, with {measure.written(score)}."
    if lead.tied:
        return f"{best} It is level with {quoted(second)} in every run."
    standing = "clearly ahead" if lead.sign else "not clearly ahead"
    return f"{best} It is {standing} of {quoted(second)}: {measure.gap(lead)}."


def averaged_over(variable: str) -> str:
    """Why a finding's figure is at no one point of the chart."""
    return f"This is the mean over every setting of {quoted(VARIABLES[variable])}."
