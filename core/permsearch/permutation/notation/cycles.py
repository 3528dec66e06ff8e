"""Cycle notation, with orbits, twists, settings and a guard.

(0 1 4 3)                       the piece in slot 0 goes to slot 1, and so on round
CORNERS (0:1 1:2) EDGES (4 5)   a name counts the slots after it within that orbit;
                                the piece arriving in slot 0 gains a twist of 1
(2 3) if 2=x and 5=a,b          only while slot 2 holds x, and slot 5 holds a or b
(2 3) if 2=x:1 and 5!=?:0       only while slot 2 holds x with twist 1, and slot 5 is twisted
(2 3) 3:=0                      the piece arriving in slot 3 ends with twist 0
4:=b if 4=a and 0!=a,b          the same for variables, whose twists have names

Setting a twist adds an amount that depends on the old twist, so it makes one case for each.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product
from math import prod

from permsearch.groups.permutations import cycles, identity, zeros
from permsearch.model.bounds import MAX_CASES, MAX_CELLS, at_most
from permsearch.model.errors import InputError
from permsearch.permutation.cases import Case, Cases, Guard, conjunction, require_exclusive
from permsearch.permutation.conditions import all_values, allowed_values, condition_of, twists_of
from permsearch.permutation.pieces import Pieces

_ITEM = re.compile(
    r"\s*(?:\((?P<cycle>[^()]*)\)"
    r"|(?P<slot>[0-9]{1,9})\s*:=\s*(?P<value>[^\s(),]*),?"
    r"|(?P<orbit>[^\s()]+))"
)
_ENTRY = re.compile(r"(\d{1,9})(?::(-?\d{1,9}))?", re.ASCII)
_CONDITION = r"(?a)\s*(?:(\S+)\s+)?(\d{1,9})\s*(!?)=[\s,]*([^\s,].*)"


def _span(name: str | None, pieces: Pieces) -> range:
    if name is None:
        return range(pieces.slots)
    for orbit, span in zip(pieces.orbits, pieces.spans, strict=True):
        if orbit.name == name:
            return span
    if name == "not":
        raise InputError("write 'not' as SLOT!=LABEL")
    if "=" in name or all(orbit.values for orbit in pieces.orbits):
        raise InputError(f"cannot read {name!r}: write a rule like '0:=b 1:=a if 0=a and 2!=a'")
    names = ", ".join(orbit.name for orbit in pieces.orbits)
    raise InputError(f"{name!r} is neither a cycle such as (0 1 2) nor an orbit ({names})")


def slot_in(span: range, number: int, base: int) -> int:
    """The slot written as `number`, counting from `base` within `span`."""
    if not 0 <= number - base < len(span):
        raise InputError(
            f"there is no slot {number}: the slots run from {base} to {len(span) - 1 + base}"
        )
    return span[number - base]


def read_case(text: str, pieces: Pieces, base: int = 0) -> Case:
    """The one case that `text` describes, in which `:=` is not allowed."""
    read = partial(_read_condition, pieces=pieces, base=base)
    case, settings = _read_rule(text, pieces, base, read)
    if settings:
        raise InputError(f"only a move can set a value, as {text!r} does")
    return case


def read_move(texts: Sequence[str], pieces: Pieces, base: int = 0) -> Cases:
    """The cases of the move that has these rules."""
    read = cache(partial(_read_condition, pieces=pieces, base=base))  # rules repeat their tests
    rules = [_read_rule(text, pieces, base, read) for text in texts]
    if any(settings for _, settings in rules):  # now, so that a message numbers them as written
        require_exclusive([case for case, _ in rules], pieces)
    cases: list[Case] = []
    for case, settings in rules:
        # A rule whose guard cannot hold has no old values to set, and stays as it is.
        cases += (settings and _setting(case, settings, pieces, len(cases))) or [case]
    return tuple(cases)


def _read_rule(
    text: str, pieces: Pieces, base: int, read_test: Callable[[str], tuple[int, frozenset[int]]]
) -> tuple[Case, dict[int, int]]:
    """A rule's cycles and guard, and the twist to which it sets each of some slots."""
    written, *condition = re.split(r"\bif\b", text, maxsplit=1)
    source, twist = list(identity(pieces.slots)), [0] * pieces.slots
    span, used, at = _span(None, pieces), set(), 0
    settings: dict[int, int] = {}
    written = written.rstrip()
    while at < len(written):
        item = _ITEM.match(written, at)
        if not item:
            raise InputError(f"unbalanced bracket in {text!r}")
        at = item.end()
        if item["orbit"]:
            span = _span(item["orbit"], pieces)
        elif item["slot"]:
            slot = slot_in(span, int(item["slot"]), base)
            if slot in settings:
                raise InputError(f"slot {item['slot']} is set twice")
            settings[slot] = _read_twist(item["value"], slot, item["slot"], pieces)
        else:
            slots = []
            for word in item["cycle"].replace(",", " ").split():
                slot, amount = _read_entry(word, span, pieces, base)
                if slot in used:
                    number = word.partition(":")[0]
                    raise InputError(f"slot {number} appears twice: cycles must not share slots")
                used.add(slot)
                slots.append(slot)
                twist[slot] = amount
            for place, slot in enumerate(slots):
                source[slot] = slots[place - 1]
    if any(twist[slot] for slot in settings):
        raise InputError(f"{text!r} both twists a slot and sets it")
    parts = condition[0].split(" and ") if condition else ()
    guard = conjunction(map(read_test, parts))
    return Case(tuple(source), tuple(twist) if any(twist) else zeros(pieces.slots), guard), settings


