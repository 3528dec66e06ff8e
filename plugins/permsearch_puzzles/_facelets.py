"""A cube as its stickers: face by face in the order URFDLB, and each face row by row.

The order of the net, ULFRBD, is read too, and so is Michael Reid's notation.

`slots` names the pieces that move. With only corners among them, a face has four stickers.
"""

import fnmatch
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from permsearch import Cell, Drawing, InputError, split_labels
from permsearch_puzzles._cube_turns import OPPOSITE

#: For each face: its neighbours above, below, left and right, and its column and row in the net.
_NET = {
    "U": ("BFLR", 1, 0), "R": ("UDFB", 2, 1), "F": ("UDLR", 1, 1),
    "D": ("FBLR", 1, 2), "L": ("UDBF", 0, 1), "B": ("UDRL", 3, 1),
}  # fmt: skip
_COLOURS = {
    "U": "#ffffff", "R": "#d62828", "F": "#1a9e4b", "D": "#ffd500", "L": "#ff8200", "B": "#1f5fd6",
}  # fmt: skip
_WIDTHS = {24: 2, 54: 3}  # by the number of stickers
#: Reid lists the colours that these slots show, each in the order of the faces in its name.
_REID = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR"


class _Sticker(NamedTuple):
    face: str
    slot: frozenset[str]  # the faces that meet there
    x: float
    y: float


@cache
def _stickers(width: int) -> list[_Sticker]:
    return [
        _Sticker(
            face,
            frozenset(face + vertical + horizontal),
            x * (width + 0.5) + column,
            y * (width + 0.5) + row,
        )
        for face, (beside, x, y) in _NET.items()
        for row, vertical in enumerate([beside[0], *[""] * (width - 2), beside[1]])
        for column, horizontal in enumerate([beside[2], *[""] * (width - 2), beside[3]])
    ]


@cache
def _places(width: int, slot: str) -> list[int]:
    """The numbers of a slot's stickers, in the order of the faces in its name."""
    keys = [(sticker.face, sticker.slot) for sticker in _stickers(width)]
    return [keys.index((face, frozenset(slot))) for face in slot]


def _width(slots: Sequence[str]) -> int:
    return 2 if min(map(len, slots)) == 3 else 3


def net(slots: Sequence[str]) -> Drawing:
    """The unfolded cube, with a cell for each sticker that moves."""
    stickers = _stickers(_width(slots))
    cells = tuple(
        Cell(number, stickers[place].x, stickers[place].y, face)
        for number, slot in enumerate(slots)
        for face, place in enumerate(_places(_width(slots), slot))
    )
    moving = set(map(frozenset, slots))
    return Drawing(
        cells,
        colours={slot: tuple(_COLOURS[face] for face in slot) for slot in slots},
        fixed=[(x, y, face, _COLOURS[face]) for face, slot, x, y in stickers if slot not in moving],
    )


def painted(colours: Mapping[str, str], width: int) -> str:
    """The facelets of a cube whose slots show these `colours`. Other slots are solved."""
    facelets = [sticker.face for sticker in _stickers(width)]
    for slot, shown in colours.items():
        for place, colour in zip(_places(width, slot), shown, strict=True):
            facelets[place] = colour
    return "".join(facelets)


def write_facelets(slots: Sequence[str], text: str) -> str:
    """Pieces as facelets. Text with labels that are no pieces of a cube is left alone."""
    tokens = [word.partition(":") for word in text.split() if word != "/"]
    if any(label not in slots and label + colon != "?" for label, colon, _ in tokens):
        return text
    labels = [label for label, _, _ in tokens if label != "?"]
    if len(set(labels)) < len(labels) or any(not (twist or "0").isdigit() for *_, twist in tokens):
        return text
    colours = {}
    for slot, (label, _, twist) in zip(slots, tokens, strict=True):
        if label != "?" and len(label) != len(slot):
            return text
        colours[slot] = "".join(label[(n - int(twist or 0)) % len(label)] for n in range(len(slot)))
    return painted(colours, _width(slots))


def read_facelets(slots: Sequence[str], text: str) -> str:
    """Facelets, or Reid's notation, as pieces. Other text with a label for each slot is kept."""
    parts = split_labels(text)
    facelets = "".join(parts)
    sizes = (54,) if _width(slots) == 3 else (24, 54) if "DBL" in slots else (24,)
    # One stray letter is a slip, which is named below.
    in_reid_s_shape = list(map(len, parts)) == list(map(len, _REID.split()))
    if in_reid_s_shape and 54 in sizes and len(set(facelets.upper()) - set(_NET)) <= 1:
        colours = dict(zip(_REID.split(), map(str.upper, parts), strict=True))
        return pieces_shown(painted(colours, 3), slots)
    if ":" in text or "?=" in text or len(slots) in (len(parts), len(facelets)):
        return text
    if len(facelets) not in sizes:
        if len(parts) in (1, 6, len(facelets)) and len(facelets) > len(slots):
            raise InputError(f"expected {sizes[0]} facelets but got {len(facelets)}")
        return text
    try:
        return pieces_shown(facelets, slots)
    except InputError:
        size = len(facelets) // 6
        reordered = "".join(facelets[size * "ULFRBD".index(face) :][:size] for face in _NET)
        # A mask shows too little to tell its order, and two swapped stickers spoil two slots.
        if "?" in facelets or _misfits(facelets, slots) <= 2 or _misfits(reordered, slots):
            raise
        return pieces_shown(reordered, slots)


