"""Everything that display, voice and lamp show, as one immutable value that msgspec encodes."""

from typing import Literal

from msgspec import Struct

from firmware.table.commands import Command
from firmware.throw import SeenDie
from rules import House
from rules.dice import Faces

Phase = Literal["idle", "toss", "go_round", "horses", "over"]
Hold = Literal["paused", "idle", "no_game"]
# `queued` waits behind a question, and `early` for its player's turn.
Status = Literal["counted", "foul", "void", "asked", "queued", "early", "held"]
QuestionKind = Literal["unsure", "unread", "farm", "first", "misfit", "after_end"]


class Hand(Struct, frozen=True):
    """Such as "36" and "three sixes", made in so many `shakes`."""

    code: str
    words: str
    shakes: int


class Seat(Struct, frozen=True):
    """`out` is 1 for the first player out. `hand` and `toss` belong to this go-round or toss-off."""

    seat: int
    name: str
    house: bool = False
    out: int | None = None
    left: bool = False
    horses: int = 0
    hand: Hand | None = None
    toss: int | None = None


class Shown(Struct, frozen=True):
    """A throw with the ruling on it. `foul` may also be `bad_farm`, or `unsure` while it is asked about.

    `picture` is its id in the evidence store. `stood` is set where the table had to decide whether the
    player before had stood.
    """

    id: int
    status: Status
    thrown: tuple[SeenDie, ...]
    kept: tuple[SeenDie, ...] = ()
    seat: int | None = None
    player: str | None = None
    tossed: bool = False
    foul: str | None = None
    hand: Hand | None = None
    reason: str = ""
    picture: int | None = None
    corrected: bool = False
    stood: bool | None = None


class Turn(Struct, frozen=True):
    """Of the player who is up. `dice` are all five as they lie, and `farms` the legal ones."""

    seat: int
    player: str
    shakes: int
    shakes_left: int
    dice: Faces
    farm: Faces
    farms: tuple[Faces, ...]
    hand: Hand | None
    can_stand: bool


class Mark(Struct, frozen=True):
    hand: Hand
    holders: tuple[str, ...]


class Buy(Struct, frozen=True):
    buyer: str
    for_whom: str
    why: str


class Choice(Struct, frozen=True):
    """A button: its label, and the command that it sends."""

    label: str
    command: Command


class Question(Struct, frozen=True):
    """Tapping in the right dice, with `Correct`, also answers it."""

    kind: QuestionKind
    throw: int
    text: str
    choices: tuple[Choice, ...]
    queued: int = 0


class Advice(Struct, frozen=True):
    """What the table assumes or asks for between throws, and the one press that says otherwise."""

    kind: Literal["stands", "shakes_again", "farm", "pick_up", "put_back"]
    text: str
    dice: Faces = ()
    otherwise: Choice | None = None


class Countdown(Struct, frozen=True):
    """To a stand that ends the game. `ends_s` is on the engine's clock, which is `time.monotonic`."""

    total_s: float
    ends_s: float


class Event(Struct, frozen=True):
    """To be announced once. Numbers only rise, across restarts too.

    `kind` is one of the rules' kinds, or `game`, `question`, `corrected`, `undone`, `redone`, `countdown`,
    `held`, `paused`, `resumed` or `abandoned`.
    """

    n: int
    kind: str
    call: str
    reason: str = ""
    player: str | None = None
    hand: Hand | None = None
    throw: int | None = None


class Banner(Struct, frozen=True):
    code: str
    text: str


class Snapshot(Struct, frozen=True):
    """`revision` goes back with each command. `game` is the id under which history keeps this game.

    `showing` is the newest throw that was not voided. `changes` lists what the last correction did to
    later throws. `undo` and `redo` say what they would take back or restore.
    """

    revision: int = 0
    phase: Phase = "idle"
    game: int | None = None
    house: House = House()
    seats: tuple[Seat, ...] = ()
    turn: Turn | None = None
    tie_break: bool = False
    can_join: bool = False
    mark: Mark | None = None
    loser: str | None = None
    buys: tuple[Buy, ...] = ()
    showing: Shown | None = None
    throws: tuple[Shown, ...] = ()
    advice: Advice | None = None
    countdown: Countdown | None = None
    question: Question | None = None
    hold: Hold | None = None
    held: tuple[Shown, ...] = ()
    changes: tuple[str, ...] = ()
    undo: str | None = None
    redo: str | None = None
    events: tuple[Event, ...] = ()
    banners: tuple[Banner, ...] = ()