def _read_entry(word: str, span: range, pieces: Pieces, base: int) -> tuple[int, int]:
    """A slot of a cycle, and the twist that is gained there."""
    entry = _ENTRY.fullmatch(word)
    if not entry:
        raise InputError(f"{word!r} is not a slot: write a number, or SLOT:TWIST")
    slot, amount = slot_in(span, int(entry[1]), base), int(entry[2] or 0)
    if abs(amount) >= pieces.slot_moduli[slot]:
        raise InputError(
            f"the twist {amount} at slot {entry[1]} must be below its orbit's modulus, "
            f"{pieces.slot_moduli[slot]}"
        )
    return slot, amount % pieces.slot_moduli[slot]


def _read_twist(word: str, slot: int, number: str, pieces: Pieces) -> int:
    """A twist of `slot`, which was written as `number`. A variable's twists go by their names."""
    orbit = pieces.orbits[pieces.orbit_of[slot]]
    names = orbit.values or tuple(map(str, range(orbit.modulus)))
    if word in names:
        return names.index(word)
    if orbit.values:
        raise InputError(f"slot {number} has no value {word!r}: it takes {', '.join(names)}")
    raise InputError(
        f"slot {number} has no twist {word!r}: its orbit's modulus is {orbit.modulus}, and only "
        "a twist or a variable's value can be set or follow a colon"
    )


def _setting(case: Case, settings: dict[int, int], pieces: Pieces, earlier: int) -> list[Case]:
    """`case` with `settings`: a case for each choice of old twists that its guard allows."""
    guard, choices = dict(case.guard), []
    for slot, wanted in settings.items():
        source, modulus = case.source[slot], pieces.slot_moduli[slot]
        values = all_values(source, pieces)
        if source in guard:
            values = allowed_values(guard[source], source, pieces)
        by_amount: dict[int, list[int]] = {}
        for value in sorted(values):
            by_amount.setdefault((wanted - value) % modulus, []).append(value)
        choices.append(
            [(slot, n, condition_of(old, source, pieces)) for n, old in by_amount.items()]
        )
    count = earlier + prod(map(len, choices))
    at_most(count, MAX_CASES, "cases, with one for each old value of the slots that are set")
    at_most(count * pieces.slots, MAX_CELLS, "cases times slots")
    cases = []
    for choice in product(*choices):
        twist = list(case.twist)
        for slot, amount, _ in choice:
            twist[slot] = amount
        before = [(case.source[slot], condition) for slot, _, condition in choice]
        cases.append(Case(case.source, tuple(twist), conjunction([*case.guard, *before])))
    return cases


def read_guard(text: str, pieces: Pieces, base: int = 0) -> Guard:
    """Conditions joined by `and`, each `[ORBIT] SLOT=LABEL,LABEL` or with `!=`."""
    return conjunction(_read_condition(part, pieces, base) for part in text.split(" and "))


