//! Locates cards by their edges, which give each card's corner and size. A deck's templates then
//! read the index.

use super::edges::Edges;
use super::face::{CardFace, read_hole_faces, trace_faces};
use crate::observation::HoleObservation;
use crate::profile::Deck;
use crate::recognition::stack;
use crate::recognition::table_image::{TableImage, measure_fraction};
use crate::scored::Scored;
use poker::Card;
use vision::{Patch, Point, Rect, Result};

const BOARD_SLOT_COUNT: usize = 5;
/// The part of a board slot that chips never cover, in card widths.
const SLOT_TOP: Rect = Rect::new(0.05, 0.05, 0.95, 0.65);
/// The rest of the slot, which chips can cover in part.
const SLOT_BOTTOM: Rect = Rect::new(0.05, 0.7, 0.95, 1.3);

/// The board's cards; `None` unless every slot has a recognised face, a back, or bare felt.
pub(super) fn read_board(image: TableImage, patch: &Patch) -> Result<Option<Scored<Vec<Card>>>> {
    let keys = &image.skin.cards;
    if !image.is_visible(keys.board_bare) {
        return Ok(None);
    }
    if image.is_felt(patch.sample_grid(keys.board_bare, 20, 3))
        && image.is_shaded(patch, keys.board_bare)
    {
        return Ok(Some(Scored::certain(Vec::new())));
    }
    let grey = patch.to_grey()?;
    let edges = Edges::new(image, patch, &grey);
    let ([narrowest, widest], middle) = (keys.widths, keys.board_bare.centre().x);
    // At any card size the first two cards span these columns, which avoid the pot's label.
    for top in edges.find_top_edges(
        &[middle - 2.6 * narrowest..middle - 0.7 * widest],
        keys.board.top..keys.board_bare.bottom,
    ) {
        let Some(first) = top.find_outermost_side(middle - 2.7 * widest, middle - 2.5 * narrowest)
        else {
            continue;
        };
        for deck in image.iter_decks() {
            let width = (middle - first.x) / (2.0 * deck.keys.board_pitch + 0.5);
            let mut left = first.x;
            let slots: [CardFace; BOARD_SLOT_COUNT] = std::array::from_fn(|_| {
                let face = CardFace { patch, grey: &grey, corner: Point::new(left, top.y), width };
                left += deck.keys.board_pitch * width;
                left = top.find_side_near(left, first.rises).unwrap_or(left);
                face
            });
            if let Some(cards) = read_board_slots(image, deck, &slots)? {
                return Ok(Some(cards));
            }
        }
    }
    Ok(None)
}

fn read_board_slots(
    image: TableImage,
    deck: &Deck,
    slots: &[CardFace],
) -> Result<Option<Scored<Vec<Card>>>> {
    trace_faces(image, deck, deck.keys.board, slots);
    let mut cards = Scored::certain(Vec::new());
    for slot in slots {
        let Some(card) = slot.read(deck, deck.keys.board)? else { break };
        cards.value.push(card.value);
        cards.confidence = cards.confidence.min(card.confidence);
    }
    let is_vacant = |slot: &CardFace| {
        // A card flips about its vertical axis, so only the centre of a back is always visible.
        let is_face_down = || {
            measure_fraction(slot.samples(SLOT_TOP.inflate(-0.3, -0.1)), |colour| {
                image.is_back(colour)
            }) >= image.skin.felt.min_felt_share
        };
        let has_bare_foot = || {
            measure_fraction(slot.samples(SLOT_BOTTOM), |colour| image.has_felt_colour(colour))
                >= 0.5
        };
        (image.is_felt(slot.samples(SLOT_TOP)) && has_bare_foot()) || is_face_down()
    };
    Ok((cards.value.len() >= 3 && slots[cards.value.len()..].iter().all(is_vacant))
        .then_some(cards))
}

/// The cards above the plate at `centre`.
pub(super) fn read_hole_cards(
    image: TableImage,
    patch: &Patch,
    centre: Point,
) -> Result<HoleObservation> {
    let keys = &image.skin.cards;
    let grey = patch.to_grey()?;
    let edges = Edges::new(image, patch, &grey);
    let [narrowest, widest] = keys.widths;
    let (inner, outer) = (0.35 * narrowest, 0.8 * narrowest);
    let rows = centre.y + keys.hole.top..centre.y + keys.hole_bare.centre().y;
    for top in edges.find_top_edges(
        &[centre.x - outer..centre.x - inner, centre.x + inner..centre.x + outer],
        rows,
    ) {
        let side = |sign: f32| {
            top.find_outermost_side(
                centre.x + sign * 1.03 * widest,
                centre.x + sign * 0.9 * narrowest,
            )
        };
        let Some((left, right)) = side(-1.0).zip(side(1.0)) else { continue };
        let Some(second) = top.find_seam(left.x.midpoint(right.x), left.rises) else { continue };
        let width = right.x - second;
        let [nearest, furthest] = keys.edges.hole_pitches;
        if !(nearest..furthest).contains(&((second - left.x) / width)) {
            continue;
        }
        let faces = [left.x, second].map(|left| CardFace {
            patch,
            grey: &grey,
            corner: Point::new(left, top.y),
            width,
        });
        // An edge within occluded faces can be as low as the top of backs, but has a face above it.
        let above = Rect::new(left.x, top.y - 0.2 * width, right.x, top.y - 0.08 * width);
        let is_low = || {
            top.y - centre.y > keys.face_down_top
                && measure_fraction(patch.sample_grid(above, 12, 1), |colour| image.is_face(colour))
                    < 0.25
        };
        return Ok(match read_hole_faces(image, &faces)? {
            HoleObservation::Occluded if is_low() => HoleObservation::FaceDown,
            hole => hole,
        });
    }
    let bare = keys.hole_bare.translate(centre);
    let is_bare = stack::is_bare(image, patch, &grey, bare)
        && image.felt_edge.is_visible_in(image.viewport, bare);
    Ok(if is_bare { HoleObservation::Bare } else { HoleObservation::Occluded })
}
