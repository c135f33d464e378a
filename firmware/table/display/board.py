"""The chalkboard says how the game stands, and the plate under the felt what comes next."""

from collections import Counter

from firmware.table.commands import ShakeAgain
from firmware.table.display.differences import purchase
from firmware.table.display.wording import Wording
from firmware.table.session.session import Session
from firmware.table.snapshot import Board, BoardRow, Plate, Snapshot
from rules.words import capital, listed


def board(session: Session, words: Wording) -> Board:
    position, view = session.position, session.state.view
    names = [session.roster.names[seat] for seat in session.seating]
    present = [name for name in names if name not in position.left]
    # In horses the two who are left get the board, and the rest a line.
    aside = [name for name in position.out if name in present] if view.horses_to_lose else []
    rows = tuple(_row(session, name, words) for name in present if name not in aside)
    return Board(view.stage, rows, f"Out: {', '.join(aside)}" if aside else "")


def plate(now: Snapshot, session: Session | None, words: Wording, next_game: str) -> Plate:
    """`next_game` says how one would begin with no tap."""
    if now.question:
        return Plate("Tap an answer", "Later throws wait: none is lost")
    if session is None or now.turn is None:
        if not now.loser or now.phase == "idle":
            return Plate(text="No game is on, so that was not counted." if now.held else "")
        return Plate(text=_purchases(now, words) + (f" {next_game}." if next_game and not now.held else ""))
    if now.countdown:
        return Plate("The game is about to end", "Tap if that is wrong")
    if now.hold:
        why = "Paused" if now.hold == "paused" else "Still playing?"
        return Plate(why, "Throws are not counted", choices=(now.offers["resume"],))
    # Once the dice have been picked up for a stand, it is the next player who looks at the display.
    stands = now.advice and now.advice.otherwise and isinstance(now.advice.otherwise.command, ShakeAgain)
    state = session.state.after_stand if stands and not session.stand_would_end else session.state
    view, mark, mark_text = state.view, "", ""
    if view.mark:
        holders = view.mark.holders
        mark = capital(words.hand(view.mark.hand))
        mark_text = f"To beat: {f'{len(holders)} are tied' if len(holders) > 2 else listed(holders)}"
    elif view.tally:
        mark, mark_text = f"{view.tally.count} {view.tally.label}", view.tally.note
    headline = f"{state.position.up} is {'up' if state is session.state else 'next'}"
    return Plate(headline, view.prompt, mark, mark_text)


def _row(session: Session, name: str, words: Wording) -> BoardRow:
    position, view = session.position, session.state.view
    hand = view.hands.get(name)
    text = view.notes.get(name) or (words.hand(hand, paced=False) if hand else "")
    return BoardRow(
        seat=session.roster.seats[name],
        name=name,
        up=name == position.up,
        tag="Buys" if name == position.loser else "Out" if name in position.out else "",
        die=view.tosses.get(name) or None,
        text=text if name in position.seats else "next game",
        short=session.game.hand_as_dice(hand) if hand and not words.bar_code else None,
        horses=(view.horses.count(name), view.horses_to_lose) if view.horses_to_lose else None,
    )


def _purchases(now: Snapshot, words: Wording) -> str:
    """A player who owes the same thing twice gets one sentence, not two."""
    owed = Counter(f"{buy.buyer} buys {purchase(buy, one_drink=words.game.one_drink)}" for buy in now.buys)
    often = {1: "", 2: ", twice"}
    return " ".join(f"{sentence}{often.get(times, f', {times} times')}." for sentence, times in owed.items())
