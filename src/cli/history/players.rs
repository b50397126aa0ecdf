//! Identifies the players in a screenshot, and looks up their statistics.

use std::collections::BTreeMap;

use serde::Serialize;

use super::options::{DatabaseArgs, build_name_parser};
use crate::config::Config;
use crate::config::settings::HistorySettings;
use crate::opponents::remove_duplicate_names;
use history::stats::StatCounts;
use history::{GameKind, HandStore, PlayerStats, StoreError, TableSize};
use poker::{Field, SeatState, Table, Unit};

use reader::names::{NameIndex, NameLine};
use support::console::Failure;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    database: DatabaseArgs,
    /// Use only the statistics of this kind of game
    #[arg(long, ignore_case = true, value_parser = build_name_parser(&GameKind::ALL, GameKind::as_str))]
    kind: Option<GameKind>,
}

/// A seat's name and statistics, each `None` if unknown.
pub(in crate::cli) type Player = (Option<String>, Option<GameStats>);

/// A player's counts at one kind of game and size of table. Each is `None` where the settings mix them.
#[derive(Serialize)]
pub(in crate::cli) struct GameStats {
    pub kind: Option<&'static str>,
    pub size: Option<&'static str>,
    #[serde(flatten)]
    pub counts: StatCounts,
}

/// The database, if there is one, and an index of its player names.
pub(in crate::cli) struct PlayerLookup {
    store: Option<HandStore>,
    index: NameIndex,
    kind: Option<GameKind>,
}

impl PlayerLookup {
    /// Fails only if a database that was named with `--db` cannot be opened.
    pub fn load(args: &Args) -> Result<Self, Failure> {
        let mut index = NameIndex::default();
        let opened = args.database.resolve_path().ok().map(|path| {
            let store = HandStore::open(&path)?;
            store.visit_new_names(0, |name| index.insert(name))?;
            Ok(store)
        });
        let store = match opened.transpose() {
            Ok(store) => store,
            Err(error) if args.database.is_named() => return Err(Failure::input(error)),
            Err(StoreError::Missing(_)) => None,
            Err(error) => {
                log::warn!("no statistics: {error}");
                None
            }
        };
        Ok(Self { store, index, kind: args.kind })
    }

    /// Returns one entry for each seat.
    pub fn identify_players(
        &self,
        lines: &[Option<NameLine>],
        table: &Table,
        config: &Config,
    ) -> Vec<Player> {
        let names = table.seats.iter().zip(lines).map(|(seat, line)| {
            let line = line.as_ref().filter(|_| seat.state != Field::Read(SeatState::Empty))?;
            let NameLine::Name(text) = line else { return None };
            self.index.resolve_name(text).map(str::to_owned)
        });
        let player = |name: Option<String>| {
            let stats = name.as_ref().and_then(|name| {
                let stats = self.choose_stats(name, table, &config.settings.histories);
                stats.inspect_err(|error| log::warn!("no statistics: {error}")).ok()?
            });
            (name, stats)
        };
        remove_duplicate_names(&Vec::from_iter(names)).into_iter().map(player).collect()
    }

    /// Chooses the game kind and table size that best match `table`. A screenshot has no window
    /// title, so the match cannot be exact.
    fn choose_stats(
        &self,
        name: &str,
        table: &Table,
        settings: &HistorySettings,
    ) -> Result<Option<GameStats>, StoreError> {
        let Some(store) = &self.store else { return Ok(None) };
        let mut groups = BTreeMap::<_, StatCounts>::new();
        for (_, PlayerStats { kind, size, counts, .. }) in store.query_stats_by_position(name)? {
            if self.kind.is_none_or(|requested| requested == kind) {
                let key =
                    ((!settings.mix_kinds).then_some(kind), (!settings.mix_sizes).then_some(size));
                *groups.entry(key).or_default() += &counts;
            }
        }
        let best = groups.into_iter().max_by_key(|((kind, size), counts)| {
            let has_kind = kind.is_none_or(|kind| is_compatible_with_unit(kind, table.unit));
            (has_kind, *size == Some(TableSize::from_seat_count(table.seats.len())), counts.hands)
        });
        Ok(best.map(|((kind, size), counts)| GameStats {
            kind: kind.map(GameKind::as_str),
            size: size.map(TableSize::as_str),
            counts,
        }))
    }
}

fn is_compatible_with_unit(kind: GameKind, unit: Unit) -> bool {
    match unit {
        Unit::BigBlinds => true,
        Unit::Chips => kind != GameKind::Cash,
        _ => kind == GameKind::Cash,
    }
}
