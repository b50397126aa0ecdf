//! Parses a window's title into a [`TableTitle`].

use std::sync::LazyLock;

use regex::Regex;

use super::blinds::BlindPair;
use super::identity::{identify_window, is_viewer};
use super::title_text::{TitleText, normalise_title};
use crate::config::sites::Site;
use crate::config::title_format::TitleFormat;
use desktop::ProgramIdentity;
use history::{GameKind, HandRecord};
use poker::Blinds;

static CURRENCY_SYMBOL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\p{Sc}").expect("the pattern is valid"));

/// Everything that a window's title and program tell about its table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TableTitle {
    /// The site whose client owns the window. The lobby has one too.
    pub site: Option<&'static Site>,
    /// Whether the window is identified as a table of `site`.
    pub is_table: bool,
    /// Whether the title is that of a program that displays a file.
    pub is_viewer: bool,
    /// The title up to its stakes or tournament. It never holds the user's name.
    pub public_name: String,
    /// The user's name. It must not be logged or stored.
    pub login_name: Option<String>,
    /// The title without the login ending. It may hold the user's name in an unknown language.
    pub body: String,
    /// The candidates for a cash table's name in the hand histories.
    pub table_names: Vec<String>,
    pub is_tournament: bool,
    pub tournament: Option<TournamentTable>,
    /// `None` at a fixed-limit cash table, whose title gives the bet sizes.
    pub blinds: Option<Blinds>,
    /// `None` if the title does not tell, as for a tournament with no buy-in in its name.
    pub kind: Option<GameKind>,
    /// The name of the game, if it is not Hold'em.
    pub other_game: Option<String>,
}

/// A table of a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TournamentTable {
    pub id: u64,
    pub table_number: Option<u64>,
}

impl TableTitle {
    pub fn parse(raw_title: &str, program: &ProgramIdentity, format: &TitleFormat) -> Self {
        let title = normalise_title(raw_title);
        let text = TitleText::split(&title, format);
        let parts = split_table_parts(&text, format);
        let tournament_index = parts.iter().position(|part| format.tournament.0.is_match(part));
        // A tournament's name is the first part, and may look like blinds: `Hot 1/2 Price`.
        let stakes_range = tournament_index.map_or(0..parts.len(), |index| 1..index);
        let stakes = stakes_range
            .rev()
            .find_map(|index| Some((index, BlindPair::find(parts[index], format)?)));
        let stakes_index = stakes.as_ref().map(|&(index, _)| index);

        let client_window = identify_window(&text, stakes.is_some(), program, format);
        let groups = client_window.as_ref().and_then(|window| window.format_groups.as_ref());
        let get_group = |name| Some(groups?.name(name)?.as_str());
        let parse_group = |name| get_group(name)?.parse().ok();
        let tournament = match parse_group("tournament") {
            Some(id) => Some(TournamentTable { id, table_number: parse_group("table_number") }),
            None => tournament_index.and_then(|index| parse_tournament_part(parts[index])),
        };
        let is_tournament = tournament.is_some() || tournament_index.is_some();
        let has_blinds = is_tournament || !format.fixed_limit.0.is_match(text.body);
        Self {
            site: client_window.as_ref().map(|window| window.site),
            is_table: client_window.as_ref().is_some_and(|window| window.is_table),
            is_viewer: is_viewer(&text, format),
            public_name: build_public_name(text.public_prefix, format),
            login_name: text.login_name.filter(|name| !name.is_empty()).map(Into::into),
            body: text.body.into(),
            table_names: match get_group("table") {
                Some(name) => vec![name.into()],
                None => {
                    list_table_names(&parts[..stakes_index.map_or(1, |index| index + 1)], format)
                }
            },
            is_tournament,
            tournament,
            blinds: stakes.filter(|_| has_blinds).and_then(|(_, pair)| pair.to_blinds(format)),
            kind: stakes_index.and_then(|index| detect_game_kind(&parts, index, is_tournament)),
            other_game: find_other_game(&text, format),
        }
    }

    /// Returns the sentence that explains why a table of another game shows no equity.
    pub fn describe_other_game(&self) -> Option<String> {
        let game = self.other_game.as_ref()?;
        Some(format!("{game} has other odds than Hold'em, so no equity or hand name is shown."))
    }

