//! The capture thread and the equity worker, with scripted frames and a scripted clock.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::scheduler::{Scheduler, StepResult};
use crate::config::settings::Mode;
use crate::live::equity::worker::find_next_job;
use crate::live::snapshot::{StableResult, StableTable, TableState, Unavailable};
use crate::live::window_reader::{ReaderFactory, TableReading};
use crate::selection::{Source, TableTitle, Target};
use desktop::{Bounds, DesktopError, Presence, WindowId};
use poker::{Amount, Field, Seat, SeatState, Table};
use reader::TableGeometry;
use vision::Frame;

/// A window's content. Its frame is one pixel whose value is the discriminant.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Aces,
    AcesOnTurn,
    Kings,
    /// Every field is read.
    CompleteAces,
    CompleteKings,
    Panic,
}

impl Content {
    const ALL: [Self; 6] = [
        Self::Aces,
        Self::AcesOnTurn,
        Self::Kings,
        Self::CompleteAces,
        Self::CompleteKings,
        Self::Panic,
    ];

    fn to_reading(self) -> TableReading {
        assert!(self != Self::Panic, "a bug in the reader");
        let is_complete = matches!(self, Self::CompleteAces | Self::CompleteKings);
        let amount = Field::from_option(is_complete.then_some(Some(Amount::from_hundredths(100))));
        let seat = |cards: Option<[&str; 2]>| {
            Seat::new(
                Field::Read(SeatState::InHand),
                amount,
                Field::Read(Amount::ZERO),
                Field::Read(cards.map(|cards| cards.map(|card| card.parse().unwrap()))),
            )
        };
        let hero = if matches!(self, Self::Kings | Self::CompleteKings) {
            ["Ks", "Kh"]
        } else {
            ["As", "Ah"]
        };
        let table = Table {
            hero_seat: Field::Read(Some(0)),
            hero_turn: Field::Read(self == Self::AcesOnTurn),
            board: Field::Read(Vec::new()),
            pot: amount,
            dealer: Field::Read(Some(0)),
            seats: vec![seat(Some(hero)), seat(None)],
            ..Table::default()
        };
        TableReading { table, geometry: TableGeometry::default() }
    }
}

#[derive(Default)]
struct ScriptedSource {
    windows: BTreeMap<u64, Content>,
    /// The windows whose frames were requested, in order.
    polled_windows: Vec<u64>,
    other_game: Option<String>,
    mode: Option<Mode>,
    /// The last returned content of each window, if the source reports repaints.
    captured: Option<BTreeMap<u64, Content>>,
}

impl Source for Rc<RefCell<ScriptedSource>> {
    fn measure_elapsed(&self, _: Instant) -> Duration {
        Duration::ZERO
    }

    fn poll_targets(&mut self) -> Result<Option<Vec<Target>>, DesktopError> {
        let target = |&id| Target {
            id: WindowId(id),
            title: Arc::new(TableTitle {
                other_game: self.borrow().other_game.clone(),
                ..TableTitle::default()
            }),
            mode: self.borrow().mode,
            site_restriction: None,
            is_named_by_user: false,
            bounds: Bounds::new(0, 0, 1, 1),
            presence: Presence::Shown,
            occlusions: Vec::new(),
        };
        Ok(Some(self.borrow().windows.keys().map(target).collect()))
    }

    fn frame(
        &mut self,
        id: WindowId,
        _: &mut Option<Frame>,
    ) -> Result<Option<Frame>, DesktopError> {
        let mut source = self.borrow_mut();
        source.polled_windows.push(id.0);
        let content = *source.windows.get(&id.0).ok_or(DesktopError::WindowGone)?;
        if source.captured.as_mut().and_then(|captured| captured.insert(id.0, content))
            == Some(content)
        {
            return Ok(None);
        }
        Ok(Frame::from_bgrx(1, 1, vec![content as u8; 4]).ok())
    }
}

