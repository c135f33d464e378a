"""The owner's report on some nights. It counts rounds, never money."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, tzinfo

from msgspec import Struct

from firmware.store.history import changes, ledger
from firmware.store.history.changes import Change
from firmware.store.history.ledger import ChipLine
from firmware.store.history.nights import span_of
from firmware.store.history.words import counted
from firmware.store.regulars import names_of
from firmware.store.result_reader import ResultReader
from firmware.store.results import FIVE_ACES, read_verdict
from firmware.table.players import HOUSE
from rules.words import listed


class Bought(Struct, frozen=True):
    """`rounds` and single `drinks` are for games lost. `bar_rounds` are five-aces rounds for the bar."""

    games: int = 0
    rounds: int = 0
    drinks: int = 0
    five_aces_rounds: int = 0
    bar_rounds: int = 0


class Buyer(Bought, frozen=True):
    player: int = HOUSE
    name: str = ""


class Report(Struct, frozen=True):
    """`first` and `last` are the dates of evenings. `house` is what fell to the bartender, playing as House.

    `played` counts the games by title. `players` has those who bought most first. `words` sums it up.
    """

    first: date
    last: date
    title: str
    words: list[str]
    total: Bought
    house: Bought
    played: dict[str, int]
    players: list[Buyer]
    changes: list[Change]
    chips: list[ChipLine]
    notices: list[str]


def report(
    reader: ResultReader, first: date, last: date, zone: tzinfo | None, titles: Mapping[str, str]
) -> Report:
    db, (start, end) = reader.db, span_of(first, last, zone)
    verdicts = reader.between(start, end, read_verdict)
    games = Counter([verdict.players[place] for verdict in verdicts for place in verdict.stayed()])
    columns = rounds, drinks, five_aces, for_bar = [Counter[int]() for _ in range(4)]
    for verdict in verdicts:
        for place, for_whom, why in verdict.buys:
            buyer = verdict.players[place]
            (five_aces if why == FIVE_ACES else drinks if verdict.one_drink else rounds)[buyer] += 1
            if for_whom == "bar":
                for_bar[buyer] += 1
    players = sorted({*games, *rounds, *drinks, *five_aces})
    buyers = [
        Buyer(games[player], rounds[player], drinks[player], five_aces[player], for_bar[player], player, name)
        for player, name in zip(players, names_of(db, players), strict=True)
    ]
    total = Bought(len(verdicts), *(column.total() for column in columns))
    house = Bought(games[HOUSE], *(column[HOUSE] for column in columns))
    played = dict(Counter([titles.get(verdict.kind, verdict.kind) for verdict in verdicts]).most_common())
    return Report(
        first=first,
        last=last,
        title=f"The night of {first:%A}, {_day(first)}"
        if first == last
        else f"{_day(first)} to {_day(last)}",
        words=_words(total, house, played),
        total=total,
        house=house,
        played=played,
        players=sorted(buyers, key=lambda row: (-row.rounds - row.five_aces_rounds, -row.drinks, row.name)),
        changes=changes.between(db, start, end, zone),
        chips=ledger.between(db, start, end, zone),
        notices=reader.notices,
    )


def _day(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def _words(total: Bought, house: Bought, played: Mapping[str, int]) -> list[str]:
    if not total.games:
        return ["No game was finished."]
    kinds = listed(f"{counted(games, 'game')} of {title}" for title, games in played.items())
    fell = f"The House played {counted(house.games, 'game')}, and bought {_bought(house)}."
    return [
        f"{kinds}.",
        f"Bought in all: {_bought(total)}.",
        fell if house.games else "The House did not play.",
    ]


def _bought(bought: Bought) -> str:
    parts = {
        f"{counted(bought.rounds, 'round')} for losing": bought.rounds,
        counted(bought.drinks, "single drink"): bought.drinks,
        f"{counted(bought.five_aces_rounds, 'round')} for five aces": bought.five_aces_rounds,
    }
    return listed([words for words, count in parts.items() if count] or ["nothing"])
