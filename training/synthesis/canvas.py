"""An RGB image with drawing primitives, object annotations and occlusion tracking."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from PIL.Image import Resampling

from synthesis import fonts
from synthesis.sampler import BLACK, WHITE, Colour, Sampler, mix_colours

Point = tuple[float, float]

OPAQUE_LOOKUP = [255 * (alpha > 150) for alpha in range(256)]


class ObjectClass(IntEnum):
    """The detector's classes, in the order of its heat maps."""

    PLATE = 0
    NAME = 1
    STACK = 2
    BET = 3
    POT = 4
    PILE = 5
    BOARD_CARD = 6
    HOLE_CARD = 7
    CARD_RANK = 8
    CARD_BACKS = 9
    DEALER_BUTTON = 10
    ACTION_BUTTON = 11
    EMPTY_SEAT = 12


@dataclass(frozen=True, slots=True)
class Box:
    """An axis-aligned rectangle in pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def from_centre(centre: Point, width: float, height: float) -> "Box":
        x, y = centre
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @staticmethod
    def from_corner(left: float, top: float, width: float, height: float) -> "Box":
        return Box(left, top, left + width, top + height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def interpolate(self, x: float, y: float) -> Point:
        """Returns the point at fractions `x` and `y` of the width and height."""
        return self.left + x * self.width, self.top + y * self.height

    def expand(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def translate(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def scale(self, x: float, y: float) -> "Box":
        return Box(self.left * x, self.top * y, self.right * x, self.bottom * y)

    def union(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def overlaps(self, other: "Box") -> bool:
        overlaps_in_x = self.left < other.right and other.left < self.right
        return overlaps_in_x and self.top < other.bottom and other.top < self.bottom

    def to_pixels(self) -> tuple[int, int, int, int]:
        """Rounds to whole pixels, keeping at least one in each direction."""
        left = round(self.left)
        top = round(self.top)
        return left, top, left + max(1, round(self.width)), top + max(1, round(self.height))


@dataclass(slots=True)
class Annotation:
    """One object. `layer` is the topmost layer that is part of it."""

    object_class: ObjectClass
    box: Box
    anchor: Point
    attribute: bool
    layer: int
    # The rank's and the suit's index, for CARD_RANK.
    card: tuple[int, int] = (0, 0)
    # How many consecutive layers, ending at `layer`, the object has.
    layer_count: int = 1
    visible_fraction: float = 1.0

    def transform(self, scale: Point, offset: Point) -> "Annotation":
        """Scales the coordinates, then translates them."""
        anchor = (self.anchor[0] * scale[0] + offset[0], self.anchor[1] * scale[1] + offset[1])
        return replace(self, box=self.box.scale(*scale).translate(*offset), anchor=anchor)


@dataclass(frozen=True, slots=True)
class PanelStyle:
    """A rounded rectangle. `roundness` 1 is a capsule; `gradient` lightens the top."""

    colour: Colour
    roundness: float = 0.0
    opacity: float = 1.0
    gradient: float = 0.0
    border: Colour | None = None
    border_width: float = 1.0


@dataclass(frozen=True, slots=True)
class TextStyle:
    """`height` is that of capitals, in pixels."""

    font: str
    height: float
    colour: Colour
    has_shadow: bool = False
    opacity: float = 1.0


def sample_panel_style(random: Sampler, colour: Colour | None = None) -> PanelStyle:
    """Samples the shape, shading and border of a panel."""
    colour = colour or random.sample_panel_colour()
    borders = [mix_colours(colour, WHITE, random.uniform(0.1, 0.7)), random.sample_colour(), BLACK]
    return PanelStyle(
        colour,
        roundness=random.choice([0, 1, random.uniform(0.1, 0.5), random.uniform(0.1, 0.5)]),
        gradient=random.choice([0, random.uniform(-0.1, 0.3)]),
        border=random.choices(borders, [5, 2, 1])[0] if random.chance(0.55) else None,
        border_width=random.choice([1, 1, 2, 2, 3]),
    )


@lru_cache(maxsize=256)
def render_rounded_mask(width: int, height: int, radius: int) -> Image.Image:
    """Renders an antialiased rounded rectangle."""
    mask = Image.new("L", (width, height), 255)
    radius = min(radius, width // 2, height // 2)
    if radius > 0:
        disc = render_disc_mask(2 * radius)
        for source_x, x in ((0, 0), (radius, width - radius)):
            for source_y, y in ((0, 0), (radius, height - radius)):
                corner = disc.crop((source_x, source_y, source_x + radius, source_y + radius))
                mask.paste(corner, (x, y))
    return mask


@lru_cache(maxsize=256)
def render_disc_mask(diameter: int) -> Image.Image:
    """Renders an antialiased disc."""
    mask = Image.new("L", (3 * diameter, 3 * diameter))
    ImageDraw.Draw(mask).ellipse((0, 0, 3 * diameter - 1, 3 * diameter - 1), 255)
    return mask.reduce(3)


def scale_mask(mask: Image.Image, opacity: float) -> Image.Image:
    """Multiplies a mask by `opacity`."""
    if opacity >= 1:
        return mask
    return ImageChops.multiply(mask, Image.new("L", mask.size, round(255 * opacity)))


def render_gradient(size: tuple[int, int], top: Colour, bottom: Colour) -> Image.Image:
    """Renders a vertical RGB gradient."""
    rows = np.linspace(top, bottom, size[1]).astype(np.uint8)
    return Image.fromarray(rows[:, None]).resize(size, Resampling.NEAREST)


def render_panel(width: int, height: int, style: PanelStyle) -> Image.Image:
    """Renders an RGBA panel."""
    radius = round(style.roundness * min(width, height) / 2)
    if style.gradient:
        top = mix_colours(style.colour, WHITE if style.gradient > 0 else BLACK, abs(style.gradient))
        bottom = mix_colours(style.colour, BLACK, max(0, style.gradient))
        panel = render_gradient((width, height), top, bottom)
    else:
        panel = Image.new("RGB", (width, height), style.colour)
    alpha = scale_mask(render_rounded_mask(width, height, radius), style.opacity)
    inset = max(1, round(style.border_width))
    if style.border and min(width, height) > 2 * inset:
        ring = render_rounded_mask(width, height, radius).copy()
        inner = render_rounded_mask(width - 2 * inset, height - 2 * inset, max(0, radius - inset))
        ring.paste(0, (inset, inset), inner)
        panel.paste(style.border, (0, 0), ring)
        alpha = ImageChops.lighter(alpha, ring)
    panel.putalpha(alpha)
    return panel


class Canvas:
    """Each opaque sprite is a new layer; a depth buffer holds each pixel's topmost layer."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self.bounds = Box(0, 0, *image.size)
        self.depth = Image.new("I", image.size)
        self.layer = 0
        self.annotations: list[Annotation] = []
        self.reserved: list[Box] = []

    def is_free(self, box: Box) -> bool:
        """Whether `box` lies within the image and overlaps no reserved region."""
        is_inside = self.bounds.union(box) == self.bounds
        return is_inside and not any(box.overlaps(region) for region in self.reserved)

    def draw_sprite(self, sprite: Image.Image, centre: Point) -> Box:
        """Composites an RGBA or RGB image as a new layer."""
        left = round(centre[0] - sprite.width / 2)
        top = round(centre[1] - sprite.height / 2)
        box = (left, top, left + sprite.width, top + sprite.height)
        self.layer += 1
        if sprite.mode == "RGBA":
            self.image.paste(sprite, box, sprite)
            self.depth.paste(self.layer, box, sprite.getchannel("A").point(OPAQUE_LOOKUP, "1"))
        else:
            self.image.paste(sprite, box)
            self.depth.paste(self.layer, box)
        return Box(*box)

    def draw_panel(self, box: Box, style: PanelStyle) -> None:
        size = (max(1, round(box.width)), max(1, round(box.height)))
        self.draw_sprite(render_panel(*size, style), box.centre)

    def draw_mask(self, mask: Image.Image, box: Box, colour: Colour, opacity: float = 1) -> None:
        """Fills `mask`, scaled to fit `box` with its aspect ratio kept. It occludes nothing."""
        scale = min(box.width / mask.width, box.height / mask.height)
        target = Box.from_centre(box.centre, mask.width * scale, mask.height * scale)
        left, top, right, bottom = target.to_pixels()
        mask = mask.resize((right - left, bottom - top), Resampling.BILINEAR)
        self.image.paste(colour, (left, top), scale_mask(mask, opacity))

    def draw_glow(self, box: Box, colour: Colour, radius: float, opacity: float) -> None:
        """Draws a blurred rectangle, for shadows and highlights."""
        left, top, right, bottom = box.expand(2 * radius, 2 * radius).to_pixels()
        size = (right - left, bottom - top)
        mask = Image.new("L", (size[0] // 4 + 1, size[1] // 4 + 1))
        inset = round(radius / 2)
        mask.paste(round(255 * opacity), (inset, inset, mask.width - inset, mask.height - inset))
        mask = mask.filter(ImageFilter.GaussianBlur(radius / 5)).resize(size, Resampling.BILINEAR)
        self.image.paste(colour, (left, top), mask)

    def draw_text(
        self,
        text: str,
        position: Point,
        style: TextStyle,
        alignment: float = 0.5,
        pill: PanelStyle | None = None,
        max_width: float = 1e9,
    ) -> Box:
        """Draws a line centred vertically on `position`, and returns its cap-to-baseline box.

        `alignment` is the fraction of the line's width that lies left of `position`.
        """
        line = fonts.render_text(text, style.font, style.height)
        while line.mask.width > max_width and len(text) > 1:
            text = text[: max(1, int(len(text) * max_width / line.mask.width))].strip()
            line = fonts.render_text(text, style.font, style.height)
        left = round(position[0] - alignment * line.mask.width)
        top = round(position[1] - line.cap_height / 2)
        box = Box.from_corner(left, top, line.mask.width, line.cap_height)
        if pill:
            self.draw_panel(box.expand(0.7 * style.height, 0.45 * style.height), pill)
        mask = scale_mask(line.mask, style.opacity)
        mask_top = top + line.cap_height - line.baseline
        if style.has_shadow:
            for x, y in ((1, 1), (-1, 0), (0, 2)):
                self.image.paste(BLACK, (left + x, mask_top + y), mask)
        self.image.paste(style.colour, (left, mask_top), mask)
        return box

    def annotate(
        self, object_class: ObjectClass, box: Box, anchor: Point, attribute: bool = False
    ) -> Annotation:
        """Records an object that has just been drawn. Later layers count as occlusion."""
        annotation = Annotation(object_class, box, anchor, attribute, self.layer)
        self.annotations.append(annotation)
        return annotation

    def resolve_occlusion(self) -> list[Annotation]:
        """Sets each visible fraction, and shrinks the boxes of cards to their visible parts."""
        card_centres: dict[int, Point] = {}
        for annotation in self.annotations:
            left, top, _, _ = region = annotation.box.to_pixels()
            depth = np.asarray(self.depth.crop(region))
            visible = depth <= annotation.layer
            is_face = annotation.object_class in (ObjectClass.BOARD_CARD, ObjectClass.HOLE_CARD)
            if is_face or annotation.object_class == ObjectClass.CARD_BACKS:
                visible &= depth >= annotation.layer - annotation.layer_count + 1
                columns = np.flatnonzero(visible.sum(0) > 0.2 * visible.sum(0).max())
                rows = np.flatnonzero(visible.sum(1) > 0.3 * visible.sum(1).max())
                if len(columns) and len(rows):
                    extent = Box(*map(float, (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)))
                    annotation.box = extent.translate(left, top)
                card_centres[annotation.layer] = annotation.box.centre
                # A card is recognisable from a sixth of its area.
                annotation.visible_fraction = min(1, 4 * float(visible.mean()))
            else:
                annotation.visible_fraction = float(visible.mean())
            if annotation.object_class == ObjectClass.CARD_RANK:
                annotation.anchor = card_centres[annotation.layer]
        return self.annotations
