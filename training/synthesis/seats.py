"""Seats: plates with a name and a stack, avatars, hole cards, badges and empty seats."""

from dataclasses import dataclass, replace

from PIL import Image, ImageEnhance, ImageOps

from synthesis import artwork, fonts, shapes, texts, widgets
from synthesis.canvas import (
    Box,
    Canvas,
    ObjectClass,
    PanelStyle,
    Point,
    TextStyle,
    sample_panel_style,
)
from synthesis.cards import Deck, Spread
from synthesis.sampler import BLACK, WHITE, Sampler, mix_colours


@dataclass(frozen=True)
class Seat:
    """One seat's state. `cards` is "none", "backs" or "faces"."""

    centre: Point
    table_centre: Point
    stack: str
    cards: str
    is_hero: bool
    is_dimmed: bool
    is_active: bool

    @property
    def inward_sign(self) -> int:
        """1 if the table's centre is to the right of the seat, otherwise -1."""
        return 1 if self.centre[0] < self.table_centre[0] else -1


class SeatStyle:
    """One random style of seats. `unit` is the height of a stack's digits, in pixels."""

    def __init__(self, random: Sampler, unit: float, font: str, deck: Deck) -> None:
        self.random = random
        self.unit = unit
        self.deck = deck
        self.sample_plate_style(font)
        self.sample_avatar_style()
        self.sample_card_style()
        self.empty_kind = random.choose_weighted(
            {"plate": 28, "button": 30, "disc": 26, "text": 6, "nothing": 10}
        )
        self.empty_label = random.choice(texts.EMPTY_SEAT_LABELS)
        self.empty_seed = random.getrandbits(32)
        # Each decoration is a seed, so that all seats draw it in the same style and position.
        count = random.choice([0, 0, 1, 1, 2, 3])
        self.decoration_seeds = [random.getrandbits(32) for _ in range(count)]

    def sample_plate_style(self, font: str) -> None:
        random, unit = self.random, self.unit
        self.is_capsule = random.chance(0.36)
        self.has_name = self.is_capsule or random.chance(0.92)
        self.line_pitch = unit * random.triangular(1.45, 2.4, 1.85) * self.has_name
        self.width = unit * random.triangular(6.8, 13, 9)
        self.height = self.line_pitch + unit * random.uniform(1.8, 2.9) + unit * (not self.has_name)
        self.panel = sample_panel_style(random)
        if self.is_capsule:
            self.panel = replace(self.panel, roundness=1)
        elif random.chance(0.25):
            self.panel = replace(self.panel, opacity=random.uniform(0.5, 0.9))
        self.has_panel = self.is_capsule or random.chance(0.94)
        if not self.has_panel:
            self.panel = PanelStyle(BLACK)
        self.stack_panel: PanelStyle | None = None
        if self.has_name and not self.is_capsule and random.chance(0.3):
            shaded = mix_colours(self.panel.colour, random.choice([BLACK, WHITE]), 0.2)
            colour = random.choice([shaded, random.sample_panel_colour()])
            self.stack_panel = replace(self.panel, colour=colour)
        self.has_divider = random.chance(0.25)
        self.line_order = -1 if not self.is_capsule and random.chance(0.07) else 1
        self.alignment = 0.5 if self.is_capsule else random.choices([0.5, 0, 1], [74, 22, 4])[0]
        name_font = font if random.chance(0.6) else random.choice(fonts.TEXT_FONTS)
        name_colour = random.sample_text_colour(self.panel.colour, 0.15)
        name_height = unit * random.triangular(0.68, 1.15, 0.92)
        self.name_text = TextStyle(name_font, name_height, name_colour, not self.has_panel)
        stack_colour = random.sample_text_colour((self.stack_panel or self.panel).colour, 0.5)
        self.stack_text = TextStyle(font, unit, stack_colour, not self.has_panel)
        self.stack_icon = fonts.sample_icon(random) if random.chance(0.06) else None
        self.dim_opacity = random.uniform(0.28, 0.7)
        self.dims_text_only = random.chance(0.45)

    def sample_avatar_style(self) -> None:
        random = self.random
        positions = {"inner": 14, "left": 22, "right": 5, "outer": 8, "top": 38, "none": 13}
        if self.is_capsule:
            positions = {"inner": 70, "left": 15, "outer": 10, "right": 5}
        self.avatar_position = random.choose_weighted(positions)
        self.avatar_size = self.height * random.uniform(0.85, 1.3)
        if self.avatar_position == "top":
            self.avatar_size = self.unit * random.uniform(4.5, 8.5)
        self.avatar_roundness = 1 if self.is_capsule else random.choice([1, 1, 1, 0.3, 0])
        self.is_cutout = not self.is_capsule and random.chance(0.18)
        self.avatar_overlap = random.uniform(0.03, 0.3)
        self.avatar_ring = PanelStyle(
            BLACK,
            self.avatar_roundness,
            opacity=0,
            border=random.choice([self.panel.border, self.panel.colour, random.sample_colour()]),
            border_width=random.randint(1, 4),
        )
        self.placeholder = random.choice(
            [shapes.sample_suit_mask(random), fonts.get_glyph(fonts.ICON_FONT, 48, "\uf007").mask]
        )

    def sample_card_style(self) -> None:
        random, unit = self.random, self.unit
        self.card_count = random.choices([2, 4, 5], [80, 15, 5])[0]
        positions = {"behind": 62, "front": 20, "beside": 18}
        self.card_position = random.choose_weighted(
            {"behind": 92, "beside": 8} if self.is_capsule else positions
        )
        is_fanned = random.chance(0.15 if self.is_capsule else 0.6)
        width = unit * random.triangular(2.8, 6.4, 4.6)
        pitch = random.uniform(0.35, 0.9) if is_fanned else random.uniform(0.95, 1.08)
        if self.card_count > 2:
            width *= random.uniform(0.75, 1)
            pitch = min(pitch, unit * random.uniform(5, 10) / width / (self.card_count - 1))
        is_cropped = self.card_position == "behind" or random.chance(0.15)
        spread = Spread(
            width,
            pitch,
            random.uniform(3, 32 / self.card_count) if is_fanned and random.chance(0.55) else 0,
            random.uniform(0.4, 0.9) if is_cropped else 1,
            random.uniform(0, 0.12) if is_fanned and random.chance(0.2) else 0,
        )
        self.face_spread = self.deck.fit_hole_spread(spread)
        self.back_position = random.choose_weighted(
            {self.card_position: 80, "felt": 10, "behind": 10}
        )
        self.back_spread = replace(spread, width=width * random.choice([1, random.uniform(0.5, 1)]))
        if self.back_position == "felt":
            self.back_spread = Spread(unit * random.uniform(1.8, 3.6), 0.3, spread.tilt, 1, 0.08)
        elif self.back_position == "behind" and (self.is_capsule or random.chance(0.3)):
            self.back_spread = replace(self.back_spread, visible_height=random.uniform(0.22, 0.5))
        self.card_shift = random.choice([0, 0, random.uniform(0, 0.2)])

    @property
    def half_extent(self) -> float:
        """The horizontal distance from a plate's centre to the seat's outer edge."""
        has_outer_avatar = self.avatar_position in ("left", "right", "outer")
        return self.width / 2 + self.avatar_size * has_outer_avatar

    def get_avatar_sign(self, seat: Seat) -> int:
        """Returns -1 for an avatar left of the plate, 1 for right, and 0 otherwise."""
        signs = {"inner": seat.inward_sign, "outer": -seat.inward_sign, "left": -1, "right": 1}
        return signs.get(self.avatar_position, 0)

    def get_avatar_box(self, seat: Seat) -> Box:
        x, y = seat.centre
        size = self.avatar_size
        if self.avatar_position == "top":
            y -= self.height / 2 + size * (0.5 - self.avatar_overlap)
        x += self.get_avatar_sign(seat) * (self.width / 2 + size * (0.5 - self.avatar_overlap / 2))
        return Box.from_centre((x, y), size, size)

    def get_stack_centre(self, seat: Seat) -> Point:
        return seat.centre[0], seat.centre[1] + self.line_order * self.line_pitch / 2

    def draw_avatar(self, canvas: Canvas, seat: Seat) -> None:
        random = self.random
        if self.avatar_position == "none":
            return
        box = self.get_avatar_box(seat)
        side = round(box.width)
        if self.is_cutout:
            emoji = ImageOps.contain(fonts.sample_emoji(random, random.chance(0.6)), (side, side))
            canvas.draw_sprite(emoji, box.centre)
            return
        image = Image.new("RGB", (side, side), mix_colours(self.panel.colour, WHITE, 0.12))
        avatar = Canvas(image)
        kind = random.choose_weighted({"picture": 62, "placeholder": 32, "cards": 6})
        if not self.has_name and self.empty_seed % 2:
            number = replace(self.stack_text, colour=WHITE)
            image.paste(random.sample_vivid_colour(), (0, 0, side, side))
            avatar.draw_text(str(random.randint(1, 9)), avatar.bounds.centre, number)
        elif kind == "placeholder":
            box_in_avatar = avatar.bounds.expand(-side / 6, -side / 6)
            avatar.draw_mask(self.placeholder, box_in_avatar, (128,) * 3, random.uniform(0.2, 0.8))
        else:
            image = artwork.render_avatar(random, side)
        if kind == "cards":
            spread = Spread(side * random.uniform(0.35, 0.55), 0.45, random.uniform(10, 35))
            Deck(random).draw_spread(Canvas(image), avatar.bounds.centre, spread, 2, None, (0, 0))
            image = image.rotate(random.uniform(-30, 30))
        if seat.is_dimmed and self.dims_text_only:
            image = ImageEnhance.Brightness(image).enhance(self.dim_opacity)
        canvas.draw_sprite(artwork.round_corners(image, self.avatar_roundness), box.centre)
        canvas.draw_panel(box.expand(1, 1), self.avatar_ring)

    def draw_cards(self, canvas: Canvas, seat: Seat, plate: Box, position: str) -> None:
        is_face_up = seat.cards == "faces"
        spread = self.face_spread if is_face_up else self.back_spread
        width, height = self.deck.measure_spread(spread, self.card_count)
        sign = self.get_avatar_sign(seat)
        x = seat.centre[0] + sign * self.card_shift * self.width
        y = plate.top - height / 2 + self.unit * (0.15 + abs(spread.tilt) / 30)
        if position == "beside":
            x = seat.centre[0] + (sign or seat.inward_sign) * (self.width + width) * 0.49
            y = seat.centre[1] - self.card_shift * height
        elif position == "felt":
            direction = complex(*seat.table_centre) - complex(*seat.centre)
            direction /= abs(direction)
            x += direction.real * (self.width / 2 + self.avatar_size + width / 2)
            y = seat.centre[1] + direction.imag * (self.height + height) * 0.8
        object_class = ObjectClass.HOLE_CARD if is_face_up else ObjectClass.CARD_BACKS
        anchor = self.get_stack_centre(seat)
        is_dimmed = is_face_up and seat.is_dimmed
        self.deck.draw_spread(
            canvas, (x, y), spread, self.card_count, object_class, anchor, is_dimmed
        )
        canvas.reserved.append(Box.from_centre((x, y), width, height))

    def draw_plate(self, canvas: Canvas, seat: Seat, plate: Box) -> PanelStyle:
        """Draws the panels behind the text, and returns the style of the main one."""
        random = self.random
        panel = self.panel
        if seat.is_active:
            highlight = random.choice([WHITE, random.sample_vivid_colour()])
            if random.chance(0.4):
                canvas.draw_glow(plate.expand(3, 3), highlight, self.unit * 0.7, 0.8)
            if random.chance(0.35) and not self.stack_panel:
                panel = replace(panel, colour=random.sample_colour(value=(0.4, 1)))
            panel = replace(panel, border=highlight)
        extension = self.get_avatar_sign(seat) * self.avatar_size * 0.7
        if self.has_panel:
            canvas.draw_panel(plate.union(plate.translate(extension, 0)), panel)
        if self.stack_panel:
            half = Box.from_centre(plate.centre, plate.width * 0.96, plate.height / 2)
            shift = self.line_order * plate.height / 4
            canvas.draw_panel(half.translate(0, shift), self.stack_panel)
        elif self.has_divider and self.has_name:
            divider = PanelStyle(mix_colours(panel.colour, (128, 128, 128), 0.4))
            canvas.draw_panel(Box.from_centre(plate.centre, plate.width * 0.85, 1), divider)
        return panel

    def draw_lines(self, canvas: Canvas, seat: Seat, plate: Box, panel: PanelStyle) -> None:
        """Draws and annotates the stack and the name."""
        random = self.random
        opacity = self.dim_opacity if seat.is_dimmed and self.dims_text_only else 1
        stack_style = replace(self.stack_text, opacity=opacity)
        name_style = replace(self.name_text, opacity=opacity)
        if panel.colour != self.panel.colour:
            stack_style = replace(stack_style, colour=random.sample_text_colour(panel.colour))
            name_style = replace(name_style, colour=stack_style.colour)
        inner = plate.expand(-self.unit * 0.6, 0)
        x = inner.interpolate(self.alignment, 0)[0]
        y = self.get_stack_centre(seat)[1]
        is_status = random.chance(0.12)
        text = random.choice(texts.STATUSES) if is_status else seat.stack
        if is_status and random.chance(0.3):
            colour = random.sample_text_colour((self.stack_panel or panel).colour, 1)
            stack_style = replace(stack_style, colour=colour)
        text_width = fonts.render_text(text, stack_style.font, self.unit).mask.width
        stack_style = replace(stack_style, height=self.unit * min(1, inner.width / text_width))
        stack = canvas.draw_text(text, (x, y), stack_style, self.alignment)
        canvas.annotate(ObjectClass.STACK, stack, seat.table_centre, is_status)
        if self.stack_icon and not is_status:
            icon = Box.from_centre((stack.left - self.unit, y), self.unit * 1.1, self.unit * 1.1)
            canvas.draw_mask(self.stack_icon, icon, stack_style.colour, opacity)
        if not self.has_name:
            return
        name = texts.sample_name(random)
        if random.chance(0.13):
            actions = [*random.choice(texts.ACTIONS), "Post SB", "Post BB", "Won " + seat.stack]
            name = random.choice(actions)
            name_style = replace(name_style, colour=random.sample_text_colour(panel.colour, 1))
        elif random.chance(0.05):
            name = "".join(chr(random.randint(0x4E00, 0x4F00)) for _ in range(random.randint(2, 5)))
        elif random.chance(0.02):
            name = texts.sample_digits(random, random.randint(4, 8))
        position = (x, y - self.line_order * self.line_pitch)
        box = canvas.draw_text(name, position, name_style, self.alignment, max_width=inner.width)
        canvas.annotate(ObjectClass.NAME, box, stack.centre)

    def draw_decoration(self, canvas: Canvas, seat: Seat, plate: Box, seed: int) -> None:
        """Draws a badge, flag, bounty, label or statistics panel. All are negatives."""
        style = Sampler(seed)
        random, unit = self.random, self.unit
        if not random.chance(style.choice([0.3, 0.8, 1, 1])):
            return
        kinds = {"badge": 24, "flag": 12, "bounty": 26, "label": 16, "icon": 12, "statistics": 14}
        kind = style.choose_weighted(kinds)
        sign = style.choice([-1, 1, seat.inward_sign])
        corner = plate.interpolate(0.5 + sign * 0.5, style.choice([-0.08, -0.08, 1.05]))
        avatar = self.get_avatar_box(seat)
        if self.avatar_position != "none" and style.chance(0.5):
            corner = avatar.interpolate(0.5 + sign * 0.35, style.choice([0.1, 0.7]))
        x = plate.centre[0] + style.choice([0, 0, sign * 0.3]) * plate.width
        edges = [(x, plate.bottom + 0.85 * unit), (x, plate.top - 0.85 * unit)]
        if self.avatar_position != "none":
            edges += [avatar.interpolate(0.5, 0), avatar.interpolate(0.5, -0.12)]
            edges += [avatar.interpolate(0.5, 1)] * (self.avatar_position != "top")
        if kind == "flag":
            flag = artwork.render_flag(random, (round(unit * 2), round(unit * 1.4)))
            canvas.draw_sprite(flag, corner)
        elif kind == "icon":
            widgets.draw_icon(style, canvas, corner, unit * style.uniform(1.3, 2.4))
        elif kind == "badge":
            widgets.draw_badge(style, canvas, corner, unit, str(random.randint(0, 99)))
        elif kind == "bounty":
            text = texts.sample_amount_format(style).sample_amount(random, random.randint(0, 3))
            widgets.draw_badge(style, canvas, style.choice(edges), unit, text)
        elif kind == "label":
            labels = [*random.choice(texts.ACTIONS), "SB", "BB", "UTG", "CO", "27.2%", "93%", "F"]
            widgets.draw_badge(style, canvas, style.choice(edges), unit, random.choice(labels))
        else:
            offsets = [(0.0, plate.height / 2 + 2.6 * unit), (sign * plate.width * 1.25, 0.0)]
            centre = plate.translate(*style.choice(offsets)).centre
            widgets.draw_statistics(style, random, canvas, centre, unit)

    def draw_seat(self, canvas: Canvas, seat: Seat) -> None:
        """Draws and annotates an occupied seat, and reserves its region."""
        random = self.random
        plate = Box.from_centre(seat.centre, self.width, self.height)
        extent = plate if self.avatar_position == "none" else plate.union(self.get_avatar_box(seat))
        region = extent.expand(4, 4).to_pixels()
        background = canvas.image.crop(region)
        position = self.card_position if seat.cards == "faces" else self.back_position
        has_top_avatar = self.avatar_position == "top"
        if has_top_avatar:
            self.draw_avatar(canvas, seat)
        if seat.cards != "none" and position == "behind":
            self.draw_cards(canvas, seat, plate, position)
        panel = self.draw_plate(canvas, seat, plate)
        if not has_top_avatar:
            self.draw_avatar(canvas, seat)
        canvas.annotate(ObjectClass.PLATE, plate, seat.table_centre, seat.is_dimmed)
        self.draw_lines(canvas, seat, plate, panel)
        if seat.is_dimmed and not self.dims_text_only:
            faded = Image.blend(background, canvas.image.crop(region), self.dim_opacity)
            canvas.image.paste(faded, region)
        if seat.cards != "none" and position != "behind":
            self.draw_cards(canvas, seat, plate, position)
        if seat.is_active and random.chance(0.75):
            left, top = plate.interpolate(0.05, 1.04)
            bar = Box.from_corner(left, top, plate.width * random.uniform(0.3, 1), self.unit / 2)
            canvas.draw_panel(bar, PanelStyle(random.sample_vivid_colour(), 1, gradient=0.2))
        for seed in self.decoration_seeds:
            self.draw_decoration(canvas, seat, plate, seed)
        if seat.is_hero and random.chance(0.5):
            beside = (extent.right + self.unit * 2, plate.centre[1])
            widgets.draw_icon(random, canvas, beside, self.unit * random.uniform(1.6, 2.6))
        canvas.reserved.append(extent)

    def draw_empty_seat(self, canvas: Canvas, seat: Seat) -> None:
        """Draws and annotates the placeholder of an empty seat, if the style has one."""
        style = Sampler(self.empty_seed)
        unit, kind = self.unit, self.empty_kind
        if kind == "nothing":
            return
        panel = self.panel if kind == "plate" or style.chance(0.4) else sample_panel_style(style)
        opacity = style.choice([1, style.uniform(0.3, 0.8)])
        panel = replace(panel, opacity=opacity)
        ink = style.sample_text_colour(panel.colour, 0.15)
        text = replace(self.name_text, colour=ink, opacity=style.uniform(0.35, 1.2))
        box = Box.from_centre(seat.centre, self.width * style.uniform(1, 1.3), self.height)
        lines = self.empty_label.split() if style.chance(0.7) else [self.empty_label]
        if kind == "button":
            box = Box.from_centre(seat.centre, unit * style.uniform(5.5, 10), unit * 4.4)
        elif kind == "disc":
            side = unit * style.uniform(3.8, 7)
            box = Box.from_centre(seat.centre, side, side)
            panel = replace(panel, roundness=1, border=mix_colours(panel.colour, ink, 0.4))
            lines = self.empty_label.split() if style.chance(0.4) else []
        elif kind == "text":
            lines = [self.empty_label]
            width = fonts.render_text(self.empty_label, text.font, text.height).mask.width
            box = Box.from_centre(seat.centre, width + 1.5 * unit, 2.2 * unit)
            panel = PanelStyle(BLACK, 1, style.uniform(0, 0.4))
            text = replace(text, colour=WHITE)
        canvas.draw_panel(box, panel)
        x, y = seat.centre
        symbol = fonts.get_glyph(fonts.ICON_FONT, 48, style.choice("\uf067\uf007\uf234\uf063")).mask
        if kind == "disc" and not lines and style.chance(0.8):
            symbol = symbol if style.chance(0.7) else fonts.sample_icon(style)
            inset = -box.width * style.uniform(0.2, 0.33)
            canvas.draw_mask(symbol, box.expand(inset, inset), ink, text.opacity)
        elif kind == "button" and box.width > 7.5 * unit and len(lines) > 1:
            icon = Box.from_centre(box.interpolate(0.2, 0.5), 2.2 * unit, 2.2 * unit)
            canvas.draw_mask(symbol, icon, ink, text.opacity)
            x += 0.15 * box.width
        for index, line in enumerate(lines):
            line_y = y + (index - (len(lines) - 1) / 2) * text.height * 1.6
            canvas.draw_text(line, (x, line_y), text, max_width=box.width * 0.92)
        canvas.annotate(ObjectClass.EMPTY_SEAT, box, seat.table_centre)
        canvas.reserved.append(box)
