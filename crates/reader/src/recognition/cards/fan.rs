//! Fanned hole cards, which are read at the positions that the skin states.

use super::face::{CardFace, read_hole_faces};
use crate::observation::HoleObservation;
use crate::profile::skin::Fan;
use crate::recognition::table_image::{TableImage, measure_fraction};
use vision::{Colour, Patch, Point, Rect, Result};

/// The shifts that are tried, as fractions of the tolerance.
const X_SHIFTS: [f32; 7] = [-1.0, -0.67, -0.33, 0.0, 0.33, 0.67, 1.0];
const Y_SHIFTS: [f32; 4] = [-1.0, -0.33, 0.33, 1.0];

/// The minimum brightness of a card of any colour, and the minimum fraction of a bare seat that is
/// darker.
const CARD_VALUE: f32 = 150.0;
const MIN_DARK_FRACTION: f32 = 0.6;

/// The cards above the plate at `centre`. An avatar is behind the cards, so the seat is bare if no
/// pixel has a card's colour.
pub(super) fn read_hole_cards(
    image: TableImage,
    patch: &Patch,
    centre: Point,
    fan: Fan,
) -> Result<HoleObservation> {
    let zone = image.skin.cards.hole_bare.translate(centre);
    let halves = [Rect { right: centre.x, ..zone }, Rect { left: centre.x, ..zone }];
    let fractions = |test: &dyn Fn(Colour) -> bool| {
        halves.map(|half| measure_fraction(patch.sample_grid(half, 10, 3), test))
    };
    if fractions(&|colour| image.is_back(colour))
        .iter()
        .all(|&fraction| fraction >= fan.min_back_share)
    {
        return Ok(HoleObservation::FaceDown);
    }
    if fractions(&|colour| image.is_back(colour) || image.is_face(colour))
        .iter()
        .all(|&fraction| fraction < fan.min_back_share / 2.0)
    {
        // Cards in colours that the skin does not list are still brighter than the avatar.
        let is_dark = fractions(&|colour| colour.value() < CARD_VALUE)
            .iter()
            .all(|&fraction| fraction >= MIN_DARK_FRACTION);
        let is_uncovered = image.is_visible(zone) && image.is_shaded(patch, zone);
        return Ok(if is_dark && is_uncovered {
            HoleObservation::Bare
        } else {
            HoleObservation::Occluded
        });
    }
    read_faces(image, patch, [fan.first, fan.second].map(|corner| centre + corner), fan)
}

/// Reads each card at the shift with the highest confidence.
fn read_faces(
    image: TableImage,
    patch: &Patch,
    corners: [Point; 2],
    fan: Fan,
) -> Result<HoleObservation> {
    let upright = [patch.rotate(corners[0], -fan.tilt)?, patch.rotate(corners[1], fan.tilt)?];
    let greys = [upright[0].to_grey()?, upright[1].to_grey()?];
    let face = |card: usize| CardFace {
        patch: &upright[card],
        grey: &greys[card],
        corner: corners[card],
        width: fan.width,
    };
    read_hole_faces(
        image,
        &[
            find_best_shift(image, face(0), fan.tolerance)?,
            find_best_shift(image, face(1), fan.tolerance)?,
        ],
    )
}

fn find_best_shift<'patch>(
    image: TableImage,
    face: CardFace<'patch>,
    tolerance: Point,
) -> Result<CardFace<'patch>> {
    let mut best = (0.0, face);
    for shift in Y_SHIFTS
        .into_iter()
        .flat_map(|y| X_SHIFTS.map(|x| Point::new(x * tolerance.x, y * tolerance.y)))
    {
        let shifted = CardFace { corner: face.corner + shift, ..face };
        for deck in image.iter_decks() {
            if let Some(card) =
                shifted.read(deck, deck.keys.hole)?.filter(|card| card.confidence > best.0)
            {
                best = (card.confidence, shifted);
            }
        }
    }
    Ok(best.1)
}
