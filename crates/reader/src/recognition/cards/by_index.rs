//! Cards of any deck, found by their indices in the zones that a profile states.

use super::{index, rows};
use crate::observation::HoleObservation;
use crate::profile::{CardGlyphs, SeatRegions};
use crate::recognition::stack;
use crate::recognition::table_image::{TableImage, measure_fraction};
use crate::scored::Scored;
use poker::Card;
use vision::{Colour, Patch, Point, Rect, Result, straight_edges};

/// The minimum fraction of felt in a vacant board slot. A logo takes the rest.
const MIN_FELT_FRACTION: f32 = 0.5;
/// The contrast and the length, in units, from which a vertical edge belongs to a card or a pop-up.
const EDGE_CONTRAST: u8 = 26;
const EDGE_LENGTH: f32 = 50.0;
/// The margins around the flop's zone in which such an edge is searched.
const EDGE_MARGINS: Point = Point::new(70.0, 40.0);
/// The maximum distance of a uniform zone from the felt's colour.
const SAME_FELT: f32 = 6.0;
/// The minimum level of white ink in every channel, and the fraction of a vacant slot that a logo
/// may cover with it.
const WHITE_INK: f32 = 205.0;
const MAX_INK_FRACTION: f32 = 0.04;
/// The fraction of their zone in the backs' colours from which backs are present, and below which
/// they are absent.
const BACK_FRACTIONS: [f32; 2] = [0.45, 0.1];
/// A zone with this chroma and brightness may hold backs of an unlisted colour.
const VIVID_CHROMA: f32 = 50.0;
const VIVID_VALUE: f32 = 85.0;
/// The columns and rows of cells whose mean colours are tested, which averages out the pattern on a
/// back.
const CELLS: (usize, usize) = (10, 3);

/// Whether `zone` is mostly felt, with no vertical edge of a card or a pop-up nearby.
pub(crate) fn is_bare_board(
    patch: &Patch,
    zone: Rect,
    felt: Colour,
    is_felt: impl Fn(Colour) -> bool,
) -> Result<bool> {
    if !is_felt_in(patch, zone, is_felt) {
        return Ok(false);
    }
    let (grey, around) =
        (patch.to_grey()?, patch.to_pixels(zone.inflate(EDGE_MARGINS.x, EDGE_MARGINS.y)));
    // On a grey felt, a dark dialog has a shade of its colour.
    let darkest = grey.iter_row_ranges(around).flatten().min().copied().unwrap_or(0);
    let is_cover = grey.max_in(around) == darkest
        && patch
            .sample_colour(zone.centre())
            .is_none_or(|colour| colour.distance(felt) > SAME_FELT);
    Ok(!is_cover
        && straight_edges::find_vertical_edges(
            &grey,
            around,
            EDGE_CONTRAST,
            EDGE_LENGTH * patch.scale,
        )
        .is_empty())
}

/// Whether `zone` holds no card index. A card in the felt's colour still has white ink.
pub(crate) fn is_vacant(patch: &Patch, zone: Rect, is_felt: impl Fn(Colour) -> bool) -> bool {
    let is_white = |colour: Colour| colour.value() - colour.chroma() >= WHITE_INK;
    is_felt_in(patch, zone, is_felt)
        && measure_fraction(patch.sample_grid(zone, 16, 12), is_white) < MAX_INK_FRACTION
}

fn is_felt_in(patch: &Patch, zone: Rect, is_felt: impl Fn(Colour) -> bool) -> bool {
    patch.bounds_in_units().inflate(1.0, 1.0).contains_rect(zone)
        && measure_fraction(patch.sample_grid(zone, 12, 8), is_felt) >= MIN_FELT_FRACTION
}

pub(super) fn read_board(
    image: TableImage,
    patch: &Patch,
    glyphs: &CardGlyphs,
) -> Result<Option<Scored<Vec<Card>>>> {
    let is_felt = |colour| image.has_felt_colour(colour);
    let rows = rows::group_into_rows(index::find_card_indices(patch, glyphs, None)?);
    Ok(match rows.first().filter(|row| row.has_card()) {
        Some(row) => row.as_board(image.skin.felt.centre.x, |slot| is_vacant(patch, slot, is_felt)),
        None => is_bare_board(patch, image.skin.cards.board_bare, image.felt, is_felt)?
            .then(|| Scored::certain(Vec::new())),
    })
}

pub(super) fn read_hole_cards(
    image: TableImage,
    patch: &Patch,
    regions: &SeatRegions,
    glyphs: &CardGlyphs,
) -> Result<HoleObservation> {
    let mut indices = index::find_card_indices(patch, glyphs, None)?;
    indices.retain(|index| image.get_cards_zone(regions).contains(index.area.centre()));
    if let Some(row) = rows::group_into_rows(indices).first() {
        return Ok(if row.has_card() { row.as_hole_cards() } else { HoleObservation::Occluded });
    }
    let zone = image.get_backs_zone(regions);
    let size = Point::new(zone.width() / CELLS.0 as f32, zone.height() / CELLS.1 as f32);
    let cell = |at: usize| {
        let corner = zone.top_left()
            + Point::new((at % CELLS.0) as f32 * size.x, (at / CELLS.0) as f32 * size.y);
        Colour::mean(patch.sample_grid(Rect::new(0.0, 0.0, size.x, size.y).translate(corner), 4, 4))
    };
    let cells = || (0..CELLS.0 * CELLS.1).filter_map(cell);
    let backs = measure_fraction(cells(), |colour| {
        image.is_back(colour) && colour.distance(image.felt) > image.skin.felt.tolerance.into()
    });
    let usual = Colour::median(&cells().collect::<Vec<_>>()).unwrap_or_default();
    // Each player can have backs of their own.
    let may_be_other_backs = usual.chroma() >= VIVID_CHROMA
        && !image.has_felt_colour(usual)
        && usual.value() >= VIVID_VALUE;
    let is_bare = backs < BACK_FRACTIONS[1]
        && !may_be_other_backs
        && !image.skin.cards.backs.is_empty()
        && image.is_visible(zone)
        && image.is_background(cells())
        && image.is_shaded(patch, zone)
        && !stack::has_upright_edge(image, patch, &patch.to_grey()?, zone);
    Ok(match backs >= BACK_FRACTIONS[0] {
        true => HoleObservation::FaceDown,
        false if is_bare => HoleObservation::Bare,
        false => HoleObservation::Occluded,
    })
}
