"""A bar's night runs past midnight, and goes by the date of its evening."""

import re
from datetime import date, datetime, time, timedelta, tzinfo

from firmware.errors import BadInputError
from firmware.store.entries import is_time

NIGHT_ENDS = time(6)


def night_of(moment: float, zone: tzinfo | None) -> date:
    """Until 6 a.m. on the bar's clock it is still last night."""
    local = datetime.fromtimestamp(moment, zone)
    return local.date() - timedelta(days=local.time() < NIGHT_ENDS)


def parse_nights(first: str, last: str, tonight: date) -> tuple[date | None, date | None]:
    """A first night with no last one runs until tonight."""
    begin, end = parse_night(first, tonight), parse_night(last, tonight)
    return begin, end or (begin and max(begin, tonight))


def parse_night(text: str, tonight: date) -> date | None:
    """None for no text. Only a year that comes first tells the month from the day."""
    word = text.strip().lower()
    if word in ("", "tonight", "today"):
        return tonight if word else None
    if word in ("last night", "last-night", "yesterday"):
        return tonight - timedelta(1)
    try:
        return datetime.strptime(re.sub("[./]", "-", word), "%Y-%m-%d").date()
    except ValueError:
        raise BadInputError(f"{text!r} is not a date. Write year, month and day, as in {tonight}.") from None


def span_of(first: date, last: date, zone: tzinfo | None) -> tuple[float, float]:
    """When the first night begins and the last one ends."""
    start, end = (datetime.combine(day, NIGHT_ENDS, zone) for day in (first, last + timedelta(1)))
    return start.timestamp(), end.timestamp()


def stored_time(stored: object, zone: tzinfo | None) -> str | None:
    return local_time(stored, zone) if is_time(stored) else None


def local_time(moment: float, zone: tzinfo | None) -> str:
    return datetime.fromtimestamp(moment).astimezone(zone).isoformat(timespec="seconds")
