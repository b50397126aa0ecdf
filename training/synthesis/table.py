"""One poker window: the felt, the seats, the board, the amounts and the controls."""

import math
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw
from PIL.Image import Resampling

from synthesis import artwork, fonts, texts, widgets
from synthesis.canvas import Box, Canvas, ObjectClass, PanelStyle, Point, sample_panel_style
from synthesis.cards import Deck, Spread
from synthesis.chips import ChipSet, render_dealer_button
from synthesis.sampler import BLACK, WHITE, Sampler, mix_colours
from synthesis.seats import Seat, SeatStyle

SEAT_COUNT_WEIGHTS = {2: 6, 3: 8, 4: 5, 5: 6, 6: 34, 7: 5, 8: 13, 9: 19, 10: 4}


def trace_superellipse(box: Box, exponent: float) -> list[Point]:
    """Returns a closed outline that runs clockwise on screen from the bottom centre."""
    angles = np.linspace(0, math.tau, 181) + math.pi / 2
    x, y = (
        0.5 + 0.5 * np.sign(wave) * np.abs(wave) ** (2 / exponent)
        for wave in (np.cos(angles), np.sin(angles))
    )
    return [box.interpolate(*point) for point in zip(x.tolist(), y.tolist(), strict=True)]


class Table:
    """Samples a theme and a game state. `unit` is the height of a stack's digits, in pixels."""

    def __init__(self, random: Sampler, unit: float) -> None:
        self.random = random
        self.unit = unit
        self.font = random.choice(fonts.TEXT_FONTS)
        self.deck = Deck(random)
        self.seat_style = SeatStyle(random, unit, self.font, self.deck)
        counts, weights = zip(*SEAT_COUNT_WEIGHTS.items(), strict=True)
        self.seat_count: int = random.choices(counts, weights)[0]
        has_top_avatar = self.seat_style.avatar_position == "top"
        min_width = 58 + 2 * self.seat_count
        width = unit * random.triangular(min_width, 112, min_width + 4)
        height = max(unit * (57 if has_top_avatar else 50), width / random.uniform(1.28, 1.75))
        self.canvas = Canvas(artwork.render_backdrop(random, (round(width), round(height))))
        self.title_height = unit * random.uniform(1.8, 2.8) * random.chance(0.7)
        top = self.title_height + unit * (random.uniform(6.5, 10) + 2.5 * has_top_avatar)
        side = self.seat_style.half_extent + width * random.triangular(0, 0.14, 0.01)
        self.ring = Box(side, top, width - side, height * random.triangular(0.66, 0.9, 0.73))
        self.exponent = random.triangular(2, 3.6, 2.2)
        green = random.sample_colour((0.5, 1), (0.25, 0.75), (0.25, 0.45))
        colours = [green, random.sample_colour(value=(0.15, 0.8)), random.sample_panel_colour()]
        self.felt = random.choices(colours, [35, 42, 23])[0]
        label_font = self.font if random.chance(0.7) else random.choice(fonts.TEXT_FONTS)
        self.chips = ChipSet(random, unit, label_font, self.felt)
        self.amount_format = texts.sample_amount_format(random)
        self.magnitude = random.choices(range(1, 8), [20, 22, 22, 17, 10, 6, 3])[0]

    def sample_amount(self, max_reduction: int) -> str:
        """Samples an amount with up to `max_reduction` digits fewer than the largest stack."""
        digit_count = max(0, self.magnitude - self.random.randint(0, max_reduction))
        return self.amount_format.sample_amount(self.random, digit_count)

    def render(self) -> Canvas:
        """Draws everything from back to front."""
        random = self.random
        self.draw_felt()
        self.draw_controls()
        seats = self.draw_seats()
        self.draw_centre()
        bet_probability = random.choice([0, 0.25, 0.5, 0.9])
        for seat, is_occupied in seats:
            if is_occupied and random.chance(bet_probability):
                self.draw_bet(seat, [neighbour.centre for neighbour, _ in seats])
        if random.chance(0.93):
            candidates = [entry for entry in seats if entry[1] or random.chance(0.3)]
            self.draw_dealer_button(*random.choice(candidates), [seat.centre for seat, _ in seats])
        self.draw_distractors()
        if random.chance(0.15):
            widgets.draw_pointer(random, self.canvas, self.unit)
        return self.canvas

    def draw_felt(self) -> None:
        random, unit, canvas = self.random, self.unit, self.canvas
        box = self.ring.expand(unit * random.uniform(-5, 3), unit * random.uniform(-3.5, 1))
        draw = ImageDraw.Draw(canvas.image, "RGBA")
        if random.chance(0.6):
            shadow = box.expand(unit, unit).translate(0, unit * random.uniform(0, 4))
            draw.polygon(trace_superellipse(shadow, self.exponent), (0, 0, 0, 90))
        if random.chance(0.06):
            box = canvas.bounds.expand(40 * unit, 40 * unit)
        rail = random.sample_panel_colour()
        for _ in range(random.choice([1, 2, 4, 6])):
            shade = mix_colours(rail, random.choice([BLACK, WHITE]), random.uniform(0, 0.3))
            colour = shade if random.chance(0.85) else random.sample_vivid_colour()
            draw.polygon(trace_superellipse(box, self.exponent), colour)
            inset = -unit * random.uniform(0.15, 0.9)
            box = box.expand(inset, inset)
        felt = Image.new("RGB", (256, 160), self.felt)
        if random.chance(0.3):
            backdrop = artwork.render_backdrop(random, felt.size)
            felt = Image.blend(felt, backdrop, random.uniform(0.05, 0.45))
        felt = artwork.add_vignette(random, felt, random.choice([0, random.uniform(0.2, 0.7)]))
        left, top, right, bottom = box.to_pixels()
        mask = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(mask).polygon(trace_superellipse(Box(0, 0, *mask.size), self.exponent), 255)
        canvas.image.paste(felt.resize(mask.size, Resampling.BILINEAR), (left, top), mask)
        if random.chance(0.4):
            inset = -unit * random.uniform(1, 5)
            line = trace_superellipse(box.expand(inset, inset), self.exponent)
            draw.line(line, (*random.choice([WHITE, BLACK]), random.randint(20, 110)), 2)
        for _ in range(random.choice([0, 1, 1, 1, 2])):
            centre = self.ring.interpolate(0.5, random.uniform(0.3, 0.75))
            artwork.draw_logo(random, canvas, centre, unit, random.log_uniform(0.07, 0.8))
        if random.chance(0.07):
            tray = Box.from_centre(self.ring.interpolate(0.5, 0.03), 12 * unit, 5 * unit)
            canvas.draw_panel(tray, sample_panel_style(random))
            for shift in (0, -1, -2):
                self.chips.draw_stacks(canvas, tray.translate(0, shift * unit), 6)

    def draw_controls(self) -> None:
        random, unit, canvas = self.random, self.unit, self.canvas
        width, height = canvas.image.size
        if self.title_height:
            widgets.draw_toolbar(random, canvas, Box(0, 0, width, self.title_height), True)
        if random.chance(0.7):
            toolbar = Box.from_corner(0, self.title_height, width, unit * random.uniform(2, 3))
            widgets.draw_toolbar(random, canvas, toolbar, False)
        if random.chance(0.2):
            footer = Box(0, self.ring.bottom + 4 * unit, width, height + 1)
            canvas.draw_panel(footer, PanelStyle(random.sample_panel_colour()))
        has_space = height - self.ring.bottom > 10 * unit
        if random.chance(0.6):
            top = height - unit * random.uniform(6, 12)
            right = width * random.uniform(0.25, 0.48 if has_space else 0.34)
            widgets.draw_chat(random, canvas, Box(2, top, right, height - 2), unit)
        row_width = width * (random.uniform(0.36, 0.52) if has_space else random.uniform(0.3, 0.39))
        row_height = unit * random.triangular(2.2, 5.5, 4.4)
        left = width - row_width - unit * random.uniform(0.3, 1.5)
        if has_space and random.chance(0.15):
            left = random.choice([unit, (width - row_width) / 2])
        top = height - row_height - unit * random.uniform(0.3, 1.5)
        if has_space and random.chance(0.15):
            top -= 5.5 * unit
        row = Box.from_corner(left, top, row_width, row_height)
        widgets.draw_action_area(random, canvas, row, unit, self.font)

    def sample_seat_centres(self) -> list[Point]:
        """Spaces the seats around the ring, in clockwise order from the bottom."""
        random = self.random
        outline = np.array(trace_superellipse(self.ring, self.exponent))
        # Weighting the vertical distance moves seats from the long sides to the ends.
        steps = np.diff(outline, axis=0) * (1, random.uniform(1, 1.7))
        lengths = np.concatenate([[0], np.hypot(*steps.T).cumsum()])
        slot_count = self.seat_count
        phase = 0.5 if random.chance(0.22) else 0
        slots = list(range(slot_count))
        if random.chance(0.12):
            # The slot at the top is left to the dealer.
            slot_count += 1
            phase = 0.5 * (slot_count % 2)
            slots = [slot for slot in range(slot_count) if slot != slot_count // 2]
        distances = (np.array(slots) + phase) / slot_count * lengths[-1]
        x, y = (np.interp(distances, lengths, outline[:, axis]).tolist() for axis in (0, 1))
        return list(zip(x, y, strict=True))

    def draw_seats(self) -> list[tuple[Seat, bool]]:
        """Returns each seat, and whether it is occupied."""
        random = self.random
        empty_probability = random.choice([0, 0, 0.15, 0.3, 0.6])
        fold_probability = random.uniform(0, 0.75)
        show_probability = random.choice([0, 0, 0, 0.3, 0.8])
        dims_folded_seats = random.chance(0.75)
        hero_index = 0 if random.chance(0.8) else random.randrange(self.seat_count)
        active_index = random.randrange(self.seat_count + 1)
        seats = []
        for index, centre in enumerate(self.sample_seat_centres()):
            is_hero = index == hero_index
            has_folded = random.chance(0.2 if is_hero else fold_probability)
            cards = "faces" if random.chance(0.88 if is_hero else show_probability) else "backs"
            if has_folded and not (cards == "faces" and random.chance(0.3)):
                cards = "none"
            is_dimmed = has_folded and dims_folded_seats
            is_active = index == active_index and not has_folded
            stack = self.sample_amount(1)
            seat = Seat(centre, self.ring.centre, stack, cards, is_hero, is_dimmed, is_active)
            is_occupied = is_hero or not random.chance(empty_probability)
            if is_occupied:
                self.seat_style.draw_seat(self.canvas, seat)
            else:
                self.seat_style.draw_empty_seat(self.canvas, seat)
            seats.append((seat, is_occupied))
        return seats

    def draw_board(self) -> Box:
        """Draws the community cards, and returns the box of all five slots."""
        random, canvas = self.random, self.canvas
        width = min(self.unit * random.triangular(3.2, 7, 4.6), self.ring.height * 0.2)
        spread = Spread(width, random.uniform(1.0, 1.2))
        centre = self.ring.interpolate(0.5, random.triangular(0.38, 0.56, 0.46))
        board = Box.from_centre(centre, *self.deck.measure_spread(spread, 5))
        count = random.choices([0, 3, 4, 5], [30, 28, 18, 24])[0]
        placeholder = random.choose_weighted({"none": 86, "outline": 9, "back": 5})
        for index in range(5):
            position = (board.left + width * (0.5 + index * spread.pitch), centre[1])
            if index < count:
                is_dimmed = count == 5 and random.chance(0.08)
                position = (position[0], position[1] - self.unit * random.chance(0.03))
                self.deck.draw_spread(
                    canvas, position, spread, 1, ObjectClass.BOARD_CARD, self.ring.centre, is_dimmed
                )
            elif placeholder == "outline":
                outline = PanelStyle(BLACK, 0.2, 0.15, 0, mix_colours(self.felt, WHITE, 0.4))
                canvas.draw_panel(Box.from_centre(position, width, board.height), outline)
            elif placeholder == "back":
                back = self.deck.back.resize((round(width), round(board.height)))
                canvas.draw_sprite(back, position)
        canvas.reserved.append(board if count else board.expand(-width, -board.height / 3))
        return board

    def draw_centre(self) -> None:
        """Draws the board, the pot's total and the piles."""
        random, unit, canvas, chips = self.random, self.unit, self.canvas, self.chips
        board = self.draw_board()
        x = board.centre[0]
        style = replace(chips.text, height=unit * random.triangular(0.75, 1.4, 0.95))
        pill = chips.pill
        if random.chance(0.25):
            pill = sample_panel_style(random)
            style = replace(style, colour=random.sample_text_colour(pill.colour), has_shadow=False)
        above = board.top - unit * random.triangular(1, 3.6, 1.5)
        below = board.bottom + unit * random.uniform(1.2, 2.6)
        position = random.choose_weighted({"above": 80, "below": 11, "top": 4, "none": 5})
        has_pile = random.chance(0.62)
        is_pile_above = random.chance(0.6 if position == "below" else 0.14)
        if has_pile and is_pile_above and position == "above":
            above, pile_y = above - 2.2 * unit, above
        else:
            pile_y = above if is_pile_above else below + 2.4 * unit * (position == "below")
        if position != "none":
            y = {"above": above, "below": below}.get(position, self.title_height + 1.5 * unit)
            caption = random.choice(texts.POT_CAPTIONS)
            text = self.sample_amount(2)
            layout = random.choose_weighted({"inline": 84, "stacked": 10, "bare": 6})
            if layout == "inline":
                text = caption + random.choice([": "] * 5 + [" : ", " ", " ", "  "]) + text
            elif layout == "stacked":
                caption_style = replace(style, height=style.height * random.uniform(0.65, 1))
                canvas.draw_text(caption, (x, y - 1.75 * style.height), caption_style)
            box = canvas.draw_text(text, (x, y), style, pill=pill)
            canvas.annotate(ObjectClass.POT, box, self.ring.centre)
            canvas.reserved.append(box.expand(unit, unit * 0.6))
        if not has_pile:
            return
        pile_count = random.choices([1, 2, 3], [88, 9, 3])[0]
        side = random.choice(["below", "below", "right", "right", "left"])
        has_caption = pile_count == 1 and random.chance(0.15)
        if is_pile_above:
            side = "right"
        elif side == "below" and not has_caption:
            pile_y += unit * random.uniform(-0.3, 1.2)
        shift = unit * random.choice([0, 0, random.uniform(-4, 4)])
        for index in range(pile_count):
            text = self.sample_amount(2)
            stack_count = min(chips.sample_stack_count(), 5 - pile_count)
            if has_caption:
                text = random.choice(texts.PILE_CAPTIONS) + random.choice([": ", " "]) + text
                stack_count = 0
            centre = (x + shift + (index - (pile_count - 1) / 2) * unit * 12, pile_y)
            box = chips.draw_amount(canvas, centre, text, stack_count, side)
            canvas.annotate(ObjectClass.PILE, box, self.ring.centre)

    def find_position(
        self, seat: Seat, centres: list[Point], extent: Box, spread: float
    ) -> Point | None:
        """Finds free space for `extent` that is nearer to `seat` than to the other `centres`.

        The direction deviates by up to `spread` radians from that of the table's centre line.
        """
        origin = complex(*seat.centre)
        table_x, table_y = self.ring.centre
        inward = complex(table_x + (seat.centre[0] - table_x) * 0.3, table_y) - origin
        margin = self.unit * self.random.uniform(0.2, 1.8)
        for attempt in range(40):
            angle = self.random.uniform(-spread, spread) * (1 + attempt / 40)
            direction = inward / abs(inward) * complex(math.cos(angle), math.sin(angle))
            point = origin + direction * self.unit * (3.5 + 0.42 * attempt)
            distances = sorted(abs(point - complex(*centre)) for centre in centres)
            box = extent.translate(point.real, point.imag).expand(margin, margin * 0.6)
            if abs(point - origin) <= distances[0] * 1.05 and self.canvas.is_free(box):
                return point.real, point.imag
            margin *= 0.97
        return None

    def draw_bet(self, seat: Seat, centres: list[Point]) -> None:
        text = self.sample_amount(3)
        stack_count = self.chips.sample_stack_count()
        side = self.chips.side
        if side == "inner":
            side = "right" if seat.inward_sign > 0 else "left"
        chips, label = self.chips.lay_out_amount(text, stack_count, side)
        if centre := self.find_position(seat, centres, chips.union(label), 0.45):
            box = self.chips.draw_amount(self.canvas, centre, text, stack_count, side)
            self.canvas.annotate(ObjectClass.BET, box, self.seat_style.get_stack_centre(seat))

    def draw_dealer_button(self, seat: Seat, is_occupied: bool, centres: list[Point]) -> None:
        random = self.random
        sprite = render_dealer_button(random, self.unit * random.triangular(1.4, 3.2, 2.1))
        centre = self.find_position(seat, centres, Box.from_centre((0, 0), *sprite.size), 1.0)
        if centre is None or random.chance(0.15):
            x = seat.inward_sign * (self.seat_style.width / 2 + sprite.width * 0.3)
            y = self.seat_style.height * random.uniform(-0.7, 0.5)
            centre = (seat.centre[0] + x, seat.centre[1] + y)
        box = self.canvas.draw_sprite(sprite, centre)
        anchor = self.seat_style.get_stack_centre(seat) if is_occupied else seat.centre
        self.canvas.annotate(ObjectClass.DEALER_BUTTON, box, anchor)
        self.canvas.reserved.append(box)
        if random.chance(0.08):
            self.chips.draw_stacks(self.canvas, box.translate(box.width * 0.65, 0), 1)

    def draw_distractors(self) -> None:
        """Draws negatives in the free space, most of them outside the ring of seats."""
        random, unit, canvas = self.random, self.unit, self.canvas
        for _ in range(random.randint(4, 30)):
            centre = canvas.bounds.interpolate(random.uniform(0.05, 0.95), random.random())
            box = Box.from_centre(centre, unit * random.uniform(8, 16), unit * random.uniform(4, 6))
            is_on_felt = box.overlaps(self.ring.expand(-8 * unit, -5 * unit))
            if canvas.is_free(box) and not is_on_felt:
                widgets.draw_distractor(random, canvas, box, unit)
                canvas.reserved.append(box)
            elif is_on_felt and random.chance(0.15) and canvas.is_free(box):
                style = replace(self.chips.text, opacity=random.uniform(0.25, 0.9))
                canvas.draw_text(texts.sample_notice(random), centre, style)
                canvas.reserved.append(box)
