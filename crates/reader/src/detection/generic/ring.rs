//! The ring that the seats form: symmetrical, near an ellipse, and evenly spaced.
//!
//! Lengths are in the heights of a stack's digits, unless their names say otherwise.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use super::plates::{Content, PlateText};
use crate::profile::SEAT_COUNTS;
use vision::{Point, compute_median};

/// How much larger or smaller the text on one plate can be than on another.
const MAX_HEIGHT_RATIO: f32 = 1.45;
/// The same for words that do not read, which could be anything.
const ALIKE_HEIGHT: f32 = 1.2;
/// How far a stack may be from the mirror image of its twin, across and down.
const MIRROR_TOLERANCE: Point = Point::new(1.6, 0.9);
/// The same for the caption of an empty seat, which is centred where a plate has its avatar too.
const EMPTY_SEAT_TOLERANCE: Point = Point::new(4.2, 1.8);
/// How far a stack at the top or bottom may be from the axis, where its avatar pushes it.
const AXIS_TOLERANCE: f32 = 4.0;
/// The ring's half width, and its height as a share of its width.
const RADII: RangeInclusive<f32> = 13.0..=55.0;
const ASPECTS: [f32; 8] = [0.5, 0.55, 0.45, 0.6, 0.4, 0.65, 0.7, 0.78];
/// How far a seat may be off the ellipse, as a share of its radius.
const MAX_DEVIATION: f32 = 0.16;
/// The least distance between two seats, as a share of the radius.
const MIN_SPACING: f32 = 0.33;
/// The most axes, and the most seats on one side of each, that are tried in every combination.
const MAX_AXES: usize = 12;
const MAX_LEVELS: usize = 9;
/// How far off the ellipse a plate that has no place in it still casts doubt.
const OUTLIER_DEVIATION: f32 = 0.17;
/// The normalised distances from the centre at which an unused plate makes the seat count unknown.
const UNUSED_PLATE_DEPTHS: std::ops::Range<f32> = 0.62..1.2;
/// Where the pot's label can be, from the centre downwards, in radii.
const POT_HEIGHTS: std::ops::Range<f32> = -1.4..0.4;
/// How strongly a pot, and two plates one above the other, speak for an axis. Twins count 1.
const POT_AXIS_WEIGHT: f32 = 0.9;
const OPPOSITE_AXIS_WEIGHT: f32 = 0.5;
/// The least weight of a ring with a pot: one clear plate, and an amount opposite.
const MIN_HEADS_UP_WEIGHT: f32 = 1.3;
/// These two only break ties: for the larger ring, and for the usual shape.
const RADIUS_BONUS: f32 = 0.002;
const ODD_ASPECT_COST: f32 = 0.125;
/// What a plate with no twin loses of its weight: one with a name, and one that may be a button.
const UNPAIRED_PENALTIES: [f32; 2] = [0.25, 0.4];
/// What a choice of plates gains by being evenly spaced. It is less than any plate with its twin weighs.
const EVEN_BONUS: f32 = 0.8;
/// Six seats may be this uneven if all of them show, with one at the top. Some clients crowd the bottom.
const MAX_UNEVENNESS_OF_SIX: f32 = 2.15;
/// Their lower pair is then at most this share as wide as the upper, and both are at least this share of
/// the way from the middle to the bottom or the top.
const CROWDED_WIDTH: f32 = 0.85;
const CROWDED_HEIGHT: f32 = 0.35;
/// By the number of seats: how much longer the longest way between neighbours may be than the shortest.
/// A ring that is less even lacks a seat. Five and seven are rare, and are what six and nine leave.
const MAX_UNEVENNESS: [f32; 11] = [0.0, 0.0, 1.1, 1.45, 1.3, 1.28, 1.5, 1.35, 1.75, 1.8, 1.8];

/// The seats around a table.
#[derive(Clone, Debug)]
pub(crate) struct Ring {
    pub centre: Point,
    pub radii: Point,
    pub digit_height: f32,
    /// Clockwise from the bottom.
    pub seats: Vec<RingSeat>,
    /// Whether these are surely all the seats.
    pub is_complete: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct RingSeat {
    /// Where its stack is, or would be.
    pub centre: Point,
    /// `None` if only the seat opposite shows that there is one.
    pub text: Option<PlateText>,
    /// Whether its stack is centred where the layout says; `None` without a known layout.
    pub is_in_place: Option<bool>,
}

impl Ring {
    /// 0 at the centre, and 1 at the seats.
    pub fn depth(&self, point: Point) -> f32 {
        let offset = point - self.centre;
        (offset.x / self.radii.x).hypot(offset.y / self.radii.y)
    }

