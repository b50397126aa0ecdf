"""Greyscale masks: suit symbols, the ranks of printed cards, and shapes that are not text."""

import math
from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from synthesis import fonts

Point = tuple[float, float]

# Paths are 100 high. M moves, L draws a line, C a cubic curve, O an oval (centre, radii).
RANK_PATHS = {
    "2": ["M 8 32 C 8 15 18 6 33 6 C 48 6 58 15 58 29 C 58 54 12 60 8 94 L 58 94 L 58 82"],
    "3": ["M 10 19 L 10 6 L 56 6 L 28 42 C 47 35 60 48 60 66 C 60 100 14 102 6 76"],
    "4": ["M 46 94 L 46 5 L 6 68 L 66 68 M 32 94 L 60 94"],
    "5": ["M 52 6 L 14 6 L 12 48 C 28 26 60 34 60 64 C 60 100 14 102 6 77"],
    "6": ["M 54 19 C 48 2 6 -8 6 50 L 6 67 O 32 67 26 27"],
    "7": ["M 8 23 L 8 6 L 59 6 C 40 35 29 65 28 96"],
    "8": ["O 33 26 23 20 O 33 70 27 24"],
    "9": ["M 10 81 C 16 98 58 108 58 50 L 58 33 O 32 33 26 27"],
    "1": ["M 5 4 L 5 96", "M 0 16 L 12 5 L 12 96"],
    "0": ["M 6 28 C 6 -1 48 -1 48 28 L 48 72 C 48 101 6 101 6 72 L 6 28"],
    "J": ["M 32 6 L 68 6 M 51 6 L 51 72 C 51 102 6 102 6 68", "M 45 5 L 45 72 C 45 102 6 102 6 70"],
    "Q": [
        "M 13 30 C 13 -2 59 -2 59 30 L 59 70 C 59 102 13 102 13 70 L 13 30 " + tail
        for tail in ("M 0 63 C 45 52 40 98 74 94", "M 38 70 L 66 102", "M 38 94 L 62 108")
    ],
    "K": [
        "M 0 6 L 30 6 M 15 6 L 15 94 M 0 94 L 30 94 M 38 6 L 70 6 M 55 6 L 15 62 "
        "M 32 40 L 58 94 M 42 94 L 74 94"
    ],
    "A": ["M 14 94 L 35 6 L 39 6 L 60 94 M 0 94 L 30 94 M 44 94 L 74 94 M 20 68 L 54 68"],
}
CURVE_STEPS = 12
VARIANT_COUNT = 400


def flatten_path(path: str, random: Random, jitter: float) -> list[list[Point]]:
    """Turns a path into chains of points, with each of its numbers moved by up to `jitter`."""
    chains: list[list[Point]] = []
    words = iter(path.split())
    for command in words:
        points = [
            complex(*(float(next(words)) + random.uniform(-jitter, jitter) for _ in "xy"))
            for _ in range({"M": 1, "L": 1, "O": 2, "C": 3}[command])
        ]
        times = np.linspace(0, 1, 2 * CURVE_STEPS + 1)
        if command == "O":
            centre, radii = points
            angles = times * math.tau
            points = list(centre + radii.real * np.cos(angles) + 1j * radii.imag * np.sin(angles))
        elif command == "C":
            controls = [complex(*chains[-1][-1]), *points]
            weights = [math.comb(3, n) * times**n * (1 - times) ** (3 - n) for n in range(4)]
            points = list(np.array(controls) @ np.array(weights))
        if command in "MO":
            chains.append([])
        chains[-1] += [(point.real + 20, point.imag + 20) for point in points]
    return chains


@cache
def get_rank_mask(character: str, variant: int, stroke_width: int) -> Image.Image:
    """Returns one character of a rank, stroked with round caps and cropped to its ink."""
    random = Random(variant)
    image = Image.new("L", (140, 150))
    draw = ImageDraw.Draw(image)
    for chain in flatten_path(random.choice(RANK_PATHS[character]), random, 2):
        draw.line(chain, 255, stroke_width)
        for point in chain:
            draw.circle(point, stroke_width / 2 - 0.5, 255)
    return image.crop(image.getbbox())


def sample_suit_mask(random: Random) -> Image.Image:
    """Returns a random variant of a random suit."""
    return get_suit_mask(random.choice("♠♠♥♦♣"), random.randrange(VARIANT_COUNT))


