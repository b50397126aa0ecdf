//! PHH, the open format for hands that pokerkit replays.
//!
//! PHH has no pot-limit Hold'em, dead blinds or second boards. Pot limit is written as no limit, a
//! dead blind as an ante, and a second board under a user-defined key.

use std::fmt::{self, Display, Formatter};

use jiff::tz::Offset;
use poker::hand::{Action, Limit, Player, Post, ReplayEvent, Street};
use poker::{Amount, Card};

use crate::record::HandRecord;
use crate::write::PlainAmount;

/// Displays a hand as the TOML of a `.phh` file. A `.phhs` file has one such table for each hand.
pub struct Phh<'a>(pub &'a HandRecord);

impl Display for Phh<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(record) = self;
        let players = record.hand.players();
        let stakes = record.hand.stakes();
        let big_blind = PlainAmount(stakes.big_blind);
        if stakes.limit == Limit::Fixed {
            let big_bet = PlainAmount(stakes.big_blind + stakes.big_blind);
            writeln!(f, "variant = \"FT\"\nsmall_bet = {big_blind}\nbig_bet = {big_bet}")?;
        } else {
            writeln!(f, "variant = \"NT\"\nmin_bet = {big_blind}")?;
        }
        write_forced_bets(f, record)?;
        write_array(
            f,
            "starting_stacks",
            players.iter().map(|player| PlainAmount(player.starting_stack)),
        )?;
        write_array(
            f,
            "actions",
            format_actions(record)?.iter().map(|action| quote_string(action)),
        )?;
        writeln!(f, "venue = \"PokerStars\"\nhand = {}", record.id)?;
        let utc = Offset::UTC.to_datetime(record.time.to_timestamp());
        writeln!(f, "year = {}\nmonth = {}\nday = {}", utc.year(), utc.month(), utc.day())?;
        writeln!(f, "time = {}\ntime_zone = \"UTC\"", utc.time())?;
        writeln!(
            f,
            "table = {}\nseat_count = {}",
            quote_string(&record.table.name),
            record.table.seats
        )?;
        write_array(f, "seats", players.iter().map(|player| player.seat + 1))?;
        write_array(
            f,
            "players",
            record.participants.iter().map(|player| quote_string(&player.name)),
        )?;
        write_array(
            f,
            "winnings",
            record.participants.iter().map(|player| PlainAmount(player.collected)),
        )?;
        write_array(
            f,
            "finishing_stacks",
            (0..players.len()).map(|index| PlainAmount(record.compute_finishing_stack(index))),
        )?;
        if let Some(currency) = record.table.currency {
            writeln!(f, "currency = {}", quote_string(currency))?;
        }
        if stakes.limit == Limit::Pot {
            writeln!(f, "_limit = \"pot\"")?;
        }
        if !record.second_board.is_empty() {
            writeln!(f, "_second_board = \"{}\"", join_cards(&record.second_board))?;
        }
        writeln!(f, "_rake = {}", PlainAmount(record.rake))
    }
}

fn write_forced_bets(f: &mut Formatter<'_>, record: &HandRecord) -> fmt::Result {
    let count = record.participants.len();
    let stakes = record.hand.stakes();
    let mut antes = vec![Amount::ZERO; count];
    let mut blinds = vec!["0".to_owned(); count];
    let mut is_big_blind_posted = false;
    let mut has_dead_blind = false;
    for entry in record.hand.moves() {
        let Action::Post(post, amount) = entry.action else { break };
        let blind = &mut blinds[entry.player];
        match post {
            Post::Ante | Post::DeadBlind => antes[entry.player] += amount,
            // A negative blind does not affect the order of action.
            Post::BigBlind if is_big_blind_posted => *blind = format!("-{}", PlainAmount(amount)),
            // pokerkit caps the blind at the player's stack.
            Post::BigBlind if entry.is_all_in => *blind = PlainAmount(stakes.big_blind).to_string(),
            _ => *blind = PlainAmount(amount).to_string(),
        }
        is_big_blind_posted |= post == Post::BigBlind;
        has_dead_blind |= post == Post::DeadBlind;
    }
    // Heads-up, PHH lists the button's forced bets first.
    if count == 2 {
        antes.reverse();
        blinds.reverse();
    }
    // With trimming, a player wins at most their own ante from each opponent.
    writeln!(f, "ante_trimming_status = {}", !has_dead_blind && !antes.contains(&Amount::ZERO))?;
    write_array(f, "antes", antes.into_iter().map(PlainAmount))?;
    write_array(f, "blinds_or_straddles", blinds)
}

fn format_actions(record: &HandRecord) -> Result<Vec<String>, fmt::Error> {
    let hand = &record.hand;
    let number_players = || (1..).zip(hand.players());
    let mut actions: Vec<_> = number_players()
        .map(|(number, player)| {
            let cards = player.cards.map_or("????".into(), |cards| join_cards(&cards));
            format!("d dh p{number} {cards}")
        })
        .collect();
    // Cards are shown after the last betting round, even if the board is incomplete.
    let last_action_street = hand.moves().last().map_or(Street::Preflop, |last| last.street);
    let showdown_street = if hand.has_betting() { Street::River } else { last_action_street };
    let mut street = Street::Preflop;
    let mut replay = hand.replay();
    while let Some(event) = replay.advance().map_err(|_| fmt::Error)? {
        match event {
            ReplayEvent::Deal(next_street) => {
                let new_cards = &replay.hand().board()[street.count_board_cards()..];
                actions.push(format!("d db {}", join_cards(new_cards)));
                street = next_street;
            }
            ReplayEvent::Move(entry) => {
                let action = match entry.action {
                    Action::Post(..) => continue,
                    Action::Fold if hand.players()[entry.player].stack == Amount::ZERO => continue,
                    Action::Fold => "f".into(),
                    Action::Check | Action::Call(_) => "cc".into(),
                    Action::Bet(total) | Action::RaiseTo(total) => {
                        format!("cbr {}", PlainAmount(total))
                    }
                };
                actions.push(format!("p{} {action}", entry.player + 1));
            }
            ReplayEvent::BetsCollected { .. }
                if street == showdown_street && hand.is_contested() =>
            {
                let live_players = number_players().filter(|(_, player)| !player.has_folded);
                actions.extend(live_players.filter_map(|(number, player)| {
                    Some(format!("p{number} sm {}", join_cards(&player.cards?)))
                }));
            }
            ReplayEvent::BetsCollected { .. } => {}
        }
    }
    // The site folds an all-in player who is sitting out, which PHH can express only as a muck.
    let has_mucked = |player: &Player| match player.has_folded {
        true => player.stack == Amount::ZERO,
        false => player.cards.is_none() && hand.is_contested(),
    };
    let mucking_players = number_players().filter(|(_, player)| has_mucked(player));
    actions.extend(mucking_players.map(|(number, _)| format!("p{number} sm")));
    Ok(actions)
}

fn join_cards(cards: &[Card]) -> String {
    cards.iter().map(Card::to_string).collect()
}

/// A JSON string is a valid TOML string once U+007F is escaped.
fn quote_string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

fn write_array(
    f: &mut Formatter<'_>,
    key: &str,
    items: impl IntoIterator<Item: Display>,
) -> fmt::Result {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    writeln!(f, "{key} = [{}]", items.join(", "))
}
