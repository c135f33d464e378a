"""Small runs of the benchmarks that cause faults."""

from tests.bench import kills, soak


def test_kill_9_loses_nothing_that_was_shown_and_counts_nothing_twice():
    figures = kills.measure(8)

    assert figures["throws_shown"] > 0
    for harm in ("lost", "doubled", "counted_again", "came_back_differently", "damaged"):
        assert figures[harm] == 0, figures


def test_nights_of_faults_lose_nothing_and_hold_no_more():
    figures = soak.measure(nights=3, games=4, filmed=0, pictures=10)

    assert figures["throws_stored"] == figures["throws"] and figures["wrongly_credited"] == 0
    assert figures["losers_stored"] == figures["games"] == 12
    assert figures["journals_kept_aside"] == 1
    assert figures["pictures"] == [10] * 3
    assert len(set(figures["threads"])) == len(set(figures["open_files"])) == 1
