"""Why the referee refuses something. Every message gives the cause and the cure."""


class RulesError(ValueError):
    """The root of the errors that the rules raise."""


class MalformedError(RulesError):
    """It makes no sense in any game: a die that shows 7, a house rule that does not exist."""


class IllegalError(RulesError):
    """It makes sense, but not at this moment of this game."""


class FarmError(IllegalError):
    """Those dice may not be set aside."""


class DiceCountError(IllegalError):
    """Too many or too few dice came out of the cup."""


class OutOfTurnError(IllegalError):
    """Somebody else is up."""


class GameOverError(IllegalError):
    """The game already has its loser."""