    /// Whether the hand of `record` was played at this table, or in this Zoom pool.
    pub fn names_table_of(&self, record: &HandRecord) -> bool {
        let table = &record.table;
        if self.is_tournament || table.tournament.is_some() {
            let digits = table.name.rsplit(|character: char| !character.is_ascii_digit()).next();
            let table_number = digits.and_then(|digits| digits.parse().ok());
            return self.tournament.is_some_and(|tournament| {
                Some(tournament.id) == table.tournament
                    && tournament.table_number.is_none_or(|number| Some(number) == table_number)
            });
        }
        // A player's second window in a Zoom pool is titled `Halley #2`.
        let is_table_name = |name: &String| {
            name.strip_prefix(&table.name).is_some_and(|suffix| {
                suffix.is_empty()
                    || suffix.strip_prefix(" #").is_some_and(|digits| digits.parse::<u8>().is_ok())
            })
        };
        self.table_names.iter().any(is_table_name)
            && self.kind.is_none_or(|kind| kind == table.kind)
            && self.blinds.is_none_or(|blinds| blinds.big == record.hand.stakes().big_blind)
    }
}

/// Returns at least one part. An ending that may hold the user's name is included only if it alone
/// has the stakes or the tournament.
fn split_table_parts<'title>(text: &TitleText<'title>, format: &TitleFormat) -> Vec<&'title str> {
    let [public_parts, all_parts] = [text.public_prefix, text.body]
        .map(|text| Vec::from_iter(text.split(format.separator.0.as_str())));
    let is_only_in_ending = |pattern: &Regex| {
        let is_in = |parts: &[&str]| parts.iter().any(|part| pattern.is_match(part));
        is_in(&all_parts) && !is_in(&public_parts)
    };
    let needs_ending =
        is_only_in_ending(&format.stakes.0) || is_only_in_ending(&format.tournament.0);
    if needs_ending { all_parts } else { public_parts }
}

/// Keeps the parts up to the last one with the stakes or the tournament, or else the first part.
fn build_public_name(public_prefix: &str, format: &TitleFormat) -> String {
    let separator = format.separator.0.as_str();
    let parts: Vec<_> = public_prefix.split(separator).collect();
    let is_last =
        |part: &&str| format.stakes.0.is_match(part) || format.tournament.0.is_match(part);
    let name = parts[..=parts.iter().rposition(is_last).unwrap_or(0)].join(separator);
    if name.is_empty() { "untitled".into() } else { name }
}

/// Lists the runs of consecutive parts, because a table's name may contain the separator.
fn list_table_names(parts: &[&str], format: &TitleFormat) -> Vec<String> {
    const MAX_PART_COUNT: usize = 8;
    let parts = &parts[..parts.len().min(MAX_PART_COUNT)];
    let runs = (1..=parts.len()).flat_map(|length| parts.windows(length));
    runs.map(|run| run.join(&format.separator.0)).collect()
}

/// Parses a part such as `Tournament 3500000001 Table 12`.
fn parse_tournament_part(part: &str) -> Option<TournamentTable> {
    let mut numbers = part.rsplit([' ', ',']).filter_map(|word| word.parse().ok());
    let table_number = numbers.next();
    Some(TournamentTable { id: numbers.next()?, table_number })
}

fn detect_game_kind(parts: &[&str], stakes_index: usize, is_tournament: bool) -> Option<GameKind> {
    let has_currency = |part: &&str| CURRENCY_SYMBOL.is_match(part);
    if is_tournament {
        // Some clients write a tournament's blinds with a dollar sign, so only the buy-in counts.
        return parts[..stakes_index].iter().any(has_currency).then_some(GameKind::Tournament);
    }
    Some(if has_currency(&parts[stakes_index]) { GameKind::Cash } else { GameKind::PlayMoney })
}

fn find_other_game(text: &TitleText, format: &TitleFormat) -> Option<String> {
    let separator = format.separator.0.as_str();
    // `Some(None)` is Hold'em. The table's name precedes the game, so the last match decides.
    let find_game = |text: &str| {
        let mut parts = text.rsplit(separator).filter(|part| !format.table_name.0.is_match(part));
        parts.find_map(|part| {
            match format.other_games.iter().find(|game| game.pattern.0.is_match(part)) {
                Some(game) => Some(Some(game.name.clone())),
                None => format.holdem.0.is_match(part).then_some(None),
            }
        })
    };
    // The ending is either the game or the user's name, so it counts only if the game is missing.
    let prefix = text.public_prefix;
    let is_prefix_enough = prefix.split(separator).any(|part| format.tournament.0.is_match(part))
        || prefix.split_once(separator).is_some_and(|(_, rest)| find_game(rest).is_some());
    find_game(if is_prefix_enough { prefix } else { text.body }).flatten()
}
