"""The detector's samples: tables on a desktop, scaled and degraded as screenshots are."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from PIL.Image import Resampling

from synthesis import artwork, widgets
from synthesis.canvas import Box, Canvas, PanelStyle
from synthesis.sampler import Sampler
from synthesis.table import Table

WIDTH = 896
HEIGHT = 640
MAX_OBJECT_COUNT = 112
# A label is: class, left, top, right, bottom, anchor x, anchor y, attribute, visible fraction.
LABEL_SIZE = 9
MIN_VISIBLE_FRACTION = 0.2
RESAMPLING_FILTERS = [Resampling.BOX, Resampling.BILINEAR, Resampling.HAMMING, Resampling.BICUBIC]


def degrade_image(random: Sampler, image: Image.Image, can_blur: bool) -> Image.Image:
    """Sometimes applies the blur of an enlarged video frame, and JPEG compression."""
    if can_blur and random.chance(0.2):
        image = image.filter(ImageFilter.BoxBlur(random.uniform(0.3, 1)))
    if random.chance(0.35):
        file = io.BytesIO()
        image.save(file, "JPEG", quality=random.randint(30, 92))
        image = Image.open(file, formats=["JPEG"]).convert("RGB")
    return image


def draw_application(random: Sampler, canvas: Canvas, unit: float) -> None:
    """Draws a window of another application at a random position."""
    centre = canvas.bounds.interpolate(random.random(), random.random())
    box = Box.from_centre(centre, unit * random.uniform(20, 70), unit * random.uniform(15, 50))
    colour = random.choice([random.sample_light_colour(), random.sample_dark_colour()])
    canvas.draw_panel(box, PanelStyle(colour, border=(120, 120, 120)))
    for row in range(random.randint(1, 3)):
        bar = Box.from_corner(box.left, box.top + row * 2.6 * unit, box.width, 2.6 * unit)
        widgets.draw_toolbar(random, canvas, bar, row == 0)
    content = Box(box.left, box.top + 8 * unit, box.right, box.bottom)
    for cell in widgets.split_row(content, random.randint(1, 3), unit):
        if random.chance(0.3):
            size = (round(cell.width), round(cell.height))
            canvas.draw_sprite(artwork.render_backdrop(random, size), cell.centre)
        elif random.chance(0.3):
            widgets.draw_distractor(random, canvas, Box.from_centre(cell.centre, 120, 50), unit)
        else:
            widgets.draw_text_block(
                random, canvas, cell, widgets.sample_text_style(random, unit, colour)
            )


def render_desktop(random: Sampler, unit: float) -> Canvas:
    """Renders a wallpaper with icons, a task bar and windows."""
    canvas = Canvas(artwork.render_backdrop(random, (WIDTH, HEIGHT)))
    for index in range(random.choice([0, 6, 16])):
        centre = (unit * (4 + index // 8 * 8), unit * (4 + index % 8 * 8))
        widgets.draw_icon(random, canvas, centre, 4 * unit)
    for _ in range(random.randint(0, 3)):
        draw_application(random, canvas, unit)
    widgets.draw_toolbar(random, canvas, Box(0, HEIGHT - 4 * unit, WIDTH, HEIGHT), False)
    return canvas


def add_table(random: Sampler, screen: Canvas, digit_height: float, region: Box) -> None:
    """Draws a table centred near `region`'s centre, with stack digits `digit_height` high."""
    unit = max(random.uniform(10, 13), digit_height * random.choice([1, 1.15]))
    table = Table(random, unit).render()
    scale_y = digit_height / unit
    scale_x = scale_y * (random.uniform(0.82, 1.22) if random.chance(0.1) else 1)
    size = (round(table.image.width * scale_x), round(table.image.height * scale_y))
    x, y = region.centre
    x += random.uniform(-0.5, 0.5) * abs(region.width - size[0])
    y += random.uniform(-0.5, 0.5) * abs(region.height - size[1])
    window = screen.draw_sprite(table.image.resize(size, random.choice(RESAMPLING_FILTERS)), (x, y))
    scale = (size[0] / table.image.width, size[1] / table.image.height)
    for annotation in table.resolve_occlusion():
        annotation = annotation.transform(scale, (window.left, window.top))
        annotation.layer = screen.layer
        screen.annotations.append(annotation)


def render_screenshot(random: Sampler) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Returns RGB pixels [HEIGHT, WIDTH, 3] and labels [MAX_OBJECT_COUNT, LABEL_SIZE].

    Unused labels are all zero.
    """
    low, high = random.choices([(4.5, 7.5), (7.5, 13.5), (13.5, 21)], [19, 71, 10])[0]
    digit_height = random.log_uniform(low, high)
    if random.chance(0.85 if digit_height < 7.5 else 0.5 if digit_height < 10 else 0.05):
        screen = render_desktop(random, random.uniform(5, 10))
    else:
        colour = random.choice([(0, 0, 0), random.sample_panel_colour()])
        screen = Canvas(Image.new("RGB", (WIDTH, HEIGHT), colour))
    regions = [screen.bounds]
    if digit_height < 6.5 and random.chance(0.5):
        regions = widgets.split_row(screen.bounds, 2, 0)
    for region in regions:
        add_table(random, screen, digit_height, region)
    if random.chance(0.08):
        draw_application(random, screen, random.uniform(5, 9))
    rows = []
    for annotation in screen.annotations:
        box = annotation.box
        uncovered = np.asarray(screen.depth.crop(box.to_pixels())) == annotation.layer
        visible_fraction = annotation.visible_fraction * float(uncovered.mean())
        if visible_fraction > MIN_VISIBLE_FRACTION:
            edges = (box.left, box.top, box.right, box.bottom)
            extra = (*annotation.anchor, annotation.attribute, visible_fraction)
            rows.append((annotation.object_class, *edges, *extra))
    labels = np.zeros((MAX_OBJECT_COUNT, LABEL_SIZE), np.float32)
    for index, row in enumerate(rows[:MAX_OBJECT_COUNT]):
        labels[index] = row
    return np.asarray(degrade_image(random, screen.image, digit_height > 8)), labels
