//! Parses the text of one hand into a [`HandRecord`].
//!
//! `sections` parses the lines. This module applies them to a [`Hand`], and checks the amounts.

mod events;
mod header;
mod rejection;
mod sections;
mod timestamp;
mod tokens;

use events::{LineEvent, PlayerEvent};
use poker::hand::{Action, Hand, HandError, Limit, Player, Post};
use poker::{Amount, Card};
pub use rejection::Rejection;
use sections::Sections;

use crate::record::{HandRecord, Participant};
use crate::split::parse_hand_number;

/// Parses the hand at the start of `text`. Returns it with the remaining text.
pub fn parse_hand(text: &str) -> Result<(HandRecord, &str), Rejection> {
    let parsed = parse_hand_number(text).ok_or(Rejection::NoHand).and_then(|(id, rest)| {
        let sections = Sections::parse(rest)?;
        Ok((build_record(id, &sections)?, sections.rest))
    });
    parsed.map_err(|cause| match cause {
        _ if is_translated(text) => Rejection::OtherLanguage,
        Rejection::NoHand if text.contains("*** HOLE CARDS ***") => Rejection::UnknownHeader,
        cause => cause,
    })
}

/// Every translation keeps the site's name and the asterisks around a street's name.
fn is_translated(text: &str) -> bool {
    let has_street = text.contains("\n*** ") || text.contains("\r*** ");
    has_street && text.contains("PokerStars") && !text.contains(" in chips")
}

fn build_record(id: u64, sections: &Sections) -> Result<HandRecord, Rejection> {
    let Sections { header, table, seats, events, .. } = sections;
    let has_event = |line| {
        events.iter().any(|event| matches!(event, LineEvent::Player(player, _) if *player == line))
    };
    let (mut dealt_in, absent): (Vec<_>, Vec<_>) =
        (0..seats.len()).partition(|&line| has_event(line));
    if sections.seats_in_summary < dealt_in.len() {
        return Err(Rejection::CutOff);
    }
    dealt_in.sort_by_key(|&line| (seats[line].seat <= table.button, seats[line].seat));
    let lines = || dealt_in.iter().map(|&line| &seats[line]);
    let mut stakes = header.stakes;
    if stakes.limit == Limit::Fixed {
        stakes.small_blind = find_posted_small_blind(sections).unwrap_or(stakes.small_blind);
    }
    let players = lines().map(|line| Player::new(line.seat, line.stack, None));
    let participants = lines().map(|line| Participant {
        name: line.name.to_owned(),
        is_sitting_out: line.is_sitting_out,
        collected: Amount::ZERO,
        cash_out: None,
    });
    let absent = absent.into_iter().filter(|_| table.tournament.is_some());
    let record = HandRecord {
        id,
        time: header.time,
        table: table.clone(),
        hand: Hand::new(stakes, players.collect())?,
        participants: participants.collect(),
        not_dealt_in: absent.map(|line| (seats[line].seat, seats[line].name.to_owned())).collect(),
        hero: None,
        second_board: Vec::new(),
        rake: sections.rake,
    };
    let mut builder = RecordBuilder {
        uncalled: vec![UncalledBets::default(); dealt_in.len()],
        hole_cards: Vec::new(),
        record,
    };
    for event in events {
        match event {
            LineEvent::Player(line, event) => {
                let index = dealt_in.iter().position(|seat_line| seat_line == line);
                builder.apply_event(index.ok_or(HandError::NotInHand)?, event)?;
            }
            LineEvent::Board(board) => builder.deal_board(board)?,
            LineEvent::SecondBoard(board) => builder.record.second_board.clone_from(board),
        }
    }
    builder.finish(sections.total_pot)
}

/// Returns the posted small blind, unless it put its player all-in.
fn find_posted_small_blind(sections: &Sections) -> Option<Amount> {
    sections.events.iter().find_map(|event| match *event {
        LineEvent::Player(line, PlayerEvent::Act(Action::Post(Post::SmallBlind, posted))) => {
            (posted < sections.seats[line].stack).then_some(posted)
        }
        _ => None,
    })
}

/// A player's uncalled bets, as the rules compute them and as the history states them.
#[derive(Clone, Copy, Default)]
struct UncalledBets {
    by_rules: Amount,
    by_site: Amount,
}

