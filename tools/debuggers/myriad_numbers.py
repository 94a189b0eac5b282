"""How Myriad's fixed-point types read as decimals. The GDB and LLDB scripts share this."""

from fractions import Fraction


def decimal(raw, per_unit):
    """The shortest decimal that is nearer to this step than to any other."""
    places = 0
    while round(Fraction(round(Fraction(raw * 10**places, per_unit)) * per_unit, 10**places)) != raw:
        places += 1
    digits = str(abs(round(Fraction(raw * 10**places, per_unit)))).rjust(places + 1, "0")
    whole, fraction = digits[: len(digits) - places], digits[len(digits) - places :]
    return f"{'-' if raw < 0 else ''}{whole}.{fraction or '0'}"


def vector(axes):
    return lambda member: "(" + ", ".join(decimal(member(axis, "raw"), 2**16) for axis in axes) + ")"


# Each is given a function that reads an integer by its path of member names.
FORMATS = {
    "myriad::Fixed": lambda member: decimal(member("raw"), 2**16),
    "myriad::Wide": lambda member: decimal(member("raw"), 2**32),
    "myriad::Angle": lambda member: decimal(member("raw"), Fraction(2**32, 360)) + " degrees",
    "myriad::Point": lambda member: f"({decimal(member('x'), 256)}, {decimal(member('y'), 256)}) tiles",
    "myriad::Vec2": vector("xy"),
    "myriad::Vec3": vector("xyz"),
}
