//! The state of arrange mode, which is shared by all tables.

use std::collections::HashMap;

use crossbeam_channel::Sender;

use crate::config::Settings;
use crate::live::controls::Controls;
use desktop::WindowId;
use overlay::settings::{Arrangement, SeatCount};
use overlay::{Drag, PressAction};
use vision::Point;

/// An arrangement for the config thread to save.
pub(in crate::live) type ArrangementSave = (SeatCount, Arrangement);

/// Each change is applied to the settings immediately, and saved when the button is released.
pub(super) struct ArrangeMode {
    to_save: Sender<ArrangementSave>,
    drag: Option<(WindowId, Box<Drag>)>,
    /// Keyed by seat count. An entry lets a reset be undone until the next change.
    arrangements_before_reset: HashMap<usize, Arrangement>,
}

impl ArrangeMode {
    pub fn new(to_save: Sender<ArrangementSave>) -> Self {
        Self { to_save, drag: None, arrangements_before_reset: HashMap::new() }
    }

    pub fn can_undo_reset(&self, seat_count: usize) -> bool {
        self.arrangements_before_reset.contains_key(&seat_count)
    }

    pub fn get_dragged_table(&self) -> Option<WindowId> {
        self.drag.as_ref().map(|(table, _)| *table)
    }

    /// Applies `action` on `table`, which has `seat_count` seats.
    pub fn handle_press(
        &mut self,
        action: PressAction,
        table: WindowId,
        seat_count: usize,
        settings: &mut Settings,
        controls: &Controls,
    ) {
        self.end_drag(settings);
        match action {
            PressAction::Drag(drag) => self.drag = Some((table, drag)),
            PressAction::Change(arrangement) => {
                self.save_arrangement(seat_count, arrangement, settings)
            }
            PressAction::Reset => {
                let previous = settings.overlay.get_arrangement(seat_count);
                let restored =
                    self.arrangements_before_reset.remove(&seat_count).unwrap_or_default();
                self.save_arrangement(seat_count, restored, settings);
                if previous != Arrangement::default() {
                    self.arrangements_before_reset.insert(seat_count, previous);
                }
            }
            PressAction::Done => controls.set_arranging(false),
        }
    }

    /// Returns true if `settings` have changed.
    pub fn move_drag(&mut self, point: Point, settings: &mut Settings) -> bool {
        let Some((_, drag)) = &mut self.drag else { return false };
        let arrangement = drag.move_to(point);
        settings.overlay.arranged.insert(SeatCount(drag.seat_count()), arrangement.clone())
            != Some(arrangement)
    }

    pub fn handle_release(&mut self, table: WindowId, point: Point, settings: &mut Settings) {
        if let Some((_, drag)) = self.drag.take_if(|(dragged, _)| *dragged == table) {
            self.save_arrangement(drag.seat_count(), drag.release_at(point), settings);
        }
    }

    /// Ends any drag, and saves its current position.
    pub fn end_drag(&mut self, settings: &mut Settings) {
        if let Some((_, drag)) = self.drag.take() {
            self.save_arrangement(
                drag.seat_count(),
                settings.overlay.get_arrangement(drag.seat_count()),
                settings,
            );
        }
    }

    fn save_arrangement(
        &mut self,
        seat_count: usize,
        arrangement: Arrangement,
        settings: &mut Settings,
    ) {
        self.arrangements_before_reset.remove(&seat_count);
        settings.overlay.arranged.insert(SeatCount(seat_count), arrangement.clone());
        let _ = self.to_save.send((SeatCount(seat_count), arrangement));
    }
}
