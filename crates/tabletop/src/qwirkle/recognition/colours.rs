//! Classifies colours by hue and saturation. The lighting and the edition's paints are unknown but
//! common to all tiles of a photo, so each hypothesis about them is scored on all tiles together.

use crate::qwirkle::tile::TileColor;
use vision::{Colour, compute_median};

/// The cost of each of [`TileColor::ALL`], in squared standard deviations.
pub(super) type ColourCosts = [f32; 7];

/// The usual hue of each colour but white, and its deviation within one photo, in degrees.
const HUES: [(f32, f32); 6] =
    [(355.0, 3.5), (17.0, 4.0), (56.0, 8.0), (135.0, 18.0), (213.0, 7.0), (256.0, 11.0)];
/// Typical minimum saturation of each colour, as a fraction of the photo's median.
const SATURATIONS: [f32; 6] = [0.8, 0.78, 0.85, 0.75, 0.9, 0.55];
/// Gain of red, and attenuation of blue, per standard deviation of warm light.
const WARMTH_GAIN: f32 = 1.1;
/// The hypothesis grid, in standard deviations: light warmth and the two hue shifts.
const WARMTHS: [f32; 7] = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0];
const RED_SHIFTS: [f32; 9] = [-3.0, -2.0, -1.3, -0.6, 0.0, 0.6, 1.3, 2.0, 3.0];
const BLUE_SHIFTS: [f32; 5] = [-2.0, -1.0, 0.0, 1.0, 2.0];
/// Cap on one tile's cost, so that an outlier cannot determine the hypothesis.
const MAX_TILE_COST: f32 = 16.0;
/// Cost of a colour that the edition lacks. No edition has both purple and white.
const ABSENT_COLOUR_COST: f32 = 16.0;
/// A standard deviation of the hue between photos, in degrees: of red and orange, and of blue and
/// purple.
const RED_SHIFT_DEVIATION: f32 = 4.0;
const BLUE_SHIFT_DEVIATION: f32 = 6.0;
/// The saturation that white may have at no cost, and its standard deviation above that.
const WHITE_SATURATION: f32 = 0.15;
const WHITE_SATURATION_DEVIATION: f32 = 0.08;
/// Standard deviation of a colour's saturation below its typical minimum.
const PALENESS_DEVIATION: f32 = 0.07;
/// Only symbols above this saturation count towards the photo's median, which leaves out white
/// ones.
const MIN_VIVID_SATURATION: f32 = 0.58;
/// The median saturation that is assumed if there are none.
const DEFAULT_SATURATION: f32 = 0.85;

/// A hypothesis about the lighting and the paints, in standard deviations from the typical values.
#[derive(Clone, Copy)]
struct ColourHypothesis {
    warmth: f32,
    /// Shifts the hues of red and orange.
    reds: f32,
    /// Shifts the hues of blue and purple.
    blues: f32,
    absent: TileColor,
}

impl ColourHypothesis {
    fn enumerate(warmth: f32) -> impl Iterator<Item = Self> {
        RED_SHIFTS.into_iter().flat_map(move |reds| {
            BLUE_SHIFTS.into_iter().flat_map(move |blues| {
                [TileColor::White, TileColor::Purple].map(|absent| Self {
                    warmth,
                    reds,
                    blues,
                    absent,
                })
            })
        })
    }

    fn compute_prior_cost(self) -> f32 {
        self.warmth.powi(2) + self.reds.powi(2) + self.blues.powi(2)
    }

    fn compute_costs(self, (hue, saturation): (f32, f32), vividness: f32) -> ColourCosts {
        TileColor::ALL.map(|color| {
            let absence_cost = if color == self.absent { ABSENT_COLOUR_COST } else { 0.0 };
            let shift = match color {
                TileColor::White => {
                    let tinted = (saturation - WHITE_SATURATION).max(0.0);
                    return absence_cost + (tinted / WHITE_SATURATION_DEVIATION).powi(2);
                }
                TileColor::Red | TileColor::Orange => RED_SHIFT_DEVIATION * self.reds,
                TileColor::Blue | TileColor::Purple => BLUE_SHIFT_DEVIATION * self.blues,
                TileColor::Yellow | TileColor::Green => 0.0,
            };
            let (typical_hue, deviation) = HUES[color as usize];
            let hue_distance = (hue - typical_hue - shift).abs();
            let pale = (SATURATIONS[color as usize] * vividness - saturation).max(0.0);
            absence_cost
                + (hue_distance.min((360.0 - hue_distance).abs()) / deviation).powi(2)
                + (pale / PALENESS_DEVIATION).powi(2)
        })
    }
}