struct Fixture {
    source: Rc<RefCell<ScriptedSource>>,
    scheduler: Scheduler<Rc<RefCell<ScriptedSource>>>,
    now: Instant,
}

impl Fixture {
    fn new(mode: Mode, windows: &[Content]) -> Self {
        let windows = (0..).zip(windows.iter().copied()).collect();
        let source = Rc::new(RefCell::new(ScriptedSource {
            windows,
            mode: Some(mode),
            ..ScriptedSource::default()
        }));
        let read = |frame: &Frame| Ok(Content::ALL[usize::from(frame.bgrx()[0])].to_reading());
        let factory = ReaderFactory { new_reader: Box::new(move || Box::new(read)) };
        let scheduler = Scheduler::new(source.clone(), factory, None);
        let mut fixture = Self { source, scheduler, now: Instant::now() };
        fixture.run_until_stable();
        fixture
    }

    /// Runs one round, late enough that every table is due.
    fn run_round(&mut self) {
        self.run_round_after(500);
    }

    fn run_round_after(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
        while self.scheduler.run_step(self.now, self.now).unwrap() != StepResult::NothingDue {}
    }

    fn run_until_stable(&mut self) {
        (0..8).for_each(|_| self.run_round());
    }

    fn set_content(&mut self, window: u64, content: Content) {
        self.source.borrow_mut().windows.insert(window, content);
        self.run_until_stable();
    }

    fn get_state(&self, window: usize) -> TableState {
        self.scheduler.create_snapshot().swap_remove(window)
    }

    fn get_stable(&self, window: usize) -> StableResult {
        self.get_state(window).get_stable_table(self.now).cloned().map_err(Unavailable::clone)
    }
}

fn get_hero_cards(stable: &StableTable) -> Field<Option<[poker::Card; 2]>> {
    stable.get_reading().unwrap().table.hero_cards()
}

#[test]
fn unchanged_table_or_spot_reuses_its_equity_job() {
    let mut fixture = Fixture::new(Mode::Full, &[Content::Aces]);
    let first = fixture.get_stable(0).unwrap();
    first.get_pending_job().unwrap().compute_odds();
    fixture.run_until_stable();
    assert!(Arc::ptr_eq(&first, &fixture.get_stable(0).unwrap()));

    fixture.set_content(0, Content::AcesOnTurn);
    let on_turn = fixture.get_stable(0).unwrap();
    assert!(on_turn.is_hero_turn() && on_turn.get_spot_odds().is_some());
    assert!(find_next_job(&fixture.scheduler.create_snapshot()).is_none());
}

#[test]
fn equity_is_cancelled_when_the_cards_change_or_the_table_closes() {
    let mut fixture = Fixture::new(Mode::Full, &[Content::Aces]);
    let aces = fixture.get_stable(0).unwrap();
    fixture.set_content(0, Content::Kings);
    let kings = fixture.get_stable(0).unwrap();
    aces.get_pending_job().unwrap().compute_odds();
    assert_eq!((aces.get_spot_odds(), kings.get_spot_odds()), (None, None));
    assert!(!kings.get_pending_job().unwrap().is_cancelled());

    fixture.source.borrow_mut().windows.clear();
    fixture.run_round();
    assert!(kings.get_pending_job().unwrap().is_cancelled());
}

#[test]
fn basic_mode_creates_no_equity_job() {
    assert!(
        Fixture::new(Mode::Basic, &[Content::AcesOnTurn])
            .get_stable(0)
            .unwrap()
            .equity_job
            .is_none()
    );
}

#[test]
fn equity_follows_the_game_in_the_title() {
    let mut fixture = Fixture::new(Mode::Full, &[Content::Aces]);
    for game in [Some("Omaha"), None] {
        fixture.source.borrow_mut().other_game = game.map(String::from);
        fixture.run_until_stable();
        let stable = fixture.get_stable(0).unwrap();
        assert_eq!(stable.equity_job.is_none(), game.is_some());
        assert_eq!(stable.format_note().is_some(), game.is_some());
    }
}

