"""User-interface elements. All but the action buttons are negatives for the detector."""

from dataclasses import replace

from PIL import ImageDraw, ImageOps

from synthesis import artwork, fonts, shapes, texts
from synthesis.canvas import (
    Box,
    Canvas,
    ObjectClass,
    PanelStyle,
    Point,
    TextStyle,
    sample_panel_style,
)
from synthesis.sampler import BLACK, WHITE, Colour, Sampler, mix_colours


def sample_text_style(random: Sampler, height: float, background: Colour) -> TextStyle:
    """Samples a font and a colour that is legible on `background`."""
    colour = random.sample_text_colour(background, 0.2)
    return TextStyle(random.choice(fonts.TEXT_FONTS), height, colour)


def draw_icon(random: Sampler, canvas: Canvas, centre: Point, size: float) -> None:
    """Draws an emoji, a bare icon, or an icon or character on a disc."""
    box = Box.from_centre(centre, size, size)
    kind = random.choose_weighted({"emoji": 22, "bare": 25, "disc": 42, "character": 11})
    panel = sample_panel_style(random, random.sample_colour() if random.chance(0.3) else None)
    colour = random.sample_text_colour(panel.colour)
    if kind == "emoji":
        canvas.draw_sprite(ImageOps.contain(fonts.sample_emoji(random), (round(size),) * 2), centre)
    elif kind == "bare":
        canvas.draw_mask(fonts.sample_icon(random), box, random.sample_light_colour())
    else:
        canvas.draw_panel(box, replace(panel, roundness=random.choice([1, 1, 0.3])))
        mask = fonts.sample_icon(random)
        if kind == "character":
            character = random.choice("i?!+-xHLRSTNC$123456789")
            mask = fonts.get_glyph(random.choice(fonts.COMMON_FONTS), 40, character).mask
        canvas.draw_mask(mask, box.expand(-size / 4.5, -size / 4.5), colour)


def draw_badge(style: Sampler, canvas: Canvas, centre: Point, unit: float, text: str) -> None:
    """Draws a short text on a small panel, sometimes after an icon."""
    panel = sample_panel_style(style, style.sample_vivid_colour() if style.chance(0.45) else None)
    text_style = sample_text_style(style, unit * style.uniform(0.55, 0.95), panel.colour)
    box = canvas.draw_text(text, centre, text_style, pill=panel)
    if len(text) > 2 and style.chance(0.45):
        symbol = fonts.get_glyph(fonts.ICON_FONT, 48, style.choice("\uf05b\uf140\uf091\uf005")).mask
        icon = Box.from_centre((box.left - 1.1 * unit, centre[1]), 1.7 * unit, 1.7 * unit)
        canvas.draw_panel(icon, replace(panel, roundness=1))
        canvas.draw_mask(symbol, icon.expand(-2, -2), style.sample_text_colour(panel.colour, 0.7))


def draw_statistics(
    style: Sampler, random: Sampler, canvas: Canvas, centre: Point, unit: float
) -> None:
    """Draws a HUD's panel. `style` samples its appearance and `random` its values."""
    row_count = style.randint(1, 3)
    column_count = style.randint(3, 5)
    text = sample_text_style(style, unit * style.uniform(0.55, 0.85), BLACK)
    box = Box.from_centre(centre, column_count * text.height * 3, row_count * text.height * 1.7 + 4)
    panel = sample_panel_style(style, style.sample_dark_colour())
    canvas.draw_panel(box, replace(panel, roundness=style.uniform(0, 0.3)))
    separator = style.choice(["/", " /", "", "|", "%"])
    has_header = row_count > 1 and style.chance(0.5)
    for row in range(row_count):
        y = (row + 0.5) / row_count
        if row == 0 and has_header:
            header = f"{texts.sample_name(random)} ({random.randint(1, 999)})"
            canvas.draw_text(header, box.interpolate(0.5, y), text, max_width=box.width)
            continue
        for column in range(column_count):
            value = random.choice([str(random.randint(0, 99))] * 3 + ["-", "2.5", "VP", "3B"])
            cell = replace(text, colour=style.sample_text_colour(BLACK, 0.6))
            position = box.interpolate((column + 0.5) / column_count, y)
            canvas.draw_text(value + separator, position, cell)