    /// Whether `plate` stands on the ring, but at none of its seats.
    pub fn is_outlier(&self, plate: &PlateText) -> bool {
        let near = MIN_SPACING * self.radii.y + 2.0 * self.digit_height;
        (plate.name.is_some() || plate.content == Content::EmptySeat)
            && is_as_high(plate, self.digit_height)
            && (self.depth(plate.centre()) - 1.0).abs() <= OUTLIER_DEVIATION
            && self.seats.iter().all(|seat| seat.centre.distance_to(plate.centre()) >= near)
    }

    pub fn moved(&self, by: Point) -> Self {
        let mut ring = self.clone();
        ring.centre = ring.centre + by;
        for seat in &mut ring.seats {
            seat.centre = seat.centre + by;
            let lines =
                seat.text.iter_mut().flat_map(|text| text.name.iter_mut().chain([&mut text.stack]));
            lines.for_each(|line| line.move_by(by));
        }
        ring
    }

    pub fn texts(&self) -> impl Iterator<Item = &PlateText> {
        self.seats.iter().filter_map(|seat| seat.text.as_ref())
    }
}

/// A seat on the axis, or a seat with its mirror image.
#[derive(Clone, Copy)]
struct Level<'plates> {
    /// From the axis, and down the image.
    position: Point,
    /// Left and right. One on the axis counts as left.
    plates: [Option<&'plates PlateText>; 2],
    weight: f32,
}

#[derive(Clone, Copy)]
struct Ellipse {
    centre_y: f32,
    radii: Point,
    deviation: f32,
}

/// The ring that explains most of `plates`. `pots` are the centres of the captions that name a pot.
pub(crate) fn find(plates: &[PlateText], pots: &[Point]) -> Option<Ring> {
    let rings = axes(plates, pots).into_iter().filter_map(|(axis, height)| {
        let levels = levels(plates, axis, height);
        let (score, chosen, ellipse) = best_levels(&levels, pots, axis, height)?;
        Some((score, ring(&chosen, ellipse, axis, plates)?))
    });
    rings.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ring)| ring)
}

fn is_as_high(plate: &PlateText, height: f32) -> bool {
    (plate.stack.height() / height).ln().abs() <= MAX_HEIGHT_RATIO.ln()
}

