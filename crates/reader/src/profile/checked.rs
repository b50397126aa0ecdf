//! Numbers in TOML that must lie in a range, for `deserialize_with`.

use serde::de::{Deserialize, Deserializer, Error};

use vision::Point;
use vision::glyph::MatchThresholds;

fn check_range<E: Error>(value: f32, min: f32, max: f32) -> Result<f32, E> {
    if (min..=max).contains(&value) {
        Ok(value)
    } else {
        Err(E::custom(format!("expected a number from {min} to {max}, but found {value}")))
    }
}

pub(super) fn share<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    check_range(f32::deserialize(input)?, 0.0, 1.0)
}

/// In table units.
pub(super) fn length<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    check_range(f32::deserialize(input)?, 1.0, 200.0)
}

pub(super) fn some_length<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f32>, D::Error> {
    length(input).map(Some)
}

pub(super) fn lengths<'de, D: Deserializer<'de>>(input: D) -> Result<[f32; 6], D::Error> {
    let lengths = <[f32; 6]>::deserialize(input)?;
    lengths
        .iter()
        .try_for_each(|&length| check_range(length, 1.0, 200.0).map(drop))
        .map(|()| lengths)
}

pub(super) fn share_pairs<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<[f32; 2]>, D::Error> {
    let pairs = Vec::<[f32; 2]>::deserialize(input)?;
    pairs
        .as_flattened()
        .iter()
        .try_for_each(|&share| check_range(share, 0.0, 1.0).map(drop))
        .map(|()| pairs)
}

/// A width and a height in table units.
pub(super) fn size<'de, D: Deserializer<'de>>(input: D) -> Result<Point, D::Error> {
    let size = Point::deserialize(input)?;
    Ok(Point::new(check_range(size.x, 8.0, 2000.0)?, check_range(size.y, 8.0, 2000.0)?))
}

/// In card widths.
pub(super) fn pitch<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    check_range(f32::deserialize(input)?, 0.5, 2.0)
}

pub(super) fn slant<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    check_range(f32::deserialize(input)?, -1.0, 1.0)
}

pub(super) fn degrees<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    check_range(f32::deserialize(input)?, -45.0, 45.0)
}

/// `[low, high]`.
pub(super) fn bounds<'de, D: Deserializer<'de>>(input: D) -> Result<[f32; 2], D::Error> {
    let [low, high] = <[f32; 2]>::deserialize(input)?;
    Ok([check_range(low, 0.0, 1000.0)?, check_range(high, low, 1000.0)?])
}

/// `[left, right]`, in table units.
pub(super) fn shift<'de, D: Deserializer<'de>>(input: D) -> Result<[f32; 2], D::Error> {
    let [left, right] = <[f32; 2]>::deserialize(input)?;
    Ok([check_range(left, -200.0, 200.0)?, check_range(right, left, 200.0)?])
}

pub(super) fn offsets<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<f32>, D::Error> {
    Vec::deserialize(input)?.into_iter().map(|offset| check_range(offset, -200.0, 200.0)).collect()
}

pub(super) fn strictness<'de, D: Deserializer<'de>>(input: D) -> Result<MatchThresholds, D::Error> {
    let MatchThresholds { max_error, min_margin } = MatchThresholds::deserialize(input)?;
    Ok(MatchThresholds {
        max_error: check_range(max_error, 0.01, 1.0)?,
        min_margin: check_range(min_margin, 0.0, 0.99)?,
    })
}
