"""The text recogniser's samples: crops of one line, with the position of each character."""

import io
import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from PIL.Image import Resampling

from synthesis import fonts, shapes, texts
from synthesis.canvas import render_disc_mask
from synthesis.fonts import Glyph
from synthesis.sampler import Sampler

# These three must match crates/vision/src/recogniser.rs.
HEIGHT = 24
WIDTH_STEP = 4
MIN_DEVIATION = 4.0

KIND_WEIGHTS = {"amount": 46, "index": 12, "name": 27, "word": 7, "nothing": 8}
OCCLUSION_PROBABILITY = 0.11
INVERSION_PROBABILITY = 0.08
HINTED_PROBABILITY = 0.22
JPEG_PROBABILITY = 0.35
# The height of capitals in the simulated screenshot. Anything larger looks the same at HEIGHT.
SOURCE_HEIGHTS = (5.2, 21.0)
CLUTTER_COUNT = 3000
TEXTURE_SIZE = (2048, 512)
# Large enough that hinting and whole-pixel positions vanish when a line is scaled down.
UNHINTED_SIZE = 40
# Font sizes at which user interfaces draw hinted text.
HINTED_SIZES = (10, 11, 12, 13, 14, 15, 16)
STROKED_RANK_HEIGHT = 29
TEXT_SAMPLERS = {
    "amount": texts.sample_amount_line,
    "name": texts.sample_name,
    "word": texts.sample_word,
}

# A character and the columns where its ink starts and ends.
Span = tuple[str, float, float]


@dataclass(frozen=True)
class Line:
    """The network's input, and each character's class and centre column."""

    kind: str
    pixels: NDArray[np.float32]
    classes: list[int]
    centres: list[float]


@dataclass
class Layout:
    """A line's ink before it has a background. `cap` is the height of its capitals."""

    mask: Image.Image
    spans: list[Span]
    cap: int
    baseline: int


def normalise_image(image: Image.Image) -> NDArray[np.float32]:
    """Prepares an image of the model's height as crates/vision/src/recogniser.rs does."""
    pixels = np.asarray(image, np.float32)
    columns = np.arange(image.width + -image.width % WIDTH_STEP)
    pixels = pixels.take(columns, axis=1, mode="clip")
    pixels -= pixels.sum() / pixels.size
    pixels /= max(math.sqrt(np.vdot(pixels, pixels) / pixels.size), MIN_DEVIATION)
    return pixels


def fit_glyph(mask: Image.Image, height: int) -> Glyph:
    """Scales a shape to `height` and stands it on the baseline."""
    width = max(2, round(mask.width * height / mask.height))
    return Glyph(mask.resize((width, height), Resampling.BILINEAR), 2, -height, width + 4)