def draw_button(
    canvas: Canvas, box: Box, lines: list[str], panel: PanelStyle, text: TextStyle
) -> None:
    """Draws a panel with centred lines of text."""
    canvas.draw_panel(box, panel)
    x, y = box.centre
    for index, line in enumerate(lines):
        position = (x, y + (index - (len(lines) - 1) / 2) * text.height * 1.55)
        canvas.draw_text(line, position, text, max_width=box.width * 0.94)


def split_row(box: Box, count: int, gap: float) -> list[Box]:
    """Divides `box` into `count` cells, `gap` pixels apart."""
    pitch = (box.width + gap) / count
    return [
        Box.from_corner(box.left + index * pitch, box.top, max(2, pitch - gap), box.height)
        for index in range(count)
    ]


def draw_check_box(canvas: Canvas, position: Point, label: str, text: TextStyle, seed: int) -> None:
    """Draws a check box that starts at `position`, and its label."""
    style = Sampler(seed)
    side = text.height * style.uniform(1.1, 1.7)
    box = Box.from_centre((position[0] + side / 2, position[1]), side, side)
    fill = style.choice([WHITE, BLACK, style.sample_panel_colour()])
    canvas.draw_panel(box, PanelStyle(fill, style.choice([0, 0.3, 1]), border=(140, 140, 140)))
    canvas.draw_text(label, (box.right + text.height * 0.6, position[1]), text, 0)


def draw_bet_controls(
    random: Sampler, canvas: Canvas, box: Box, panel: PanelStyle, text: TextStyle
) -> None:
    """Draws the bet-size presets, the amount field and the slider within `box`."""
    upper = Box(box.left, box.top, box.right, box.centre[1] - 2)
    lower = Box(box.left, box.centre[1] + 2, box.right, box.bottom)
    presets, slider = (upper, lower) if random.chance(0.8) else (lower, upper)
    if random.chance(0.2):
        presets, slider = split_row(lower.expand(box.width * 0.15, 0), 2, 6)
    if random.chance(0.5):
        panel = sample_panel_style(random)
        text = replace(text, colour=random.sample_text_colour(panel.colour))
    for cell in split_row(presets, random.randint(3, 5), random.uniform(2, 10)):
        draw_button(canvas, cell, [random.choice(texts.PRESETS)], panel, text)
    cells = split_row(slider, 4, 4)
    field = cells.pop(random.choice([0, 3]))
    fill = random.choice([WHITE, BLACK, random.sample_dark_colour()])
    field_text = replace(text, colour=random.sample_text_colour(fill), height=text.height * 1.15)
    amount = texts.sample_amount(random)
    draw_button(canvas, field, [amount], sample_panel_style(random, fill), field_text)
    track = cells[0].union(cells[-1])
    canvas.draw_panel(track.expand(0, -track.height * 0.36), sample_panel_style(random))
    knob = Box.from_centre(track.interpolate(random.random() ** 2, 0.5), track.height, track.height)
    canvas.draw_panel(knob, sample_panel_style(random, random.sample_colour()))


