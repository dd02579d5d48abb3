"""A year of generated ratings with a known story, for the tests of the Timeline page."""

import numpy as np
import pandas as pd

MARKUP = '</script><img src=x onerror="alert(1)"><a href="#">M*A*S*H</a>'
FORMULA = "=1+1 & <b>co</b>\x07"
QUERY = {"window": 56, "stride": 28, "minimum": 2, "links": 0}


def planted():
    """Three sets of eight items, of which the last two become one half way through the year."""
    rng, rows = np.random.default_rng(0), []
    for week in range(48):
        day = pd.Timestamp("2020-01-01") + pd.Timedelta(weeks=week)
        for kind in range(3):
            pool = range(8, 24) if kind and week >= 24 else range(8 * kind, 8 * kind + 8)
            chosen = rng.choice(pool, len(pool) - 2, replace=False)
            rows += [(f"u{week}-{kind}", item, 4 + week // 4 % 2, day) for item in chosen]
    table = pd.DataFrame(rows, columns=["user", "item", "rating", "time"])
    titles = [MARKUP, FORMULA, *(f"Title {number}" for number in range(2, 24))]
    return table.assign(title=np.array(titles)[table["item"]])
