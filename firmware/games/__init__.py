"""The games that the table referees. This is the one place where a game is registered."""

from firmware.games.bar_dice import BarDice
from firmware.table.interface import Games

GAMES: Games = {game.name: game for game in (BarDice(),)}
