//! Verifies a fitted layout by reading the plates at its seats.

use super::fit::{Fit, Pair, StackLine, Stacks};
use crate::detection::location::{FeltMatch, TableLocation};
use crate::detection::transform::TableTransform;
use crate::observation::Plate;
use crate::profile::{Layout, Profiles};
use crate::recognition::stack::{self, PlateReader};
use crate::recognition::table_image::{self, TableImage};
use vision::{Frame, Point, Result};

/// The maximum distance of a line from its stack in a rough fit, in units.
const MAX_LINE_DISTANCE: f32 = 32.0;
/// The distance from every stack beyond which a line indicates another seat, in units.
const MIN_SEAT_DISTANCE: f32 = 70.0;
/// The minimum number of legible stacks if the felt does not confirm the skin, and if the frame is
/// also stretched.
const MIN_LEGIBLE: usize = 3;
const MIN_STRETCHED: usize = 5;
/// The reduction of the error for a felt edge at full strength, in units.
const EDGE_WEIGHT: f32 = 8.0;
/// The normalised distance of such a seat from the centre; 1 is at the layout's outermost stacks.
const RING: std::ops::Range<f32> = 0.84..1.25;

/// A skin, a layout of its family, and one entry of the skin's `plate.stacks`.
#[derive(Clone, Copy)]
pub(super) struct ProfileCandidate<'profiles> {
    pub skin: usize,
    pub layout: &'profiles Layout,
    pub stack: Point,
}

impl<'profiles> ProfileCandidate<'profiles> {
    pub fn iter_all(profiles: &'profiles Profiles) -> impl Iterator<Item = Self> {
        profiles.skins.iter().enumerate().flat_map(|(index, skin)| {
            let layouts = profiles.layouts.iter().filter(|layout| {
                layout.family == skin.family && (!layout.is_subset || profiles.is_layout_pinned)
            });
            layouts.flat_map(move |layout| {
                skin.plate.stacks.iter().map(move |&stack| Self { skin: index, layout, stack })
            })
        })
    }

    pub fn get_stacks(self, profiles: &Profiles) -> Stacks {
        let positions = |regions| table_image::iter_stack_centres(regions, self.stack).collect();
        Stacks {
            seats: self.layout.seats.iter().map(positions).collect(),
            digit_height: profiles.skins[self.skin].fonts.stacks.digit_height,
            tolerance: self.get_tolerance(profiles),
        }
    }

    /// The maximum offset of a stack from its expected centre, in units.
    pub fn get_tolerance(self, profiles: &Profiles) -> f32 {
        profiles.skins[self.skin].plate.max_off_centre
    }

    pub fn locate(
        self,
        transform: TableTransform,
        frame: &Frame,
        profiles: &Profiles,
    ) -> Option<TableLocation> {
        TableLocation::new(transform, self.skin, self.stack, frame, profiles)
    }
}

/// How well a profile fits a table. Earlier fields take precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Evidence {
    pub recognised: usize,
    pub felt: FeltMatch,
    pub legible: usize,
}

/// The result of reading a table's plates with one candidate.
pub(super) struct Trial<'profiles> {
    pub candidate: ProfileCandidate<'profiles>,
    pub location: TableLocation,
    pub felt: FeltMatch,
    pub error: f32,
    plates: Vec<Plate>,
}

