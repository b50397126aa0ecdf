//! Linear interpolation, and soft thresholds.

pub(super) fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from + fraction * (to - from)
}

/// Returns 0 up to `low`, 1 from `high`, and interpolates linearly between them.
pub(super) fn apply_ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}
