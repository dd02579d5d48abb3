"""Ready-made experiments, each with its finding and its verdicts on what a paper claimed."""

from typing import Any

from engine.data.dataset import Dataset
from engine.errors import expect
from engine.evaluation.splits import SEED
from engine.evaluation.studies.outcome import STUDIES, VERDICTS, Claim, Outcome

# isort: off
# Importing a study registers it, so this is the order of the menus.
from engine.evaluation.studies import bestsellers, kernels, group_figures, thinning  # noqa: F401
from engine.evaluation.studies import communities, custom  # noqa: F401

# isort: on

__all__ = ["STUDIES", "VERDICTS", "Claim", "Outcome", "study"]


def study(data: Dataset, preset: str = "bestsellers", **options: Any) -> Outcome:
    """Run the preset with this key."""
    expect(data, Dataset, "engine.load")
    SEED.check("seed", options.get("seed", 0))
    outcome = STUDIES[preset](data, **options)
    if data.generated:
        outcome.notes.append("This data is generated, so the result says nothing of real people.")
    return outcome
