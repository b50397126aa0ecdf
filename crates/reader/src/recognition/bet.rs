//! The amounts on the felt other than the pot: each seat's bet, and the piles in the centre.

use super::table_image::TableImage;
use super::template_text::{TextPatch, parse_amount};
use crate::observation::{Bet, Label, Plate, Pot, SeatObservation, Wagers};
use crate::profile::{Layout, SeatRegions};
use poker::printed::NumberFormat;
use vision::text::RecognisedText;
use vision::{Patch, Point, Result};

/// Where a bet lies if no layout states it, as fractions of the distance from the centre to the stack.
const USUAL_BET_SPAN: [f32; 2] = [0.48, 0.85];
/// The table is drawn in perspective, so a vertical distance counts for more than a horizontal one.
const VERTICAL_WEIGHT: f32 = 2.0;
/// The maximum ratio of such a bet's distances to its seat and to any other seat.
const MAX_DISTANCE_RATIO: f32 = 0.7;
/// Within this distance of a seat's usual bet, in table units, a label is a bet and not a side pot.
const MAX_BET_DISTANCE: f32 = 70.0;

/// The text in one zone.
#[derive(Clone, Debug, Default)]
pub(super) struct ZoneLabels {
    pub amounts: Vec<Label>,
    /// Whether any digit is visible, as part of an amount or not.
    pub has_digits: bool,
}

/// Reads the amounts in `patch` with templates, and skips chips and badges.
pub(super) fn read_labels(image: TableImage, patch: &Patch) -> Result<ZoneLabels> {
    let text_patch = TextPatch::new(patch, &image.skin.label_font, None, image.trace)?;
    let mut labels = ZoneLabels::default();
    let lines = text_patch.find_lines(image.skin.labels.min_contrast)?;
    for line in lines.into_iter().filter(|line| !text_patch.is_on_white(*line)) {
        let text = text_patch.spell(line);
        log::debug!("label {:?} at {:?}", text.to_plain_string(), patch.to_units(text.area()));
        let to_label = |phrase: &RecognisedText| {
            Some(Label::new(parse_amount(phrase)?, patch.to_units(phrase.area())))
        };
        labels.has_digits |= text.recognised_fraction() > 0.5;
        labels.amounts.extend(text.split_phrases().iter().filter_map(to_label));
    }
    Ok(labels)
}

/// The labels that templates read in a layout's zones. Zones overlap, so a label can occur twice.
pub(crate) struct LayoutLabels<'table> {
    pub layout: &'table Layout,
    pub seats: &'table [SeatObservation],
    pub in_pile_zones: Vec<Label>,
    pub in_bet_zones: Vec<Label>,
}

impl LayoutLabels<'_> {
    /// Gives each label that matches `format` one owner in `wagers`.
    pub fn assign_owners(&self, wagers: &mut Wagers, pot: Pot, format: &NumberFormat) {
        let is_valid = |label: &&Label| {
            format.accepts_amount(&label.amount.value)
                && pot.get_label().is_none_or(|pot| !pot.area.overlaps(label.area))
        };
        let overlaps_any = |label: &Label, piles: &[Label]| {
            piles.iter().any(|pile| pile.area.overlaps(label.area))
        };
        for label in self.in_pile_zones.iter().filter(is_valid) {
            let is_bet_of = |regions: &SeatRegions| {
                regions.bet.contains(label.area.centre())
                    && (regions.chips.is_some()
                        || measure_distance(regions, label) < MAX_BET_DISTANCE)
            };
            if !overlaps_any(label, &wagers.piles) && !self.layout.seats.iter().any(is_bet_of) {
                wagers.piles.push(*label);
            }
        }
        for label in self.in_bet_zones.iter().filter(is_valid) {
            if !overlaps_any(label, &wagers.piles) {
                self.assign_bet(&mut wagers.bets, *label);
            }
        }
    }

    fn assign_bet(&self, bets: &mut [Bet], label: Label) {
        let candidates = (self.layout.seats.iter().enumerate())
            .filter(|(_, regions)| label.is_in_zone_of(regions))
            .map(|(index, regions)| (index, measure_distance(regions, &label)));
        let Some((owner, distance)) = candidates.clone().min_by(|a, b| a.1.total_cmp(&b.1)) else {
            return;
        };
        let regions = &self.layout.seats[owner];
        bets[owner].is_ambiguous |= label.may_be_pile && regions.chips.is_none();
        for (rival, rival_distance) in candidates.filter(|_| regions.chips.is_none()) {
            let is_empty = matches!(self.seats[rival].plate, Plate::Marked(_));
            if rival != owner && MAX_DISTANCE_RATIO * rival_distance < distance && !is_empty {
                bets[owner].is_ambiguous = true;
                bets[rival].is_ambiguous = true;
            }
        }
        // A zone's border can truncate a label, so its widest observation counts.
        let is_better = |known: Label| match known.area.overlaps(label.area) {
            true => label.area.width() > known.area.width(),
            false => distance < measure_distance(regions, &known),
        };
        if bets[owner].label.is_none_or(is_better) {
            bets[owner].label = Some(label);
        }
    }
}

/// The distance from a seat's chips to `label`.
fn measure_distance(regions: &SeatRegions, label: &Label) -> f32 {
    match regions.chips {
        Some(chips) => label.area.distance_to(chips),
        None => measure_ray_distance(regions.stack.unwrap_or(regions.plate), label.chips),
    }
}

/// The distance from `point` to the usual span of a bet on the ray to `seat`. Both are relative to the centre.
fn measure_ray_distance(seat: Point, point: Point) -> f32 {
    let [seat, point] = [seat, point].map(|point| Point::new(point.x, VERTICAL_WEIGHT * point.y));
    let fraction = (seat.x * point.x + seat.y * point.y) / seat.length().powi(2).max(1.0);
    point.distance_to(seat * fraction.clamp(USUAL_BET_SPAN[0], USUAL_BET_SPAN[1]))
}
