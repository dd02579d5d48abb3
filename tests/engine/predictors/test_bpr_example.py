import runpy
from pathlib import Path

import engine

EXAMPLE = Path(__file__).parents[3] / "docs/examples/bpr.py"


def test_the_plug_in_leads_users_and_guests_to_their_own_camp(two_camps, monkeypatch):
    monkeypatch.setattr(engine.PREDICTORS, "_methods", dict(engine.PREDICTORS._methods))
    runpy.run_path(str(EXAMPLE))
    model = engine.fit(two_camps, "bpr", factors=2)
    for fan in "1", two_camps.guest("Fan", {"15": 5, "16": 4, "17": 5, "0": 1}):
        assert all(int(item) >= 15 for item in engine.recommend(model, [fan], k=3).items)
    scores = model.predict(["0", two_camps.guest("New", {})]).to_numpy()
    assert 0 <= scores.min() < scores.max() == 1
