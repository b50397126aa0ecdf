"""The fonts, and cached masks of their glyphs."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from synthesis.sampler import Sampler

FONT_DIRECTORY = Path(os.environ.get("FONT_DIRECTORY", "/usr/share"))

COMMON_FONTS = """
    OpenSans-Regular OpenSans-Semibold OpenSans-Bold OpenSans-CondBold NotoSans-Regular
    NotoSans-Bold NotoSansDisplay-Regular Roboto-Regular Roboto-Medium Roboto-Bold
    RobotoCondensed-Regular RobotoCondensed-Medium RobotoCondensed-Bold LiberationSans-Regular
    LiberationSans-Bold DejaVuSans DejaVuSans-Bold DejaVuSansCondensed DejaVuSansCondensed-Bold
    Inter-Medium Inter-Bold tahoma tahomabd wqy-microhei
""".split()
OTHER_FONTS = """
    OpenSans-ExtraBold OpenSans-Light OpenSans-SemiboldItalic Roboto-Black Roboto-Light
    Roboto-MediumItalic RobotoCondensed-Light RobotoCondensed-BoldItalic RobotoCondensed-Italic
    LiberationSans-BoldItalic Inter-Regular Inter-Black Lato-Regular Lato-Bold Lato-Black
    Carlito-Regular Carlito-Bold ClearSans-Regular ClearSans-Bold PTS55F PTS75F PTN57F PTN77F PTC55F
    Play-Regular Play-Bold LeagueSpartan-Medium LeagueSpartan-Bold BebasNeue-Regular BebasNeue-Bold
    NimbusSans-Regular NimbusSans-Bold NimbusSansNarrow-Regular NimbusSansNarrow-Bold URWGothic-Demi
    URWGothic-Book DejaVuSansMono LiberationMono-Bold Cabin-Medium Cabin-Bold Cantarell-Regular
    Cantarell-Bold Manrope-Medium Manrope-ExtraBold Quicksand-Medium Quicksand-Bold Dosis-SemiBold
    Jura-Bold Karla-Bold Sora-Regular Sora-Bold Oxygen-Sans-Bold YanoneKaffeesatz-Medium
    GemunuLibre-SemiBold Go-Medium
""".split()
SERIF_FONTS = """
    RobotoSlab-Regular RobotoSlab-Bold LiberationSerif-Regular LiberationSerif-Bold
    NotoSerif-Regular NotoSerif-Bold NotoSerifDisplay-Bold DejaVuSerif DejaVuSerifCondensed-Bold
    Caladea-Regular Caladea-Bold PTF75F C059-Bold URWBookman-Demi P052-Bold
""".split()
TEXT_FONTS = COMMON_FONTS * 5 + OTHER_FONTS + SERIF_FONTS
RANK_FONTS = COMMON_FONTS * 2 + OTHER_FONTS + SERIF_FONTS * 3 + ["RobotoSlab-Bold"] * 12
LOGO_FONTS = OTHER_FONTS + SERIF_FONTS + ["lobster", "KaushanScript-Regular", "Inter-Black"] * 4
SUIT_FONTS = ["DejaVuSans", "LiberationSans-Regular", "NotoSansSymbols2-Regular", "Symbola_hint"]
FALLBACK_FONTS = ["Roboto-Medium", "DejaVuSans", "wqy-microhei"]
ICON_FONT = "FontAwesome"
EMOJI_FONT = "NotoColorEmoji"
# The only size at which the emoji font has bitmaps.
EMOJI_SIZE = 109


@dataclass(frozen=True, slots=True)
class Glyph:
    """A mask, positioned relative to the pen on the baseline."""

    mask: Image.Image
    left: int
    top: int
    advance: float


@dataclass(frozen=True, slots=True)
class TextMask:
    """A rendered line, cropped horizontally to its ink. `baseline` is a row of `mask`."""

    mask: Image.Image
    baseline: int
    cap_height: int


@cache
def find_font_files() -> dict[str, Path]:
    """Maps file stems to the font files below FONT_DIRECTORY."""
    return {path.stem: path for path in sorted(FONT_DIRECTORY.rglob("*.[ot]t[fc]"))}


@lru_cache(maxsize=600)
def load_font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """Uses the basic layout, which gives the same glyphs with and without libraqm."""
    return ImageFont.truetype(find_font_files()[name], size, layout_engine=ImageFont.Layout.BASIC)


def render_glyph(name: str, size: int, character: str, antialias: bool) -> Glyph:
    """Renders the font's placeholder glyph if it lacks `character`."""
    font = load_font(name, size)
    mode = "L" if antialias else "1"
    left, top, right, bottom = map(int, font.getbbox(character, mode, anchor="ls"))
    mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    draw = ImageDraw.Draw(mask)
    draw.fontmode = mode
    draw.text((-left, -top), character, 255, font, "ls")
    ink = mask.getbbox() or (0, 0, 1, 1)
    return Glyph(mask.crop(ink), left + ink[0], top + ink[1], font.getlength(character, mode))


