//! `railbird equity`.

use std::str::FromStr;

use super::{Failure, print_json, print_line};
use poker::Card;
use poker::equity::{Matchup, Odds, Opponent, Range, RangeError, Spot};
use poker::holding::HandDescription;
use tracker::metrics::phrases;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Your two cards, such as AsQs, or a range, such as "TT+, AK" or 15%
    #[arg(long, value_name = "RANGE")]
    hero: String,
    /// Three to five cards, such as 9h5d6d
    #[arg(long, value_name = "CARDS")]
    board: Option<String>,
    /// Cards that nobody holds and that cannot come, such as AhKd
    #[arg(long, value_name = "CARDS")]
    dead: Option<String>,
    /// One for each opponent: random, two cards, or a range such as "QQ+, AKs, AQs:0.5"
    #[arg(long, value_name = "RANGE", default_value = "random")]
    vs: Vec<String>,
    /// The same seed gives the same sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

/// A label and its text.
type Row = (&'static str, String);

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let hero =
        parse_hero(&args.hero).map_err(|error| Failure::usage(format!("--hero: {error}")))?;
    let parse_cards = |flag, text: &Option<String>| {
        Card::parse_list(text.as_deref().unwrap_or_default())
            .map_err(|error| Failure::usage(format!("{flag}: {error}")))
    };
    let board = parse_cards("--board", &args.board)?;
    let dead = parse_cards("--dead", &args.dead)?;
    let opponents: Vec<Opponent> = parse_opponents(&args.vs)?;
    let odds = match &hero {
        &Hero::Hand(hero) => {
            let spot = Spot { hero, board: board.clone(), opponents: opponents.clone() };
            spot.compute_odds_with_dead_cards(&dead, args.seed, &|| false)
        }
        Hero::Range(range) => {
            let ranges = [vec![range.clone()], parse_opponents(&args.vs)?].concat();
            Matchup { ranges, board: board.clone(), dead: dead.clone() }
                .compute_odds(args.seed, &|| false)
        }
    };
    let odds = odds.map_err(Failure::usage)?;
    if args.json {
        return print_json(&odds);
    }
    print_line(format_with_odds(describe_spot(&hero, &board, &dead, &opponents), odds))
}

enum Hero {
    Hand([Card; 2]),
    Range(Range),
}

/// Parses a hand or a range. If `text` is neither, the error is that of the form which it resembles
/// more.
fn parse_hero(text: &str) -> Result<Hero, String> {
    /// The number of letters and digits in `10s10h`.
    const MAX_HAND_LENGTH: usize = 6;
    let starts_with_card =
        || text.char_indices().any(|(end, _)| text[..end].parse::<Card>().is_ok());
    let is_short =
        text.chars().filter(|symbol| symbol.is_alphanumeric()).count() <= MAX_HAND_LENGTH;
    match (Card::parse_list(text).as_deref(), text.parse::<Range>()) {
        (Ok(&[first, second]), _) => Ok(Hero::Hand([first, second])),
        (_, Ok(range)) => {
            Ok(range.as_single_hand().copied().map_or(Hero::Range(range), Hero::Hand))
        }
        (Ok(cards), _) => {
            Err(format!("a Hold'em hand has 2 cards, but this one has {}", cards.len()))
        }
        (Err(error), _) if is_short && starts_with_card() => Err(error.to_string()),
        (_, Err(error)) => Err(error.to_string()),
    }
}

fn parse_opponents<T: FromStr<Err = RangeError>>(texts: &[String]) -> Result<Vec<T>, Failure> {
    let parse = |(number, text): (usize, &String)| {
        text.parse().map_err(|error| Failure::usage(format!("--vs of opponent {number}: {error}")))
    };
    (1..).zip(texts).map(parse).collect()
}

fn describe_range(range: &Range, blockers: &[Card]) -> String {
    let total = range.hands().len();
    match total - range.classify_hands(&[], blockers).len() {
        0 => format!("a range of {total} hands"),
        blocked => format!("a range of {total} hands, {blocked} of them blocked"),
    }
}

fn describe_spot(hero: &Hero, board: &[Card], dead: &[Card], opponents: &[Opponent]) -> Vec<Row> {
    let shown = opponents.iter().flat_map(|opponent| match opponent {
        Opponent::Known(cards) => &cards[..],
        _ => &[],
    });
    let visible_cards: Vec<Card> = dead.iter().chain(shown).copied().collect();
    let mut blockers = [board, &visible_cards].concat();
    let (hero, outs) = match hero {
        Hero::Hand(cards) => {
            blockers.extend(cards);
            let description = HandDescription::new(*cards, board, &visible_cards);
            (format!("{}  ({description})", Card::format_list(cards)), description.outs)
        }
        Hero::Range(range) => (describe_range(range, &blockers), None),
    };
    let against = opponents.iter().map(|opponent| match opponent {
        Opponent::Random => "a random hand".to_owned(),
        Opponent::Range(range) => describe_range(range, &blockers),
        Opponent::Known(cards) => Card::format_list(cards),
    });
    let mut rows = vec![("Hero", hero)];
    let listed =
        [("Board", board), ("Dead", dead)].into_iter().filter(|(_, cards)| !cards.is_empty());
    rows.extend(listed.map(|(label, cards)| (label, Card::format_list(cards))));
    if let Some(outs) = outs
        && let Some(probabilities) = phrases::describe_outs(&outs).first()
    {
        rows.push(("Outs", format!("{}  ({probabilities})", Card::format_list(&outs.cards))));
    }
    rows.extend(against.map(|opponent| ("Against", opponent)));
    rows
}

fn format_with_odds(mut rows: Vec<Row>, odds: Odds) -> String {
    let method = match odds.exact {
        true => "exact".to_owned(),
        false => format!("sampled, standard error {}", format_percent(odds.stderr).trim_start()),
    };
    rows.push(("Equity", format!("{}  ({method})", format_percent(odds.equity))));
    rows.extend([("Win", format_percent(odds.win)), ("Tie", format_percent(odds.tie))]);
    rows.iter().map(|(label, text)| format!("{label:8} {text}")).collect::<Vec<_>>().join("\n")
}

fn format_percent(fraction: f64) -> String {
    format!("{:5.2}%", 100.0 * fraction)
}
