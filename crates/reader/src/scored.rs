//! A recognised value with its confidence.

/// `confidence` ranges from 0.5, at the acceptance threshold, to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scored<T> {
    pub value: T,
    pub confidence: f32,
}

impl<T> Scored<T> {
    pub fn certain(value: T) -> Self {
        Self { value, confidence: 1.0 }
    }

    /// Maps a `score` in `min_score..=1` linearly to the confidence.
    pub fn from_score(value: T, score: f32, min_score: f32) -> Self {
        Self {
            value,
            confidence: (0.5 + 0.5 * (score - min_score) / (1.0 - min_score).max(f32::EPSILON))
                .min(1.0),
        }
    }

    pub fn map<U>(self, transform: impl FnOnce(T) -> U) -> Scored<U> {
        Scored { value: transform(self.value), confidence: self.confidence }
    }
}
