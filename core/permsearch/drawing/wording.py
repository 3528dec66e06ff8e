"""Numbers and text as a person reads them."""

_HARMLESS = "\u00a0\u3000\u200c\u200d"  # spaces and joiners that some scripts are written with


def printable(text: str) -> str:
    """`text` on one line, with control characters escaped so that no terminal obeys them."""
    if text.isprintable():
        return text
    return "".join(
        each if each.isprintable() or each in _HARMLESS else ascii(each)[1:-1] for each in text
    )


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 move`, `2 moves`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    """A time to two or three figures, in a unit that suits it."""
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if (value := seconds / size) >= 0.9995:
            return f"{value:,.0f} {unit}" if value >= 9.95 else f"{value:.2g} {unit}"
    return "0 s"


def abbreviated(number: float) -> str:
    """A count to three figures, such as `12.3k`."""
    if number >= 999.5e12:
        return f"{number:.3g}".replace("e+", "e")
    for suffix, size in (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if number >= 0.9995 * size:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.3g}"
