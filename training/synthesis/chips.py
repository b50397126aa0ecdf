"""Chips, the amounts beside them, and the dealer button."""

from dataclasses import replace

from PIL import Image, ImageDraw
from PIL.Image import Resampling

from synthesis import fonts, shapes
from synthesis.canvas import (
    Box,
    Canvas,
    PanelStyle,
    Point,
    TextStyle,
    render_panel,
    sample_panel_style,
)
from synthesis.sampler import BLACK, WHITE, Colour, Sampler, compute_luma, mix_colours

SPRITE_SIZE = 64


def paste_centred(sprite: Image.Image, mask: Image.Image, size: float, colour: Colour) -> None:
    """Fills `mask` at the centre of `sprite`, within a square of `size` pixels."""
    Canvas(sprite).draw_mask(mask, Box.from_centre((SPRITE_SIZE / 2,) * 2, size, size), colour)


class ChipSet:
    """One random style of chips and of their amount labels."""

    def __init__(self, random: Sampler, unit: float, font: str, felt: Colour) -> None:
        self.random = random
        self.diameter = unit * random.triangular(1.3, 3.0, 2.0)
        self.flatness = random.choice([1, random.uniform(0.55, 0.95)])
        self.is_icon = random.chance(0.28)
        self.is_absent = random.chance(0.07)
        self.has_values = random.chance(0.5)
        self.mark_count = random.choice([0, 4, 6, 6, 8])
        self.sprites = [self.render_chip() for _ in range(1 if self.is_icon else 4)]
        self.side = random.choose_weighted(
            {"inner": 38, "right": 20, "left": 6, "below": 28, "above": 8}
        )
        self.gap = unit * random.uniform(0.25, 1)
        self.pill: PanelStyle | None = None
        background = felt
        if random.chance(0.6):
            colour = BLACK if random.chance(0.7) else random.sample_panel_colour()
            opacity = random.uniform(0.2, 0.9) if colour == BLACK else 1
            background = mix_colours(felt, colour, opacity)
            self.pill = PanelStyle(colour, random.choice([1, 1, 0.4, 0]), opacity)
        self.text = TextStyle(
            font,
            unit * random.triangular(0.65, 1.2, 0.88),
            random.sample_text_colour(background, 0.2),
            compute_luma(background) < 135 and random.chance(0.3),
        )

    def render_chip(self) -> Image.Image:
        """Renders one RGBA chip at the size at which it is drawn."""
        random = self.random
        colours = [random.sample_vivid_colour(), random.sample_panel_colour(), WHITE]
        body = random.choices(colours, [6, 3, 1])[0]
        accent = random.sample_text_colour(body, 0.15)
        chip = Image.new("RGBA", (SPRITE_SIZE, SPRITE_SIZE))
        draw = ImageDraw.Draw(chip)
        draw.ellipse((0, 0, 63, 63), body, mix_colours(body, BLACK, 0.6), 2)
        rotation = random.uniform(0, 90)
        for index in range(self.mark_count):
            start = rotation + index * 360 / self.mark_count
            draw.arc((2, 2, 61, 61), start, start + 150 / self.mark_count, accent, 9)
        inlay = random.choice([body, WHITE])
        draw.ellipse((13, 13, 50, 50), inlay, accent, random.randint(0, 3))
        if self.has_values:
            value = random.choice("1 5 25 100 500 1K 5K 25K 1c 5c 25c $1".split())
            mask = fonts.render_text(value, "Roboto-Bold", 20).mask
            paste_centred(chip, mask, 27, random.sample_text_colour(inlay))
        elif random.chance(0.3):
            paste_centred(chip, shapes.sample_suit_mask(random), 22, random.sample_colour())
        size = (round(self.diameter), round(self.diameter * self.flatness))
        return chip.resize(size, Resampling.BILINEAR)

    def draw_stacks(self, canvas: Canvas, box: Box, stack_count: int) -> None:
        """Draws `stack_count` stacks side by side, standing on the bottom of `box`."""
        for index in range(stack_count):
            sprite = self.random.choice(self.sprites)
            x = box.left + (index + 0.5) * box.width / stack_count
            for level in range(1 if self.is_icon else self.random.choice([1, 1, 2, 3, 4, 6])):
                y = box.bottom - sprite.height / 2 - level * 0.12 * self.diameter
                canvas.draw_sprite(sprite, (x, y))

    def sample_stack_count(self) -> int:
        if self.is_absent:
            return 0
        return 1 if self.is_icon else self.random.choice([1, 1, 1, 2, 2, 3, 4])

    def lay_out_amount(self, text: str, stack_count: int, side: str) -> tuple[Box, Box]:
        """Returns the boxes of the chips and of the label on their `side`, centred on (0, 0)."""
        width = fonts.render_text(text, self.text.font, self.text.height).mask.width
        chips = Box.from_centre((0, 0), stack_count * self.diameter, self.diameter * self.flatness)
        x = chips.right + self.gap + width / 2
        y = chips.bottom + self.gap * 0.7 + self.text.height / 2
        centres = {"right": (x, 0.0), "left": (-x, 0.0), "below": (0.0, y)}
        centre = centres.get(side, (0, -y - 0.3 * self.diameter))
        label = Box.from_centre(centre, width, self.text.height)
        x, y = chips.union(label).centre
        return chips.translate(-x, -y), label.translate(-x, -y)

    def draw_amount(self, canvas: Canvas, centre: Point, text: str, count: int, side: str) -> Box:
        """Draws `count` stacks with a label, reserves their region and returns the label's box."""
        chips, label = (box.translate(*centre) for box in self.lay_out_amount(text, count, side))
        if self.pill:
            pill = label.union(Box.from_centre(chips.centre, 0, 0))
            pill = pill if side in ("left", "right") else label
            canvas.draw_panel(pill.expand(0.6 * label.height, 0.42 * label.height), self.pill)
        self.draw_stacks(canvas, chips, count)
        canvas.reserved.append(chips.union(label).expand(0.5 * label.height, 0.4 * label.height))
        return canvas.draw_text(text, label.centre, self.text)


