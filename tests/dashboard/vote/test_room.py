import re

from tests.support.browser import serving
from tests.support.phones import vote_together


def test_sixty_phones_at_once_lose_nothing_cross_nothing_and_see_only_their_own():
    with serving() as server:
        turnout = vote_together(server.url, phones=60, options=3, pause=(0, 0.1))
    assert len(turnout.tapped) == len(turnout.host_lags) == 60
    assert turnout.counted == turnout.tapped
    for name, seen in turnout.seen_before_the_reveal.items():
        assert set(re.findall(r"Phone \d+", seen)) == {name}
