//! Picks HSV colour ranges from the frame.

use toml_edit::{Array, Item};

use super::documents::parse_number_array;
use reader::layers::document;
use vision::{Colour, Frame, HsvRange};

pub(super) const AXES: [(&str, u8); 3] = [("h", 180), ("s", 255), ("v", 255)];
const HUE_COUNT: usize = 180;
/// The margin for noise and shading that is added to a picked range, per axis.
const MARGINS: [u8; 3] = [4, 20, 20];
/// Below this chroma, a pixel's hue is noise.
const MIN_CHROMA: f32 = 20.0;
/// The fraction of pixels that is ignored at each end of an axis.
const OUTLIER_FRACTION: f32 = 0.02;

/// The lowest and the highest hue, saturation and value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ColourRange(pub [[u8; 2]; 3]);

impl ColourRange {
    /// Returns `None` unless `item` is a table whose keys are among `h`, `s` and `v`.
    pub fn from_item(item: &Item) -> Option<Self> {
        let is_axis = |(name, _)| AXES.iter().any(|(axis, _)| *axis == name);
        item.as_table_like().filter(|table| table.iter().all(is_axis))?;
        Some(Self(AXES.map(|(axis, max)| {
            match item.get(axis).and_then(parse_number_array).as_deref() {
                Some(&[low, high]) => [low as u8, high as u8],
                _ => [0, max],
            }
        })))
    }

    /// Writes the range into `item`. An unrestricted axis is omitted, unless the table already has it.
    pub fn write_to_item(self, item: &mut Item) {
        let Some(table) = item.as_table_like_mut() else { return };
        for ((axis, max), ends) in AXES.into_iter().zip(self.0) {
            if table.contains_key(axis) || ends != [0, max] {
                document::set(table, axis, &Array::from_iter(ends.map(i64::from)).into());
            }
        }
    }

    /// Converts to the reader's range type.
    pub fn to_hsv_range(self) -> Option<HsvRange> {
        let [h, s, v] = self.0;
        serde_json::from_value(serde_json::json!({"h": h, "s": s, "v": v})).ok()
    }

    /// Computes the range of the pixels that `area` touches.
    pub fn from_frame_area(frame: &Frame, area: egui::Rect) -> Option<Self> {
        let span = |ends: egui::Rangef, size: u32| {
            ends.min as usize..((ends.max + 1.0) as usize).min(size as usize)
        };
        let rows = span(area.y_range(), frame.height());
        let pixels = rows.flat_map(|y| span(area.x_range(), frame.width()).map(move |x| (x, y)));
        Self::from_colours(&Vec::from_iter(pixels.filter_map(|(x, y)| get_colour_at(frame, x, y))))
    }

    fn from_colours(colours: &[Colour]) -> Option<Self> {
        let outlier_count = (OUTLIER_FRACTION * colours.len() as f32) as usize;
        let ends = |axis: usize| {
            let mut values: Vec<u8> = colours.iter().map(|colour| colour.to_hsv()[axis]).collect();
            values.sort_unstable();
            let (low, high) = (values.get(outlier_count)?, values.iter().nth_back(outlier_count)?);
            Some([low.saturating_sub(MARGINS[axis]), high.saturating_add(MARGINS[axis])])
        };
        let mut counts = [0; HUE_COUNT];
        colours.iter().for_each(|colour| counts[usize::from(colour.to_hsv()[0]) % HUE_COUNT] += 1);
        let is_grey =
            colours.iter().filter(|colour| colour.chroma() < MIN_CHROMA).count() > outlier_count;
        let margin = usize::from(MARGINS[0]);
        let is_near = |hue: usize| {
            let near = (HUE_COUNT + hue - margin..=HUE_COUNT + hue + margin)
                .map(|near| counts[near % HUE_COUNT]);
            near.sum::<usize>() > outlier_count
        };
        Some(Self([find_shortest_hue_arc(|hue| is_grey || is_near(hue)), ends(1)?, ends(2)?]))
    }

    /// Returns the smallest range that contains both.
    pub fn union(self, other: Self) -> Self {
        let contains_hue = |Self([[low, high], ..]): Self, hue: u8| match low <= high {
            true => (low..=high).contains(&hue),
            false => hue >= low || hue <= high,
        };
        let ends = |axis: usize| {
            [self.0[axis][0].min(other.0[axis][0]), self.0[axis][1].max(other.0[axis][1])]
        };
        Self([
            find_shortest_hue_arc(|hue| {
                contains_hue(self, hue as u8) || contains_hue(other, hue as u8)
            }),
            ends(1),
            ends(2),
        ])
    }
}

pub(super) fn get_colour_at(frame: &Frame, x: usize, y: usize) -> Option<Colour> {
    let start = 4 * (y * frame.width() as usize + x);
    frame.bgrx().get(start..start + 4).map(Colour::from_bgrx)
}

/// Returns the shortest arc of the hue circle that contains every hue for which `is_included` holds.
fn find_shortest_hue_arc(is_included: impl Fn(usize) -> bool) -> [u8; 2] {
    let hues: Vec<usize> = (0..HUE_COUNT).filter(|&hue| is_included(hue)).collect();
    let neighbours = hues.iter().zip(hues.iter().cycle().skip(1));
    let widest =
        neighbours.max_by_key(|(before, after)| (HUE_COUNT + *after - *before - 1) % HUE_COUNT);
    match widest {
        Some((&before, &after)) if hues.len() < HUE_COUNT => [after as u8, before as u8],
        _ => [0, HUE_COUNT as u8],
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn reds_wrap_through_0_and_grey_has_every_hue() {
        let reds = [Colour([30.0, 0.0, 180.0]), Colour([0.0, 30.0, 180.0])];
        assert_eq!(
            ColourRange::from_colours(&reds),
            Some(ColourRange([[171, 9], [235, 255], [160, 200]]))
        );
        assert_eq!(
            ColourRange::from_colours(&[Colour([99.0; 3])]),
            Some(ColourRange([[0, 180], [0, 20], [79, 119]]))
        );
        assert_eq!(ColourRange::from_colours(&[]), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_reader_accepts_every_colour_that_was_picked(picks: [[u8; 3]; 3]) {
            let colours = picks.map(|pick| Colour(pick.map(f32::from)));
            let [first, rest] = [&colours[..1], &colours[1..]].map(|subset| ColourRange::from_colours(subset).unwrap());
            let range = first.union(rest).to_hsv_range().unwrap();
            prop_assert!(colours.iter().all(|&colour| range.contains(colour)));
        }
    }
}
