//! Formats a record as a PokerStars hand history, without the lines that the parser ignores.

use std::fmt::{self, Display, Formatter};

use poker::hand::{Action, Limit, Move, Post, ReplayEvent, Street};
use poker::{Amount, Card};

use crate::record::{CURRENCIES, GameKind, HandRecord};

/// Displays an amount without digit grouping: `1550` or `2.09`.
pub(crate) struct PlainAmount(pub Amount);

impl Display for PlainAmount {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.0.hundredths() / 100, self.0.hundredths() % 100) {
            (whole, 0) => write!(f, "{whole}"),
            (whole, cents) => write!(f, "{whole}.{cents:02}"),
        }
    }
}

/// Displays an amount after an optional currency symbol.
struct Money(Option<char>, Amount);

impl Display for Money {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|sign| sign.fmt(f))?;
        PlainAmount(self.1).fmt(f)
    }
}

/// Formats the hand so that [`crate::parse`] returns an equal record.
impl Display for HandRecord {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_header(f)?;
        self.write_seats(f)?;
        self.write_actions(f)?;
        self.write_result(f)
    }
}

impl HandRecord {
    fn format_money(&self, amount: Amount) -> Money {
        let currency = CURRENCIES.iter().find(|&&(code, _)| Some(code) == self.table.currency);
        Money(currency.map(|&(_, sign)| sign), amount)
    }

    fn write_header(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let stakes = self.hand.stakes();
        let table = &self.table;
        let (limit, small, big) = match stakes.limit {
            Limit::No => ("No Limit", stakes.small_blind, stakes.big_blind),
            Limit::Pot => ("Pot Limit", stakes.small_blind, stakes.big_blind),
            Limit::Fixed => ("Limit", stakes.big_blind, stakes.big_blind + stakes.big_blind),
        };
        write!(f, "PokerStars Hand #{}: ", self.id)?;
        table.tournament.iter().try_for_each(|number| write!(f, "Tournament #{number},"))?;
        write!(f, " Hold'em {limit} ({}/{}", self.format_money(small), self.format_money(big))?;
        table.currency.iter().try_for_each(|code| write!(f, " {code}"))?;
        writeln!(f, ") - {} UTC", self.time.to_timestamp().strftime("%Y/%m/%d %H:%M:%S"))?;
        let is_real = matches!(table.kind, GameKind::Cash | GameKind::Tournament);
        let play = if is_real { "" } else { " (Play Money)" };
        let button = table.button + 1;
        writeln!(f, "Table '{}' {}-max{play} Seat #{button} is the button", table.name, table.seats)
    }

