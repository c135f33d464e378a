"""A second referee for the tavern games, written straight from their rules, sharing no code with the first.

It plays a random game by itself, and gives the transcript and the result that it should have.
"""

import itertools
import random

NAMES = [letter * 2 for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]


class ConcededError(Exception):
    pass


class PlainGame:
    def __init__(self, game, seed, unrest):
        self.game, self.rng, self.unrest = game, random.Random(seed), unrest
        self.seats = NAMES[: self.rng.choice([2, 2, 3, 3, 4, 5, 7, 12])]
        self.unused = NAMES[len(self.seats) :]
        # Loaded dice bring ties.
        self.sides = self.rng.choice(
            [(1, 2, 3, 4, 5, 6), (1, 2, 3, 4, 5, 6), (1, 4, 5, 6, 6), (1, 3, 3, 3, 4, 5, 6)]
        )
        self.lines = [f"game: {game}", f"players: {', '.join(self.seats)}"]
        self.turns, self.marks, self.scores, self.play_off = [], [], {}, False
        self.order = self.clockwise_from(self.first())
        try:
            self.loser = self.count_aces() if game == "7-14-21" else self.one_turn_each()
        except ConcededError as conceded:
            self.loser = conceded.args[0]

    def result(self):
        buys = [{"buyer": self.loser, "for": "players", "why": "lost"}]
        marks = {"marks": self.marks} if self.game == "7-14-21" else {}
        return {"game": self.game, "turns": self.turns, "loser": self.loser, "buys": buys, **marks}

    def first(self):
        tossers = self.seats
        if self.rng.random() < 0.5:
            tossers = [self.rng.choice(self.seats)]
            self.lines.append(f"first: {tossers[0]}")
        while len(tossers) > 1:
            tosses = [self.throw(player, 1)[0] for player in tossers]
            tossers = [player for player, toss in zip(tossers, tosses, strict=True) if toss == max(tosses)]
        return tossers[0]

    def clockwise_from(self, player):
        return (self.seats * 2)[self.seats.index(player) :][: len(self.seats)]

    def throw(self, player, count):
        prefix = f"{player}: " * (self.rng.random() < 0.5)
        if self.rng.random() < 0.1:
            self.lines.append(f"{prefix}foul cocked")
        dice = self.rng.choices(self.sides, k=count)
        self.lines.append(prefix + "-".join(map(str, dice)))
        return dice

    def come_and_go(self):
        if self.rng.random() >= self.unrest:
            return
        player = self.rng.choice(self.seats)
        if self.rng.random() < 0.5:
            if not self.play_off and len(self.seats) < 12 and self.unused:
                self.lines.append(f"join {self.unused[0]} after {player}")
                self.seats.insert(self.seats.index(player) + 1, self.unused[0])
                self.order.append(self.unused.pop(0))
            return
        self.lines.append(f"leave {player}")
        if (player in self.order and len(self.order) == 2) or [player] == self.marks[1:2]:
            raise ConcededError(player)
        self.seats.remove(player)
        self.order = [other for other in self.order if other != player]
        self.scores.pop(player, None)

    def go_round(self, take_turn):
        self.scores = {}
        while waiting := [player for player in self.order if player not in self.scores]:
            player = waiting[0]
            if self.rng.random() < self.unrest:
                self.lines.append("skip")
                played = 30 if self.game == "threes" else 0, 1
            else:
                played = take_turn(player)
            if played:
                self.scores[player] = played[0]
                self.turns.append({"player": player, "score": played[0], "shakes": played[1]})
            if len(self.marks) == 3:
                return
            if len(self.scores) < len(self.order):
                self.come_and_go()

    def one_turn_each(self):
        while len(self.order) > 1:
            self.go_round(self.ship if self.game == "ship" else self.threes)
            self.order = [player for player in self.order if self.scores[player] == self.worst()]
            self.play_off = True
        return self.order[0]

    def worst(self):
        return (min if self.game == "ship" else max)(self.scores.values())

    def last_and_ahead(self, score):
        if len(self.scores) != len(self.order) - 1:
            return False
        return score > self.worst() if self.game == "ship" else score < self.worst()

    def turn_is_over(self, player, score, may_stand):
        """After a shake that leaves more to be had."""
        if self.last_and_ahead(score):
            return True
        self.come_and_go()
        if player not in self.order or self.last_and_ahead(score):
            return True
        if may_stand and self.rng.random() < 0.4:
            self.lines.append("stand")
            return True
        return False

    def ship(self, player):
        needed = [6, 5, 4]
        for shakes in (1, 2, 3):
            dice = self.throw(player, 2 + len(needed))
            while needed and needed[0] in dice:
                dice.remove(needed.pop(0))
            score = 0 if needed else sum(dice)
            if shakes == 3 or score == 12 or self.turn_is_over(player, score, not needed):
                break
        return (score, shakes) if player in self.order else None

    def threes(self, player):
        kept = []
        for shakes in itertools.count(1):
            dice = self.throw(player, 5 - len(kept))
            score = sum(0 if face == 3 else face for face in kept + dice)
            if len(dice) == 1 or self.turn_is_over(player, score, True):
                return (score, shakes) if player in self.order else None
            kept += self.rng.sample(dice, self.rng.randint(1, len(dice) - 1))
            self.lines.append(f"keep {'-'.join(map(str, kept))}")
        raise AssertionError

    def count_aces(self):
        self.count = 0
        while self.count < 21:
            self.go_round(self.aces)
            self.order = self.clockwise_from(self.order[0])
        return self.marks[1]

    def aces(self, player):
        before = self.count
        for shakes in itertools.count(1):
            aces = self.throw(player, min(5, 21 - self.count)).count(1)
            for _ in range(aces):
                self.count += 1
                self.marks += [player] * (self.count % 7 == 0)
            if not aces or self.count == 21:
                return self.count - before, shakes
            self.come_and_go()
            if player not in self.order:
                return None
        raise AssertionError
