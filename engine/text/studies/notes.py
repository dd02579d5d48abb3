"""The small print of an experiment: what it rests on, and what was left out."""

from engine.data.dataset import Dataset
from engine.text.grammar import counted
from engine.text.nouns import words
from engine.text.studies.terms import cut, value_label

GENERATED = "This data is generated, so the result says nothing of real people."
WHISKERS = "Thin lines are 95% intervals."


def data_basis(data: Dataset) -> str:
    """Which data a result rests on."""
    return (
        f"Data: {cut(data.name)}{' (generated)' if data.generated else ''}, {data.observed.nnz:,} "
        f"{words(data).records} of {counted(len(data.items), data.noun)} by "
        f"{counted(len(data.users), 'person', 'people')}."
    )


def groups_basis(count: int, sizes: list[int], cohesions: list[object], ks: list[int]) -> str:
    """Which groups and lists a result rests on."""

    def span(values: list[int]) -> str:
        return f"{min(values)} to {max(values)}" if min(values) < max(values) else str(values[0])

    people = f"{span(sizes)} {'person' if max(sizes) == 1 else 'people'}"
    if cohesions == ["real"]:
        groups = f"{counted(count, 'real group')} of {people}"
    else:
        kinds = ", ".join(value_label("cohesion", kind).lower() for kind in cohesions)
        groups = f"{counted(count, 'made-up group')} of {people} ({kinds})"
    return f"Tested on {groups}, with lists of {span(ks)}."


def split_basis(hidden: str, splits: int) -> str:
    """What was `hidden` in each split, and how many there were."""
    pooled = f", in each of {splits} splits that are pooled" if splits > 1 else ""
    return f"The models never saw {hidden}{pooled}."


def share_of_each(data: Dataset, share: float) -> str:
    """What a holdout hides."""
    return f"a random {share:.0%} of each person's {words(data).records}"


def shared_half(data: Dataset) -> str:
    """What a shared holdout hides."""
    return f"half the people's {words(data).records} of one random half of the {data.noun}s"


def one_fold(records: str, folds: int) -> str:
    """What a fold hides."""
    return f"a random {1 / folds:.0%} of the {records}"


def latest(data: Dataset, day: str) -> str:
    """What a split by date hides."""
    return f"the {words(data).records} from {day} on"


def unknown_test_rows(count: int, data: Dataset) -> str:
    """Hidden ratings that could not be matched."""
    return (
        f"Left out of the test: {counted(count, 'row')} with a user or {data.noun} that "
        f"{data.name} does not have."
    )


def unknown_choices(count: int, data: Dataset) -> str:
    """Hidden choices that no list could hold."""
    return f"Counted as missed: {counted(count, 'hidden choice')} that {data.name} does not have."


def unknown_candidates(count: int, data: Dataset) -> str:
    """Given candidates that could not be scored."""
    return (
        f"Left out of the candidates: {counted(count, data.noun)} that {data.name} does not have."
    )


def unknown_members(count: int, data: Dataset) -> str:
    """Members who stay in their groups with nothing known of them."""
    return f"Kept with no history: {counted(count, 'member')} whom {data.name} does not have."


def unknown_groups(count: int) -> str:
    """Choices that belong to nobody."""
    return f"Left out of the test: the choices of {counted(count, 'group')} with no known members."


def exhausted_groups(data: Dataset) -> str:
    """Groups with nothing left to recommend."""
    return f"Groups that have {words(data).done} every {data.noun} between them are left out."


def no_half_rule_group(size: int, people: int, above: bool) -> str:
    """The paper's rule found no group."""
    return (
        f"No group of {size} was found, among {people:,} people, in which every pair's similarity "
        f"by the paper's Eq. 8 is {'above' if above else 'below'} 0.5."
    )


def untied_scores(name: str) -> str:
    """Scores whose training data cannot be checked."""
    return (
        f"{name} has no split column, so nothing shows that it was trained without the hidden "
        "ratings. If it saw them, its figures are too good."
    )


def sampled_users(count: int) -> str:
    """Only some users are tested."""
    return f"Only the hidden ratings of {count:,} random people are tested."


def estimated_ratings(data: Dataset) -> str:
    """Rating errors on data that has no ratings."""
    return (
        f"This data has {words(data).records}, so the ratings to predict are themselves "
        "estimates, made from the whole data set. Errors say less here than on real ratings."
    )


def choices_set_aside(data: Dataset) -> str:
    """A test on members' own histories leaves the groups' choices out."""
    return (
        f"This test is about each member's own {words(data).records}, so the groups' choices play "
        "no part in it. “Which rule do real groups follow?” tests those."
    )


def shortened_lists(k: int, data: Dataset) -> str:
    """A small catalogue would fit whole on a list."""
    return f"Lists are cut to {k}, since there are only {counted(len(data.items), data.noun)}."


def nothing_to_find(data: Dataset) -> str:
    """Why no list can be judged."""
    return (
        f"There is too little to test on: no member has a hidden {data.noun} that they "
        f"{words(data).liked} and that is new to the rest of their group."
    )
