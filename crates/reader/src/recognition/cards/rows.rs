//! Groups adjacent indices into a hand or a board.

use super::index::CardIndex;
use crate::observation::{HoleCards, HoleObservation};
use crate::scored::Scored;
use poker::Card;
use vision::{Point, Rect};

/// The maximum differences of two neighbours in height and in y, and their maximum distance, in
/// rank heights.
const HEIGHT_TOLERANCE: f32 = 0.24;
const LEVEL_TOLERANCE: f32 = 0.45;
const MAX_PITCH: f32 = 5.6;
/// How much the distances between a board's ranks may differ, as a fraction of the pitch. A 10 is
/// wider than a J.
const PITCH_TOLERANCE: f32 = 0.22;
/// The typical offset of a rank to the left of its card's centre, as a fraction of the pitch.
const RANK_OFFSET: f32 = 0.15;
/// The maximum height of a symbol below its rank, in table units.
const SYMBOL_HEIGHT: f32 = 32.0;
const BOARD_SLOT_COUNT: usize = 5;

/// Cards from left to right.
#[derive(Clone, Debug)]
pub(crate) struct CardRow(pub Vec<CardIndex>);

/// Groups `indices` into rows, in descending order of card count. In a tie the upper row is first,
/// because a card can repeat its index upside down.
pub(crate) fn group_into_rows(mut indices: Vec<CardIndex>) -> Vec<CardRow> {
    indices.sort_by(|a, b| a.area.left.total_cmp(&b.area.left));
    let mut rows: Vec<CardRow> = Vec::new();
    for index in indices {
        let continues = |last: &CardIndex| {
            let height = last.area.height().max(index.area.height());
            (last.area.height() - index.area.height()).abs() <= HEIGHT_TOLERANCE * height
                && (last.area.top - index.area.top).abs() <= LEVEL_TOLERANCE * height
                && index.area.left - last.area.left <= MAX_PITCH * height
        };
        match rows.iter_mut().find(|row| row.0.last().is_some_and(continues)) {
            Some(row) => row.0.push(index),
            None => rows.push(CardRow(vec![index])),
        }
    }
    let cards = |row: &CardRow| row.0.iter().filter_map(CardIndex::card).count();
    rows.sort_by(|a, b| cards(b).cmp(&cards(a)).then(a.area().top.total_cmp(&b.area().top)));
    rows
}

impl CardRow {
    /// The union of its ranks' boxes.
    pub fn area(&self) -> Rect {
        self.0.iter().map(|index| index.area).reduce(Rect::union).unwrap_or_default()
    }

    /// The approximate area of its cards, down to where chips can lie on them.
    pub fn faces(&self) -> Rect {
        let (area, height) = (self.area(), self.area().height());
        Rect {
            right: area.right + height,
            bottom: area.bottom + height.min(SYMBOL_HEIGHT),
            ..area.inflate(0.2 * height, 0.2 * height)
        }
    }

    /// Whether at least one rank has a suit, and so is not merely a letter on white.
    pub fn has_card(&self) -> bool {
        self.0.iter().any(|index| index.card().is_some())
    }

    /// Its cards, if all have a suit, on the same side of the rank.
    fn collect_cards(&self) -> Option<Scored<Vec<Card>>> {
        let side = |index: &CardIndex| index.suit.map(|suit| suit.value.1);
        let cards: Vec<_> = self.0.iter().map(CardIndex::card).collect::<Option<_>>()?;
        let confidence = cards.iter().map(|card| card.confidence).fold(1.0, f32::min);
        (self.0.windows(2).all(|pair| side(&pair[0]) == side(&pair[1])))
            .then(|| Scored { value: cards.iter().map(|card| card.value).collect(), confidence })
    }

    pub fn as_hole_cards(&self) -> HoleObservation {
        let pair = self.collect_cards().and_then(|cards| {
            Some(Scored {
                value: HoleCards::from_slice(&cards.value)?,
                confidence: cards.confidence,
            })
        });
        pair.map_or(HoleObservation::Illegible, HoleObservation::FaceUp)
    }

    /// The mean distance between adjacent ranks.
    pub fn pitch(&self) -> f32 {
        let centres = self.0.first().zip(self.0.last());
        let span =
            centres.map_or(0.0, |(first, last)| last.area.centre().x - first.area.centre().x);
        span / self.0.len().saturating_sub(1).max(1) as f32
    }

    /// Its cards, if they fill the first slots of a board centred on `axis`, and the next slot
    /// `is_vacant`.
    pub fn as_board(
        &self,
        axis: f32,
        is_vacant: impl Fn(Rect) -> bool,
    ) -> Option<Scored<Vec<Card>>> {
        let (count, pitch, first) = (self.0.len(), self.pitch(), self.0.first()?.area);
        let is_even = self.0.windows(2).all(|pair| {
            (pair[1].area.centre().x - pair[0].area.centre().x - pitch).abs()
                <= PITCH_TOLERANCE * pitch
        });
        let first_slot = ((first.centre().x - axis) / pitch + 2.0 + RANK_OFFSET).round();
        let get_slot = |number: f32| {
            let centre = Point::new(first.centre().x + (number + 0.1) * pitch, first.centre().y);
            Rect::from_centre(centre, 0.5 * pitch, first.height())
        };
        // Some clients centre the dealt cards.
        let starts_right = first_slot == 0.0
            || (count < BOARD_SLOT_COUNT && is_vacant(get_slot(-1.0)) && {
                let middle = first.centre().x + ((count - 1) as f32 / 2.0 + RANK_OFFSET) * pitch;
                (middle - axis).abs() < 0.3 * pitch
            });
        let ends_right = count == BOARD_SLOT_COUNT || is_vacant(get_slot(count as f32));
        ((3..=BOARD_SLOT_COUNT).contains(&count) && is_even && starts_right && ends_right)
            .then(|| self.collect_cards())?
    }
}
