from tests.bench.history import measure


def test_the_benchmark_stores_the_games_that_it_says():
    figures = measure(games=20, night=4)
    assert (figures["few_stored"], figures["many_stored"]) == (4, 20)
