import pytest

from rules import DiceCountError, House, IllegalError, MalformedError, OutOfTurnError, score

CLEAN = """players: Ann, Mary Jo
first: Ann
house: farm=free, next_horse=loser
1-1-2-3-6
keep 1-1-6
foul off_mat
5-5
Mary Jo: 1-2-3-4-5
Mary Jo: stand
"""


def test_a_throw_by_the_next_player_implies_a_stand():
    assert score(CLEAN).result() == {
        "turns": [
            {"player": "Ann", "hand": "45", "shakes": 2},
            {"player": "Mary Jo", "hand": "25", "shakes": 1},
        ],
        "out": [],
        "horses": ["Mary Jo"],
        "buys": [],
        "loser": None,
    }


def test_so_does_a_foul_and_an_unfinished_turn_is_left_out():
    assert len(score("players: A, B\nfirst: A\n11236\nB: foul late").turns) == 1
    assert score("players: A, B\nfirst: A\n11236").turns == ()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", '  # it\'s a "comment": yes\n\n\t'),
        CLEAN.replace("-", " "),
        CLEAN.replace("-", ", "),
        CLEAN.replace("-", ""),
        CLEAN.replace("-", " \u2013 "),
        CLEAN.replace(" ", "\u00a0 "),
        CLEAN.replace(":", " : ").replace("=", " = "),
        CLEAN.replace("keep", "farm").replace("off_mat", "off mat"),
        CLEAN.upper().replace("PLAYERS: ANN, MARY JO", "PLAYERS: Ann, Mary Jo,"),
        "first: Ann\n" + CLEAN.replace("first: Ann\n", ""),
    ],
)
def test_as_people_type_it(text):
    assert score(text) == score(CLEAN)


def test_a_name_is_the_same_however_it_is_typed():
    assert score("players: Al, O'Neil\nfirst: o\u2019neil").up == "O'Neil"
    assert score("players: Zo\u00eb, Bo\nfirst: ZOE\u0308").up == "Zo\u00eb"


def test_the_house_can_play():
    state = score("players: House, First\nhouse: farm=free\nHouse: 2\nFirst: 5\nFirst: 12345\nHouse: 11236")
    assert (state.house.farm, state.horses) == ("free", ("First",))


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("", MalformedError, "line 1: The players are not named"),
        ("\n12345", MalformedError, "line 2: The players are not named"),
        ("players: Ann", MalformedError, "line 1: A game needs 2 to"),
        ("players: Ann, ANN", MalformedError, "line 1: ANN is named twice"),
        (f"players: Ann, {'B' * 41}", MalformedError, "line 1: .* too long"),
        ("players: Ann, B\x07o", MalformedError, "line 1: .* control character"),
        ("players: A, B\nplayers: C, D", MalformedError, "line 2: This is a second"),
        ("players: Ann, Bo\nfirst: Anne", IllegalError, "line 2: .*Did you mean Ann"),
        ("players: Ann, Bo\nfrist: Ann", MalformedError, "line 2: .*Did you mean first"),
        ("players: Ann, Bo\nfirst Ann", MalformedError, "line 2: The colon is missing"),
        ("players: A, B\nhouse: fram=free", MalformedError, "line 2: .*Did you mean farm"),
        ("players: A, B\nhouse: farm=open", MalformedError, "line 2: .*'locked' or 'free'"),
        ("players: A, B\nhouse: farm", MalformedError, "line 2: .*has no value"),
        ("players: A, B\nhouse: farm=free, farm=locked", MalformedError, "line 2: .*two values"),
        ("players: A, B\n12345", DiceCountError, "line 2: Nobody has come out"),
        (CLEAN + "house: ties=tied", MalformedError, "line 10: .*too late"),
        (CLEAN + "1-2-3-4-7", MalformedError, "line 10: No die shows 7"),
        (CLEAN + "11-2-3-4", MalformedError, "line 10: .*is not dice"),
        (CLEAN + "1-2-3-4", DiceCountError, "line 10: .*throws 5 dice, not 4"),
        (CLEAN + "stnad", MalformedError, "line 10: .*Did you mean stand"),
        (CLEAN + "skip Ann", MalformedError, "line 10: Nothing follows skip"),
        (CLEAN + "foul staked", MalformedError, "line 10: .*Did you mean stacked"),
        (CLEAN + "join Cy", MalformedError, "line 10: .*join Cy after Ann"),
        (CLEAN + "concede", MalformedError, "line 10: Nobody is named"),
        (CLEAN + "Ann:", MalformedError, "line 10: Nothing follows the name"),
        (CLEAN + "Cy: 12345", IllegalError, "line 10: Nobody at the table"),
        (CLEAN + "Ann: 12345", OutOfTurnError, "line 10: Mary Jo is up, not Ann"),
        (CLEAN + "12345\nfoul late\nAnn: 12345", OutOfTurnError, "line 12: Mary Jo is up"),
        (CLEAN + "11111\nAnn: 12345\nAnn: stand\n23456\nMary Jo: stand", IllegalError, "line 14: "),
        (CLEAN + "1" * 5000, MalformedError, "line 10: It is over"),
        (CLEAN + "skip\n" * 20_000, MalformedError, "line 20001: That is over"),
        (
            "players: Ann, Bo\n" + "".join(f"join {n} after Ann\n" for n in range(99)),
            IllegalError,
            "line 100: .*100 at most",
        ),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_line_is_named_with_its_cause(text, error, message):
    with pytest.raises(error, match=message):
        score(text)


@pytest.mark.parametrize(
    ("typed", "pace"), [("Old-timers", "2"), ("Kiddie rules", "3"), ("milwaukee", "all")]
)
def test_a_preset_may_be_named_for_the_house_rules(typed, pace):
    assert score(f"players: Ann, Bo\nhouse: {typed}").house == House(pace_from=pace)
