//! Distinguishes real changes from animations, blinking and unreadable frames.

use std::time::Duration;

use poker::{Amount, Field, FieldId, FieldValue, Seat, SeatField, Table, Unit};

/// A changed value is confirmed after it has been stable for this long, which exceeds one frame of
/// a 30 Hz animation.
pub(super) const CONFIRM_TIME: Duration = Duration::from_millis(35);
/// The confirmation time if no animation is in progress. It exceeds one frame at 60 Hz.
pub(super) const CONFIRM_TIME_AT_REST: Duration = Duration::from_millis(20);
/// The longest that a confirmed change waits for the other fields to become stable.
pub(super) const MAX_SETTLE_TIME: Duration = Duration::from_millis(70);
/// How long an unread field keeps its last value, provided that no other field changes.
pub(super) const HOLD_TIME: Duration = Duration::from_millis(250);
/// The hold time of a plate's fields. It exceeds the dark phase of a blinking plate.
pub(super) const PLATE_HOLD_TIME: Duration = Duration::from_millis(750);

/// The committed value of one field, and its value in the latest frames.
#[derive(Clone, Debug)]
struct Debounced<T> {
    committed: Field<T>,
    latest: Field<T>,
    latest_since: Duration,
    /// The time at which `latest` began to differ from `committed`.
    stale_since: Duration,
}

impl<T> Default for Debounced<T> {
    fn default() -> Self {
        Self {
            committed: Field::Unread,
            latest: Field::Unread,
            latest_since: Duration::ZERO,
            stale_since: Duration::ZERO,
        }
    }
}

/// A summary of the uncommitted changes of all fields.
#[derive(Default)]
struct PendingChanges {
    /// The age at which a change is confirmed.
    confirm_time: Duration,
    /// The time at which the most recent unconfirmed change will be confirmed.
    confirmation_deadline: Option<Duration>,
    /// The age of the oldest confirmed, uncommitted change.
    oldest_confirmed_age: Option<Duration>,
}

impl<T: Clone + PartialEq> Debounced<T> {
    fn record(&mut self, field: Field<T>, time: Duration, pending: &mut PendingChanges) {
        if self.latest != field {
            if self.latest == self.committed {
                self.stale_since = time;
            }
            self.latest = field;
            self.latest_since = time;
        }
        let age = time.saturating_sub(self.latest_since);
        if age < pending.confirm_time {
            let deadline = self.latest_since + pending.confirm_time;
            pending.confirmation_deadline = pending.confirmation_deadline.max(Some(deadline));
        }
        if self.has_confirmed_change(time, pending.confirm_time) {
            pending.oldest_confirmed_age = pending.oldest_confirmed_age.max(Some(age));
        }
    }

    fn has_confirmed_change(&self, time: Duration, confirm_time: Duration) -> bool {
        self.latest != self.committed
            && !self.latest.is_unread()
            && time.saturating_sub(self.latest_since) >= confirm_time
    }
}

/// The type-erased interface of a [`Debounced`].
trait Settle {
    /// Updates the committed value, and returns whether it changed.
    ///
    /// If `commit` holds a confirmation time, the field takes its confirmed value, or becomes
    /// unread if it is stale. An outdated value is therefore never shown together with a newer one.
    fn settle(&mut self, time: Duration, commit: Option<Duration>, hold_time: Duration) -> bool;
    fn is_stale(&self) -> bool;
}

impl<T: Clone + PartialEq> Settle for Debounced<T> {
    fn settle(&mut self, time: Duration, commit: Option<Duration>, hold_time: Duration) -> bool {
        if commit.is_some_and(|confirm_time| self.has_confirmed_change(time, confirm_time)) {
            self.committed = self.latest.clone();
            return true;
        }
        let is_expired = commit.is_some() || time.saturating_sub(self.stale_since) >= hold_time;
        let is_dropped = is_expired && self.is_stale() && !self.committed.is_unread();
        if is_dropped {
            self.committed = Field::Unread;
        }
        is_dropped
    }

    fn is_stale(&self) -> bool {
        self.latest != self.committed
    }
}

/// The properties of a table that are not fields.
#[derive(Clone, Copy, Debug, PartialEq)]
struct TableFormat {
    seat_count: usize,
    has_unknown_seat_count: bool,
    unit: Unit,
}

/// Debounces every recognised field. Positions are derived later.
#[derive(Clone, Debug, Default)]
pub(super) struct Debouncer {
    /// Unread if the frame shows no table.
    format: Debounced<TableFormat>,
    /// The fields of [`FieldId::iter_recognised`], for the largest table so far.
    fields: Vec<(FieldId, Debounced<FieldValue>)>,
    /// For each seat, `Read(())` while it is known to hold no cards, even if its state is unread.
    no_cards: Vec<Debounced<()>>,
    is_settling: bool,
    confirmation_deadline: Option<Duration>,
    pub is_at_rest: bool,
}

