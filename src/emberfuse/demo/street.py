"""The things in the street."""

import numpy as np

from emberfuse.demo.canvas import HEIGHT, WIDTH, Canvas, Surface

_KERB = 352
LAMPS = ((26, 228), (282, 228))


def draw_street(canvas: Canvas, rng: np.random.Generator) -> None:
    """Draw everything, from far to near."""
    _draw_sky(canvas, rng)
    _draw_park(canvas, rng)
    _draw_houses(canvas, rng)
    _draw_road(canvas)
    _draw_signs(canvas)
    _draw_car(canvas, 70, 428)
    for x, feet, height, stride in ((506, 334, 52, 0.6), (530, 335, 47, 0.4), (610, 346, 70, -0.9), (446, 446, 128, 1)):
        _draw_person(canvas, x, feet, height, stride)
    _draw_dog(canvas, 526, 448)


def _draw_sky(canvas: Canvas, rng: np.random.Generator) -> None:
    for y in range(0, 310, 2):
        haze = (y / 310) ** 2
        glow = round(6 + 30 * haze), round(10 + 28 * haze), round(28 + 42 * haze)
        canvas.box(Surface("black", round(6 + 26 * haze), glow), 0, y, WIDTH, 2)
    for x, y, size in rng.uniform((0, 0, 0.3), (WIDTH, 170, 0.8), (70, 3)):
        canvas.disc(Surface("black", glow="#aab4d2"), x, y, size)
    canvas.disc(Surface("black", glow="#e6e4d2"), 548, 58, 17)
    for left, top in zip(range(330, WIDTH, 38), rng.integers(150, 240, 9), strict=True):
        canvas.box(Surface("black", rng.integers(36, 46).item(), "#0d1122"), left, top, 35, 310 - top)
        for column, row in rng.integers((0, 0), (5, 9), (7, 2)):
            canvas.box(Surface("black", glow="#7d7150"), left + 3 + 6 * column, top + 5 + 8 * row, 2, 3)


def _draw_park(canvas: Canvas, rng: np.random.Generator) -> None:
    canvas.box(Surface("#14261c", 46), 330, 300, 310, _KERB - 300)
    for x, top, spread in ((412, 215, 30), (486, 190, 42), (578, 165, 50)):
        canvas.stroke(Surface("#221c18", 78), spread / 6, x, 312, x, top + spread)
        for dx, dy in rng.normal(0, spread / 2.3, (260, 2)).clip(-spread, spread):
            leaves = Surface((16, rng.integers(34, 62).item(), 32), round(62 + dy / spread * 9 + rng.normal(0, 5)))
            canvas.disc(leaves, x + dx, top + spread * 0.7 + dy * 0.85, rng.uniform(3, 8))


def _draw_houses(canvas: Canvas, rng: np.random.Generator) -> None:
    for left, top, width, wall, heat in (
        (0, 70, 128, "#8c4f3e", 72),
        (128, 116, 132, "#9c927c", 82),
        (260, 48, 104, "#58657c", 64),
    ):
        canvas.box(Surface(wall, heat), left, top, width, 336 - top)
        canvas.box(Surface("#55504c", 44), left - 2, top - 5, width + 4, 6)
        canvas.box(Surface("#5c4238", 128), left + 20, top - 21, 11, 16)
        for y in range(top + 18, 200, 42):
            canvas.box(Surface("#6a625a", heat + 12), left, y + 33, width, 1.5)
            for x in range(left + 13, left + width - 24, 40):
                light = rng.choice(["#0a0f1c", "#0a0f1c", "#0a0f1c", "#d9a04c", "#b9783a", "#e0c080"])
                _draw_window(canvas, x, y, 21, 27, str(light))
        _draw_window(canvas, left + 10, 282, width - 52, 42, "#c98a3c" if left == 128 else "#16283c")
        canvas.box(Surface("#3c2a22", heat + 22), left + width - 32, 282, 22, 54)


def _draw_window(canvas: Canvas, left: float, top: float, width: float, height: float, light: str) -> None:
    """Glass is opaque to a thermal camera, so lit and dark rooms look alike to it."""
    canvas.box(Surface("#b0aaa0", 100), left - 2, top - 2, width + 4, height + 4)
    panes = round(width / 11) if width < 30 else round(width / 26)
    for pane in range(panes):
        for start, share in ((0, 0.3), (0.35, 0.65)):
            x = left + pane * (width + 1.5) / panes
            canvas.box(
                Surface("#10141c", 52, light), x, top + start * height, (width + 1.5) / panes - 1.5, share * height
            )