def _read_condition(text: str, pieces: Pieces, base: int) -> tuple[int, frozenset[int]]:
    match = re.fullmatch(_CONDITION, text)
    if not match:
        raise InputError(
            f"cannot read the condition {text.strip()!r}: write SLOT=LABEL, or SLOT!=LABEL"
        )
    orbit, number, negated, words = match.groups()
    slot = slot_in(_span(orbit, pieces), int(number), base)
    values = frozenset[int]().union(
        *(_read_values(word, slot, number, pieces) for word in words.replace(",", " ").split())
    )
    allowed = all_values(slot, pieces) - values if negated else values
    return slot, condition_of(allowed, slot, pieces)


def _read_values(word: str, slot: int, number: str, pieces: Pieces) -> frozenset[int]:
    """The values that `LABEL`, `LABEL:TWIST`, `?:TWIST` or a variable's value stands for."""
    orbit = pieces.orbit_of[slot]
    numbers, moduli = pieces.numbers[orbit], pieces.moduli[orbit]
    if pieces.orbits[orbit].values:
        return frozenset([_read_twist(word, slot, number, pieces) % moduli[0]])
    label, colon, written = word.partition(":")
    if label not in numbers and not (colon and label == "?"):
        raise InputError(f"the condition on slot {number} names the unknown label {label!r}")
    if not colon:
        return allowed_values(frozenset([numbers[label]]), slot, pieces)
    twist = _read_twist(written, slot, number, pieces)
    labels = numbers.values() if label == "?" else [numbers[label]]
    return frozenset(n * pieces.slot_moduli[slot] + twist % moduli[n] for n in labels)


def write_case(case: Case, pieces: Pieces) -> str:
    """`case` in cycle notation, with its guard."""
    variables = [slot for slot in case.moved if pieces.orbits[pieces.orbit_of[slot]].values]
    words = [_write_change(case, slot, pieces) for slot in variables]
    orbit = -1 if len(pieces.orbits) > 1 else 0
    for cycle in cycles(case.target, [slot for slot in case.moved if slot not in variables]):
        if pieces.orbit_of[cycle[0]] != orbit:
            orbit = pieces.orbit_of[cycle[0]]
            words.append(pieces.orbits[orbit].name)
        first = pieces.spans[orbit].start
        entries = (f"{slot - first}:{case.twist[slot]}".removesuffix(":0") for slot in cycle)
        words.append(f"({' '.join(entries)})")
    conditions = " and ".join(write_conditions(case.guard, pieces))
    return (" ".join(words) or "()") + (conditions and f" if {conditions}")


def _write_change(case: Case, slot: int, pieces: Pieces) -> str:
    """What `case` does to a variable: its new value, if the guard fixes the old one."""
    old = allowed_values(dict(case.guard).get(slot, frozenset()), slot, pieces)
    if len(old) != 1:
        return f"({slot}:{case.twist[slot]})"
    names = pieces.orbits[pieces.orbit_of[slot]].values
    return f"{slot}:={names[(min(old) + case.twist[slot]) % len(names)]}"


def write_conditions(guard: Guard, pieces: Pieces) -> list[str]:
    """Each condition of `guard` as `SLOT=LABEL,LABEL`, for an `if` or a forbidden position."""
    texts = []
    for slot, labels in guard:
        number, sign = pieces.orbit_of[slot], "=" if labels else "!="
        orbit, names = pieces.orbits[number], pieces.labels[number]
        labels = labels or frozenset(range(len(names)))
        if orbit.values:
            where = str(slot)
            words = [orbit.values[n] for n in sorted(allowed_values(labels, slot, pieces))]
        else:
            prefix = f"{orbit.name} " if len(pieces.orbits) > 1 else ""
            where, twists = f"{prefix}{slot - pieces.spans[number].start}", twists_of(labels)
            words = [names[label] for label in sorted(labels) if label not in twists]
            words += [f"{names[n]}:{twist}" for n in sorted(twists) for twist in sorted(twists[n])]
        texts.append(f"{where}{sign}{','.join(words)}")
    return texts
