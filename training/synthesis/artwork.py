"""Procedural stand-ins for photographs, wallpapers, avatars, flags and logos."""

import math

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps
from PIL.Image import Resampling

from synthesis import fonts, shapes, texts
from synthesis.canvas import Box, Canvas, Point, TextStyle, render_gradient, render_rounded_mask
from synthesis.sampler import BLACK, WHITE, Colour, Sampler, mix_colours

Size = tuple[int, int]


def render_noise(random: Sampler, size: Size, grain: float) -> Image.Image:
    """Renders RGB fractal noise whose largest features are about `grain` pixels across."""
    image = Image.new("RGB", (2, 2), random.sample_colour())
    weight = 0.6
    while grain >= 1.5:
        octave_size = (int(size[0] / grain) + 2, int(size[1] / grain) + 2)
        octave = Image.frombytes("RGB", octave_size, random.randbytes(3 * math.prod(octave_size)))
        image = Image.blend(image.resize(octave_size, Resampling.BICUBIC), octave, weight)
        weight *= 0.55
        grain /= 3
    image = ImageEnhance.Color(image).enhance(random.uniform(0.1, 1))
    return image.resize(size, Resampling.BILINEAR)


def add_random_shapes(random: Sampler, image: Image.Image, count: int) -> None:
    """Draws overlapping translucent shapes with log-uniform sizes, as in natural images."""
    draw = ImageDraw.Draw(image, "RGBA")
    palette = [random.sample_colour() for _ in range(random.randint(1, 4))] + [BLACK, WHITE]
    kinds = random.choices(["ellipse", "polygon", "line", "rectangle"], k=2)
    for _ in range(count):
        x = random.uniform(0, image.width)
        y = random.uniform(0, image.height)
        radius = random.log_uniform(0.005, 0.25) * image.width
        colour = mix_colours(random.choice(palette), BLACK, random.random() / 2)
        fill = (*colour, random.randint(40, 255))
        box = (x - radius, y - radius, x + radius, y + radius * random.uniform(0, 1.5))
        points = [(random.gauss(x, radius), random.gauss(y, radius)) for _ in range(4)]
        match random.choice(kinds):
            case "ellipse":
                draw.ellipse(box, fill)
            case "rectangle":
                draw.rectangle(box, fill)
            case "polygon":
                draw.polygon(points, fill)
            case _:
                draw.line(points[:2], fill, random.randint(1, 3))


