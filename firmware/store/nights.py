"""A bar's night runs past midnight, and goes by the date of its evening."""

from datetime import date, datetime, time, timedelta, tzinfo

NIGHT_ENDS = time(6)


def night_of(moment: float, zone: tzinfo | None) -> date:
    """Until 6 a.m. on the bar's clock it is still last night."""
    local = datetime.fromtimestamp(moment, zone)
    return local.date() - timedelta(days=local.time() < NIGHT_ENDS)


def span_of(first: date, last: date, zone: tzinfo | None) -> tuple[float, float]:
    """When the first night begins and the last one ends."""
    start, end = (datetime.combine(day, NIGHT_ENDS, zone) for day in (first, last + timedelta(1)))
    return start.timestamp(), end.timestamp()


def local_time(moment: float, zone: tzinfo | None) -> str:
    return datetime.fromtimestamp(moment).astimezone(zone).isoformat(timespec="seconds")
