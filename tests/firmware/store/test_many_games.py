from tests.bench.record import history_figures


def test_the_benchmark_stores_the_games_and_regulars_that_it_says():
    figures = history_figures(games=12, regulars=16, night=2)
    assert [figures[key] for key in ("stored_games", "stored_regulars", "report_games")] == [12, 16, 2]