/// The likeliest places of the axis, each with the digit height of the plates that suggest it.
fn axes(plates: &[PlateText], pots: &[Point]) -> Vec<(f32, f32)> {
    let mut axes: Vec<(f32, f32, f32)> = Vec::new();
    for (index, one) in plates.iter().enumerate().filter(|(_, plate)| plate.is_clear()) {
        let height = one.stack.height();
        let near_pots =
            pots.iter().filter(|pot| pot.distance_to(one.centre()) < RADII.end() * height);
        axes.extend(near_pots.map(|pot| (POT_AXIS_WEIGHT, pot.x, height)));
        for other in plates[..index].iter().filter(|other| other.is_clear()) {
            let offset = (other.centre() - one.centre()) * height.recip();
            let (across, down) = (offset.x.abs(), offset.y.abs());
            let are_mirrored = down <= MIRROR_TOLERANCE.y && across > 2.0 * AXIS_TOLERANCE;
            let are_opposite = across <= 2.0 * AXIS_TOLERANCE && down > *RADII.start();
            if is_as_high(other, height) && (are_mirrored || are_opposite) {
                let weight = if are_mirrored { 1.0 } else { OPPOSITE_AXIS_WEIGHT };
                axes.push((weight, one.centre().x.midpoint(other.centre().x), height));
            }
        }
    }
    let support = |&(weight, x, height): &(f32, f32, f32)| {
        let near = axes.iter().filter(|other| (other.1 - x).abs() <= height);
        weight + near.map(|other| other.0).sum::<f32>()
    };
    let mut ranked: Vec<_> = axes.iter().map(|axis| (support(axis), axis.1, axis.2)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut distinct: Vec<(f32, f32)> = Vec::new();
    for (_, x, height) in ranked {
        let is_same = |known: &(f32, f32)| {
            (known.0 - x).abs() <= 0.5 * height && (known.1 - height).abs() <= 0.25 * height
        };
        if !distinct.iter().any(is_same) && distinct.len() < MAX_AXES {
            distinct.push((x, height));
        }
    }
    distinct
}

/// The seats that the plates would make around `axis`, weightiest first.
fn levels(plates: &[PlateText], axis: f32, height: f32) -> Vec<Level<'_>> {
    let mut free: Vec<&PlateText> = plates.iter().collect();
    free.retain(|plate| {
        (is_as_high(plate, height) || plate.content == Content::EmptySeat)
            && (plate.centre().x - axis).abs() <= RADII.end() * height
    });
    free.sort_by(|a, b| a.weight().total_cmp(&b.weight()));
    let mut levels = Vec::new();
    while let Some(plate) = free.pop() {
        let Point { x, y } = plate.centre() - Point::new(axis, 0.0);
        let is_mirror = |other: &&PlateText| {
            let is_empty = [plate, other].iter().any(|one| one.content == Content::EmptySeat);
            let tolerance = if is_empty { EMPTY_SEAT_TOLERANCE } else { MIRROR_TOLERANCE } * height;
            let miss = other.centre() - Point::new(axis - x, y);
            miss.x.abs() <= tolerance.x && miss.y.abs() <= tolerance.y
        };
        if x.abs() <= AXIS_TOLERANCE * height {
            let (position, weight) = (Point::new(0.0, y), plate.weight());
            levels.push(Level { position, plates: [Some(plate), None], weight });
            continue;
        }
        let mirror = free.iter().rposition(is_mirror).map(|at| free.remove(at));
        // Bets stand in pairs too, and much else is two lines of text.
        let is_credible = plate.is_clear()
            || plate.content == Content::EmptySeat
            || (mirror.is_some() && plate.name.is_some());
        if is_credible {
            let penalty = UNPAIRED_PENALTIES[usize::from(plate.has_action)];
            let weight = plate.weight() + mirror.map_or(-penalty, PlateText::weight);
            let plates = if x < 0.0 { [Some(plate), mirror] } else { [mirror, Some(plate)] };
            levels.push(Level { position: Point::new(x.abs(), y), plates, weight });
        }
    }
    levels.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    // A desktop has much text near the axis that is far above or below any ring.
    if let Some(first) = levels.first().map(|level| level.position.y) {
        levels.retain(|level| (level.position.y - first).abs() <= RADII.end() * height);
    }
    levels.truncate(MAX_LEVELS);
    levels
}

