"""Games for tests: typed ones, and seeded random ones that use every action."""

import random

from rules import Concede, Farm, Foul, House, Join, Leave, Seats, Skip, Stand, Throw, play, score, start
from rules.actions import FOULS
from rules.house import HOUSE_RULES

AWKWARD_NAMES = [
    "House", "First", "players", "Bo, Jr.", "No. #1", "Dr: Who", 'Al "Ace" Lee', '"', "Zoë", "🎲", "12556",
    "stand", "Day after Day", "=1+1", "'; DROP TABLE players;--", "<b>Cy</b>", "a=b", "../x",
]  # fmt: skip


def game(lines, players="Ann, Bo", house=""):
    """Scores lines parted by ` | `. The first player named comes out."""
    header = f"players: {players}\nfirst: {players.split(',')[0]}\nhouse: {house}\n"
    return score(header + lines.replace("|", "\n"))


def random_house(rng):
    return House(**{key: rng.choice(list(rule.choices)) for key, rule in HOUSE_RULES.items()})


def random_game(seed, names=tuple("ABCDEFGHIJKL"), unrest=0.1):
    """Returns the players, who is first, the house, every action and the final state."""
    rng = random.Random(seed)
    names = rng.sample(list(names), len(names))
    players = [names.pop() for _ in range(rng.randint(2, min(7, len(names))))]
    first, house = rng.choice([None, rng.choice(players)]), random_house(rng)
    # Loaded dice bring ties and five aces.
    faces = rng.choice([(1, 2, 3, 4, 5, 6), (1, 1, 5, 6), (1, 1, 1, 1, 2, 3, 4)])
    state, actions = start(players, first, house), []
    while state.loser is None:
        assert len(actions) < 5000, "the game does not end"
        action = _coming_or_going(rng, state, names) if rng.random() < unrest else _in_turn(rng, state, faces)
        state, _ = play(state, action)
        actions.append(action)
    return players, first, house, actions, state


def _in_turn(rng, state, faces):
    chance = rng.random()
    if chance < 0.05:
        return Foul(rng.choice(list(FOULS)))
    if state.can_stand and chance < 0.25:
        return Stand()
    if state.can_stand and chance < 0.6:
        return Farm(rng.choice(state.legal_farms))
    return Throw(tuple(rng.choices(faces, k=state.dice_to_throw)))


def _coming_or_going(rng, state, names):
    here = [player for player in state.seats if player not in state.left]
    chance = rng.random()
    if chance < 0.3 and state.can_join and names:
        return Join(names.pop(), rng.choice(here))
    if 0.3 < chance < 0.6:
        return Leave(rng.choice(here))
    if 0.6 < chance < 0.8:
        return Seats(tuple(rng.sample(state.still_in, len(state.still_in))))
    return Concede(rng.choice(state.still_in)) if chance > 0.98 else Skip()
