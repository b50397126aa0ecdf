//! Schedules table detection for one window. One detection costs as much as several hundred
//! readings.
//!
//! Detection is due when a field stays unread in a stable frame that has not been submitted yet.
//! Each kind of gap has its own backoff, so a plate that is never readable does not delay detection
//! on the first flop.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::thumbnail::Thumbnail;
use poker::Table;

/// A frame is stable after this long without motion. Animations of chips and cards are shorter.
const SETTLE_TIME: Duration = Duration::from_millis(500);
/// A change in a larger fraction of the frame is motion. A time bar or an avatar is smaller.
const MIN_MOTION_FRACTION: f32 = 0.01;
/// The timeout for a frame that never becomes stable, as with an animated background.
const SETTLE_TIMEOUT: Duration = Duration::from_secs(3);
/// The backoff after a detection. It doubles with each detection that adds no field, up to the
/// maximum.
const MIN_BACKOFF: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(600);

/// A kind of field that a reading lacks and that detection could supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Table,
    Seats,
    HeroTurn,
    Board,
    Pot,
    Dealer,
    Plate,
    Bet,
    HoleCards,
    /// Agreement with the hand histories.
    Agreement,
}

impl Gap {
    /// Omits hero's seat and the positions, which are derived from the other fields.
    pub fn find_in_table(table: &Table) -> BTreeSet<Self> {
        let seats = || table.seats.iter();
        [
            (Self::Seats, table.seats.is_empty()),
            (Self::HeroTurn, table.hero_turn.is_unread()),
            (Self::Board, table.board.is_unread()),
            (Self::Pot, table.pot.is_unread()),
            (Self::Dealer, table.dealer.is_unread()),
            (Self::Plate, seats().any(|seat| seat.state.is_unread() || seat.stack.is_unread())),
            (Self::Bet, seats().any(|seat| seat.bet.is_unread())),
            (Self::HoleCards, seats().any(|seat| seat.cards.is_unread())),
        ]
        .into_iter()
        .filter_map(|(gap, is_unread)| is_unread.then_some(gap))
        .collect()
    }
}

/// The schedule of one window.
#[derive(Default)]
pub(super) struct DetectionSchedule {
    /// `None` while the latest reading is complete.
    latest: Option<IncompleteFrame>,
    /// The frame of the last detection, and its gaps.
    last_submitted: Option<(Thumbnail, BTreeSet<Gap>)>,
    backoffs: BTreeMap<Gap, Backoff>,
}

/// The latest frame, whose reading has gaps.
struct IncompleteFrame {
    gaps: BTreeSet<Gap>,
    /// Since when the frame has been changing, with these gaps.
    moving_since: Instant,
    thumbnail: Thumbnail,
    /// The frame at the last motion, and the time of that motion.
    moved: (Thumbnail, Instant),
    /// Whether the frame is not blank, and differs from that of the last detection.
    is_new: bool,
}

struct Backoff {
    pause: Duration,
    until: Instant,
}

impl DetectionSchedule {
    /// Records a frame whose reading has `gaps`.
    pub fn observe(&mut self, gaps: BTreeSet<Gap>, thumbnail: Thumbnail, now: Instant) {
        if !gaps.contains(&Gap::Table) {
            self.reset_table_backoff();
        }
        let (moving_since, moved) = match self.latest.take().filter(|old| old.gaps == gaps) {
            Some(old) if old.moved.0.measure_change(&thumbnail) <= MIN_MOTION_FRACTION => {
                (old.moving_since, old.moved)
            }
            Some(old) if now < old.moved.1 + SETTLE_TIME => {
                (old.moving_since, (thumbnail.clone(), now))
            }
            _ => (now, (thumbnail.clone(), now)),
        };
        let is_new = !thumbnail.is_blank()
            && self
                .last_submitted
                .as_ref()
                .is_none_or(|(old, _)| old.measure_change(&thumbnail) > 0.0);
        self.latest = Some(IncompleteFrame { gaps, moving_since, thumbnail, moved, is_new });
    }

    /// Records a frame whose reading is complete.
    pub fn observe_complete(&mut self) {
        self.reset_table_backoff();
        self.clear();
    }

    /// Discards the latest frame, but keeps the backoffs.
    pub fn clear(&mut self) {
        self.latest = None;
    }

    /// The time since which detection has been due, if it is due.
    pub fn get_due_time(&self, now: Instant) -> Option<Instant> {
        let latest = self.latest.as_ref().filter(|latest| latest.is_new)?;
        let settled_at = (latest.moved.1 + SETTLE_TIME).min(latest.moving_since + SETTLE_TIMEOUT);
        let get_backoff_end = |gap| {
            self.backoffs.get(gap).map_or(settled_at, |backoff| backoff.until.max(settled_at))
        };
        latest.gaps.iter().map(get_backoff_end).min().filter(|&due| due <= now)
    }

    /// Whether detection has searched this window for a table, and no table has been read since.
    pub fn is_known_as_no_table(&self) -> bool {
        self.backoffs.get(&Gap::Table).is_some_and(|backoff| !backoff.pause.is_zero())
    }

    /// Records that detection has started on the latest frame.
    pub fn start(&mut self) {
        if let Some(latest) = &mut self.latest {
            latest.is_new = false;
            self.last_submitted = Some((latest.thumbnail.clone(), latest.gaps.clone()));
        }
    }