def render_dealer_button(random: Sampler, diameter: float) -> Image.Image:
    """Renders an RGBA disc with a D, the word DEALER or a spade."""
    gold = random.sample_colour((0.45, 1), (0.75, 1), (0.08, 0.16))
    colours = [random.sample_light_colour(), gold, random.sample_colour()]
    colour = random.choices(colours, [55, 28, 17])[0]
    style = replace(
        sample_panel_style(random, colour), roundness=1, border_width=random.randint(2, 6)
    )
    disc = render_panel(SPRITE_SIZE, SPRITE_SIZE, style)
    symbol = random.choose_weighted({"D": 66, "spade": 24, "DEALER": 8, "B": 2})
    ink = random.sample_text_colour(colour, 0.25)
    if symbol == "spade":
        colour = random.sample_light_colour()
        disc = render_panel(SPRITE_SIZE, SPRITE_SIZE, replace(style, colour=colour))
        spade = shapes.get_suit_mask("♠", random.randrange(shapes.VARIANT_COUNT))
        red = random.sample_colour((0.8, 1), (0.7, 0.95), (-0.03, 0.02))
        paste_centred(disc, spade, random.uniform(36, 48), red)
        paste_centred(disc, fonts.get_glyph("DejaVuSans", 32, "★").mask, 18, colour)
    else:
        mask = fonts.render_text(symbol, random.choice(fonts.RANK_FONTS), 32).mask
        paste_centred(disc, mask, 52 if len(symbol) > 1 else random.uniform(26, 42), ink)
    thickness = random.choice([0, random.randint(2, 8)])
    sprite = Image.new("RGBA", (SPRITE_SIZE, SPRITE_SIZE + thickness))
    sprite.paste((*mix_colours(colour, BLACK, 0.5), 255), (0, thickness), disc)
    sprite.alpha_composite(disc)
    flatness = random.choice([1, random.uniform(0.68, 1)])
    return sprite.resize((round(diameter), round(diameter * flatness)), Resampling.BILINEAR)
