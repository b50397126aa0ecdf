"""Decks of playing cards in random styles, and rows and fans of them."""

import math
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter
from PIL.Image import Resampling

from synthesis import artwork, fonts, shapes
from synthesis.canvas import Box, Canvas, ObjectClass, PanelStyle, Point, render_panel, scale_mask
from synthesis.sampler import BLACK, WHITE, Colour, Sampler, mix_colours

# In the order of `poker::Rank::ALL` and `poker::Suit::ALL`.
RANKS = "23456789TJQKA"
SUITS = "♠♣♥♦"

CORNER_PIPS = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
SIX_PIPS = [*CORNER_PIPS, (0, 0.5), (1, 0.5)]
EIGHT_PIPS = [*CORNER_PIPS, (0, 0.33), (1, 0.33), (0, 0.67), (1, 0.67)]
PIP_POSITIONS: dict[str, list[Point]] = {
    "2": [(0.5, 0), (0.5, 1)],
    "3": [(0.5, 0), (0.5, 0.5), (0.5, 1)],
    "4": CORNER_PIPS,
    "5": [*CORNER_PIPS, (0.5, 0.5)],
    "6": SIX_PIPS,
    "7": [*SIX_PIPS, (0.5, 0.25)],
    "8": [*SIX_PIPS, (0.5, 0.25), (0.5, 0.75)],
    "9": [*EIGHT_PIPS, (0.5, 0.5)],
    "T": [*EIGHT_PIPS, (0.5, 0.17), (0.5, 0.83)],
}


@dataclass(frozen=True)
class Spread:
    """The arrangement of several cards. `pitch` is in card widths, `tilt` in degrees per card."""

    width: float
    pitch: float
    tilt: float = 0.0
    # The fraction of the height that is drawn, from the top.
    visible_height: float = 1.0
    # The vertical offset per card, in card widths.
    stagger: float = 0.0


def sample_suit_colours(random: Sampler, is_solid: bool) -> list[Colour]:
    """Samples a two-colour or four-colour scheme, in the order of SUITS."""
    black = random.sample_colour((0, 0.2), (0.05, 0.55) if is_solid else (0, 0.2))
    red = random.sample_colour((0.68, 1), (0.5, 1), (-0.03, 0.03))
    if random.chance(0.15 if is_solid else 0.55):
        return [black, black, red, red]
    green = random.sample_colour((0.55, 1), (0.35, 0.75), (0.24, 0.46))
    blue = random.sample_colour((0.4, 1), (0.5, 0.95), (0.53, 0.68))
    orange = random.sample_colour((0.8, 1), (0.75, 0.95), (0.07, 0.13))
    schemes = [[black, green, red, blue], [black, green, red, orange], [black, blue, red, orange]]
    return random.choices(schemes, [92, 5, 3])[0]