def _misfits(facelets: str, slots: Sequence[str]) -> int:
    """How many slots show no piece, if the faces are in the order URFDLB."""
    try:
        faces = _faces(facelets, slots)
    except InputError:
        return len(slots)
    return sum(not _fitting(_shown(slot, facelets, faces), slots) for slot in slots)


def pieces_shown(facelets: str, slots: Sequence[str]) -> str:
    """The pieces that facelets in the order URFDLB show."""
    width, faces = _WIDTHS[len(facelets)], _faces(facelets, slots)
    for place, colour in enumerate(facelets):
        if colour not in faces and colour != "?":
            raise InputError(
                f"facelet {_name(place, width)} is {colour!r}, which is none of {' '.join(faces)}"
            )
    pieces = [_piece(slot, facelets, faces, slots) for slot in slots]
    repeated = len({piece.partition(":")[0] for piece in pieces}) < len(slots)
    if repeated and (fault := _miscount(facelets)):
        raise InputError(fault)
    return " ".join(pieces)


def _miscount(facelets: str) -> str:
    """What is wrong with the numbers of stickers of each colour, if anything is."""
    counts, each = Counter(facelets), len(facelets) // 6
    wrong = [f"{n} {colour}" for colour, n in counts.most_common() if n != each]
    if not wrong or "?" in counts:
        return ""
    return f"there must be {each} stickers of each colour, not {' and '.join(wrong)}"


def _name(place: int, width: int) -> str:
    face, number = divmod(place, width**2)
    return f"{'URFDLB'[face]}{number + 1}"


def _faces(facelets: str, slots: Sequence[str]) -> dict[str, str]:
    """The face that each colour belongs on, told by whatever does not move."""
    width = _WIDTHS[len(facelets)]
    anchors = range(4, 54, 9) if width == 3 else _places(2, "DBL")
    at_home = all(facelets[place] in ("?", _stickers(width)[place].face) for place in anchors)
    if at_home and set(facelets) <= {"?", *_NET}:
        return {face: face for face in _NET}
    if width == 3:
        centres = facelets[4::9]
        if len(set(centres) - {"?"}) < 6:
            raise InputError(f"the centres must be six different colours, not {' '.join(centres)}")
        return dict(zip(centres, _NET, strict=True))
    if "DBL" in slots:
        return {face: face for face in _NET}
    fixed = [facelets[place] for place in _places(2, "DBL")]
    opposite = _opposites(facelets)
    colours = [*fixed, *(opposite.get(colour, colour) for colour in fixed)]
    if len(set(colours)) < 6:
        raise InputError(
            f"the fixed corner DBL shows {' '.join(fixed)}: it needs three colours, each with an "
            "opposite that it never meets on a corner"
        )
    return dict(zip(colours, "DBLUFR", strict=True))


def _opposites(facelets: str) -> dict[str, str]:
    """The colour opposite each colour of a cube without centres."""
    colours = [colour for colour, _ in Counter(facelets.replace("?", "")).most_common(6)]
    if set(colours) <= set(_NET):
        return OPPOSITE
    corners: dict[frozenset[str], set[str]] = {}
    for sticker, colour in zip(_stickers(2), facelets, strict=True):
        corners.setdefault(sticker.slot, set()).add(colour)
    meetings = Counter((a, b) for corner in corners.values() for a in corner for b in corner)
    return {one: min(colours, key=lambda other: meetings[one, other]) for one in colours}


def _shown(slot: str, facelets: str, faces: Mapping[str, str]) -> str:
    """The face that each sticker in `slot` belongs on."""
    places = _places(_WIDTHS[len(facelets)], slot)
    return "".join(faces.get(facelets[place], "?") for place in places)


def _fitting(shown: str, pieces: Sequence[str]) -> list[str]:
    """Each piece, with its twist, that shows these stickers. A `?` is any sticker."""
    return [
        f"{piece}:{twist}" if twist else piece
        for twist in range(len(shown))
        for piece in fnmatch.filter(pieces, shown[twist:] + shown[:twist])
    ]


def _piece(slot: str, facelets: str, faces: Mapping[str, str], pieces: Sequence[str]) -> str:
    """The piece whose stickers lie in `slot`, and its twist: with `?` stickers, all that fit."""
    shown, width = _shown(slot, facelets, faces), _WIDTHS[len(facelets)]
    if set(shown) == {"?"}:
        return "?"
    if fitting := _fitting(shown, pieces):
        return "?=" * (len(fitting) > 1) + "+".join(fitting)
    stickers = " ".join(f"{_name(n, width)}={facelets[n]}" for n in _places(width, slot))
    mirrored = any(set(piece) == set(shown) and len(piece) == len(shown) for piece in pieces)
    fault = (
        "two of its stickers are swapped" if mirrored else "no piece that moves has those colours"
    )
    raise InputError(f"slot {slot} shows {stickers}: {_miscount(facelets) or fault}")