    /// Returns the players' indices, sorted by seat.
    fn sort_by_seat(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.participants.len()).collect();
        order.sort_by_key(|&index| self.hand.players()[index].seat);
        order
    }

    fn write_seats(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for index in self.sort_by_seat() {
            let player = &self.hand.players()[index];
            let participant = &self.participants[index];
            let status = if participant.is_sitting_out { " is sitting out" } else { "" };
            let stack = self.format_money(player.starting_stack);
            writeln!(
                f,
                "Seat {}: {} ({stack} in chips){status}",
                player.seat + 1,
                participant.name
            )?;
        }
        (self.not_dealt_in.iter()).try_for_each(|(seat, name)| {
            writeln!(f, "Seat {}: {name} (0 in chips) out of hand", seat + 1)
        })
    }

    fn write_actions(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let run_prefix = if self.second_board.is_empty() { "" } else { "FIRST " };
        let mut replay = self.hand.replay();
        let mut are_hole_cards_written = false;
        loop {
            let is_posting =
                replay.peek_move().is_some_and(|next| matches!(next.action, Action::Post(..)));
            if !is_posting && !std::mem::replace(&mut are_hole_cards_written, true) {
                self.write_hole_cards(f)?;
            }
            let highest_bet = replay.hand().find_highest_bet();
            match replay.advance().map_err(|_| fmt::Error)? {
                Some(ReplayEvent::Move(entry)) => self.write_move(f, &entry, highest_bet)?,
                Some(ReplayEvent::Deal(street)) => {
                    write_street(f, run_prefix, street, self.hand.board())?
                }
                Some(ReplayEvent::BetsCollected { uncalled: Some((index, amount)) }) => {
                    let name = &self.participants[index].name;
                    writeln!(f, "Uncalled bet ({}) returned to {name}", self.format_money(amount))?;
                }
                Some(ReplayEvent::BetsCollected { uncalled: None }) => {}
                None => break,
            }
        }
        if self.second_board.len() == Street::River.count_board_cards() {
            write_street(f, "SECOND ", Street::River, &self.second_board)?;
        }
        Ok(())
    }

    fn write_hole_cards(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "*** HOLE CARDS ***")?;
        if let Some(hero) = self.hero
            && let Some(cards) = self.hand.players()[hero].cards
        {
            writeln!(
                f,
                "Dealt to {} [{}]",
                self.participants[hero].name,
                Card::format_list(&cards)
            )?;
        }
        Ok(())
    }

    fn write_move(&self, f: &mut Formatter<'_>, entry: &Move, highest_bet: Amount) -> fmt::Result {
        write!(f, "{}: ", self.participants[entry.player].name)?;
        match entry.action {
            Action::Post(post, amount) => {
                let post_name = match post {
                    Post::Ante => "the ante",
                    Post::SmallBlind | Post::DeadBlind => "small blind",
                    Post::BigBlind => "big blind",
                    Post::Straddle => "straddle",
                };
                write!(f, "posts {post_name} {}", self.format_money(amount))
            }
            Action::Fold => write!(f, "folds"),
            Action::Check => write!(f, "checks"),
            Action::Call(amount) => write!(f, "calls {}", self.format_money(amount)),
            Action::Bet(amount) => write!(f, "bets {}", self.format_money(amount)),
            Action::RaiseTo(total) => {
                let raise = self.format_money(total.saturating_sub(highest_bet));
                write!(f, "raises {raise} to {}", self.format_money(total))
            }
        }?;
        writeln!(f, "{}", if entry.is_all_in { " and is all-in" } else { "" })
    }

    fn write_result(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let zip_players = || self.hand.players().iter().zip(&self.participants);
        if self.hand.is_contested() {
            writeln!(f, "*** SHOW DOWN ***")?;
            for (player, participant) in zip_players().filter(|(player, _)| !player.has_folded) {
                match player.cards {
                    Some(cards) => {
                        writeln!(f, "{}: shows [{}]", participant.name, Card::format_list(&cards))?
                    }
                    None => writeln!(f, "{}: mucks hand", participant.name)?,
                }
            }
        }
        for (_, participant) in zip_players() {
            if participant.collected > Amount::ZERO {
                writeln!(
                    f,
                    "{} collected {} from pot",
                    participant.name,
                    self.format_money(participant.collected)
                )?;
            }
            if let Some(paid) = participant.cash_out {
                writeln!(
                    f,
                    "{} cashed out the hand for {}",
                    participant.name,
                    self.format_money(paid)
                )?;
            }
        }
        writeln!(f, "*** SUMMARY ***")?;
        writeln!(
            f,
            "Total pot {} | Rake {}",
            self.format_money(self.hand.compute_total_pot()),
            self.format_money(self.rake)
        )?;
        if !self.hand.board().is_empty() {
            writeln!(f, "Board [{}]", Card::format_list(self.hand.board()))?;
        }
        for index in self.sort_by_seat() {
            let player = &self.hand.players()[index];
            let participant = &self.participants[index];
            write!(f, "Seat {}: {} ", player.seat + 1, participant.name)?;
            match participant.collected {
                _ if player.has_folded => writeln!(f, "folded"),
                Amount::ZERO => writeln!(f, "lost"),
                won => writeln!(f, "collected ({})", self.format_money(won)),
            }?;
        }
        Ok(())
    }
}

fn write_street(f: &mut Formatter<'_>, run: &str, street: Street, board: &[Card]) -> fmt::Result {
    let (name, previous_count) = match street {
        Street::Turn => ("TURN", 3),
        Street::River => ("RIVER", 4),
        _ => return writeln!(f, "*** {run}FLOP *** [{}]", Card::format_list(&board[..3])),
    };
    writeln!(
        f,
        "*** {run}{name} *** [{}] [{}]",
        Card::format_list(&board[..previous_count]),
        board[previous_count]
    )
}
