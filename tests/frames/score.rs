//! Scores images with the scorer of `railbird check`.

use image::RgbaImage;
use railbird::calibrate::labels;
use railbird::calibrate::score::{Verdict, compare_with_labels};
use railbird::{Frame, Reading};

use crate::samples::{self, Sample};

#[derive(Debug, Default)]
pub struct Score {
    pub right: usize,
    pub unread: Vec<String>,
    pub wrong: Vec<String>,
}

impl Score {
    /// Reads each image with a new reader, and compares it with its sample's labels.
    pub fn from_images<'sample>(
        images: impl Iterator<Item = (&'sample Sample, RgbaImage)>,
    ) -> Self {
        Self::from_reader(images, |frame| samples::create_reader("").read(frame).ok())
    }

    pub fn from_reader<'sample>(
        images: impl Iterator<Item = (&'sample Sample, RgbaImage)>,
        read: impl Fn(&Frame) -> Option<Reading>,
    ) -> Self {
        let mut score = Self::default();
        for (number, (sample, image)) in images.enumerate() {
            let reading = read(&samples::to_frame(&image));
            let labels = labels::parse(sample.label.as_object().unwrap()).unwrap();
            for comparison in
                compare_with_labels(&labels, reading.as_ref().map(|reading| &reading.table))
            {
                let miss = || format!("{} (image {number}): {comparison}", sample.name);
                match comparison.verdict {
                    Verdict::Right => score.right += 1,
                    Verdict::Unread => score.unread.push(miss()),
                    Verdict::Wrong => score.wrong.push(miss()),
                }
            }
        }
        score
    }

    /// Prints the totals under `name`, and returns the fraction of right fields.
    pub fn report_right_fraction(&self, name: &str) -> f64 {
        let (unread, wrong) = (self.unread.len(), self.wrong.len());
        let fraction = self.right as f64 / (self.right + unread + wrong) as f64;
        println!(
            "{name}: {} right ({:.1}%), {unread} unread, {wrong} wrong",
            self.right,
            100.0 * fraction
        );
        fraction
    }

    pub fn assert_none_wrong(&self, name: &str) {
        assert!(self.wrong.is_empty(), "{name}: {:#?}", self.wrong);
    }

    /// Asserts that no field is wrong, and that at least `min_fraction` of them are right.
    pub fn assert_at_least(&self, name: &str, min_fraction: f64) {
        let fraction = self.report_right_fraction(name);
        self.assert_none_wrong(name);
        assert!(fraction >= min_fraction, "{name}: {:#?}", self.unread);
    }
}