class LineGenerator:
    """Generates random lines."""

    def __init__(self, random: Sampler) -> None:
        self.random = random
        self.clutter = [shapes.render_clutter(random).split() for _ in range(CLUTTER_COUNT)]
        self.textures = [
            shapes.render_texture(random, *TEXTURE_SIZE, n) for n in (3, 8, 20, 50, 120)
        ]
        noise_generator = np.random.default_rng(random.getrandbits(32))
        self.noise = noise_generator.standard_normal(TEXTURE_SIZE[::-1], np.float32)

    def sample_texture_region(self, image: Image.Image) -> tuple[int, int, int, int]:
        """Returns a random region of a texture, with the size of `image`."""
        x = self.random.randrange(TEXTURE_SIZE[0] - image.width)
        y = self.random.randrange(TEXTURE_SIZE[1] - image.height)
        return x, y, x + image.width, y + image.height

    def sample_line(self) -> Line:
        """Returns the next line."""
        random = self.random
        kind = random.choose_weighted(KIND_WEIGHTS)
        is_hinted = kind in ("amount", "name", "word") and self.random.chance(HINTED_PROBABILITY)
        squeeze = 1.0 if is_hinted else math.exp(random.triangular(-0.42, 0.3, 0))
        layout: Layout | None
        if kind == "nothing":
            layout = Layout(Image.new("L", (random.randint(20, 150), 48)), [], 28, 38)
        elif kind == "index":
            text = texts.sample_card_index(random)
            layout = self.lay_out_glyphs(text, *self.sample_index_glyphs(text), kind)
            squeeze *= random.uniform(0.65, 1) if text == "10" else 1
        else:
            text = TEXT_SAMPLERS[kind](random)
            layout = self.lay_out_glyphs(*self.sample_line_glyphs(text, is_hinted), kind)
        if layout is None:
            return self.sample_line()
        if not is_hinted:
            self.apply_tilt(layout, kind)
        image = self.render_image(layout, kind)
        if layout.spans and self.random.chance(OCCLUSION_PROBABILITY):
            image = self.add_occlusion(image, layout)
        scaled = self.degrade_image(image, layout.cap, squeeze, is_hinted, kind)
        if random.chance(INVERSION_PROBABILITY):
            scaled = ImageOps.invert(scaled)
        scale = scaled.width / image.width
        classes = [texts.CLASSES[character] for character, _, _ in layout.spans]
        centres = [(start + end) / 2 * scale for _, start, end in layout.spans]
        return Line(kind, normalise_image(scaled), classes, centres)

    def sample_line_glyphs(self, text: str, is_hinted: bool) -> tuple[str, list[Glyph], int]:
        """Returns the text as a random font shows it, its glyphs, and the height of capitals."""
        font = self.random.choice(fonts.COMMON_FONTS if is_hinted else fonts.TEXT_FONTS)
        size = self.random.choice(HINTED_SIZES) if is_hinted else UNHINTED_SIZE
        antialias = not (
            is_hinted and font.startswith(("DejaVu", "Liberation")) and self.random.chance(0.25)
        )
        text = texts.remove_unknown_characters(text.upper() if font.startswith("Bebas") else text)
        cap = -fonts.get_glyph(font, size, "H", antialias).top
        return text, [fonts.get_glyph(font, size, item, antialias) for item in text], cap

    def sample_index_glyphs(self, text: str) -> tuple[list[Glyph], int]:
        """Returns the glyphs of a card's index, and the height of capitals."""
        font = self.random.choice(fonts.RANK_FONTS)
        font = "Roboto-Bold" if text.islower() and font.startswith("Bebas") else font
        variant = self.random.randrange(shapes.VARIANT_COUNT)
        is_stroked = text != "1" and text[0] in shapes.RANK_PATHS and self.random.chance(0.2)
        capital = fonts.get_glyph(font, UNHINTED_SIZE, "H", True)
        cap = STROKED_RANK_HEIGHT if is_stroked else -capital.top
        glyphs = []
        for character in text:
            if character in texts.SUITS:
                glyphs.append(fit_glyph(shapes.get_suit_mask(character, variant), cap))
            elif is_stroked:
                mask = shapes.get_rank_mask(character, variant, 9 + variant % 11)
                glyphs.append(fit_glyph(mask, cap))
            else:
                glyphs.append(fonts.get_glyph(font, UNHINTED_SIZE, character, True))
        return glyphs, cap

    def lay_out_glyphs(self, text: str, glyphs: list[Glyph], cap: int, kind: str) -> Layout | None:
        """Sets glyphs side by side, with random tracking and margins, unless there are none."""
        random, uniform = self.random, self.random.uniform
        tracking = cap * random.choices([0, uniform(-0.08, 0.04), uniform(0, 0.2)], [5, 4, 1])[0]
        if cap < HINTED_SIZES[-1]:
            tracking = round(tracking)
        if text.startswith("10") and kind == "index":
            tracking = cap * uniform(-0.17, 0.05)
        narrow_ones = self.random.chance(0.25)
        pen, starts = 0.0, []
        for character, glyph in zip(text, glyphs, strict=True):
            if character == " ":
                glyph = replace(glyph, advance=cap * uniform(0.26, 0.5) + max(0, tracking))
            elif character == "1" and narrow_ones and tracking > -0.08 * cap:
                glyph = replace(glyph, left=round(0.1 * cap), advance=glyph.mask.width + 0.25 * cap)
            starts.append(round(pen) + glyph.left + round(glyph.advance / 2) * (character == " "))
            pen += glyph.advance + tracking
        left, right = (round(cap * (1.1 * random.random() ** 1.5 - 0.02)) for _ in "lr")
        if not starts:
            return None
        width = max(4, left + starts[-1] - starts[0] + glyphs[-1].mask.width + right)
        height = round(cap / uniform(0.43, 0.85 if kind == "index" else 0.78))
        above = uniform(0.15, 0.8) if kind == "index" else random.triangular(0.15, 0.72, 0.5)
        baseline = cap + round((height - cap) * above)
        mask, spans = Image.new("L", (width, height)), list[Span]()
        for character, glyph, start in zip(text, glyphs, starts, strict=True):
            x = left + start - starts[0]
            mask.paste(255, (x, baseline + glyph.top), glyph.mask)
            spans.append((character, x, x + glyph.mask.width))
        if self.random.chance(0.12):
            self.add_neighbour(mask, glyphs, cap, baseline)
        if kind == "index" and self.random.chance(0.12):
            mask = mask.filter(ImageFilter.BoxBlur(1)).point(lambda level: level * 3)
        return Layout(mask, spans, cap, baseline)

    def add_neighbour(
        self, mask: Image.Image, glyphs: list[Glyph], cap: int, baseline: int
    ) -> None:
        """Adds the edge of the line above or below."""
        gap = cap * self.random.uniform(0.25, 0.6)
        above = min(baseline - cap - gap, 0.4 * cap)
        below = max(baseline + gap, mask.height - 0.4 * cap) + cap
        y = round(self.random.choice([above, below]))
        x = self.random.randint(-cap, mask.width // 2)
        for glyph in self.random.choices(glyphs, k=len(glyphs) + 1):
            mask.paste(255, (x, y + glyph.top), glyph.mask)
            x += round(glyph.advance)

    def apply_tilt(self, layout: Layout, kind: str) -> None:
        """Sometimes rotates or slants the ink about its centre."""
        if not self.random.chance(0.4 if kind == "index" else 0.08):
            return
        width, height = layout.mask.size
        limit = math.radians(14) if kind == "index" else min(0.05, 0.25 * layout.cap / width)
        angle = self.random.uniform(-limit, limit)
        cos, sin = math.cos(angle), math.sin(angle)
        slant = sin + (self.random.uniform(0, 0.2) if self.random.chance(0.2) else 0)
        x, y = width / 2, height / 2
        matrix = (cos, slant, x - cos * x - slant * y, -sin, cos, y + sin * x - cos * y)
        layout.mask = layout.mask.transform(
            (width, height), Image.Transform.AFFINE, matrix, Resampling.BILINEAR
        )

    def render_image(self, layout: Layout, kind: str) -> Image.Image:
        """Composites the ink onto a background with borders and clutter."""
        random, mask, cap = self.random, layout.mask, layout.cap
        background = random.randint(10, 110)
        ink = random.randint(background + 70, 255)
        image = Image.new("L", mask.size, background)
        if self.random.chance(0.5):
            patch = random.choice(self.textures).crop(self.sample_texture_region(mask))
            image = Image.blend(image, patch, (ink - background) / 500 * random.random() ** 2)
        self.add_edges(image, layout, ink)
        if kind == "nothing":
            for _ in range(random.choice([0, 1, 1, 1, 2, 3, 5])):
                size = random.randint(20, 70)
                x = random.randint(-size // 3, max(0, mask.width - size * 2 // 3))
                self.add_clutter(image, x, size)
            return image
        size = round(cap * random.uniform(1.1, 2.4))
        if self.random.chance(0.16):
            start = layout.spans[0][1] - cap * random.uniform(0.12, 0.6) - size
            self.add_clutter(image, round(start), size)
        if self.random.chance(0.16):
            start = layout.spans[-1][2] + cap * random.uniform(0.12, 0.6)
            self.add_clutter(image, round(start), size)
        if self.random.chance(0.22):
            shadow_offset, shade = max(1, round(cap * random.uniform(0.04, 0.11))), background // 4
            outline = [
                (x, y)
                for x in (-shadow_offset, shadow_offset)
                for y in (-shadow_offset, shadow_offset)
            ]
            for offset in random.choice(
                [outline, [(shadow_offset, shadow_offset)], [(0, shadow_offset)]]
            ):
                image.paste(shade, offset, mask)
        if self.random.chance(0.1):
            fade = random.choice([-0.5, 0.5]) * (ink - background)
            levels = np.linspace(ink - max(0, fade), ink + min(0, fade), mask.height)
            column = Image.fromarray(levels.astype(np.uint8)[:, None])
            image.paste(column.resize(mask.size, Resampling.NEAREST), (0, 0), mask)
        else:
            image.paste(ink, (0, 0), mask)
        return image

    def add_edges(self, image: Image.Image, layout: Layout, ink: int) -> None:
        """Sometimes adds the border of a plate, a card or a button around the ink."""
        if not self.random.chance(0.35):
            return
        random, cap = self.random, layout.cap
        start, end = image.width * 0.4, image.width * 0.6
        if layout.spans:
            start, end = layout.spans[0][1], layout.spans[-1][2]
        left, top, right, bottom = (
            cap * (random.uniform(minimum, 0.6) if self.random.chance(0.55) else 3)
            for minimum in (0.2, 0.1, 0.2, 0.15)
        )
        thickness = random.choice([max(1, round(cap * random.uniform(0.04, 0.16))), 2 * cap])
        level, draw = random.randint(0, min(255, ink + 40)), ImageDraw.Draw(image)
        if len(layout.spans) <= 1 and self.random.chance(0.3):
            centre = ((start + end) / 2, layout.baseline - cap / 2)
            draw.circle(centre, cap * random.uniform(0.75, 1.1) + thickness, None, level, thickness)
            return
        box = (
            round(start - left - thickness),
            round(layout.baseline - cap - top - thickness),
            round(end + right + thickness),
            round(layout.baseline + bottom + thickness),
        )
        radius = thickness + round(cap * random.uniform(0, 0.6))
        draw.rounded_rectangle(box, radius, None, level, thickness)

    def add_clutter(self, image: Image.Image, x: int, size: int) -> None:
        """Adds something that is not text, starting at column `x`."""
        grey, alpha = (
            band.resize((size, size), Resampling.NEAREST)
            for band in self.random.choice(self.clutter)
        )
        y = round((image.height - size) / 2 + image.height * self.random.uniform(-0.25, 0.25))
        image.paste(grey, (x, y), alpha)

    def add_occlusion(self, image: Image.Image, layout: Layout) -> Image.Image:
        """Occludes or crops a part of the line, and relabels the illegible characters."""
        random, spans, cap = self.random, layout.spans, layout.cap
        width, height = image.size
        level = random.choice([random.randint(0, 255), random.randint(0, 70)])
        first = random.randrange(len(spans))
        character, start, end = spans[first]
        if end - start < 0.4 * cap:
            return image
        if random.chance(0.25):
            # A chip, an icon or a pointer over one character.
            size = round((end - start) * random.uniform(0.9, 1.3))
            sprite = random.choice(self.clutter)[0].resize((size, cap), Resampling.NEAREST)
            disc = render_disc_mask(32).resize(sprite.size)
            top = layout.baseline - round(cap * random.uniform(0.6, 1.4))
            image.paste(sprite, (round((start + end - size) / 2), top), disc)
            spans[first] = (texts.OCCLUDED, start, end)
            return image
        if self.random.chance(0.4):
            # A box over the upper or lower part of a run. A suit can be told from its top.
            last = random.randrange(first, len(spans))
            is_slight = self.random.chance(0.25)
            is_suit = character in texts.SUITS
            depths = ((0, 0.27), (0.4, 0.7)) if is_suit else ((0, 0.06), (0.16, 0.7))
            depth = cap * random.uniform(*depths[0 if is_slight else 1])
            top, bottom = round(layout.baseline - depth), height
            if not is_slight and self.random.chance(0.35):
                top, bottom = 0, round(layout.baseline - cap + depth)
            if is_slight and any(item in ".,_" for item, _, _ in spans):
                return image
            left = int(start) if first else 0
            right = int(spans[last][2]) if last < len(spans) - 1 else width
            image.paste(level, (left, top, right, bottom))
            if not is_slight:
                spans[first : last + 1] = [(texts.OCCLUDED, start, spans[last][2])]
            return image
        hidden_width = (end - start) * random.uniform(0.27, 0.78)
        by_crop = self.random.chance(0.5)
        if self.random.chance(0.5):
            edge = round(end - hidden_width)
            layout.spans = [*spans[:first], (texts.OCCLUDED, start, edge)]
            right = max(edge, 2) if by_crop else min(width, edge + random.randint(cap // 4, cap))
            image.paste(level, (edge, 0, width, height))
            return image.crop((0, 0, right, height))
        edge = round(start + hidden_width)
        left = edge if by_crop else max(0, edge - random.randint(cap // 4, cap))
        kept = [(texts.OCCLUDED, edge, end), *spans[first + 1 :]]
        layout.spans = [(item, begin - left, finish - left) for item, begin, finish in kept]
        image.paste(level, (0, 0, edge, height))
        return image.crop((left, 0, width, height))

    def degrade_image(
        self, image: Image.Image, cap: int, squeeze: float, is_hinted: bool, kind: str
    ) -> Image.Image:
        """Shrinks to a screenshot's size, adds blur, noise and JPEG, and scales to HEIGHT."""
        random = self.random
        width = max(WIDTH_STEP, round(image.width * squeeze * HEIGHT / image.height))
        minimum, maximum = SOURCE_HEIGHTS
        source = minimum * (maximum / minimum) ** random.triangular(
            0, 1, 0.8 if kind == "index" else 0.45
        )
        if not is_hinted:
            scale = source / cap
            size = (max(2, round(image.width * scale * squeeze)), round(image.height * scale))
            filters = [Resampling.BOX, Resampling.BILINEAR, Resampling.HAMMING, Resampling.LANCZOS]
            image = image.resize(size, random.choice(filters))
        if (cap if is_hinted else source) > 7.5 and self.random.chance(0.2):
            image = image.filter(ImageFilter.BoxBlur(random.uniform(0.15, 0.7)))
        # Gamma makes strokes thinner or bolder, as text renderers do.
        pixels = (np.asarray(image, np.float32) / 255) ** math.exp(random.uniform(-0.6, 0.5))
        gain = random.uniform(45, 120) if self.random.chance(0.2) else random.uniform(150, 255)
        left, top, right, bottom = self.sample_texture_region(image)
        noise = self.noise[top:bottom, left:right]
        pixels = pixels * gain + noise * (0.025 * gain * random.random() ** 3)
        image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        if self.random.chance(JPEG_PROBABILITY):
            file = io.BytesIO()
            image.save(file, "JPEG", quality=random.randint(35 if gain > 120 else 65, 92))
            image = Image.open(file, formats=["JPEG"])
        final = Resampling.BILINEAR if self.random.chance(0.7) else Resampling.BICUBIC
        return image.resize((width, HEIGHT), final)
