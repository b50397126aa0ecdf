"""The card classifier's samples: crops around ranks, and around things that are not ranks."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.Image import Resampling

from synthesis import artwork, fonts, texts, widgets
from synthesis.canvas import Box, Canvas, ObjectClass, PanelStyle, sample_panel_style
from synthesis.cards import RANKS, SUITS, Deck, Spread
from synthesis.chips import ChipSet, render_dealer_button
from synthesis.sampler import Sampler
from synthesis.screenshots import RESAMPLING_FILTERS, degrade_image

CROP_SIZE = 56
# The crop's edges relative to the rank's centre, in rank heights.
CROP_REGION = Box(-1.8, -1.6, 2.2, 2.4)

NO_RANK = len(RANKS)
NO_SUIT = len(SUITS)
IGNORED = -100
# A rank is legible above the upper bound, and occluded below the lower one.
LEGIBLE_FRACTIONS = (0.72, 0.88)

CardSample = tuple[NDArray[np.uint8], NDArray[np.int64]]


def draw_occluder(random: Sampler, canvas: Canvas, rank: Box) -> None:
    """Covers a part of the rank or of its suit with a panel, an icon or a chip."""
    size = rank.height * random.uniform(1, 2.5)
    side_x, side_y = random.choice([(0, 1), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1)])
    reach = random.uniform(-0.15, 0.9)
    x = rank.centre[0] + side_x * (size / 2 + reach * rank.width)
    y = rank.centre[1] + side_y * (size / 2 + reach * rank.height)
    if random.chance(0.6):
        box = Box.from_centre((x, y), size * (1 if side_x else 3), size * (1 if side_y else 3))
        canvas.draw_panel(box, sample_panel_style(random))
    else:
        avatar = artwork.render_avatar(random, round(size))
        canvas.draw_sprite(artwork.round_corners(avatar, 1), (x, y))


def draw_negative(random: Sampler, canvas: Canvas, height: float) -> Box:
    """Draws something that the detector may take for a rank, and returns its box."""
    centre = (canvas.bounds.right - 2.3 * height, canvas.bounds.centre[1])
    kind = random.choose_weighted({"text": 3, "icon": 2, "avatar": 2, "chips": 1, "dealer": 1})
    if kind == "text":
        panel = sample_panel_style(random)
        text = random.choice([texts.sample_amount, texts.sample_name])(random)[
            : random.randint(1, 5)
        ]
        style = widgets.sample_text_style(random, height, panel.colour)
        canvas.draw_text(text, centre, style, pill=panel)
    elif kind == "icon":
        widgets.draw_icon(random, canvas, centre, 1.8 * height)
    elif kind == "avatar":
        canvas.draw_sprite(artwork.render_avatar(random, round(3 * height)), centre)
    elif kind == "chips":
        chips = ChipSet(random, height, fonts.COMMON_FONTS[0], (0, 0, 0))
        chips.draw_stacks(canvas, Box.from_centre(centre, chips.diameter, chips.diameter), 1)
    else:
        canvas.draw_sprite(render_dealer_button(random, 2 * height), centre)
    return Box.from_centre(centre, height, height)


def render_card_scene(random: Sampler) -> tuple[Image.Image, list[tuple[Box, int, int]]]:
    """Renders a row or fan of cards. Returns it with (box, rank class, suit class) of each crop."""
    deck = Deck(random)
    width = random.uniform(44, 76)
    count = random.randint(2, 5)
    spread = Spread(width, random.uniform(1, 1.2), 0, random.choice([1, random.uniform(0.3, 1)]))
    if random.chance(0.5):
        tilt = random.choice([0, random.uniform(2, 44 / count)])
        spread = Spread(width, random.uniform(0.3, 0.9), tilt, random.uniform(0.4, 1))
    spread = deck.fit_hole_spread(spread)
    spread_width, spread_height = deck.measure_spread(spread, count)
    size = (round(spread_width + 3.2 * width), round(3 * width))
    canvas = Canvas(Image.new("RGB", size, random.sample_colour(value=(0.05, 0.7))))
    if random.chance(0.3):
        canvas.image.paste(artwork.render_noise(random, size, random.uniform(8, 60)))
    centre = (0.8 * width + spread_width / 2, 0.8 * width + spread_height / 2)
    cards = Box.from_centre(centre, spread_width, spread_height)
    if random.chance(0.2):
        avatar = artwork.round_corners(artwork.render_avatar(random, round(1.7 * width)), 1)
        canvas.draw_sprite(avatar, cards.interpolate(0.5, 0.2))
    deck.draw_spread(
        canvas, centre, spread, count, ObjectClass.HOLE_CARD, centre, random.chance(0.1)
    )
    if spread.visible_height < 1:
        plate = Box(cards.left - width / 3, cards.bottom - 2, cards.right + width / 3, size[1])
        canvas.draw_panel(plate, PanelStyle(random.sample_panel_colour(), 0.3))
    ranks = [item for item in canvas.annotations if item.object_class == ObjectClass.CARD_RANK]
    if random.chance(0.45):
        draw_occluder(random, canvas, random.choice(ranks).box)
    crops = []
    if random.chance(0.5):
        crops.append((draw_negative(random, canvas, 0.35 * width), NO_RANK, NO_SUIT))
    canvas.resolve_occlusion()
    for rank in ranks:
        if rank.visible_fraction > LEGIBLE_FRACTIONS[1]:
            crops.append((rank.box, *rank.card))
        elif rank.visible_fraction < LEGIBLE_FRACTIONS[0]:
            crops.append((rank.box, NO_RANK, IGNORED))
    if deck.body == "pips" and random.chance(0.5):
        pip = ranks[0].box.translate(0, ranks[0].box.height * random.uniform(1, 1.6))
        crops.append((pip, NO_RANK, IGNORED))
    return canvas.image, crops


def generate_card_samples(random: Sampler) -> Iterator[CardSample]:
    """Yields RGB pixels [CROP_SIZE, CROP_SIZE, 3] with the rank's and the suit's class."""
    while True:
        image, crops = render_card_scene(random)
        if not crops:
            continue
        rank_height = random.log_uniform(6.5, 26)
        scale = min(1, rank_height / crops[-1][0].height)
        size = (round(image.width * scale * random.uniform(0.9, 1.1)), round(image.height * scale))
        scaled = image.resize(size, random.choice(RESAMPLING_FILTERS))
        scaled = degrade_image(random, scaled, rank_height > 11)
        for box, rank_class, suit_class in crops:
            box = box.scale(size[0] / image.width, size[1] / image.height)
            height = box.height * random.lognormvariate(0, 0.07)
            x, y = (value + random.gauss(0, 0.05) * height for value in box.centre)
            region = CROP_REGION.scale(height, height).translate(x, y).to_pixels()
            crop = scaled.crop(region).resize((CROP_SIZE, CROP_SIZE), Resampling.BILINEAR)
            yield np.asarray(crop), np.array([rank_class, suit_class], np.int64)