impl Debouncer {
    /// Records `reading`, and returns whether the result of [`Self::build_table`] changed.
    pub fn observe(&mut self, reading: Option<&Table>, time: Duration) -> bool {
        let PendingChanges { confirm_time, confirmation_deadline, oldest_confirmed_age } =
            self.record(reading, time);
        let commit = oldest_confirmed_age
            .filter(|&age| confirmation_deadline.is_none() || age >= MAX_SETTLE_TIME)
            .map(|_| confirm_time);
        let mut has_changed = false;
        let mut is_settling = false;
        for (field, hold_time) in self.iter_fields() {
            has_changed |= field.settle(time, commit, hold_time);
            is_settling |= field.is_stale();
        }
        self.is_settling = is_settling;
        self.confirmation_deadline = confirmation_deadline;
        has_changed
    }

    pub fn is_settling(&self) -> bool {
        self.is_settling
    }

    pub fn confirmation_deadline(&self) -> Option<Duration> {
        self.confirmation_deadline
    }

    /// Builds a table from the committed values. Its positions are unread.
    pub fn build_table(&self) -> Option<Table> {
        let TableFormat { seat_count, has_unknown_seat_count, unit } =
            self.format.committed.read()?;
        let mut table = Table {
            unit,
            has_unknown_seat_count,
            seats: vec![Seat::default(); seat_count],
            ..Table::default()
        };
        for (id, field) in &self.fields {
            table.set_field(*id, field.committed.clone());
        }
        for (seat, no_cards) in table.seats.iter_mut().zip(&self.no_cards) {
            seat.has_no_cards = seat.state.is_unread() && !no_cards.committed.is_unread();
        }
        Some(table)
    }

    fn record(&mut self, reading: Option<&Table>, time: Duration) -> PendingChanges {
        let format = Field::from_option(reading.map(|table| TableFormat {
            seat_count: table.seats.len(),
            has_unknown_seat_count: table.has_unknown_seat_count,
            unit: self.resolve_unit(table),
        }));
        let unread_table = Table::default();
        let table = reading.unwrap_or(&unread_table);
        let seat_count = table.seats.len().max(self.no_cards.len());
        let new_ids = FieldId::iter_recognised(seat_count).skip(self.fields.len());
        self.fields.extend(new_ids.map(|id| (id, Debounced::default())));
        self.no_cards.resize_with(seat_count, Debounced::default);

        let confirm_time = if self.is_at_rest { CONFIRM_TIME_AT_REST } else { CONFIRM_TIME };
        let mut pending = PendingChanges { confirm_time, ..PendingChanges::default() };
        self.format.record(format, time, &mut pending);
        for (id, field) in &mut self.fields {
            field.record(table.get_field(*id), time, &mut pending);
        }
        for (index, no_cards) in self.no_cards.iter_mut().enumerate() {
            let has_no_cards = table.seats.get(index).and_then(Seat::holds_cards) == Some(false);
            no_cards.record(Field::from_option(has_no_cards.then_some(())), time, &mut pending);
        }
        pending
    }

    /// Returns the unit of `table`. A reading without amounts cannot determine the unit, so it
    /// keeps the committed one.
    fn resolve_unit(&self, table: &Table) -> Unit {
        let bets = table.seats.iter().map(|seat| seat.bet.read());
        let stacks = table.seats.iter().map(|seat| seat.stack.read().flatten());
        let mut amounts = bets.chain(stacks).chain([table.pot.read().flatten()]);
        match self.format.committed {
            Field::Read(TableFormat { unit, .. })
                if !amounts.any(|amount| amount > Some(Amount::ZERO)) =>
            {
                unit
            }
            _ => table.unit,
        }
    }

    /// Iterates over every field with its hold time.
    fn iter_fields(&mut self) -> impl Iterator<Item = (&mut dyn Settle, Duration)> {
        let fields = self.fields.iter_mut().map(|(id, field)| {
            let is_on_plate = matches!(id, FieldId::Seat(_, SeatField::State | SeatField::Stack));
            (field as &mut dyn Settle, if is_on_plate { PLATE_HOLD_TIME } else { HOLD_TIME })
        });
        let no_cards = self.no_cards.iter_mut().map(|field| (field as &mut dyn Settle, HOLD_TIME));
        fields.chain(no_cards).chain([(&mut self.format as &mut dyn Settle, HOLD_TIME)])
    }
}
