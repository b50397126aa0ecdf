//! `railbird hands`: lists the stored or the rejected hands, one line each.

use history::export::HandReport;
use history::{HandRecord, HandStore, RejectedHand};
use poker::Card;
use support::console::{Failure, print_json, print_line};

use super::options::{DatabaseArgs, Filters};

/// The number of rejected hands that are loaded at a time.
const REJECTED_PAGE_LENGTH: usize = 1000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print one line of JSON for each hand
    #[arg(long)]
    json: bool,
    /// List the hands that could not be imported, with file, line and cause
    #[arg(long, conflicts_with_all = ["from", "to", "big_blind", "kind", "size"])]
    rejected: bool,
    #[command(flatten)]
    database: DatabaseArgs,
    #[command(flatten)]
    filters: Filters,
}

pub(crate) fn run(args: &Args) -> Result<(), Failure> {
    let filter = args.filters.to_filter()?;
    let store = args.database.open()?;
    if args.rejected {
        return print_rejected_hands(&store, args.json);
    }
    for id in store.find_hand_ids(&filter).map_err(Failure::input)? {
        match store.find_hand(id).map_err(Failure::input)? {
            Some((record, _)) if args.json => print_json(&HandReport::from(&record))?,
            Some((record, _)) => print_line(describe_hand(&record))?,
            None => log::warn!("{}", history::StoreError::RemovedHand(id)),
        }
    }
    Ok(())
}

fn print_rejected_hands(store: &HandStore, is_json: bool) -> Result<(), Failure> {
    let mut printed_count = 0;
    loop {
        let hands = store
            .list_rejected_hands(printed_count, REJECTED_PAGE_LENGTH)
            .map_err(Failure::input)?;
        for hand in &hands {
            if is_json { print_json(hand) } else { print_line(describe_rejected_hand(hand)) }?;
        }
        printed_count += hands.len();
        if printed_count == 0 && !is_json {
            return print_line("No hands were rejected.");
        } else if hands.len() < REJECTED_PAGE_LENGTH {
            return Ok(());
        }
    }
}

fn describe_rejected_hand(hand: &RejectedHand) -> String {
    let location = match hand.file.as_ref().zip(hand.line) {
        Some((file, line)) => format!("{file}:{line}"),
        None => "stored earlier".into(),
    };
    let number = hand.id.as_ref().map(|id| format!(" #{id}:")).unwrap_or_default();
    format!("{location}:{number} {}", hand.cause).replace(char::is_control, " ")
}

fn describe_hand(record: &HandRecord) -> String {
    let hand = &record.hand;
    let stakes = hand.stakes();
    let unit = record.table.currency.unwrap_or("chips");
    let blinds = format!("{}/{} {unit}", stakes.small_blind, stakes.big_blind);
    let cards = record.hero.and_then(|hero| hand.players()[hero].cards);
    let net = record.hero.map(|hero| format!("{:+}", record.compute_net(hero) as f64 / 100.0));
    format!(
        "#{:<13} {}  {blinds:<16} {:<5}  {:<14}  pot {:<9} {:>9}  {}",
        record.id,
        record.time,
        cards.map(|cards| Card::format_list(&cards)).unwrap_or_default(),
        Card::format_list(hand.board()),
        hand.compute_total_pot(),
        net.unwrap_or_default(),
        record.table.name.replace(char::is_control, " "),
    )
}
