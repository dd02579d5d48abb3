"""Tastemates: group recommendations, votes, and the communities of items over time.

`load` a data set, `fit` a predictor to it, and `recommend` a list to a group; or `vote` on options
of your own, with no data. `evaluate` judges methods on hidden ratings, and `timeline` follows the
item network. `PREDICTORS`, `STRATEGIES` and `DETECTORS` hold the methods by key. Ids are strings,
and every refusal of your input is an `InputError` that names the cause.

Examples
--------
>>> import engine
>>> data = engine.load("classroom")
>>> group = engine.form_group(data, size=3, cohesion="similar")
>>> result = engine.recommend(engine.fit(data, "match"), group, strategy="average", k=2)
>>> len(result.items), list(result.satisfaction.index) == group
(2, True)
"""

import time

import lazy_loader

_imported_at = time.time()
"""Source that changed after this may not be the code that runs, as the disk cache must know."""

# The names are listed in __init__.pyi. Each part is imported on first use, so that a command pays
# only for the parts that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
