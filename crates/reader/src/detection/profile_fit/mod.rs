//! Locates a table of a known theme: its position, scale, skin and layout.
//!
//! Each line of text with another line centred above it is a candidate stack. Each layout is
//! [`fit`]ted to the candidates, and the best fits are verified by reading the plates. The felt
//! only distinguishes skins.

mod fit;

mod stack_lines;
mod trial;

use fit::Fit;
pub(crate) use fit::StackLine;

use trial::{Evidence, ProfileCandidate, Trial};

use super::MIN_FRAME_SIDE;
use super::location::{FeltMatch, TableLocation};
use crate::detection::transform::TableTransform;
use crate::profile::{Layout, Profiles};
use vision::text::rows::{self, Pyramid};
use vision::{Frame, Result};

/// The typical and the maximum height of a stack's digits, as fractions of the frame's height.
const USUAL_HEIGHT: f32 = 0.016;
const MAX_HEIGHT: f32 = 0.032;
/// The minimum number of legible stacks in a table without names.
const MIN_UNNAMED: usize = 3;
/// The maximum number of fits that are verified for one set of lines.
const MAX_TRIALS: usize = 8;
/// The initial stretches of a fit. The first list converges for errors of up to 10%.
const INITIAL_STRETCHES: [&[f32]; 2] = [&[1.0], &[0.87, 1.15, 0.75, 1.33]];

/// The best table in `frame`, if there is one.
pub(crate) fn locate_table(
    frame: &Frame,
    profiles: &Profiles,
) -> Result<Option<(TableLocation, Layout)>> {
    if frame.width().min(frame.height()) < MIN_FRAME_SIDE {
        return Ok(None);
    }
    let height = frame.height() as f32;
    let pyramid = Pyramid::new(frame.to_grey()?, MAX_HEIGHT * height);
    let usual = (0..pyramid.levels())
        .rfind(|level| USUAL_HEIGHT * height >= rows::HEIGHTS.start() * (1 << level) as f32);
    let usual = usual.unwrap_or(0);
    let levels = (0..=usual).rev().chain(usual + 1..pyramid.levels());
    let (mut named, mut unnamed): (Vec<StackLine>, Vec<Vec<StackLine>>) = (Vec::new(), Vec::new());
    let mut best: Option<ProfileMatch> = None;
    let mut try_lines = |stack_lines: &[StackLine],
                         stretches: &[f32],
                         is_at_finest_level: bool,
                         min_legible_count: usize|
     -> Result<bool> {
        let found = find_best_profile(stack_lines, stretches, frame, profiles)?;
        let found = found.filter(|found| found.evidence.legible >= min_legible_count);
        best = found.into_iter().chain(best.take()).max_by_key(|found| found.evidence);
        Ok(best.as_ref().is_some_and(|best| best.is_sufficient(is_at_finest_level)))
    };
    'search: {
        for (is_dark, level) in
            [false, true].into_iter().flat_map(|ink| levels.clone().map(move |level| (ink, level)))
        {
            let rows = pyramid.rows(level, is_dark)?;
            let stack_lines = stack_lines::find_below_names(&rows);
            if try_lines(&stack_lines, INITIAL_STRETCHES[0], level == 0, 0)? {
                break 'search;
            }
            named.extend(stack_lines);
            unnamed.extend((!is_dark).then(|| stack_lines::find_level_pairs(&rows)));
        }
        // Names are often painted over in a screenshot.
        for stack_lines in &unnamed {
            if try_lines(stack_lines, INITIAL_STRETCHES[0], true, MIN_UNNAMED)? {
                break 'search;
            }
        }
        named.sort_by(|a, b| b.height.total_cmp(&a.height));
        named.truncate(stack_lines::MAX_LINES);
        try_lines(&named, INITIAL_STRETCHES[1], true, 0)?;
    }
    Ok(best.map(|found| (found.location, found.layout)))
}

/// The profile that has a stack at each of `stack_lines`, which are confirmed stacks.
pub(crate) fn fit_detected_stacks(
    stack_lines: &[StackLine],
    frame: &Frame,
    profiles: &Profiles,
) -> Option<(TableLocation, Layout)> {
    let mut fits = fit_candidates(stack_lines, &INITIAL_STRETCHES.concat(), frame, profiles);
    fits.retain(|RoughFit { fit, candidate, .. }| {
        fit.pairs == stack_lines.len() && fit.error <= candidate.get_tolerance(profiles)
    });
    // With a stretch, three points fit nearly any layout.
    fits.retain(|RoughFit { fit, .. }| fit.pairs >= if fit.stretch == 1.0 { 3 } else { 4 });
    let RoughFit { candidate, location, .. } = fits.first()?;
    let is_ambiguous =
        fits.iter().any(|rival| rival.candidate.layout.seats.len() != candidate.layout.seats.len());
    (!is_ambiguous).then(|| (location.clone(), candidate.layout.clone()))
}

impl TableLocation {
    /// `None` if the profiles have no such skin or layout, or the felt lies outside the frame.
    pub(crate) fn from_manual_transform(
        transform: TableTransform,
        skin: &str,
        layout: &str,
        frame: &Frame,
        profiles: &Profiles,
    ) -> Option<(Self, Layout)> {
        let skin = profiles.skins.iter().position(|known| known.name == skin)?;
        let layout = profiles.layouts.iter().find(|known| known.name.as_deref() == Some(layout))?;
        let trials = profiles.skins[skin].plate.stacks.iter().rev().filter_map(|&stack| {
            let candidate = ProfileCandidate { skin, layout, stack };
            Trial::new(
                candidate,
                candidate.locate(transform, frame, profiles)?,
                0.0,
                frame,
                profiles,
            )
            .ok()
        });
        Some((trials.max_by_key(Trial::count_legible)?.location, layout.clone()))
    }
}