#[test]
fn table_on_hero_turn_has_priority() {
    let mut fixture = Fixture::new(Mode::Full, &[Content::Kings, Content::Kings, Content::Kings]);
    fixture.set_content(2, Content::AcesOnTurn);
    fixture.source.borrow_mut().polled_windows.clear();
    fixture.run_round();
    let polled_windows = fixture.source.borrow().polled_windows.clone();
    assert_eq!((polled_windows[0], polled_windows.len()), (2, 3));

    let snapshot = fixture.scheduler.create_snapshot();
    find_next_job(&snapshot).unwrap().compute_odds();
    let has_odds =
        [0, 1, 2].map(|window| fixture.get_stable(window).unwrap().get_spot_odds().is_some());
    assert_eq!(has_odds, [false, false, true]);
}

#[test]
fn reader_panic_does_not_affect_other_tables() {
    let mut fixture = Fixture::new(Mode::Full, &[Content::Aces, Content::Aces]);
    fixture.set_content(0, Content::Panic);
    fixture.set_content(1, Content::AcesOnTurn);
    assert_eq!(fixture.get_stable(0).err(), Some(Unavailable::ReaderFailed));
    assert!(fixture.get_stable(1).unwrap().is_hero_turn());

    fixture.set_content(0, Content::Kings);
    assert_eq!(
        get_hero_cards(&fixture.get_stable(0).unwrap()),
        Content::Kings.to_reading().table.hero_cards()
    );
}

#[test]
fn stall_clears_the_table_and_discards_its_state() {
    let mut fixture = Fixture::new(Mode::Full, &[Content::Aces]);
    fixture.now += Duration::from_millis(900);
    assert_eq!(fixture.get_stable(0).err(), Some(Unavailable::Stalled));

    fixture.source.borrow_mut().windows.insert(0, Content::Kings);
    for _ in 0..8 {
        fixture.run_round();
        let cards = fixture.get_stable(0).map(|stable| get_hero_cards(&stable));
        assert_ne!(cards, Ok(Content::Aces.to_reading().table.hero_cards()));
    }
    assert!(fixture.get_stable(0).is_ok());
}

#[test]
fn only_a_complete_isolated_repaint_is_confirmed_early() {
    use Content::*;
    // Whether repaints are reported, each frame with its duration in ms, and whether the kings are
    // shown.
    type Case<'a> = (bool, &'a [(Content, u64)], bool);
    let cases: [Case; 7] = [
        (true, &[(CompleteKings, 23)], true),
        (true, &[(CompleteKings, 17), (CompleteAces, 99)], false),
        (true, &[(Kings, 34), (CompleteAces, 99)], false),
        (
            true,
            &[(Aces, 34), (CompleteKings, 34), (Aces, 34), (CompleteKings, 34), (CompleteAces, 99)],
            false,
        ),
        (true, &[(Aces, 34), (CompleteKings, 39)], true),
        (false, &[(CompleteKings, 34), (CompleteAces, 99)], false),
        (false, &[(CompleteKings, 39)], true),
    ];
    for (case, (is_reported, frames, expected)) in cases.into_iter().enumerate() {
        let mut fixture = Fixture::new(Mode::Basic, &[CompleteAces]);
        fixture.source.borrow_mut().captured = is_reported.then(BTreeMap::new);
        fixture.run_until_stable();
        let mut was_shown = false;
        for &(content, milliseconds) in frames {
            fixture.source.borrow_mut().windows.insert(0, content);
            for _ in 0..milliseconds {
                fixture.run_round_after(1);
                let cards = get_hero_cards(&fixture.get_stable(0).unwrap());
                was_shown |= cards == Kings.to_reading().table.hero_cards();
            }
        }
        assert_eq!(was_shown, expected, "case {case}");
    }
}
