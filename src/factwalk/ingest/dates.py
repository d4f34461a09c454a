"""A document's date, however it is spelled."""

import datetime
import re

from dateutil import parser

from factwalk.core.errors import BadInputError

_DEFAULTS = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)


def date_of(spelling: str) -> datetime.date:
    """The day that it names. A guess would shift every "on Tuesday" in the document, so none is made."""
    orders = (False,) if re.match(r"\s*\d{4}", spelling) else (False, True)
    try:
        readings = {
            parser.parse(spelling, default=default, dayfirst=dayfirst, ignoretz=True).date()
            for default in _DEFAULTS
            for dayfirst in orders
        }
    except (ValueError, ArithmeticError):
        raise BadInputError(f"date: {spelling[:40]!r} is not a date. Write it as YYYY-MM-DD.") from None
    if len(readings) > 1:
        raise BadInputError(f"date: {spelling[:40]!r} could be more than one day. Write it as YYYY-MM-DD.")
    return readings.pop()