/// Returns a symbol's hue in degrees and its saturation, corrected for `warmth`.
fn to_hue_and_saturation(Colour([blue, green, red]): Colour, warmth: f32) -> (f32, f32) {
    let gain = WARMTH_GAIN.powf(warmth);
    let colour @ Colour([blue, green, red]) = Colour([blue * gain, green, red / gain]);
    let hue = (3_f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
    (hue.rem_euclid(360.0), colour.chroma() / colour.value().max(1.0))
}

/// The colour costs of one symbol.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColourRating {
    /// For each colour, the increase of the photo's minimum total cost if the symbol has that colour.
    pub costs: ColourCosts,
    /// The cost of its best colour under the best hypothesis.
    pub own_cost: f32,
}

impl ColourRating {
    /// Whether no colour matches the symbol.
    pub fn is_outlier(&self) -> bool {
        self.own_cost >= MAX_TILE_COST
    }

    pub fn find_best_colour(&self) -> TileColor {
        let cost = |color: TileColor| self.costs[color as usize];
        TileColor::ALL
            .into_iter()
            .fold(TileColor::Red, |a, b| if cost(b) < cost(a) { b } else { a })
    }
}

/// Rates the colours of all symbols of one photo.
pub(super) fn rate_symbol_colours(symbols: &[Colour]) -> Vec<ColourRating> {
    let min_cost = |costs: &ColourCosts| costs.iter().copied().fold(f32::INFINITY, f32::min);
    let mut ratings =
        vec![ColourRating { costs: [f32::INFINITY; 7], own_cost: f32::INFINITY }; symbols.len()];
    let mut best = f32::INFINITY;
    for warmth in WARMTHS {
        let colours: Vec<_> =
            symbols.iter().map(|&colour| to_hue_and_saturation(colour, warmth)).collect();
        let vivid = colours
            .iter()
            .map(|colour| colour.1)
            .filter(|&saturation| saturation > MIN_VIVID_SATURATION);
        let vividness = compute_median(vivid).unwrap_or(DEFAULT_SATURATION);
        for hypothesis in ColourHypothesis::enumerate(warmth) {
            let costs: Vec<ColourCosts> =
                colours.iter().map(|&colour| hypothesis.compute_costs(colour, vividness)).collect();
            let total = hypothesis.compute_prior_cost()
                + costs
                    .iter()
                    .map(|tile_costs| min_cost(tile_costs).min(MAX_TILE_COST))
                    .sum::<f32>();
            for (rating, tile_costs) in ratings.iter_mut().zip(&costs) {
                let other_tiles_cost = total - min_cost(tile_costs).min(MAX_TILE_COST);
                rating.costs = std::array::from_fn(|index| {
                    rating.costs[index].min(other_tiles_cost + tile_costs[index])
                });
                if total < best {
                    rating.own_cost = min_cost(tile_costs);
                }
            }
            best = best.min(total);
        }
    }
    for rating in &mut ratings {
        let best = min_cost(&rating.costs);
        rating.costs = rating.costs.map(|cost| cost - best);
    }
    ratings
}

#[cfg(test)]
mod tests {
    use super::TileColor::*;
    use super::*;

    /// Classifies RGB `colours`. Returns each best colour, and whether it leads by at least 2.5
    /// standard deviations.
    fn classify_colours<const N: usize>(colours: [[u8; 3]; N]) -> Vec<(TileColor, bool)> {
        let colours = colours.map(|[red, green, blue]| Colour::from_bgrx(&[blue, green, red]));
        let name = |rating @ ColourRating { costs, .. }| {
            let mut ranked = TileColor::ALL;
            ranked.sort_by(|&a, &b| costs[a as usize].total_cmp(&costs[b as usize]));
            (ranked[0], !rating.is_outlier() && costs[ranked[1] as usize] > 6.25)
        };
        rate_symbol_colours(&colours).into_iter().map(name).collect()
    }

    #[test]
    fn hue_between_red_and_orange_is_resolved_by_the_other_tiles() {
        let (between, crimson, amber) = ([200, 40, 22], [200, 20, 62], [220, 112, 20]);
        assert!(!classify_colours([between])[0].1);
        assert_eq!(classify_colours([between, crimson, crimson])[0], (Orange, true));
        assert_eq!(classify_colours([between, amber, amber])[0], (Red, true));
    }

    #[test]
    fn white_is_white_in_warm_and_in_cold_light() {
        let warm = classify_colours([[240, 200, 150], [220, 165, 10], [10, 85, 130]]);
        let cold = classify_colours([[150, 195, 240], [135, 165, 20], [5, 85, 210]]);
        assert_eq!([warm, cold], [[(White, true), (Yellow, true), (Blue, true)]; 2]);
    }

    #[test]
    fn white_among_purple_is_uncertain() {
        let purple = [95, 40, 150];
        assert_eq!(
            classify_colours([[220; 3], purple, purple])[..2],
            [(White, false), (Purple, true)]
        );
    }
}
