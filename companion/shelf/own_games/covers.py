"""The pictures of games in files. A file picks one by name: it brings no drawing, which could hold a script."""

from collections.abc import Iterable, Sequence

_INK, _PAPER = "#20262e", "#fffaf0"
_PIPS = [(0, 0), (-11, -11), (11, 11), (11, -11), (-11, 11), (-11, 0), (11, 0)]
_LINE = f'stroke="{_INK}" stroke-width="2" stroke-linejoin="round" stroke-linecap="round"'
_STAR = (
    f'<path d="M50 8l12 28 31 3-23 20 7 31-27-16-27 16 7-31L7 39l31-3z" fill="#ffc82e" stroke="{_INK}" '
    'stroke-width="4" stroke-linejoin="round"/>'
)


def _die(face: int, x: float, y: float, turned: int = 0, scale: float = 1) -> str:
    pips = "".join(f'<circle cx="{x}" cy="{y}" r="4"/>' for x, y in _PIPS[1 - face % 2 : face + 1 - face % 2])
    body = f'<rect x="-22" y="-22" width="44" height="44" rx="9" fill="{_PAPER}" stroke="{_INK}" stroke-width="3"/>'
    return f'<g transform="translate({x} {y}) rotate({turned}) scale({scale})" fill="{_INK}">{body}{pips}</g>'


def _dice(faces: Sequence[int], places: Sequence[tuple[int, int, int]], scale: float) -> str:
    return "".join(_die(face, *place, scale) for face, place in zip(faces, places, strict=True))


def _sheet() -> str:
    rules = "".join(f"M20 {y}h52" for y in range(28, 90, 11))
    pad = (
        f'<g transform="rotate(-7 46 52)" {_LINE}><rect x="20" y="12" width="52" height="78" rx="3" fill="{_PAPER}"/>'
        f'<path d="M20 15a3 3 0 013-3h46a3 3 0 013 3v9H20z" fill="#ffc82e"/>'
        f'<path d="{rules}M52 24v66" stroke-width=".8" fill="none"/>'
        '<path d="M25 34h18M25 45h13M25 56h20M25 67h15M25 78h18" stroke="#9aa3ad"/>'
        '<path d="M57 33l3 3 6-6M57 55l3 3 6-6M57 77l3 3 6-6" stroke="#c8372d" fill="none"/></g>'
    )
    return pad + _dice([5] * 5, [(96, 24, -12), (127, 30, 14), (108, 52, 5), (94, 78, 18), (130, 72, -16)], 0.54)


def _straight() -> str:
    cross = '<path d="M44 0h18v41h98v18H62v41H44V59H0V41h44z" fill="#ffc82e"/>'
    return cross + _dice([2, 3, 4, 5, 6], [(24, 62, -14), (52, 46, -8), (80, 40, 0), (108, 46, 8), (136, 62, 14)], 0.56)


def _box() -> str:
    def tile(number: int) -> str:
        x = 11 + number * 12.6
        if number in (3, 4, 8):
            return f'<rect x="{x:.1f}" y="38" width="11.4" height="9" rx="1.5" fill="#b07a3e" stroke-width="1"/>'
        return (
            f'<rect x="{x:.1f}" y="15" width="11.4" height="25" rx="1.5" fill="#f3d9a4" stroke-width="1"/>'
            f'<text x="{x + 5.7:.1f}" y="32" font-size="13" font-weight="700" text-anchor="middle" '
            f'font-family="sans-serif" fill="{_INK}" stroke="none">{number}</text>'
        )

    frame = '<rect x="14" y="9" width="132" height="83" rx="6" fill="#8a5a2b"/>'
    felt = '<rect x="21" y="40" width="118" height="45" rx="3" fill="#2c7a52"/>'
    tiles = "".join(map(tile, range(1, 10)))
    return f"<g {_LINE}>{frame}{felt}{tiles}</g>" + _dice([6, 2], [(64, 66, -15), (96, 65, 20)], 0.48)


def _pig() -> str:
    return (
        f'<g {_LINE} fill="#f8b9c8"><path d="M36 36Q24 22 30 12q16 2 22 14zM84 36q12-14 6-24-16 2-22 14z"/>'
        '<ellipse cx="60" cy="54" rx="35" ry="32"/><ellipse cx="60" cy="62" rx="15" ry="11" fill="#f08fa8"/>'
        '<path d="M55 60v4M65 60v4M46 43v2M74 43v2" stroke-width="4.5"/><path d="M53 77q7 4 14 0" fill="none"/></g>'
    ) + _dice([6, 1], [(126, 28, -12), (120, 67, 14)], 0.68)


COVERS = {"sheet": _sheet, "straight": _straight, "box": _box, "pig": _pig}


def art(game_id: str, calls: Iterable[str], cover: str = "") -> str:
    """Without a cover, two dice whose faces tell one game from another. Each call gets a star."""
    mark = sum(game_id.encode())
    picture = COVERS[cover]() if cover else _dice([mark % 6 + 1, mark // 6 % 6 + 1], [(56, 54, -14), (108, 46, 11)], 1)
    symbols = [f'<symbol id="cover" viewBox="0 0 160 100">{picture}</symbol>']
    symbols += [f'<symbol id="{name}" viewBox="0 0 100 100">{_STAR}</symbol>' for name in calls]
    return f'<svg xmlns="http://www.w3.org/2000/svg">{"".join(symbols)}</svg>'
