//! The dealer button in any colour: a bright disc with a D or a red spade on it. Lengths are in table units.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use super::felt::Felt;
use super::ring::Ring;
use super::seats;
use super::text_image::TextImage;
use crate::recognition::table_image::measure_fraction;
use crate::scored::Scored;
use vision::{Colour, Point, Rect, Result};

const WIDTHS: RangeInclusive<f32> = 24.0..=66.0;
/// Its height as a share of its width. It can be seen from the side.
const ASPECTS: RangeInclusive<f32> = 0.66..=1.2;
/// The brightness from which a pixel can be part of it. The second parts it from a bright rail.
const LEVELS: [f32; 2] = [135.0, 190.0];
/// How far out it can lie, where 1 is at the seats.
const MAX_DEPTH: f32 = 1.12;
/// The share of its radius at which its rim is sampled, and that the letter stays within.
const RIM: f32 = 0.8;
const FACE: f32 = 0.7;
const RIM_POINTS: usize = 16;
/// The same for the white around a spade, and for the corners of its box, which a disc leaves out.
const OUTER_RIM: f32 = 0.86;
const CORNERS: f32 = 1.28;
/// The share of the rim that must be bright, or white. A chip has stripes there.
const MIN_RIM_SHARE: f32 = 0.7;
/// White is at most this far from grey and this bright. Red is this many times the other channels, and this bright.
const WHITE_CHROMA: f32 = 70.0;
const WHITE_VALUE: f32 = 150.0;
const RED_RATIO: f32 = 1.6;
const RED_VALUE: f32 = 110.0;
/// The least probability of the letter.
const MIN_PROBABILITY: f32 = 0.6;
/// The share of its face that a spade makes red.
const SPADE_SHARES: RangeInclusive<f32> = 0.25..=0.9;
/// How much nearer it must be to its seat than to any other, as a share of the distance.
const LEAD: f32 = 0.8;
/// The table is seen from the side, so a step down the picture counts for more than one across.
const FORESHORTENING: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc {
    pub area: Rect,
    pub colour: Colour,
    confidence: f32,
}

/// The button, if there is exactly one.
pub(super) fn find(
    image: &TextImage,
    ring: &Ring,
    felt: Felt,
    taken: &[Rect],
) -> Result<Option<Disc>> {
    let patch = &image.patch;
    // Avatars wear badges with a letter.
    let is_at_a_plate = |point: Point| {
        ring.seats.iter().any(|seat| seats::extent(seat, ring).inflate(30.0, 0.0).contains(point))
    };
    let mut discs: Vec<Disc> = Vec::new();
    for level in LEVELS {
        let is_bright = |colour: Colour| colour.value() >= level && !felt.has(colour);
        for blob in patch.mask_by_predicate(is_bright).apply_opening(3.0, 3.0)?.find_blobs()? {
            let (area, centre) = (patch.to_units(blob.area), patch.to_units(blob.area).centre());
            let may_be_it = WIDTHS.contains(&area.width())
                && ASPECTS.contains(&(area.height() / area.width()))
                && ring.depth(centre) <= MAX_DEPTH
                && !is_at_a_plate(centre)
                && !taken
                    .iter()
                    .chain(discs.iter().map(|disc| &disc.area))
                    .any(|other| other.contains(centre));
            if may_be_it {
                discs.extend(button(image, area, is_bright)?);
            }
        }
    }
    log::debug!("{discs:?}");
    Ok(discs.pop().filter(|_| discs.is_empty()))
}

fn button(
    image: &TextImage,
    area: Rect,
    is_bright: impl Fn(Colour) -> bool,
) -> Result<Option<Disc>> {
    let patch = &image.patch;
    let around = |radius: f32, points: usize| {
        (0..points).filter_map(move |step| {
            let (sin, cos) = (TAU * (step as f32 + 0.5) / points as f32).sin_cos();
            let offset = Point::new(sin * area.width(), cos * area.height()) * (radius / 2.0);
            patch.sample_colour(area.centre() + offset)
        })
    };
    let rim: Vec<Colour> = around(RIM, RIM_POINTS).collect();
    let is_round = measure_fraction(rim.iter().copied(), &is_bright) >= MIN_RIM_SHARE
        && measure_fraction(around(CORNERS, 4), &is_bright) <= 0.25;
    let Some(colour) = Colour::median(&rim).filter(|_| is_round) else { return Ok(None) };
    let face = Rect::from_centre(area.centre(), FACE * area.width(), FACE * area.height());
    let is_white = |colour: Colour| colour.chroma() < WHITE_CHROMA && colour.value() > WHITE_VALUE;
    let is_red =
        |Colour([blue, green, red]): Colour| red > RED_RATIO * blue.max(green) && red > RED_VALUE;
    let red = measure_fraction(patch.sample_grid(face, 10, 10), is_red);
    let white = measure_fraction(around(OUTER_RIM, RIM_POINTS), is_white);
    log::debug!("disc at {area:?}: {colour:?}, red {red}, white rim {white}");
    if SPADE_SHARES.contains(&red) && white >= MIN_RIM_SHARE {
        return Ok(Some(Disc { area, colour, confidence: 0.5 + 0.5 * white }));
    }
    let ground = colour.luma() as u8;
    let inner = patch.to_pixels(face);
    let is_dark = image.grey.mean_in(inner) < f32::from(ground);
    let ink = image.grey.crop_and_map(inner, |value| {
        if is_dark { ground.saturating_sub(value) } else { value.saturating_sub(ground) }
    });
    // The corners of the square lie near the rim, which may be shaded or striped.
    let ink = vision::Plane::from_fn(ink.width(), ink.height(), |x, y| {
        let offset = |at: usize, size: usize| (2 * at + 1) as f32 / size as f32 - 1.0;
        let is_inside = offset(x, ink.width()).hypot(offset(y, ink.height())) <= 1.1;
        ink.row(y)[x] * u8::from(is_inside)
    });
    let line = ink.add_padding(ink.height() / 3, ink.height() / 10);
    let characters = image.recogniser.recognise_text(line.pixels(), line.width(), line.height())?;
    log::debug!("disc says {characters:?}");
    Ok(match characters[..] {
        [letter] if letter.value == 'D' && letter.probability >= MIN_PROBABILITY => {
            Some(Disc { area, colour, confidence: letter.probability })
        }
        _ => None,
    })
}

/// The seat that `disc` is clearly nearest to, and lies towards.
pub(super) fn seat(disc: Disc, ring: &Ring) -> Option<Scored<usize>> {
    let upright = |point: Point| Point::new(point.x, FORESHORTENING * point.y);
    let distance = |seat| {
        seats::extent(seat, ring).map_corners(upright).distance_to(upright(disc.area.centre()))
    };
    let mut distances: Vec<(f32, usize)> = ring.seats.iter().map(distance).zip(0..).collect();
    distances.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(nearest, seat), (next, _), ..] = distances[..] else { return None };
    // Some clients put the button low, nearer to the next seat's cards than to its own plate.
    let direction = |point: Point| {
        let offset = point - ring.centre;
        let upright = Point::new(offset.x / ring.radii.x, offset.y / ring.radii.y);
        upright * upright.length().recip()
    };
    let turn =
        |seat: usize| direction(ring.seats[seat].centre).distance_to(direction(disc.area.centre()));
    let is_in_its_direction =
        (0..ring.seats.len()).all(|other| other == seat || turn(seat) < LEAD * turn(other));
    (nearest < LEAD * next && is_in_its_direction)
        .then_some(Scored { value: seat, confidence: disc.confidence })
}
