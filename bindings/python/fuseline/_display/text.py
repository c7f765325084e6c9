"""Numbers in a few characters, and the width of text."""

import unicodedata


def display_width(text: str) -> int:
    """Returns how many cells of a terminal some text fills."""
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def count_text(count: float) -> str:
    """Returns a number in a few characters: 1.2M."""
    for unit, size in (("T", 1e12), ("B", 1e9), ("M", 1e6), ("K", 1e3)):
        if count >= size * 0.99995:
            return f"{count / size:.1f}{unit}"
    return f"{count:.0f}"


def seconds_text(seconds: float) -> str:
    """Returns a time in three digits or so, and its unit."""
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if (amount := seconds / size) >= 0.9995:
            return f"{amount:,.{0 if amount >= 99.95 else 1 if amount >= 9.995 else 2}f} {unit}"
    return f"{seconds * 1e6:.0f} µs"


def bytes_text(size: int) -> str:
    """Returns a size in KB or a larger unit."""
    power = min(max((size.bit_length() - 1) // 10, 1), 4)
    return f"{size / 1024**power:,.1f} {'KMGT'[power - 1]}B"