def draw_action_area(random: Sampler, canvas: Canvas, box: Box, unit: float, font: str) -> None:
    """Draws action buttons, pre-action check boxes or other commands in the row `box`."""
    kind = random.choose_weighted({"actions": 54, "options": 26, "commands": 10, "nothing": 10})
    red = random.sample_colour((0.6, 1), (0.4, 0.9), (-0.03, 0.04))
    colour = random.choice([red, random.sample_colour(), random.sample_panel_colour()])
    panel = sample_panel_style(random, colour)
    height = min(box.height * 0.42, unit * random.uniform(0.85, 1.45))
    text = TextStyle(font, height, random.sample_text_colour(colour, 0.15))
    cells = split_row(box, 3, unit * random.uniform(0.3, 1.3))
    if kind == "options":
        panel = replace(sample_panel_style(random), opacity=random.choice([0, 0.5, 1]))
        background = panel.colour if panel.opacity == 1 else BLACK
        text = TextStyle(font, height * 0.8, random.sample_text_colour(background, 0.1))
        inset = -box.height * random.uniform(0, 0.25)
        seed = random.getrandbits(32)
        for cell in random.sample(cells, random.randint(1, 3)):
            canvas.draw_panel(cell.expand(0, inset), panel)
            label = random.choice(texts.OPTIONS[:9])
            draw_check_box(canvas, cell.interpolate(0.06, 0.5), label, text, seed)
    elif kind == "commands":
        for cell in split_row(box, 2, unit)[random.randint(0, 1) :]:
            draw_button(canvas, cell, [random.choice(texts.COMMANDS)], panel, text)
    elif kind == "actions":
        fold, check, call, bet, raise_to = random.choice(texts.ACTIONS[:4] * 3 + texts.ACTIONS)
        amounts = texts.sample_amount_format(random)
        labels = [[fold], [call, amounts.sample_amount(random)], [raise_to]]
        if random.chance(0.4):
            labels = [[fold], [check], [bet]]
        labels[2] += [amounts.sample_amount(random)] * random.chance(0.85)
        is_multicoloured = random.chance(0.3)
        has_two_lines = box.height > 3 * height
        indexes = random.choices([(0, 1, 2), (1, 2), (0, 1), (0, 2), (0,)], [66, 18, 7, 4, 5])[0]
        for index in indexes:
            if is_multicoloured:
                panel = replace(panel, colour=random.sample_vivid_colour())
                text = replace(text, colour=random.sample_text_colour(panel.colour, 0))
            lines = labels[index] if has_two_lines else [" ".join(labels[index])]
            draw_button(canvas, cells[index], lines, panel, text)
            canvas.annotate(ObjectClass.ACTION_BUTTON, cells[index], cells[index].centre)
        if 2 in indexes and random.chance(0.9):
            rows = unit * random.uniform(3.6, 5.6)
            left = box.left + box.width * random.uniform(0, 0.4)
            controls = Box(left, box.top - rows - unit / 2, box.right, box.top - unit / 2)
            if box.bottom + rows < canvas.bounds.bottom:
                controls = controls.translate(0, rows + box.height + unit)
            small_text = replace(text, height=min(height * 0.85, unit * 0.9))
            draw_bet_controls(random, canvas, controls, panel, small_text)
            canvas.reserved.append(controls)
    canvas.reserved.append(box)


def draw_text_block(random: Sampler, canvas: Canvas, box: Box, text: TextStyle) -> None:
    """Fills `box` with sentences or with a table of names and amounts."""
    pitch = text.height * random.uniform(1.6, 2.3)
    column_count = random.choice([1, 1, 1, 2, 4])
    for row in range(min(14, int(box.height / pitch))):
        y = box.top + (row + 0.6) * pitch
        for index, cell in enumerate(split_row(box, column_count, 4)):
            samplers = [texts.sample_name, texts.sample_amount]
            sample = texts.sample_sentence if column_count == 1 else samplers[index % 2]
            canvas.draw_text(sample(random), (cell.left + 4, y), text, 0, max_width=cell.width)


def draw_chat(random: Sampler, canvas: Canvas, box: Box, unit: float) -> None:
    """Draws a panel of text with optional tabs."""
    panel = replace(sample_panel_style(random), roundness=random.uniform(0, 0.12))
    text = sample_text_style(random, unit * random.uniform(0.6, 0.95), panel.colour)
    canvas.draw_panel(box, panel)
    canvas.reserved.append(box)
    if random.chance(0.7):
        tabs = Box.from_corner(box.left, box.top, box.width, 2.1 * unit)
        tab_panel = sample_panel_style(random)
        tab_text = replace(text, colour=random.sample_text_colour(tab_panel.colour))
        for cell in split_row(tabs, random.randint(3, 5), 2):
            draw_button(canvas, cell, [random.choice(texts.COMMANDS)], tab_panel, tab_text)
        box = replace(box, top=tabs.bottom)
    draw_text_block(random, canvas, box, text)


