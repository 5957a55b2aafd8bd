import pytest

from tests.support.chaos import Chaos


@pytest.mark.both_modes
def test_nothing_is_lost_doubled_or_stuck_in_a_short_fault_run(scaled):
    if not scaled:
        pytest.skip("it needs PostgreSQL and Redis: pytest --scaled")
    counts = Chaos(seed=7, people=4, turns_each=6, fault_every=3).run()
    assert counts["turns"] == 24 and counts["steps tried again"] > 0
    for zero in (
        "messages lost or answered twice",
        "writes lost or doubled",
        "runs stuck",
        "requests refused as malformed",
    ):
        assert counts[zero] == 0, counts