    /// Records that the detection has finished.
    pub fn finish(&mut self, has_helped: bool, now: Instant) {
        for &gap in self.last_submitted.iter().flat_map(|(_, gaps)| gaps) {
            let last = self.backoffs.get(&gap).map_or(Duration::ZERO, |backoff| backoff.pause);
            // Only a reading proves that a table was found; see `reset_table_backoff`.
            let pause = if has_helped && gap != Gap::Table { last } else { 2 * last };
            let pause = pause.clamp(MIN_BACKOFF, MAX_BACKOFF);
            self.backoffs.insert(gap, Backoff { pause, until: now + pause });
        }
    }

    /// Resets the backoff of [`Gap::Table`], so that detection restarts promptly if the profile
    /// stops fitting.
    fn reset_table_backoff(&mut self) {
        self.backoffs.entry(Gap::Table).and_modify(|backoff| backoff.pause = Duration::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use vision::Frame;

    const FRAME_TIME: Duration = Duration::from_millis(100);

    /// Thumbnails with consecutive numbers differ in a third of their pixels.
    fn create_thumbnail(number: u64) -> Thumbnail {
        let level = (number * 37 % 251) as u8;
        Thumbnail::from_frame(
            &Frame::from_bgrx(3, 1, [[0; 4], [255; 4], [level; 4]].concat()).unwrap(),
        )
    }

    struct ScheduleFixture {
        schedule: DetectionSchedule,
        now: Instant,
    }

    impl ScheduleFixture {
        fn new() -> Self {
            Self { schedule: DetectionSchedule::default(), now: Instant::now() }
        }

        /// Feeds the thumbnail `select_frame(frame index)` for `seconds`. Returns the time of each
        /// detection in ms.
        fn play(
            &mut self,
            gaps: &[Gap],
            seconds: u64,
            has_helped: bool,
            select_frame: impl Fn(u64) -> u64,
        ) -> Vec<u64> {
            let (mut detection_times, mut last) = (Vec::new(), None);
            for frame in 0..10 * seconds {
                if last.replace(select_frame(frame)) != Some(select_frame(frame)) {
                    self.schedule.observe(
                        gaps.iter().copied().collect(),
                        create_thumbnail(select_frame(frame)),
                        self.now,
                    );
                }
                if self.schedule.get_due_time(self.now).is_some() {
                    self.schedule.start();
                    self.schedule.finish(has_helped, self.now);
                    detection_times.push(100 * frame);
                }
                self.now += FRAME_TIME;
            }
            detection_times
        }
    }

    fn list_intervals(detection_times: &[u64]) -> Vec<u64> {
        detection_times.windows(2).map(|pair| (pair[1] - pair[0]) / 1000).collect()
    }

    #[test]
    fn an_unchanged_frame_is_submitted_once_and_a_changed_one_again() {
        let mut fixture = ScheduleFixture::new();
        assert_eq!(fixture.play(&[Gap::Table], 3600, false, |_| 0), [500]);
        assert_eq!(fixture.play(&[Gap::Table], 60, false, |_| 0), [0; 0]);
        assert_eq!(fixture.play(&[Gap::Table], 60, false, |_| 1), [500]);
    }

    #[test]
    fn a_window_that_keeps_changing_backs_off_exponentially() {
        for (gap, has_helped) in [(Gap::Table, false), (Gap::Table, true), (Gap::Bet, false)] {
            let detection_times =
                ScheduleFixture::new().play(&[gap], 70, has_helped, |frame| frame);
            assert_eq!(
                (detection_times[0], list_intervals(&detection_times)),
                (3000, vec![1, 2, 4, 8, 16, 32]),
                "{gap:?}"
            );
        }
        let detection_times =
            ScheduleFixture::new().play(&[Gap::Table], 3000, false, |frame| frame / 100);
        assert_eq!(list_intervals(&detection_times).into_iter().max(), Some(MAX_BACKOFF.as_secs()));
    }

    #[test]
    fn successful_detections_do_not_back_off() {
        let detection_times = ScheduleFixture::new().play(&[Gap::Board], 8, true, |frame| frame);
        assert_eq!(list_intervals(&detection_times), [1; 4]);
    }

    #[test]
    fn a_new_kind_of_gap_does_not_wait_for_an_old_one() {
        let mut fixture = ScheduleFixture::new();
        fixture.play(&[Gap::Plate], 70, false, |frame| frame);
        assert_eq!(fixture.play(&[Gap::Plate], 5, false, |_| 1), [0; 0]);
        assert_eq!(fixture.play(&[Gap::Plate, Gap::Board], 5, false, |_| 3), [500]);
    }

    #[test]
    fn a_table_whose_profile_stops_fitting_starts_with_short_pauses() {
        let mut fixture = ScheduleFixture::new();
        fixture.play(&[Gap::Table], 65, false, |frame| frame);
        assert!(fixture.schedule.is_known_as_no_table());
        fixture.schedule.observe_complete();
        assert!(!fixture.schedule.is_known_as_no_table());
        assert_eq!(list_intervals(&fixture.play(&[Gap::Table], 8, false, |frame| frame)), [1, 2]);
    }

    #[test]
    fn neither_a_brief_gap_nor_a_blank_window_is_submitted() {
        let (mut schedule, now) = (DetectionSchedule::default(), Instant::now());
        schedule.observe([Gap::Pot].into(), create_thumbnail(0), now);
        assert_eq!(schedule.get_due_time(now + SETTLE_TIME / 2), None);
        schedule.observe_complete();
        assert_eq!(schedule.get_due_time(now + MAX_BACKOFF), None);

        let blank = Thumbnail::from_frame(&Frame::from_bgrx(2, 1, vec![200; 8]).unwrap());
        schedule.observe([Gap::Table].into(), blank, now);
        assert_eq!(schedule.get_due_time(now + MAX_BACKOFF), None);
    }
}