def draw_toolbar(random: Sampler, canvas: Canvas, box: Box, has_title: bool) -> None:
    """Draws a title bar, or a bar of icons and commands."""
    colour = random.choice([random.sample_light_colour(), random.sample_panel_colour()])
    text = sample_text_style(random, box.height * random.uniform(0.3, 0.42), colour)
    if has_title or random.chance(0.5):
        canvas.draw_panel(box, PanelStyle(colour, gradient=random.choice([0, 0.15])))
    x, y = box.interpolate(0.01, 0.5)
    if has_title:
        draw_icon(random, canvas, (x + box.height / 3, y), box.height * 0.65)
        title = " - ".join(texts.sample_notice(random) for _ in range(random.randint(1, 3)))
        x = canvas.draw_text(title, (x + box.height, y), text, 0, max_width=box.width * 0.7).right
    for _ in range(random.randint(2, 9)):
        x += box.height * (1.1 if random.chance(0.8) else random.uniform(2, 15))
        if x > box.right - box.height:
            break
        if random.chance(0.5):
            icon = Box.from_centre((x, y), box.height * 0.55, box.height * 0.55)
            canvas.draw_mask(fonts.sample_icon(random), icon, text.colour)
        elif random.chance(0.5):
            draw_icon(random, canvas, (x, y), box.height * 0.8)
        else:
            pill = sample_panel_style(random, colour) if random.chance(0.4) else None
            x = canvas.draw_text(random.choice(texts.COMMANDS), (x, y), text, 0, pill).right


def draw_distractor(random: Sampler, canvas: Canvas, box: Box, unit: float) -> None:
    """Draws one random negative within `box`."""
    kinds = {"notice": 30, "icons": 22, "options": 12, "buttons": 12, "banner": 10, "logo": 6}
    kind = random.choose_weighted(kinds | {"statistics": 4, "suits": 4})
    text = sample_text_style(random, unit * random.uniform(0.6, 1.05), BLACK)
    row_count = random.randint(1, 3)
    rows = [box.interpolate(0.03, (row + 0.5) / 3) for row in range(row_count)]
    panel = sample_panel_style(random)
    panel_text = replace(text, colour=random.sample_text_colour(panel.colour))
    if kind == "notice":
        if random.chance(0.4):
            canvas.draw_panel(box, replace(panel, roundness=0.2))
            text = panel_text
        for row in rows:
            canvas.draw_text(texts.sample_notice(random), row, text, 0, max_width=box.width)
    elif kind == "icons":
        for cell in split_row(box, 4, 0)[: random.randint(1, 4)]:
            draw_icon(random, canvas, cell.centre, unit * random.uniform(1.5, 3.2))
    elif kind == "options":
        seed = random.getrandbits(32)
        for row in rows:
            draw_check_box(canvas, row, random.choice(texts.OPTIONS), text, seed)
    elif kind == "buttons":
        for _, y in rows:
            cell = Box.from_centre((box.centre[0], y), box.width * 0.8, box.height * 0.3)
            draw_button(canvas, cell, [random.choice(texts.COMMANDS)], panel, panel_text)
    elif kind == "banner":
        label = random.choice([texts.sample_amount(random), texts.sample_notice(random)])
        large_text = replace(panel_text, height=unit * random.uniform(0.8, 1.6))
        canvas.draw_text(label, box.centre, large_text, pill=panel, max_width=box.width)
    elif kind == "logo":
        artwork.draw_logo(random, canvas, box.centre, unit * 0.6, 1)
    elif kind == "suits":
        canvas.draw_panel(box, replace(panel, roundness=0.2))
        for cell in split_row(box.expand(-4, -4), random.randint(2, 5), 4):
            canvas.draw_mask(shapes.sample_suit_mask(random), cell, panel_text.colour)
    else:
        draw_statistics(random, random, canvas, box.centre, unit)


def draw_pointer(random: Sampler, canvas: Canvas, unit: float) -> None:
    """Draws a mouse pointer at a random position."""
    x, y = canvas.bounds.interpolate(random.random(), random.random())
    outline = [(0, 0), (0, 1.5), (0.35, 1.2), (0.6, 1.7), (0.8, 1.6), (0.6, 1.1), (1.05, 1.1)]
    points = [(x + dx * unit, y + dy * unit) for dx, dy in outline]
    ImageDraw.Draw(canvas.image).polygon(points, mix_colours(WHITE, BLACK, 0.02), BLACK)