impl<'profiles> Trial<'profiles> {
    /// Refits `candidate` to the legible stacks among the `stack_lines` near `rough`, and then to
    /// all legible stacks. `None` if there are too few.
    pub fn refit(
        candidate: ProfileCandidate<'profiles>,
        rough: &TableLocation,
        stack_lines: &[StackLine],
        frame: &Frame,
        profiles: &Profiles,
    ) -> Result<Option<Self>> {
        let tolerance = candidate.get_tolerance(profiles);
        let (mut location, mut error) = (rough.clone(), f32::MAX);
        let mut pairs: Vec<Option<Pair>> = vec![None; candidate.layout.seats.len()];
        for is_at_lines in [true, false] {
            let image = location.to_image(frame, profiles);
            let line_near = |centre: Point| {
                let all = stack_lines
                    .iter()
                    .map(|line| (image.viewport.point_to_units(line.centre), line.is_off_centre));
                let near = all.filter(|(at, _)| at.distance_to(centre) <= MAX_LINE_DISTANCE);
                near.min_by(|a, b| a.0.distance_to(centre).total_cmp(&b.0.distance_to(centre)))
            };
            for (regions, pair) in candidate.layout.seats.iter().zip(&mut pairs) {
                for centre in image.iter_stack_centres(regions) {
                    // A stack that is off its name's centre must not bias the fit.
                    let (near, max_offset) = match (line_near(centre), is_at_lines) {
                        _ if pair.is_some() => continue,
                        (Some((at, false)), true) => (at, f32::MAX),
                        (_, true) => continue,
                        (Some((_, true)), false) => (centre, tolerance),
                        (_, false) => (centre, f32::MAX),
                    };
                    let found = stack::find_stack(image, near)?
                        .filter(|(_, found)| (found.x - centre.x).abs() <= max_offset);
                    *pair = found.map(|(_, found)| (centre, image.viewport.point_to_frame(found)));
                }
            }
            let Some(fit) =
                fit_without_outliers(pairs.iter().flatten().copied().collect(), tolerance)
            else {
                return Ok(None);
            };
            let transform = TableTransform {
                origin: fit.origin,
                scale: fit.scale,
                stretch: fit.stretch,
                ..rough.transform
            };
            let Some(better) = candidate.locate(transform, frame, profiles) else {
                return Ok(None);
            };
            (location, error) = (better, fit.error);
        }
        (error <= tolerance)
            .then(|| Self::new(candidate, location, error, frame, profiles))
            .transpose()
    }

    pub fn new(
        candidate: ProfileCandidate<'profiles>,
        location: TableLocation,
        error: f32,
        frame: &Frame,
        profiles: &Profiles,
    ) -> Result<Self> {
        let image = location.to_image(frame, profiles);
        let plates = candidate
            .layout
            .seats
            .iter()
            .map(|regions| PlateReader::default().read(image, regions));
        let plates = plates.collect::<Result<_>>()?;
        Ok(Self { candidate, felt: location.match_felt(frame, profiles), location, error, plates })
    }

    /// Adds `extra_error`, and subtracts the weighted strength of the felt's edge. A few stacks fit
    /// several scales, of which only one matches the edge.
    pub fn with_error(self, extra_error: f32) -> Self {
        Self { error: self.error + extra_error - EDGE_WEIGHT * self.location.edge_strength, ..self }
    }

    fn count(&self, test: impl Fn(Plate) -> bool) -> usize {
        self.plates.iter().filter(|&&plate| test(plate)).count()
    }

    /// The number of seats with a plate or a placeholder.
    pub fn count_recognised(&self) -> usize {
        self.count(Plate::is_recognised)
    }

    pub fn count_legible(&self) -> usize {
        self.count(Plate::has_known_text)
    }

    /// The number of seats with a legible plate or a placeholder.
    pub fn count_certain(&self) -> usize {
        self.count(|plate| !plate.is_uncertain())
    }

    pub fn get_evidence(&self) -> Evidence {
        Evidence {
            recognised: self.count_recognised(),
            felt: self.felt,
            legible: self.count_legible(),
        }
    }

    pub fn is_perfect(&self) -> bool {
        self.count(Plate::is_uncertain) == 0
            && self.felt >= FeltMatch::Unstated
            && self.is_credible()
    }

    /// Two lines of text fit many layouts, so the felt or the other seats must confirm them.
    pub fn is_credible(&self) -> bool {
        let is_whole = self.count_recognised() == self.plates.len();
        let is_rest_bare = self.count_recognised()
            + self.count(|plate| matches!(plate, Plate::Bare))
            == self.plates.len();
        let is_mostly_clear = 3 * self.count_certain() >= 2 * self.plates.len();
        match self.felt {
            // In another theme's font most stacks are illegible, and the rest may be misread.
            _ if 2 * self.count_certain() < self.count_recognised() => false,
            FeltMatch::Other => false,
            FeltMatch::ByColour if is_whole => self.count_legible() >= 1,
            FeltMatch::ByEdge | FeltMatch::ByColour => self.count_legible() >= 2,
            // With a stretch, a few seats fit any few lines, even bets.
            _ if self.location.transform.stretch != 1.0 && self.count_legible() < MIN_STRETCHED => {
                false
            }
            FeltMatch::Unstated => {
                self.count_legible() >= MIN_LEGIBLE && (is_rest_bare || is_mostly_clear)
            }
            FeltMatch::Mismatched => {
                self.count_legible() >= MIN_LEGIBLE && (is_whole || is_mostly_clear)
            }
        }
    }

