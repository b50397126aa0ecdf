//! An image classifier for square crops of a frame.

use crate::network::{ColourInput, Network};
use crate::{Frame, Rect, Result};

/// A loaded classification model.
pub struct Classifier {
    network: Network,
    input_size: usize,
}

impl Classifier {
    /// `input_size` is the side of the model's square input, in pixels.
    pub fn load(onnx: &'static [u8], input_size: usize) -> Result<Self> {
        Ok(Self { network: Network::load(onnx)?, input_size })
    }

    /// Returns the logits of `region`, resized to the model's input. Fails if `region` is empty.
    pub fn compute_logits(&self, frame: &Frame, region: Rect) -> Result<Vec<f32>> {
        let input = ColourInput::from_region(frame, region, (self.input_size, self.input_size), 1)?;
        Ok(self.network.run::<4>(input.shape, input.values)?.1)
    }
}

/// Returns the index of the largest logit and its softmax probability, or `None` without logits.
pub fn find_top_class(logits: &[f32]) -> Option<(usize, f32)> {
    let (index, maximum) =
        logits.iter().enumerate().max_by(|left, right| left.1.total_cmp(right.1))?;
    Some((index, logits.iter().map(|logit| (logit - maximum).exp()).sum::<f32>().recip()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_class_has_its_softmax_probability() {
        let (index, probability) = find_top_class(&[500.0, 500.0 + 6.0_f32.ln(), 500.0]).unwrap();
        assert_eq!(index, 1);
        assert!((probability - 0.75).abs() < 1e-4, "{probability}");
        assert_eq!(find_top_class(&[]), None);
    }
}