/// A fit to the candidate lines, before any plate is read.
struct RoughFit<'profiles> {
    fit: Fit,
    height_error: f32,
    felt: FeltMatch,
    candidate: ProfileCandidate<'profiles>,
    location: TableLocation,
}

struct ProfileMatch {
    location: TableLocation,
    layout: Layout,
    evidence: Evidence,
}

impl ProfileMatch {
    /// Whether further search is unlikely to find a better match.
    fn is_sufficient(&self, is_at_finest_level: bool) -> bool {
        let (Evidence { recognised, felt, .. }, seats) = (self.evidence, self.layout.seats.len());
        (recognised == seats && felt >= FeltMatch::Unstated)
            || (is_at_finest_level && 2 * recognised > seats)
    }
}

/// The fit of each candidate to `stack_lines`, best first. In a tie, a generated skin precedes the
/// skin that it extends.
fn fit_candidates<'profiles>(
    stack_lines: &[StackLine],
    stretches: &[f32],
    frame: &Frame,
    profiles: &'profiles Profiles,
) -> Vec<RoughFit<'profiles>> {
    let fitted = |candidate: ProfileCandidate<'profiles>| {
        let stacks = candidate.get_stacks(profiles);
        let fit = stacks.fit_lines(stack_lines, stretches)?;
        Some((fit, stacks.measure_height_error(fit, stack_lines), candidate))
    };
    let fits: Vec<_> = ProfileCandidate::iter_all(profiles).filter_map(fitted).collect();
    let max_support = fits.iter().map(|(fit, ..)| fit.support).max().unwrap_or(0);
    let located = fits.into_iter().filter(|(fit, ..)| fit.support + 1 >= max_support).filter_map(
        |(fit, height_error, candidate)| {
            let location = candidate.locate(
                TableTransform::new(frame, fit.origin, fit.scale, fit.stretch),
                frame,
                profiles,
            )?;
            Some(RoughFit {
                fit,
                height_error,
                felt: location.match_felt(frame, profiles),
                candidate,
                location,
            })
        },
    );
    let mut fits: Vec<RoughFit> =
        located.filter(|candidate| candidate.felt != FeltMatch::Other).collect();
    let error = |candidate: &RoughFit| candidate.fit.error + candidate.height_error;
    fits.sort_by(|a, b| {
        let by_count = (b.fit.support, b.felt).cmp(&(a.fit.support, a.felt));
        by_count.then(error(a).total_cmp(&error(b))).then(b.candidate.skin.cmp(&a.candidate.skin))
    });
    fits
}

/// The profile whose plates read best at `stack_lines`; `None` if the seat count is ambiguous.
fn find_best_profile(
    stack_lines: &[StackLine],
    stretches: &[f32],
    frame: &Frame,
    profiles: &Profiles,
) -> Result<Option<ProfileMatch>> {
    let mut trials: Vec<Trial> = Vec::new();
    let fits = fit_candidates(stack_lines, stretches, frame, profiles);
    for &RoughFit { fit, height_error, candidate, location: ref rough, .. } in
        fits.iter().take(MAX_TRIALS)
    {
        let trial = Trial::refit(candidate, rough, stack_lines, frame, profiles)?;
        let name = (&profiles.skins[candidate.skin].name, &candidate.layout.name, candidate.stack);
        let outcome = trial.as_ref().map(|trial| {
            (trial.count_recognised(), trial.count_legible(), trial.felt, trial.error)
        });
        log::debug!("{name:?}: {fit:?} gives {outcome:?}");
        trials.extend(trial.filter(Trial::is_credible).map(|trial| trial.with_error(height_error)));
        if trials.last().is_some_and(Trial::is_perfect) {
            break;
        }
    }
    let Some(best) = trials
        .iter()
        .rev()
        .max_by(|a, b| a.get_evidence().cmp(&b.get_evidence()).then(b.error.total_cmp(&a.error)))
    else {
        return Ok(None);
    };
    if best.has_outlier(stack_lines, best.location.to_image(frame, profiles))? {
        return Ok(None);
    }
    // Layouts share some seats. If only those are visible, the layout is ambiguous.
    let seats = best.candidate.layout.seats.len();
    let is_other = |candidate: ProfileCandidate| candidate.layout.seats.len() != seats;
    let is_ambiguous = best.count_certain() < seats
        && (trials.iter().any(|rival| {
            is_other(rival.candidate) && rival.count_certain() >= best.count_certain()
        }) || best.may_be_three_seats()
            || fits.iter().any(|RoughFit { fit, candidate, .. }| {
                is_other(*candidate)
                    && fit.support > best.count_certain().max(2)
                    && best.count_recognised() < seats
            }));
    let layout = best.derive_smaller_layout(profiles).filter(|_| {
        !profiles.is_layout_pinned && !profiles.skins[best.candidate.skin].empty_seat.may_be_blank
    });
    let layout = layout.or_else(|| (!is_ambiguous).then(|| best.candidate.layout.clone()));
    Ok(layout.map(|layout| ProfileMatch {
        location: best.location.clone(),
        layout,
        evidence: best.get_evidence(),
    }))
}
