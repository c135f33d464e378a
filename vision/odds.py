"""Turns the witnesses' evidence into chances, by the logistic regression that `training/fit_odds.py` fits."""

import json
import math
from collections.abc import Mapping
from functools import cache

from vision.nets import weights_file

FILE = "odds.json"

Features = Mapping[str, float]


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(weights_file(FILE).read_text("utf-8")))


def clipped(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def log_odds(chance: float, most: float = 9.0) -> float:
    return clipped(math.log(max(chance, 1e-12) / max(1 - chance, 1e-12)), -most, most)


def odds_of(question: str, features: Features) -> float:
    """A witness that the fit found no use for has no weight."""
    weights = _weights()[question]
    return math.exp(weights["bias"] + sum(weights.get(name, 0) * value for name, value in features.items()))


def chance_of(question: str, features: Features) -> float:
    return 1 - 1 / (1 + odds_of(question, features))