def _draw_road(canvas: Canvas) -> None:
    canvas.box(Surface("#6c6a66", 70), 0, 336, 366, _KERB - 336)
    for y in range(_KERB, HEIGHT, 2):
        canvas.box(Surface("#45464c", 60 + (y - _KERB) // 8), 0, y, WIDTH, 2)
    canvas.box(Surface("#77756f", 84), 0, _KERB, WIDTH, 4)
    for left in range(-20, WIDTH, 110):
        canvas.draw("polygon", Surface("#e0dcc8"), left, 462, left + 58, 462, left + 57, 467, left - 3, 467)
    for x, y in LAMPS:
        canvas.stroke(Surface("#26282c", 40), 3.5, x - 22, 350, x - 22, y + 4, x - 16, y - 4, x, y - 5)
        canvas.box(Surface("black", 150, "#fff0c8"), x - 8, y - 3, 18, 5, radius=2)


def _draw_signs(canvas: Canvas) -> None:
    """Lettering has the temperature of its board."""
    board = Surface("#15151a", 58)
    for words, light, x, width in (("BOOKS", "#50e6ff", 64, 100), ("NIGHT CAFE", "#ff5c8a", 194, 120)):
        canvas.box(board, x - width / 2, 248, width, 26, radius=4)
        canvas.text(Surface("black", glow=light), words, x, 261, 19)
    canvas.box(board, 352, 84, 28, 124, radius=4)
    for index, letter in enumerate("HOTEL"):
        canvas.text(Surface("black", glow="#ffb43c"), letter, 366, 100 + 23 * index, 21)
    canvas.text(Surface("black", glow="#6cff96"), "OPEN", 296, 309, 14)
    canvas.stroke(Surface("#55585e", 40), 3, 388, 350, 388, 280)
    canvas.disc(Surface("#c02020", 38, "#a81c20"), 388, 264, 19)
    canvas.disc(Surface("white", glow="#b4b4b0"), 388, 264, 14)
    canvas.text(Surface("black"), "30", 388, 264, 17)


def _draw_car(canvas: Canvas, left: float, ground: float) -> None:
    def outline(*points: float) -> list[float]:
        return [ground - value if index % 2 else left + value for index, value in enumerate(points)]

    paint, glass = "#2f62b4", Surface("#141c28", 36)
    canvas.box(Surface("#141418", 104), left + 8, ground - 12, 176, 13, radius=6)
    canvas.draw("polygon", Surface(paint, 92), *outline(16, 42, 42, 69, 62, 72, 112, 71, 146, 44))
    canvas.box(Surface(paint, 92), left, ground - 46, 150, 34, radius=9)
    for step in range(24):  # The engine warms the bonnet towards the front.
        canvas.box(
            Surface(paint, 92 + 3 * step), left + 110 + 2 * step, ground - 46 + step / 4, 36, 34 - step / 4, radius=9
        )
    canvas.draw("polygon", glass, *outline(30, 47, 47, 65, 79, 67, 79, 47))
    canvas.draw("polygon", glass, *outline(84, 47, 84, 67, 110, 66, 134, 47))
    canvas.box(Surface("black", glow="#ff3020"), left, ground - 39, 6, 8, radius=2)
    canvas.box(Surface("black", glow="#ffd890"), left + 184, ground - 35, 8, 6, radius=2)
    for x in (left + 38, left + 152):
        canvas.disc(Surface("#0c0c0e", 70), x, ground - 16, 19)
        canvas.disc(Surface("#1c1c20", 172), x, ground - 15, 15)
        canvas.disc(Surface("#a0a4ac", 120), x, ground - 15, 8)
        canvas.disc(Surface("#505258", 200), x, ground - 15, 3)


def _draw_person(canvas: Canvas, x: float, feet: float, height: float, stride: float) -> None:
    """A walker in dark clothes. `stride` is the length of the step, and its sign the direction."""

    def limb(heat: int, width: float, *joints: float) -> None:
        points = [
            feet - value * height if index % 2 else x + value * height * stride for index, value in enumerate(joints)
        ]
        canvas.stroke(Surface(heat=heat), width * height, *points)

    limb(186, 0.05, 0.02, 0.78, 0.07, 0.63, 0.18, 0.54)
    limb(240, 0.045, 0.18, 0.54, 0.2, 0.525)
    for heat, knee, ankle in ((190, (-0.05, 0.28), (-0.19, 0.05)), (212, (0.11, 0.29), (0.16, 0.03))):
        limb(heat, 0.09, 0, 0.5, *knee)
        limb(heat - 8, 0.064, *knee, *ankle)
        limb(160, 0.04, *ankle, ankle[0] + 0.065, ankle[1] - 0.01)
    limb(250, 0.05, 0.025, 0.82, 0.035, 0.9)
    limb(198, 0.16, 0, 0.54, 0.015, 0.76)
    limb(218, 0.055, 0.01, 0.78, -0.08, 0.64, -0.11, 0.52)
    limb(246, 0.045, -0.11, 0.52, -0.115, 0.485)
    limb(250, 0.105, 0.04, 0.92, 0.035, 0.94)


def _draw_dog(canvas: Canvas, x: float, ground: float) -> None:
    for hip, paw in ((0, -7), (3, 8), (27, 22), (29, 37)):
        canvas.stroke(Surface(heat=196), 4, x + hip, ground - 24, x + hip - 1, ground - 13, x + paw, ground - 2)
    canvas.stroke(Surface(heat=170), 3, x - 3, ground - 29, x - 12, ground - 34, x - 15, ground - 43)
    canvas.stroke(Surface(heat=208), 14, x + 2, ground - 26, x + 27, ground - 26)
    canvas.stroke(Surface(heat=222), 10, x + 29, ground - 28, x + 37, ground - 39)
    canvas.stroke(Surface(heat=244), 5.5, x + 38, ground - 39, x + 48, ground - 36)
    canvas.stroke(Surface(heat=230), 3, x + 35, ground - 42, x + 34, ground - 48)