class Deck:
    """One random style of faces and backs. Sizes are fractions of the card's width."""

    def __init__(self, random: Sampler) -> None:
        self.random = random
        self.aspect_ratio = random.triangular(1.2, 1.6, 1.4)
        self.is_solid = random.chance(0.3)
        self.colours = sample_suit_colours(random, self.is_solid)
        self.paper = random.sample_colour((0, 0.08), (0.88, 1)) if random.chance(0.5) else WHITE
        self.has_dark_paper = not self.is_solid and random.chance(0.04)
        self.body = random.choose_weighted(
            {"pips": 8 if self.is_solid else 36, "suit": 30, "rank": 16, "both": 9, "centred": 9}
        )
        self.has_courts = random.chance(0.9 if self.body == "pips" else 0.25)
        self.has_second_index = random.chance(0.3 if self.body == "pips" else 0.06)
        self.is_suit_beside_rank = random.chance(0.12)
        is_small = self.body in ("pips", "rank", "both")
        self.rank_height = random.uniform(0.22, 0.42) if is_small else random.uniform(0.3, 0.56)
        self.rank_squeeze = random.uniform(0.72, 1.12)
        self.ten_width = random.uniform(0.85, 1.3)
        self.ten = "T" if random.chance(0.06) else "10"
        self.suit_height = min(0.4, self.rank_height * random.uniform(0.58, 1.0))
        self.margin = (random.uniform(0.04, 0.12), random.uniform(0.05, 0.13))
        self.gap = random.uniform(0.03, 0.11)
        self.body_size = random.uniform(0.52, 0.78)
        self.body_x = random.uniform(0.5, 0.64)
        self.body_opacity = random.uniform(0.15, 0.5) if random.chance(0.12) else 1
        self.font = random.choice(fonts.RANK_FONTS)
        self.stroke_width = random.randint(9, 19) if random.chance(0.22) else 0
        self.is_emboldened = random.chance(0.15)
        self.variant = random.randrange(shapes.VARIANT_COUNT)
        self.panel = PanelStyle(
            WHITE,
            roundness=random.uniform(0.05, 0.3),
            gradient=random.choice([0, random.uniform(0, 0.18)]),
            border=random.choice([None, BLACK, (150, 150, 150), WHITE if self.is_solid else None]),
        )
        self.back = self.render_back()

    def render_back(self) -> Image.Image:
        """Renders the RGBA back at a fixed size."""
        random = self.random
        size = (72, round(72 * self.aspect_ratio))
        red = random.sample_colour((0.4, 0.9), (0.45, 0.9), (-0.04, 0.03))
        colour = random.choice([red, random.sample_colour(), random.sample_vivid_colour()])
        accent = random.choice([WHITE, BLACK, random.sample_colour()])
        back = Image.new("RGB", size, colour)
        if random.chance(0.55):
            artwork.add_pattern(random, back, accent)
        canvas = Canvas(back)
        if random.chance(0.5):
            emblem = random.choice([fonts.sample_icon(random), shapes.sample_suit_mask(random)])
            side = random.uniform(22, 52)
            box = Box.from_centre(canvas.bounds.centre, side, side)
            canvas.draw_mask(emblem, box, accent, random.uniform(0.25, 1))
        if random.chance(0.4):
            inset = -random.randint(6, 11)
            frame = replace(self.panel, opacity=0, border=mix_colours(colour, accent, 0.5))
            canvas.draw_panel(canvas.bounds.expand(inset, inset), replace(frame, border_width=2))
        rim = random.choice([WHITE, WHITE, self.paper, mix_colours(colour, accent, 0.4)])
        shade = random.choice([0, 0.2])
        style = PanelStyle(WHITE, self.panel.roundness, shade, 0.9, rim, random.randint(1, 6))
        canvas.draw_panel(canvas.bounds, style)
        return artwork.round_corners(back, self.panel.roundness)

    def render_rank(self, rank: str, height: float) -> Image.Image:
        """Renders the mask of a rank, cropped to its ink."""
        text = self.ten if rank == "T" else rank
        if self.stroke_width and text != "T":
            masks = [shapes.get_rank_mask(sign, self.variant, self.stroke_width) for sign in text]
            mask = Image.new("L", (sum(part.width + 8 for part in masks) - 8, masks[0].height))
            mask.paste(masks[0], (0, 0))
            mask.paste(masks[-1], (mask.width - masks[-1].width, 0))
        else:
            mask = fonts.render_text(text, self.font, 44).mask
            if self.is_emboldened:
                padded = mask.crop((-1, -1, mask.width + 1, mask.height + 1))
                mask = padded.filter(ImageFilter.BoxBlur(1)).point(lambda level: 3 * level)
        height *= 1.12 if rank == "Q" else 1
        width = mask.width * height / mask.height * self.rank_squeeze
        width = min(width, height * (self.ten_width if text == "10" else 1.05))
        return mask.resize((max(2, round(width)), max(3, round(height))), Resampling.BILINEAR)

    def render_court(self, width: int, height: int) -> Image.Image:
        """Renders the point-symmetric illustration of a jack, queen or king."""
        random = self.random
        court = Image.new("RGB", (48, 72), self.paper)
        draw = ImageDraw.Draw(court)
        palette = [(200, 30, 30), (235, 190, 40), (30, 50, 150), BLACK, WHITE]
        for _ in range(26):
            x = random.gauss(24, 11)
            y = random.uniform(8, 40)
            points = [(random.gauss(x, 7), random.gauss(y, 7)) for _ in range(3)]
            draw.polygon(points, random.choice(palette), random.choice(palette))
        head = fonts.sample_emoji(random, True).resize((22, 24))
        court.paste(head, (random.randint(10, 22), 0), head)
        court.paste(court.crop((0, 0, 48, 36)).rotate(180), (0, 36))
        if self.variant % 2:
            draw.rectangle((0, 0, 47, 71), None, palette[2])
        return court.resize((width, height), Resampling.BILINEAR)

    def render_face(self, rank_index: int, suit_index: int, width: int) -> tuple[Image.Image, Box]:
        """Renders an RGBA card, and returns it with the box of its primary rank."""
        height = round(width * self.aspect_ratio)
        rank = RANKS[rank_index]
        paper, ink = self.paper, self.colours[suit_index]
        if self.is_solid:
            paper, ink = ink, paper
        elif self.has_dark_paper:
            paper, ink = (28, 28, 32), mix_colours(ink, WHITE, 0.85 if max(ink) < 60 else 0.25)
        face = render_panel(width, height, replace(self.panel, colour=paper))
        suit_mask = shapes.get_suit_mask(SUITS[suit_index], self.variant)

        def paste_mask(mask: Image.Image, centre: Point, opacity: float = 1) -> Box:
            box = Box.from_centre(centre, *mask.size).to_pixels()
            face.paste((*ink, 255), box[:2], scale_mask(mask, opacity))
            return Box(*box)

        def resize_suit(size: float) -> Image.Image:
            suit_width = size * width * min(1.05, suit_mask.width / suit_mask.height)
            target = (max(2, round(suit_width)), max(2, round(size * width)))
            return suit_mask.resize(target, Resampling.BILINEAR)

        left, top = (margin * width for margin in self.margin)
        small_suit = resize_suit(self.suit_height)
        if self.body == "centred":
            # The suit is in the corner or centred, and the only rank is large.
            large_rank = self.render_rank(rank, width * self.body_size * 0.9)
            suit_x = width / 2 if self.variant % 4 == 0 else left + small_suit.width / 2
            rank_y = height - top - large_rank.height * 0.6
            suit_y = top + small_suit.height / 2
            if self.variant % 8 == 0:
                suit_y, rank_y = height - suit_y, height - rank_y
            paste_mask(small_suit, (suit_x, suit_y))
            return face, paste_mask(large_rank, (width / 2, rank_y))
        rank_mask = self.render_rank(rank, width * self.rank_height)
        column = max(rank_mask.width, small_suit.width)
        body_centre = (self.body_x * width, height - top - self.body_size * width / 2)
        body_left = min(0.4 * width, left + 0.85 * column)
        if self.has_courts and rank in "JQK":
            right = width - (body_left if self.has_second_index else 0.06 * width)
            court = self.render_court(max(4, round(right - body_left)), round(0.8 * height))
            face.paste(court, (round(body_left), round(0.12 * height)))
        elif self.body == "pips" and rank in PIP_POSITIONS:
            pip = resize_suit(0.2 + 0.08 * (self.variant % 3) / 2)
            right = width * (0.66 if self.has_second_index else 0.8)
            field = Box(body_left + pip.width * 0.6, 0.2 * height, right, 0.82 * height)
            for x, y in PIP_POSITIONS[rank]:
                paste_mask(pip.rotate(180 * (y > 0.5)), field.interpolate(x, y))
        elif self.body == "rank":
            paste_mask(self.render_rank(rank, width * self.body_size), body_centre)
        elif self.body == "both" and self.variant % 2:
            paste_mask(resize_suit(0.45), (0.62 * width, 0.78 * height))
            paste_mask(self.render_rank(rank, 0.55 * width), (0.68 * width, 0.33 * height))
        elif self.body == "both":
            paste_mask(resize_suit(0.75), (0.45 * width, 0.65 * height), 0.45)
            paste_mask(resize_suit(0.3), (0.76 * width, top + 0.15 * width))
            paste_mask(self.render_rank(rank, width * self.body_size), body_centre)
        else:
            paste_mask(resize_suit(self.body_size), body_centre, self.body_opacity)
        rank_centre = (left + column / 2, top + rank_mask.height / 2)
        rank_box = paste_mask(rank_mask, rank_centre)
        gap = self.gap * width
        suit_centre = (rank_centre[0], top + self.rank_height * width + gap + small_suit.height / 2)
        if self.is_suit_beside_rank and self.body != "pips":
            suit_centre = (rank_box.right + gap + small_suit.width / 2, rank_centre[1])
        paste_mask(small_suit, suit_centre)
        if self.has_second_index:
            for mask, (x, y) in ((rank_mask, rank_centre), (small_suit, suit_centre)):
                paste_mask(mask.rotate(180), (width - x, height - y))
        return face, rank_box

    def measure_spread(self, spread: Spread, count: int) -> tuple[float, float]:
        """Returns the width and height of `count` cards, without their tilt."""
        height = spread.width * self.aspect_ratio * spread.visible_height
        return spread.width * (1 + spread.pitch * (count - 1)), height

    def fit_hole_spread(self, spread: Spread) -> Spread:
        """Widens the pitch and the visible height until each rank and its suit show."""
        suit_beside = self.is_suit_beside_rank and self.body != "pips"
        pitch = self.margin[0] + self.rank_height * 0.95 + self.suit_height * suit_beside
        height = self.margin[1] + self.rank_height + self.gap + 0.75 * self.suit_height
        if self.body == "centred":
            pitch, height = 0.85, self.aspect_ratio
        visible_height = max(spread.visible_height, min(1, height / self.aspect_ratio))
        return replace(spread, pitch=max(spread.pitch, pitch), visible_height=visible_height)

    def draw_spread(
        self,
        canvas: Canvas,
        centre: Point,
        spread: Spread,
        count: int,
        object_class: ObjectClass | None,
        anchor: Point,
        is_dimmed: bool = False,
    ) -> None:
        """Draws `count` cards: backs for CARD_BACKS, and faces without annotations for None."""
        width = max(8, round(spread.width))
        boxes = []
        for index in range(count):
            offset = index - (count - 1) / 2
            card = (self.random.randrange(len(RANKS)), self.random.randrange(len(SUITS)))
            if object_class == ObjectClass.CARD_BACKS:
                size = (width, round(width * self.aspect_ratio))
                sprite, rank_box = self.back.resize(size, Resampling.BILINEAR), Box(0, 0, 1, 1)
            else:
                sprite, rank_box = self.render_face(*card, width)
            if is_dimmed and self.variant % 3 == 0:
                sprite.putalpha(scale_mask(sprite.getchannel("A"), 0.62))
            elif is_dimmed:
                sprite = ImageEnhance.Brightness(sprite).enhance(0.35 + self.variant % 4 / 10)
            sprite = sprite.crop((0, 0, width, round(sprite.height * spread.visible_height)))
            rank_box = rank_box.translate(-sprite.width / 2, -sprite.height / 2)
            angle = math.radians(spread.tilt * offset)
            x = centre[0] + offset * spread.pitch * width
            y = centre[1] + width * offset * (spread.stagger + spread.pitch * math.sin(angle) / 2)
            if angle:
                sprite = sprite.rotate(-math.degrees(angle), Resampling.BICUBIC, expand=True)
                rotated = complex(*rank_box.centre) * complex(math.cos(angle), math.sin(angle))
                rank_width = rank_box.width + rank_box.height * abs(math.sin(angle)) / 2
                rank_box = Box.from_centre(
                    (rotated.real, rotated.imag), rank_width, rank_box.height
                )
            if index and spread.pitch < 1:
                canvas.image.paste(
                    BLACK,
                    (round(x - sprite.width / 2) - 1, round(y - sprite.height / 2)),
                    scale_mask(sprite.getchannel("A"), 0.45),
                )
            box = canvas.draw_sprite(sprite, (x, y))
            boxes.append(box)
            if object_class in (ObjectClass.BOARD_CARD, ObjectClass.HOLE_CARD):
                canvas.annotate(object_class, box, anchor, is_dimmed)
                is_hole_card = object_class == ObjectClass.HOLE_CARD
                rank_box = rank_box.translate(*box.centre)
                canvas.annotate(ObjectClass.CARD_RANK, rank_box, (x, y), is_hole_card).card = card
        if object_class == ObjectClass.CARD_BACKS:
            canvas.annotate(object_class, boxes[0].union(boxes[-1]), anchor).layer_count = count
