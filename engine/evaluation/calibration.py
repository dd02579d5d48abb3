"""Whether the satisfaction that a model claims for members is what hidden ratings bear out."""

import numpy as np
import pandas as pd


def said_against_true(members: pd.DataFrame, bands: int = 5) -> pd.DataFrame:
    """A row for each fifth of members, from `evaluate(..., by="member")`: said, true, members."""
    judged = members.dropna(subset="hits").sort_values("own_satisfaction", kind="stable")
    band = np.arange(len(judged)) * bands // len(judged)
    parts = judged.groupby(band)
    return pd.DataFrame(
        {
            "said": parts["own_satisfaction"].mean(),
            "true": parts["hits"].sum() / parts["hits_alone"].sum(),
            "members": parts.size(),
        }
    )
