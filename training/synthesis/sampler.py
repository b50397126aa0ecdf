"""A seeded random generator with the distributions that the generators share."""

import colorsys
import math
from collections.abc import Mapping
from random import Random

Colour = tuple[int, int, int]

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)


def mix_colours(first: Colour, second: Colour, fraction: float) -> Colour:
    """Interpolates from `first` (fraction 0) to `second` (fraction 1)."""
    red, green, blue = (round(a + (b - a) * fraction) for a, b in zip(first, second, strict=True))
    return red, green, blue


def compute_luma(colour: Colour) -> float:
    """Returns the Rec. 601 luma, from 0 to 255."""
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


class Sampler(Random):
    """Adds weighted choices and colours to `Random`."""

    def chance(self, probability: float) -> bool:
        """Returns True with the given probability."""
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        """Samples a value whose logarithm is uniform."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def choose_weighted(self, weights: Mapping[str, float]) -> str:
        """Samples a key in proportion to its weight."""
        return self.choices(list(weights), list(weights.values()))[0]

    def sample_colour(
        self,
        saturation: tuple[float, float] = (0, 1),
        value: tuple[float, float] = (0.1, 1),
        hue: tuple[float, float] = (0, 1),
    ) -> Colour:
        """Samples uniformly from HSV ranges, each within 0 to 1. The hue wraps around."""
        channels = colorsys.hsv_to_rgb(
            self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value)
        )
        red, green, blue = (round(255 * channel) for channel in channels)
        return red, green, blue

    def sample_vivid_colour(self) -> Colour:
        """Samples a saturated, bright colour."""
        return self.sample_colour((0.6, 1), (0.55, 1))

    def sample_light_colour(self) -> Colour:
        """Samples a colour near white."""
        return self.sample_colour((0, self.choice([0, 0.05, 0.25])), (0.82, 1))

    def sample_dark_colour(self) -> Colour:
        """Samples a colour near black."""
        return self.sample_colour((0, self.choice([0.05, 0.3, 0.8])), (0.01, 0.25))

    def sample_panel_colour(self) -> Colour:
        """Samples the background of a user-interface element, which is most often dark."""
        samplers = [self.sample_dark_colour, self.sample_light_colour, self.sample_colour]
        return self.choices(samplers, [64, 16, 20])[0]()

    def sample_text_colour(self, background: Colour, tint_probability: float = 0.35) -> Colour:
        """Samples a colour that is legible on `background`."""
        luma = compute_luma(background)
        if self.chance(tint_probability):
            for _ in range(8):
                colour = self.sample_colour((0.2, 0.95), (0.3, 1) if luma > 135 else (0.75, 1))
                if abs(compute_luma(colour) - luma) > 85:
                    return colour
        return self.sample_dark_colour() if luma > 135 else self.sample_light_colour()
