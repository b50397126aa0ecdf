//! The practice table's hand histories, written as a client would.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use super::game::Game;
use super::players;
use super::step::Step;
use history::{GameKind, HandRecord, HandTime, TableInfo};
use poker::hand::Hand;

/// The table name, as in the window's title.
const TABLE: &str = "Railbird practice table";
/// Hero's earlier sessions: their count, the days between them, and the hands in each.
const EVENINGS: u32 = 12;
const DAYS_APART: u32 = 2;
const HANDS_EACH_EVENING: u32 = 200;
const SECONDS_EACH_HAND: u32 = 40;
const DAY: u32 = 24 * 60 * 60;
const EVENING: u32 = 19 * 60 * 60;
/// The last seat's player has only this many hands, so that some statistics show a small sample.
const NEWCOMER_HANDS: u64 = 14;
const FORMER_PLAYER: &str = "Nightjar";
const PAST_HANDS: u64 = (EVENINGS * HANDS_EACH_EVENING) as u64;

/// Writes the histories of one game into a directory.
pub struct Histories {
    directory: PathBuf,
}

impl Histories {
    /// `directory` must exist.
    pub fn new(directory: &Path) -> Self {
        Self { directory: directory.into() }
    }

    /// Appends the hand that `step` ends, if it ends one.
    pub fn append(&self, step: &Step) -> io::Result<()> {
        let Some(text) = step.history() else { return Ok(()) };
        let path = self.directory.join("today.txt");
        File::options().append(true).create(true).open(path)?.write_all(text.as_bytes())
    }

    /// Writes the hands of earlier sessions at a table of `seats` seats, the latest first.
    pub fn write_past(&self, seed: u64, seats: usize) -> io::Result<()> {
        let game = Game::with_seats(!seed, seats, 0).map(Game::with_styles);
        let mut hands = game.into_iter().flat_map(Game::into_hands);
        for evening in (0..EVENINGS).rev() {
            let days_ago = DAYS_APART * (EVENINGS - evening);
            let start = (now() / DAY).saturating_sub(days_ago) * DAY + EVENING;
            let text = |(number, hand)| {
                let id = u64::from(evening * HANDS_EACH_EVENING + number) + 1;
                let has_former = seats > 2 && id + NEWCOMER_HANDS <= PAST_HANDS;
                let name = |seat| match seat + 1 == seats && has_former {
                    true => FORMER_PLAYER,
                    false => players::get_name(seat, seat == 0),
                };
                record((id, start + number * SECONDS_EACH_HAND), hand, (0, seats), name)
                    .map(format_record)
            };
            let text: String = (0..HANDS_EACH_EVENING).zip(&mut hands).filter_map(text).collect();
            // Set the modification time before the rename, so that the file never appears recent.
            let temporary_path = self.directory.join("draft");
            fs::write(&temporary_path, text)?;
            let written = UNIX_EPOCH + Duration::from_secs(start.into());
            File::options().write(true).open(&temporary_path)?.set_modified(written)?;
            fs::rename(
                temporary_path,
                self.directory.join(format!("evening {}.txt", evening + 1)),
            )?;
        }
        Ok(())
    }
}

impl Step {
    /// The hand that this step ends, if it ends one, as hero's history has it.
    pub fn record(&self) -> Option<HandRecord> {
        let (hand, hero) = (self.finished.as_deref()?, self.table.hero_seat.read()??);
        let (id, seats) = (PAST_HANDS + 1 + self.hand as u64, self.table.seats.len());
        let name = |seat| self.names.get(seat).map_or("", String::as_str);
        record((id, now()), hand.clone(), (hero, seats), name)
    }

    /// Like [`Self::record`], as history text.
    pub fn history(&self) -> Option<String> {
        self.record().map(format_record)
    }
}

fn format_record(record: HandRecord) -> String {
    format!("{record}\n\n")
}

fn record<'name>(
    (id, seconds): (u64, u32),
    hand: Hand,
    (hero, seats): (usize, usize),
    name: impl Fn(usize) -> &'name str,
) -> Option<HandRecord> {
    let table = TableInfo {
        name: TABLE.into(),
        seats,
        button: hand.players().last()?.seat,
        kind: GameKind::PlayMoney,
        currency: None,
        tournament: None,
    };
    let time = HandTime::from_seconds(seconds);
    HandRecord::from_finished_hand((id, time), table, hand, hero, |seat| name(seat).into()).ok()
}

fn now() -> u32 {
    UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs().try_into().unwrap_or(u32::MAX))
}