@cache
def get_suit_mask(character: str, variant: int) -> Image.Image:
    """Returns a suit symbol from a font or with random proportions, cropped to its ink."""
    random = Random(variant)
    if random.random() < 0.3:
        return fonts.get_glyph(random.choice(fonts.SUIT_FONTS), 96, character).mask
    uniform = random.uniform
    foot, waist, bulge = uniform(7, 22), uniform(52, 64), uniform(-2, 9)
    stem = f"M 47 50 C 47 85 44 93 {50 - foot} 100 L 50 100 L 50 50"
    leaf = uniform(18, 25)
    left_half = {
        "♠": f"M 50 0 C {uniform(28, 42)} 22 4 {uniform(30, 42)} 4 {waist} "
        f"C 4 {waist + 25} 41 {waist + 28} 50 {uniform(60, 72)} {stem}",
        "♥": f"M 50 {uniform(15, 30)} C 43 -8 2 -6 2 {uniform(24, 34)} "
        f"C 2 54 {uniform(25, 42)} 72 50 100",
        "♦": f"M 50 0 C {35 + bulge} 17 {20 + bulge} {33 + bulge / 2} 5 50 "
        f"C {20 + bulge} {67 - bulge / 2} {35 + bulge} 83 50 100",
        "♣": f"O 50 {leaf} {leaf} {leaf} O {leaf} {waist} {leaf} {leaf} "
        f"M 50 30 L {uniform(34, 45)} {waist} L 50 {waist} {stem}",
    }[character]
    image = Image.new("L", (140, 140))
    draw = ImageDraw.Draw(image)
    for chain in flatten_path(left_half, random, 0):
        draw.polygon(chain, 255)
        draw.polygon([(140 - x, y) for x, y in chain], 255)
    return image.crop(image.getbbox())


def render_texture(random: Random, width: int, height: int, grain: int) -> Image.Image:
    """Renders smooth noise with blobs about `grain` pixels across."""
    size = (width // grain + 2, height // grain + 2)
    noise = Image.frombytes("L", size, random.randbytes(size[0] * size[1]))
    return noise.resize((width, height), Image.Resampling.BICUBIC)


def render_clutter(random: Random) -> Image.Image:
    """Renders chips, an avatar, stripes or an icon: 64 pixels square, in mode LA."""
    grey, alpha = Image.new("L", (64, 64), random.randint(0, 255)), Image.new("L", (64, 64))
    draw, alpha_draw = ImageDraw.Draw(grey), ImageDraw.Draw(alpha)
    randint = random.randint
    kind = random.random()
    if kind < 0.4:
        height, step, body, spots = (
            randint(36, 62),
            randint(4, 9),
            randint(30, 255),
            randint(0, 255),
        )
        marks, rim = random.choice([4, 6, 8]), randint(4, 11)
        for top in range(63 - height, -1, -step)[: randint(1, 6)]:
            box = (1, top, 62, top + height)
            alpha_draw.ellipse(box, 255)
            draw.ellipse(box, body, body // 3, 2)
            turn = randint(0, 90)
            for start in range(turn, turn + 360, 360 // marks):
                draw.arc(box, start, start + 150 // marks, spots, rim)
            draw.ellipse((17, top + height / 4, 46, top + height * 3 / 4), randint(30, 255), spots)
    elif kind < 0.6:
        grey = render_texture(random, 64, 64, randint(5, 24))
        if random.random() < 0.5:
            grey = grey.point([min(255, max(0, 4 * level - 384)) for level in range(256)])
        alpha_draw.rounded_rectangle((0, 0, 63, 63), randint(0, 31), 255)
    elif kind < 0.75:
        gap, level = randint(5, 18), randint(0, 255)
        for slant in random.choice([[0], [64], [-64], [64, -64]]):
            for x in range(-64, 128, gap):
                draw.line((x, 0, x + slant, 64), level, randint(1, gap // 2))
        grey = grey.rotate(random.choice([0, 90]))
        alpha_draw.rounded_rectangle((0, 0, 63, 63), randint(0, 20), 255)
    elif kind < 0.85:
        alpha_draw.rounded_rectangle((0, 0, 63, 63), random.choice([0, 8, 31, 31]), 255)
    else:
        for _ in range(randint(2, 5)):
            x, y, level = randint(0, 40), randint(0, 40), randint(60, 255)
            corners = [(randint(0, 63), randint(0, 63)) for _ in range(randint(3, 5))]
            box = (x, y, x + randint(10, 30), y + randint(10, 30))
            is_round = random.random() < 0.5
            for target, fill in ((draw, level), (alpha_draw, 255)):
                if is_round:
                    target.ellipse(box, fill)
                else:
                    target.polygon(corners, fill)
    return Image.merge("LA", (grey, alpha))