    /// Whether every recognised plate is at a seat that a three-seat table has too, so that the others may not exist.
    pub fn may_be_three_seats(&self) -> bool {
        let stride = (self.plates.len() / 3).max(1);
        let mut plates = self.plates.iter().enumerate();
        stride > 1 && plates.all(|(seat, plate)| seat % stride == 0 || plate.is_uncertain())
    }

    /// The layout of a smaller table, if every second or third seat has a plate and the others are
    /// bare.
    pub fn derive_smaller_layout(&self, profiles: &Profiles) -> Option<Layout> {
        let (layout, taken) = (self.candidate.layout, self.count_recognised());
        let stride = self.plates.len() / taken.max(1);
        let is_as_expected = |(seat, plate): (usize, &Plate)| match seat % stride {
            0 => plate.is_recognised(),
            _ => matches!(plate, Plate::Bare),
        };
        let is_smaller = stride > 1
            && stride * taken == self.plates.len()
            && self.plates.iter().enumerate().all(is_as_expected);
        let plates = || layout.seats.iter().step_by(stride.max(1)).map(|regions| regions.plate);
        let is_same_subset = |subset: &&Layout| {
            subset.is_subset
                && subset.family == layout.family
                && subset.seats.iter().map(|regions| regions.plate).eq(plates())
        };
        let stored = profiles.layouts.iter().find(is_same_subset).cloned();
        is_smaller.then(|| {
            stored.unwrap_or_else(|| Layout {
                name: None,
                is_subset: true,
                family: layout.family.clone(),
                // The positions of its chips are unknown.
                seats: layout
                    .seats
                    .iter()
                    .step_by(stride)
                    .map(|regions| regions.with_unknown_bet())
                    .collect(),
            })
        })
    }

    /// Whether a legible stack is on the ring where the layout has no seat, while one of its seats
    /// has no plate.
    pub fn has_outlier(&self, stack_lines: &[StackLine], image: TableImage) -> Result<bool> {
        if self.count_recognised() == self.plates.len() {
            return Ok(false);
        }
        let (layout, (centre, radii)) =
            (self.candidate.layout, image.measure_ring(self.candidate.layout));
        for at in stack_lines.iter().map(|line| image.viewport.point_to_units(line.centre)) {
            let depth = ((at.x - centre.x) / radii.x).hypot((at.y - centre.y) / radii.y);
            let mut stacks =
                layout.seats.iter().flat_map(|regions| image.iter_stack_centres(regions));
            if RING.contains(&depth)
                && stacks.all(|stack| stack.distance_to(at) > MIN_SEAT_DISTANCE)
                && stack::find_stack(image, at)?.is_some_and(|(plate, _)| plate.has_known_text())
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Drops each stack that is further than `tolerance` from the fit of the others, as it has lost a
/// digit.
fn fit_without_outliers(mut pairs: Vec<Pair>, tolerance: f32) -> Option<Fit> {
    let seen = pairs.len();
    loop {
        let fit = Fit::from_pairs(&pairs)?;
        let without =
            |at: usize| Some((at, Fit::from_pairs(&[&pairs[..at], &pairs[at + 1..]].concat())?));
        let best =
            (0..pairs.len()).filter_map(without).min_by(|a, b| a.1.error.total_cmp(&b.1.error));
        let may_drop = pairs.len() > 3 && 3 * pairs.len() > 2 * seen;
        match best.filter(|&(at, others)| may_drop && others.measure_error(pairs[at]) > tolerance) {
            Some((outlier, _)) => drop(pairs.swap_remove(outlier)),
            None => return Some(fit),
        }
    }
}