/// The weightiest choice of `levels` that lies on an ellipse, with its score.
fn best_levels<'plates>(
    levels: &[Level<'plates>],
    pots: &[Point],
    axis: f32,
    height: f32,
) -> Option<(f32, Vec<Level<'plates>>, Ellipse)> {
    let choices = (1_usize..1 << levels.len()).filter_map(|choice| {
        let chosen = levels.iter().enumerate().filter(|(at, _)| choice >> at & 1 == 1);
        let chosen: Vec<Level> = chosen.map(|(_, level)| *level).collect();
        let plates = chosen.iter().flat_map(|level| level.plates).flatten();
        let clear = plates.filter(|plate| plate.is_clear()).count();
        let ellipse = ellipse(&chosen, height)?;
        // The pot's label stands in the ring, or just above it.
        let has_pot = pots.iter().any(|pot| {
            let down = (pot.y - ellipse.centre_y) / ellipse.radii.y;
            (pot.x - axis).abs() <= AXIS_TOLERANCE * height && POT_HEIGHTS.contains(&down)
        });
        let weight: f32 = chosen.iter().map(|level| level.weight).sum();
        let offsets: Vec<Point> =
            seats(&chosen, ellipse).into_iter().map(|(offset, _)| offset).collect();
        let bonus = f32::from(has_pot) + if is_even(&offsets, false) { EVEN_BONUS } else { 0.0 };
        // Of two choices that are alike, the plates are further out than the bets.
        let score = weight + bonus - ellipse.deviation + RADIUS_BONUS * ellipse.radii.x / height;
        (clear + usize::from(has_pot) >= 3
            || (has_pot && weight >= MIN_HEADS_UP_WEIGHT && clear >= 1))
            .then_some((score, chosen, ellipse))
    });
    choices.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// The ellipse about the axis that the levels lie on, if they do.
fn ellipse(levels: &[Level], height: f32) -> Option<Ellipse> {
    let fitted = |aspect: f32| {
        // Stretched upright it is a circle, for which x² + y² is linear in y.
        let points =
            || levels.iter().map(|level| Point::new(level.position.x, level.position.y / aspect));
        let count = levels.len() as f32;
        let mean = points().map(|point| point.y).sum::<f32>() / count;
        let centred = || points().map(|point| Point::new(point.x, point.y - mean));
        let spread: f32 = centred().map(|point| point.y.powi(2)).sum();
        let slope: f32 = centred().map(|point| point.y * point.length().powi(2)).sum();
        let centre = Point::new(0.0, mean + slope / spread / 2.0);
        let radius = points().map(|point| point.distance_to(centre)).sum::<f32>() / count;
        let deviations = points().map(|point| (point.distance_to(centre) / radius - 1.0).abs());
        let deviation = deviations.fold(0.0, f32::max);
        let is_spaced = points().enumerate().all(|(at, one)| {
            (one.x == 0.0 || 2.0 * one.x >= MIN_SPACING * radius)
                && points().take(at).all(|other| one.distance_to(other) >= MIN_SPACING * radius)
        });
        // A seat on the axis is the highest or the lowest.
        let is_extreme = |one: Point| {
            let side = (one.y - centre.y).signum();
            points().all(|other| side * (other.y - one.y) <= MAX_DEVIATION / 2.0 * radius)
        };
        let is_spaced = is_spaced && points().filter(|one| one.x == 0.0).all(is_extreme);
        (RADII.contains(&(radius / height)) && deviation <= MAX_DEVIATION && is_spaced).then(|| {
            let radii = Point::new(radius, aspect * radius);
            Ellipse {
                centre_y: centre.y * aspect,
                radii,
                deviation: deviation + ODD_ASPECT_COST * (aspect - ASPECTS[0]).abs(),
            }
        })
    };
    ASPECTS.into_iter().filter_map(fitted).min_by(|a, b| a.deviation.total_cmp(&b.deviation))
}

/// Clockwise from the bottom: each seat's place on a perfectly symmetrical ring, from its centre, and its plate.
fn seats<'plates>(
    levels: &[Level<'plates>],
    ellipse: Ellipse,
) -> Vec<(Point, Option<&'plates PlateText>)> {
    let mut seats = Vec::new();
    for &Level { position, plates: [left, right], .. } in levels {
        let offset = Point::new(-position.x, position.y - ellipse.centre_y);
        seats.push((offset, left));
        seats.extend((position.x > 0.0).then_some((Point::new(position.x, offset.y), right)));
    }
    let clockwise = |offset: Point| (0.0 - offset.x).atan2(2.0 * offset.y).rem_euclid(TAU);
    seats.sort_by(|a, b| clockwise(a.0).total_cmp(&clockwise(b.0)));
    seats
}

fn ring(levels: &[Level], ellipse: Ellipse, axis: f32, plates: &[PlateText]) -> Option<Ring> {
    let mirrors = levels.iter().filter_map(|level| level.plates[0].zip(level.plates[1]));
    let mirrors = mirrors.filter(|(one, other)| one.is_clear() && other.is_clear());
    let axis =
        compute_median(mirrors.map(|(one, other)| one.centre().x.midpoint(other.centre().x)))
            .unwrap_or(axis);
    let centre = Point::new(axis, ellipse.centre_y);
    let seat = |(offset, text): (Point, Option<&PlateText>)| {
        (
            offset,
            RingSeat {
                centre: text.map_or(centre + offset, PlateText::centre),
                text: text.cloned(),
                is_in_place: None,
            },
        )
    };
    let (offsets, seats): (Vec<Point>, Vec<RingSeat>) =
        seats(levels, ellipse).into_iter().map(seat).unzip();
    let texts = seats.iter().filter_map(|seat| seat.text.as_ref());
    let stacks = texts.filter(|text| text.is_clear()).map(|text| text.stack.height());
    let digit_height = compute_median(stacks)?;
    let mut ring = Ring { centre, radii: ellipse.radii, digit_height, seats, is_complete: false };
    ring.is_complete = is_even(&offsets, ring.texts().count() == offsets.len())
        && shows_enough(&ring)
        && !has_amounts_beside(&ring, plates)
        && !has_unused_plate(&ring, plates)
        && !has_outlier(&ring, plates, is_even(&offsets, false));
    Some(ring)
}

fn is_even(offsets: &[Point], is_all_seen: bool) -> bool {
    let is_even_at = |aspect: f32| {
        let ways = offsets.iter().zip(offsets.iter().cycle().skip(1));
        let ways = ways.map(|(one, next)| (one.x - next.x).hypot((one.y - next.y) / aspect));
        let (shortest, longest) =
            ways.fold((f32::MAX, 0.0_f32), |(least, most), way| (least.min(way), most.max(way)));
        let is_lenient = is_all_seen && is_crowded_at_the_bottom(offsets);
        longest
            <= shortest
                * if is_lenient { MAX_UNEVENNESS_OF_SIX } else { MAX_UNEVENNESS[offsets.len()] }
    };
    // An odd seat out is at the bottom, and two seats face each other.
    let has_bottom_seat = offsets.first().is_some_and(|first| first.x == 0.0 && first.y > 0.0);
    SEAT_COUNTS.contains(&offsets.len())
        && (has_bottom_seat || (offsets.len() > 4 && offsets.len().is_multiple_of(2)))
        && [0.5, 0.6].into_iter().any(is_even_at)
}

/// Whether these are six seats that eight would not leave: those have a pair at the middle height, and
/// two pairs that are equally wide.
fn is_crowded_at_the_bottom(offsets: &[Point]) -> bool {
    let [bottom, lower, upper, ..] = *offsets else { return false };
    offsets.len() == 6
        && bottom.x == 0.0
        && lower.x.abs() < CROWDED_WIDTH * upper.x.abs()
        && lower.y.min(-upper.y) > CROWDED_HEIGHT * bottom.y
}

/// A few seats can be what shows of a larger table, so each must show more than its twin does.
fn shows_enough(ring: &Ring) -> bool {
    let unseen = ring.seats.len() - ring.texts().count();
    unseen <= if ring.seats.len() < 6 { 0 } else { ring.seats.len() / 3 }
}

/// Whether a small ring has amounts like its stacks far out at its sides. Those are the real stacks, with
/// their names painted over, and the ring is made of the pot's chips or of bets.
fn has_amounts_beside(ring: &Ring, plates: &[PlateText]) -> bool {
    let is_beside = |plate: &&PlateText| {
        let offset = plate.centre() - ring.centre;
        plate.content == Content::Amount
            && plate.stack.characters.len() > 1
            && is_as_high(plate, ring.digit_height)
            && ring.depth(plate.centre()) > 1.0 - MAX_DEVIATION
            && offset.x.abs() <= RADII.end() * ring.digit_height
            && offset.y <= ring.radii.y
            && ring.texts().all(|text| text.stack.area != plate.stack.area)
    };
    ring.seats.len() <= 3 && plates.iter().filter(is_beside).count() >= 2
}

/// Whether a name over a stack, like those of the seats, is near the ring but at none of them. The ring then
/// fits only some of the seats.
fn has_unused_plate(ring: &Ring, plates: &[PlateText]) -> bool {
    let get_unit = |plate: &PlateText| plate.stack.whole_amount().map(|amount| amount.unit);
    plates.iter().any(|plate| {
        let letter_count = plate
            .name
            .as_ref()
            .map_or(0, |name| name.text().chars().filter(|sign| sign.is_alphabetic()).count());
        plate.weight() >= 1.0
            && letter_count >= 3
            && UNUSED_PLATE_DEPTHS.contains(&ring.depth(plate.centre()))
            && (plate.stack.height() / ring.digit_height).ln().abs() < ALIKE_HEIGHT.ln()
            && ring
                .texts()
                .any(|seat| get_unit(seat).is_some() && get_unit(seat) == get_unit(plate))
            && ring.seats.iter().all(|seat| {
                seat.centre.distance_to(plate.centre()) > AXIS_TOLERANCE * ring.digit_height
            })
    })
}

/// Where the ring is small or uneven, any two lines of text on it are one seat too many.
fn has_outlier(ring: &Ring, plates: &[PlateText], is_even: bool) -> bool {
    let least_weight = if ring.seats.len() < 6 || !is_even { 0.0 } else { 0.5 };
    let is_alike = |plate: &PlateText| {
        plate.weight() > 0.5
            || (plate.stack.height() / ring.digit_height).ln().abs() < ALIKE_HEIGHT.ln()
    };
    plates
        .iter()
        .any(|plate| plate.weight() > least_weight && is_alike(plate) && ring.is_outlier(plate))
}
