//! Reads every region of a located table with templates.

use super::bet::{self, LayoutLabels, ZoneLabels};
use super::dealer_button::DealerButtonReader;
use super::stack::{self, PlateReader};
use super::table_image::{CARD_STRIDE, TEXT_STRIDE, TableImage};
use super::{action_buttons, cards, pot};
use crate::observation::{
    Bet, HoleObservation, Label, Observation, Plate, Pot, SeatObservation, Stack, Wagers,
};
use crate::profile::{Layout, Pins, SeatRegions};
use crate::scored::Scored;
use crate::validation::elect_number_format;
use poker::{Card, FieldId, SeatField};
use vision::{Rect, Result, ZoneCache};

/// Serves one location, and reads a region again only when its pixels have changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct RegionReader {
    plates: PlateReader,
    holes: ZoneCache<HoleObservation>,
    board: ZoneCache<Option<Scored<Vec<Card>>>>,
    pot: ZoneCache<Pot>,
    labels: ZoneCache<ZoneLabels>,
    dealer_button: DealerButtonReader,
    action_buttons: ZoneCache<Option<Scored<bool>>>,
}

impl RegionReader {
    pub fn read_regions(
        &mut self,
        image: TableImage,
        layout: &Layout,
        pins: &Pins,
    ) -> Result<Observation> {
        let (viewport, skin) = (image.viewport, image.skin);
        let (mut seats, mut bets, mut in_bet_zones) = (Vec::new(), Vec::new(), Vec::new());
        for (index, regions) in layout.seats.iter().enumerate() {
            seats.push(self.read_seat(image, index, regions)?);
            let labels =
                self.read_labels(image, Some(FieldId::Seat(index, SeatField::Bet)), regions.bet)?;
            bets.push(Bet {
                has_known_position: regions.chips.is_some(),
                has_no_chips: !labels.has_digits
                    && regions.chips.is_some_and(|chips| image.has_no_chips(chips)),
                ..Bet::default()
            });
            in_bet_zones.extend(labels.amounts);
        }
        // A large zone overlaps the plates, whose names and stacks are not bets.
        in_bet_zones.retain(|label| {
            !layout
                .seats
                .iter()
                .any(|regions| image.get_plate_area(regions.plate).contains(label.area.centre()))
        });
        // If no plate counts as lit, the theme is darker than its skin states, and dimming is no evidence.
        if !seats.iter().any(|seat| matches!(seat.plate, Plate::Taken { is_lit: true, .. })) {
            seats.iter_mut().for_each(|seat| seat.plate.mark_lit());
        }
        let in_pile_zones = self.read_piles(image, &seats)?;
        image.trace_region(Some(FieldId::Board), skin.cards.board);
        let board = self.board.get_or_read(viewport, skin.cards.board, CARD_STRIDE, |patch| {
            cards::read_board(image, patch)
        })?;
        image.trace_region(Some(FieldId::Pot), skin.labels.pot);
        let pot = self.pot.get_or_read(viewport, skin.labels.pot, TEXT_STRIDE, |patch| {
            pot::read_pot(image, patch)
        })?;
        let dealer = self.dealer_button.find_dealer(image, layout, &seats)?;
        let zone = action_buttons::get_search_zone(image);
        image.trace_region(Some(FieldId::HeroTurn), zone);
        let action_buttons =
            self.action_buttons.get_or_read(viewport, zone, action_buttons::STRIDE, |patch| {
                action_buttons::detect_action_buttons(image, patch)
            })?;

        let format = elect_number_format(&seats, pot, &in_pile_zones, pins);
        let mut wagers =
            Wagers { piles: Vec::new(), has_no_pile: image.has_no_chips(skin.labels.pile), bets };
        LayoutLabels { layout, seats: &seats, in_pile_zones, in_bet_zones }.assign_owners(
            &mut wagers,
            pot,
            &format,
        );
        Ok(Observation {
            seats,
            has_unknown_seat_count: false,
            board,
            pot,
            wagers,
            dealer,
            action_buttons,
        })
    }

    fn read_seat(
        &mut self,
        image: TableImage,
        index: usize,
        regions: &SeatRegions,
    ) -> Result<SeatObservation> {
        image.trace_region(
            Some(FieldId::Seat(index, SeatField::Stack)),
            stack::get_stack_area(image, regions),
        );
        let plate = self.plates.read(image, regions)?;
        let zone = image.get_cards_zone(regions).union(image.get_backs_zone(regions));
        image.trace_region(Some(FieldId::Seat(index, SeatField::Cards)), zone);
        let hole = self.holes.get_or_read(image.viewport, zone, CARD_STRIDE, |patch| {
            cards::read_hole_cards(image, patch, regions)
        })?;
        let mut seat = SeatObservation { plate, hole };
        // Colour alone cannot distinguish backs from a background image, so a lit plate must confirm them.
        let is_by_colour = image.iter_decks().next().is_none();
        let is_confirmed = matches!(plate, Plate::Taken { is_lit: true, .. } | Plate::Marked(_));
        if is_by_colour && !is_confirmed && matches!(hole, HoleObservation::FaceDown) {
            seat.hole = HoleObservation::Occluded;
            seat.plate.mark_lit();
        }
        Ok(seat)
    }

    fn read_piles(&mut self, image: TableImage, seats: &[SeatObservation]) -> Result<Vec<Label>> {
        let mut piles = self.read_labels(image, None, image.skin.labels.pile_label)?.amounts;
        // Side pots arise only when a player is all in, and then a word replaces that stack.
        let may_be_all_in = |seat: &SeatObservation| {
            !matches!(seat.hole, HoleObservation::Bare)
                && !matches!(
                    seat.plate,
                    Plate::Taken { stack: Stack::Amount(_), .. } | Plate::Marked(_)
                )
        };
        if seats.iter().any(may_be_all_in) {
            piles.extend(self.read_labels(image, None, image.skin.labels.side_pot_labels)?.amounts);
        }
        Ok(piles)
    }

    fn read_labels(
        &mut self,
        image: TableImage,
        field: Option<FieldId>,
        zone: Rect,
    ) -> Result<ZoneLabels> {
        // A layout's zones suit the default font, and a skin can have a larger one.
        let missing_height = 2.0 * image.skin.fonts.labels.digit_height - zone.height();
        let zone = zone.inflate(0.0, (missing_height / 2.0 - 1.0).max(0.0));
        image.trace_region(field, zone);
        self.labels
            .get_or_read(image.viewport, zone, TEXT_STRIDE, |patch| bet::read_labels(image, patch))
    }
}