/// Builds a record from the events of a hand.
struct RecordBuilder {
    record: HandRecord,
    uncalled: Vec<UncalledBets>,
    /// The known hole cards, each with its player's index.
    hole_cards: Vec<(usize, [Card; 2])>,
}

impl RecordBuilder {
    fn apply_event(&mut self, index: usize, event: &PlayerEvent) -> Result<(), Rejection> {
        let record = &mut self.record;
        match *event {
            // A small blind posted after the regular blinds is a missed, dead one.
            PlayerEvent::Act(Action::Post(Post::SmallBlind, posted))
                if record.find_poster(Post::SmallBlind).is_some()
                    || (record.find_poster(Post::BigBlind).is_some()
                        && record.participants.len() > 2) =>
            {
                record.hand.record_action(index, Action::Post(Post::DeadBlind, posted))?;
            }
            PlayerEvent::Act(action) => record.hand.record_action(index, action)?,
            PlayerEvent::PostBoth(posted) => {
                let live = posted.min(record.hand.stakes().big_blind);
                let dead = posted.saturating_sub(live);
                record.hand.record_action(index, Action::Post(Post::DeadBlind, dead))?;
                record.hand.record_action(index, Action::Post(Post::BigBlind, live))?;
            }
            PlayerEvent::Dealt(ref cards) => {
                let hole = cards[..].try_into().map_err(|_| Rejection::OtherGame)?;
                self.hole_cards.push((index, hole));
                record.hero.get_or_insert(index);
            }
            // Ignore a single shown card.
            PlayerEvent::Show(ref cards) => {
                if let Ok(hole) = cards[..].try_into() {
                    self.hole_cards.push((index, hole));
                }
            }
            PlayerEvent::Returned(amount) => self.uncalled[index].by_site += amount,
            PlayerEvent::Collect(amount) => record.participants[index].collected += amount,
            PlayerEvent::CashOut(amount) => {
                *record.participants[index].cash_out.get_or_insert_default() += amount;
            }
        }
        Ok(())
    }

    fn deal_board(&mut self, board: &[Card]) -> Result<(), Rejection> {
        self.collect_bets();
        let hand = &mut self.record.hand;
        let cause =
            Rejection::Malformed("board: expected the previous street's cards, then the new ones");
        Ok(hand.deal_street(board.strip_prefix(hand.board()).ok_or(cause)?)?)
    }

    fn collect_bets(&mut self) {
        if let Some((index, amount)) = self.record.hand.collect_bets() {
            self.uncalled[index].by_rules += amount;
        }
    }

    /// Checks the stated `total` pot against the bets and against the payouts.
    fn finish(mut self, total: Amount) -> Result<HandRecord, Rejection> {
        self.collect_bets();
        let Self { mut record, mut uncalled, hole_cards } = self;
        for (index, hole) in hole_cards {
            // No statistic depends on hole cards, so conflicting ones are left unknown.
            let _ = record.hand.set_cards(index, Some(hole));
        }
        let put_in = record.hand.compute_total_pot();
        // Old histories omit the line for an uncalled bet, or pay it out as part of the pot.
        if put_in == total && uncalled.iter().all(|bet| bet.by_site == Amount::ZERO) {
            uncalled.iter_mut().for_each(|bet| bet.by_site = bet.by_rules);
        }
        let by_rules: Amount = uncalled.iter().map(|bet| bet.by_rules).sum();
        if put_in + by_rules != total + uncalled.iter().map(|bet| bet.by_site).sum() {
            return Err(Rejection::WrongPot { put_in, total });
        }
        let paid =
            record.rake + record.participants.iter().map(|participant| participant.collected).sum();
        // The site keeps a pot that is won by a player who cashed out.
        let has_cash_out =
            record.participants.iter().any(|participant| participant.cash_out.is_some());
        if paid > total || (paid < total && !has_cash_out) {
            return Err(Rejection::WrongPayout { paid, total });
        }
        for (participant, uncalled) in record.participants.iter_mut().zip(uncalled) {
            let received = participant.collected + uncalled.by_site;
            if received < uncalled.by_rules {
                return Err(Rejection::WrongPot { put_in, total });
            }
            participant.collected = received.saturating_sub(uncalled.by_rules);
        }
        Ok(record)
    }
}