@cache
def has_character(name: str, character: str) -> bool:
    """Compares the glyph with that of an unassigned code point."""
    actual, missing = (render_glyph(name, 16, text, True).mask for text in (character, "\u0378"))
    return character == " " or (actual.getbbox() is not None and actual != missing)


@cache
def get_glyph(name: str, size: int, character: str, antialias: bool = True) -> Glyph:
    """Returns the glyph from font `name`, or from the first fallback font that has it."""
    sources = (font for font in [name, *FALLBACK_FONTS] if has_character(font, character))
    return render_glyph(next(sources, name), size, character, antialias)


@cache
def compute_font_size(name: str, cap_height: int) -> int:
    """Returns the size at which capitals are about `cap_height` pixels high."""
    size = max(6, round(cap_height * 100 / -get_glyph(name, 100, "H").top))
    # Fewer large sizes keep the glyph cache effective.
    return size if size < 26 else size - size % 2 if size < 48 else size - size % 8


def render_text(text: str, font: str, cap_height: float) -> TextMask:
    """Renders one line from cached glyphs."""
    size = compute_font_size(font, round(cap_height))
    glyphs = [get_glyph(font, size, character) for character in text or " "]
    top = min(glyph.top for glyph in glyphs)
    bottom = max(glyph.top + glyph.mask.height for glyph in glyphs)
    pen = float(-glyphs[0].left)
    width = pen + sum(glyph.advance for glyph in glyphs[:-1]) + glyphs[-1].left
    mask = Image.new("L", (max(1, round(width) + glyphs[-1].mask.width), max(1, bottom - top)))
    for glyph in glyphs:
        mask.paste(255, (round(pen) + glyph.left, glyph.top - top), glyph.mask)
        pen += glyph.advance
    return TextMask(mask, -top, -get_glyph(font, size, "H").top)


def sample_icon(random: Sampler) -> Image.Image:
    """Returns the mask of a user-interface icon."""
    while not has_character(ICON_FONT, character := chr(random.randint(0xF000, 0xF2E0))):
        pass
    return get_glyph(ICON_FONT, 48, character).mask


@cache
def render_emoji(code_point: int) -> Image.Image | None:
    """Returns an RGBA image, or None if the font lacks `code_point`."""
    image = Image.new("RGBA", (136, 128))
    font = load_font(EMOJI_FONT, EMOJI_SIZE)
    ImageDraw.Draw(image).text((0, 0), chr(code_point), font=font, embedded_color=True)
    return image.crop(ink) if (ink := image.getbbox()) else None


def sample_emoji(random: Sampler, is_person: bool = False) -> Image.Image:
    """Returns an RGBA illustration. Emoji stand in for avatars, logos and artwork."""
    ranges = [(0x1F466, 0x1F487), (0x1F9D0, 0x1F9DF), (0x1F600, 0x1F64E)]
    if not is_person:
        ranges = [(0x1F300, 0x1F53D)] * 4 + [(0x1F680, 0x1F6C5), (0x1F90C, 0x1F9FF)]
    while (image := render_emoji(random.randint(*random.choice(ranges)))) is None:
        pass
    return image
