//! The board and the hole cards. Templates read them by their edges and a deck, or by their indices alone.

mod by_edges;
pub(crate) mod by_index;
mod edges;
mod face;
mod fan;
pub(crate) mod index;
pub(crate) mod rows;

use super::table_image::TableImage;
use crate::observation::HoleObservation;
use crate::profile::SeatRegions;
use crate::scored::Scored;
use poker::Card;
use vision::{Patch, Result};

/// The board's cards; `None` unless each slot has a recognised card or is visibly vacant.
pub(super) fn read_board(image: TableImage, patch: &Patch) -> Result<Option<Scored<Vec<Card>>>> {
    let has_decks = image.iter_decks().next().is_some();
    let by_deck = if has_decks { by_edges::read_board(image, patch)? } else { None };
    match (by_deck, &image.skin.card_glyphs) {
        (None, Some(glyphs)) => by_index::read_board(image, patch, glyphs),
        (board, _) => Ok(board),
    }
}

/// The cards of the seat with `regions`, which `patch` contains.
pub(super) fn read_hole_cards(
    image: TableImage,
    patch: &Patch,
    regions: &SeatRegions,
) -> Result<HoleObservation> {
    let by_deck = match image.skin.cards.fan {
        _ if image.iter_decks().next().is_none() => HoleObservation::Occluded,
        Some(fan) => fan::read_hole_cards(image, patch, regions.plate, fan)?,
        None => by_edges::read_hole_cards(image, patch, regions.plate)?,
    };
    match (by_deck, &image.skin.card_glyphs) {
        (HoleObservation::Occluded | HoleObservation::Illegible, Some(glyphs)) => {
            Ok(match by_index::read_hole_cards(image, patch, regions, glyphs)? {
                HoleObservation::FaceUp(cards) => HoleObservation::FaceUp(cards),
                _ if matches!(by_deck, HoleObservation::Illegible) => by_deck,
                hole => hole,
            })
        }
        _ => Ok(by_deck),
    }
}
