//! The rendered overlay of one frame, and hit testing on it.

use super::auto_layout::PanelLayout;
use super::seat_prompt::SeatAnswer;
use super::sprite::{PanelId, Sprite};
use super::toolbar::Button;
use drawing::{Point, Rect};

/// The rendered sprites of a view. It has none while the overlay is hidden.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// In drawing order. All lie inside the frame.
    pub sprites: Vec<Sprite>,
    pub(super) layout: PanelLayout,
    /// The index and bounds of each seat panel that has a pop-up.
    pub(super) popup_targets: Vec<(usize, Rect)>,
    /// In drawing order. Empty unless the overlay is being arranged.
    pub(super) handles: Vec<(Handle, Rect)>,
    /// The buttons of the seat prompt.
    pub(super) seat_buttons: Vec<(SeatAnswer, Rect)>,
}

/// A region that reacts to a pointer press while arranging.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Handle {
    Body(PanelId),
    Grip(PanelId),
    Button(Button),
}

impl Scene {
    /// Returns the index of the seat whose panel contains `point`, if that panel has a pop-up.
    pub fn find_popup_seat(&self, point: Point) -> Option<usize> {
        find_topmost(&self.popup_targets, point)
    }

    /// Returns the answer of the seat prompt's button that contains `point`.
    pub fn find_seat_answer(&self, point: Point) -> Option<SeatAnswer> {
        find_topmost(&self.seat_buttons, point)
    }

    pub(super) fn find_handle_at(&self, point: Point) -> Option<Handle> {
        find_topmost(&self.handles, point)
    }
}

fn find_topmost<T: Copy>(regions: &[(T, Rect)], point: Point) -> Option<T> {
    regions.iter().rfind(|(_, rect)| rect.contains(point)).map(|&(value, _)| value)
}