def render_photo(random: Sampler, size: Size) -> Image.Image:
    """Renders a collage with the statistics of a photograph or of a crowd."""
    image = render_noise(random, size, max(size) * random.uniform(0.08, 0.5))
    add_random_shapes(random, image, random.choice([0, 8, 30, max(size) // 3]))
    is_crowd = random.chance(0.35)
    for _ in range(random.randint(0, max(size) // (5 if is_crowd else 25) + 1)):
        side = max(4, round(max(size) * random.log_uniform(0.04, 0.12 if is_crowd else 0.5)))
        emoji = fonts.sample_emoji(random, is_crowd).resize((side, side), Resampling.NEAREST)
        position = (random.randint(-side // 2, size[0]), random.randint(-side // 2, size[1]))
        image.paste(emoji, position, emoji)
    if random.chance(0.5):
        tint = Image.new("RGB", size, random.sample_colour(value=(0.5, 1)))
        image = ImageChops.multiply(ImageEnhance.Color(image).enhance(random.random()), tint)
    return image.filter(ImageFilter.BoxBlur(random.choice([0.3, 0.6, 1.5])))


def add_pattern(random: Sampler, image: Image.Image, colour: Colour) -> None:
    """Draws a repeating lattice, stripes or symbols, as on carpets and card backs."""
    step = max(4, round(max(image.size) * random.log_uniform(0.025, 0.2)))
    opacity = round(random.log_uniform(10, 130))
    if random.chance(0.35) and step > max(image.size) / 20:
        symbol = random.choice([fonts.sample_icon(random), shapes.sample_suit_mask(random)])
        symbol = symbol.resize((step * 2 // 3,) * 2).point(lambda level: level * opacity // 255)
        for row, y in enumerate(range(0, image.height, step)):
            for x in range(-(row % 2) * step // 2, image.width, step):
                image.paste(colour, (x, y), symbol)
        return
    draw = ImageDraw.Draw(image, "RGBA")
    slope = round(image.height * random.choice([0, 1, 1, 1.7, 8]))
    for slant in {slope, -slope}:
        for x in range(-slope, image.width + slope, step * max(1, slope // image.height)):
            draw.line((x, 0, x + slant, image.height), (*colour, opacity), random.randint(1, 2))


def add_vignette(random: Sampler, image: Image.Image, strength: float) -> Image.Image:
    """Darkens the image with the distance from a point near its centre."""
    y, x = np.meshgrid(np.linspace(-1, 1, 16), np.linspace(-1, 1, 16), indexing="ij")
    distance = (x - random.uniform(-0.2, 0.2)) ** 2 + (y - random.uniform(-0.4, 0.2)) ** 2
    gain = (255 * (1 - strength * np.minimum(distance, 1.3) / 1.3)).astype(np.uint8)
    gain_image = Image.fromarray(gain).resize(image.size, Resampling.BILINEAR)
    return ImageChops.multiply(image, gain_image.convert("RGB"))


def render_backdrop(random: Sampler, size: Size) -> Image.Image:
    """Renders a wallpaper, or the room behind a table."""
    small_size = (size[0] // 2 + 1, size[1] // 2 + 1)
    colour = random.sample_panel_colour()
    kind = random.choose_weighted({"plain": 28, "pattern": 22, "noise": 12, "photo": 38})
    image = render_gradient(small_size, colour, mix_colours(colour, BLACK, random.random() ** 2))
    if kind == "pattern":
        add_pattern(random, image, random.sample_colour())
    elif kind == "noise":
        noise = render_noise(random, small_size, random.log_uniform(3, 100))
        image = Image.blend(image, noise, random.uniform(0.1, 0.7))
    elif kind == "photo":
        image = Image.blend(image, render_photo(random, small_size), random.uniform(0.2, 1))
    if random.chance(0.5):
        image = add_vignette(random, image, random.uniform(0.2, 0.8))
    return image.resize(size, Resampling.BILINEAR)


def render_flag(random: Sampler, size: Size) -> Image.Image:
    """Renders stripes with an optional cross or emblem."""
    colours = [random.choice([WHITE, random.sample_vivid_colour()]) for _ in range(3)]
    stripes = np.array(colours, np.uint8).reshape(random.choice([(3, 1, 3), (1, 3, 3)]))
    flag = Image.fromarray(stripes).resize(size, Resampling.NEAREST)
    if random.chance(0.3):
        draw = ImageDraw.Draw(flag)
        draw.line((0, 0, *size), WHITE, size[1] // 6)
        draw.line((0, size[1], size[0], 0), WHITE, size[1] // 6)
    elif random.chance(0.4):
        emblem = Box(0, 0, *size).expand(-size[0] / 4, -size[1] / 4)
        Canvas(flag).draw_mask(fonts.sample_icon(random), emblem, random.sample_vivid_colour())
    return flag


def render_avatar(random: Sampler, side: int) -> Image.Image:
    """Renders a square RGB portrait, flag, icon or monogram."""
    size = (side, side)
    kind = random.choose_weighted({"person": 35, "object": 25, "photo": 18, "flag": 10, "text": 12})
    if kind == "flag":
        return render_flag(random, size)
    if kind == "photo":
        return render_photo(random, size)
    background = random.sample_panel_colour()
    image = Image.new("RGB", size, background)
    if kind == "text":
        style = TextStyle(
            random.choice(fonts.LOGO_FONTS),
            side * random.uniform(0.2, 0.5),
            random.sample_text_colour(background),
        )
        text = random.choice([texts.sample_name(random)[:4], "AA", "77", "D", "K", "♠", "♥"])
        Canvas(image).draw_text(text, (side / 2, side / 2), style)
        return image
    if random.chance(0.6):
        image = render_noise(random, size, side / 2)
    emoji = ImageOps.contain(
        fonts.sample_emoji(random, kind == "person"), (round(side * random.uniform(0.7, 1.3)),) * 2
    )
    image.paste(emoji, ((side - emoji.width) // 2, (side - emoji.height) // 2), emoji)
    image = Image.blend(image, render_noise(random, size, side / 4), random.uniform(0, 0.4))
    return ImageEnhance.Color(image).enhance(random.uniform(0.1, 1.1))


def round_corners(image: Image.Image, roundness: float) -> Image.Image:
    """Returns an RGBA copy whose corner radius is `roundness` times half the shorter side."""
    sprite = image.convert("RGBA")
    sprite.putalpha(render_rounded_mask(*image.size, round(roundness * min(image.size) / 2)))
    return sprite


def draw_logo(random: Sampler, canvas: Canvas, centre: Point, unit: float, opacity: float) -> None:
    """Draws a word mark with an optional emblem and subtitle."""
    colour = random.choice([WHITE, WHITE, BLACK, random.sample_vivid_colour()])
    font = random.choice(fonts.LOGO_FONTS)
    style = TextStyle(font, unit * random.uniform(1.3, 3.4), colour, opacity=opacity)
    box = canvas.draw_text(texts.sample_brand(random), centre, style)
    if random.chance(0.65):
        emblem = random.choice([fonts.sample_icon(random), shapes.sample_suit_mask(random)])
        side = style.height * random.uniform(1.2, 2.4)
        positions = [(box.left - 0.7 * side, centre[1]), (centre[0], box.top - 0.6 * side)]
        canvas.draw_mask(
            emblem, Box.from_centre(random.choice(positions), side, side), colour, opacity
        )
    if random.chance(0.5):
        style = TextStyle(font, unit * random.uniform(0.7, 1.3), colour, opacity=opacity)
        position = (centre[0], box.bottom + unit * random.uniform(1.2, 5))
        canvas.draw_text(texts.sample_notice(random), position, style)
