"""The games that the table referees. A tavern game is here by being in `rules.games.TAVERN_GAMES`."""

from firmware.games.bar_dice import BarDice
from firmware.games.tavern import TavernGame
from firmware.table.interface import Games
from rules.games import TAVERN_GAMES

GAMES: Games = {BarDice.name: BarDice(), **{referee.game: TavernGame(referee) for referee in TAVERN_GAMES}}
