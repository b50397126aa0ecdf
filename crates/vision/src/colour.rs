//! Colours, and ranges of them in HSV.

use serde::Deserialize;

/// Blue, green and red, each in 0..=255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Colour(pub [f32; 3]);

impl Colour {
    #[inline]
    pub fn from_bgrx(pixel: &[u8]) -> Self {
        Self([pixel[0], pixel[1], pixel[2]].map(f32::from))
    }

    pub fn mean(colours: impl IntoIterator<Item = Self>) -> Option<Self> {
        let (mut sum, mut count) = ([0.0; 3], 0.0);
        for Self(colour) in colours {
            sum = std::array::from_fn(|channel| sum[channel] + colour[channel]);
            count += 1.0;
        }
        (count > 0.0).then(|| Self(sum.map(|channel| channel / count)))
    }

    /// Returns the median of each channel, or `None` if `colours` is empty.
    pub fn median(colours: &[Self]) -> Option<Self> {
        let channel =
            |channel: usize| super::compute_median(colours.iter().map(|colour| colour.0[channel]));
        Some(Self([channel(0)?, channel(1)?, channel(2)?]))
    }

    pub fn luma(self) -> f32 {
        0.114 * self.0[0] + 0.587 * self.0[1] + 0.299 * self.0[2]
    }

    /// The brightest channel.
    pub fn value(self) -> f32 {
        self.0[0].max(self.0[1]).max(self.0[2])
    }

    /// The difference between the brightest and the darkest channel: 0 for grey.
    pub fn chroma(self) -> f32 {
        self.value() - self.0[0].min(self.0[1]).min(self.0[2])
    }

    /// The largest difference in any channel.
    pub fn distance(self, other: Self) -> f32 {
        (0..3).map(|channel| (self.0[channel] - other.0[channel]).abs()).fold(0.0, f32::max)
    }

    /// The distance from `other` after scaling it to the brightness of `self`.
    pub fn tint_distance(self, other: Self) -> f32 {
        self.distance(other.scale_by(self.value() / other.value().max(1.0)))
    }

    pub fn scale_by(self, factor: f32) -> Self {
        Self(self.0.map(|channel| channel * factor))
    }

    pub fn interpolate(self, other: Self, fraction: f32) -> Self {
        Self(std::array::from_fn(|channel| {
            self.0[channel] + fraction * (other.0[channel] - self.0[channel])
        }))
    }

    /// Converts to HSV on OpenCV's scales: hue in 0..180, saturation and value in 0..=255.
    pub fn to_hsv(self) -> [u8; 3] {
        let ([blue, green, red], value, chroma) =
            (self.0, self.value(), self.chroma().max(f32::EPSILON));
        let sixths = if value == red {
            (green - blue) / chroma
        } else if value == green {
            2.0 + (blue - red) / chroma
        } else {
            4.0 + (red - green) / chroma
        };
        [
            (30.0 * sixths).rem_euclid(180.0) as u8,
            (255.0 * chroma / value.max(1.0)) as u8,
            value as u8,
        ]
    }
}

/// An inclusive range in OpenCV's HSV space. A hue range whose low end exceeds its high end wraps
/// through red.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "HsvKeys")]
pub struct HsvRange {
    low: [u8; 3],
    high: [u8; 3],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HsvKeys {
    h: Option<[u8; 2]>,
    s: Option<[u8; 2]>,
    v: Option<[u8; 2]>,
}

impl TryFrom<HsvKeys> for HsvRange {
    type Error = &'static str;

    fn try_from(keys: HsvKeys) -> Result<Self, Self::Error> {
        let (h, s, v) =
            (keys.h.unwrap_or([0, 180]), keys.s.unwrap_or([0, 255]), keys.v.unwrap_or([0, 255]));
        if h[0].max(h[1]) > 180 || s[0] > s[1] || v[0] > v[1] {
            return Err("expected h within 0 to 180, and s and v as [low, high] within 0 to 255");
        }
        Ok(Self { low: [h[0], s[0], v[0]], high: [h[1], s[1], v[1]] })
    }
}

impl HsvRange {
    /// The lowest and the highest hue, saturation and value.
    pub fn bounds(self) -> [[u8; 2]; 3] {
        std::array::from_fn(|axis| [self.low[axis], self.high[axis]])
    }

    pub fn contains(self, colour: Colour) -> bool {
        let hsv = colour.to_hsv();
        self.split_at_hue_wrap()
            .any(|(low, high)| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&hsv[axis])))
    }

    /// Splits the range at hue 180 into one or two `(low, high)` pairs that do not wrap.
    pub(super) fn split_at_hue_wrap(self) -> impl Iterator<Item = ([u8; 3], [u8; 3])> {
        let Self { low, high } = self;
        let wraps = low[0] > high[0];
        let up_to_red = (low, [if wraps { 180 } else { high[0] }, high[1], high[2]]);
        std::iter::once(up_to_red).chain(wraps.then_some(([0, low[1], low[2]], high)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backward_hue_range_wraps_through_red() {
        let red: HsvRange = toml::from_str("h = [170, 10]\ns = [100, 255]").unwrap();
        assert!(red.contains(Colour([40.0, 20.0, 200.0])));
        assert!(red.contains(Colour([20.0, 40.0, 200.0])));
        assert!(!red.contains(Colour([20.0, 200.0, 40.0])));
        assert!(!red.contains(Colour([190.0, 190.0, 200.0])));
    }
}
