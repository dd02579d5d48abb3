"""Ready-made experiments, each with its finding, its charts and any verdicts on a paper."""

from typing import Any

from engine.data.dataset import Dataset
from engine.errors import expect
from engine.evaluation.splits import SEED
from engine.evaluation.studies.outcome import STUDIES, Brief, Claim, Outcome

# isort: off
# Importing a study registers it, so this is the order of the menus.
from engine.evaluation.studies import brief, real_choices, satisfaction, custom  # noqa: F401
from engine.evaluation.studies import bestsellers, similarity, group_figures  # noqa: F401
from engine.evaluation.studies import thinning, communities  # noqa: F401

# isort: on

__all__ = ["STUDIES", "Brief", "Claim", "Outcome", "study"]


def study(data: Dataset, preset: str = "bestsellers", **options: Any) -> Outcome:
    """Run a ready-made experiment.

    Parameters
    ----------
    data : Dataset
    preset : str
        A key of `STUDIES`: "brief", "choices", "calibration", "custom" or "bestsellers", or the
        papers' "figure-1", "figures-2-4", "sparsity" or "table-4".
    **options
        The preset's own, which `help(STUDIES[preset])` explains. Each has a `seed`. An option that
        `evaluate` also has means the same here.

    Returns
    -------
    Outcome
        For "brief", a `Brief`.

    Raises
    ------
    InputError
        If the preset or an option is unknown, or the data lacks what the preset needs.

    Examples
    --------
    >>> import engine
    >>> outcome = study(engine.load("classroom"), "brief", size=2, groups=10, splits=2)
    >>> list(outcome.charts)
    ['served', 'strategies', 'fairness', 'losers']
    """
    expect(data, Dataset, "engine.load")
    SEED.check("seed", options.get("seed", 0))
    return STUDIES[preset](data, **options)
