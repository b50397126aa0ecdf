//! Polls the pointer and its primary button, which needs no permission.

use objc2_app_kit::NSEvent;
use objc2_core_graphics::{
    CGDisplayBounds, CGEventSource, CGEventSourceStateID, CGEventType, CGMainDisplayID,
};

use crate::ButtonEvent;

pub(super) fn get_position() -> (i32, i32) {
    let location = NSEvent::mouseLocation();
    let main_display = CGDisplayBounds(CGMainDisplayID());
    (location.x.floor() as i32, (main_display.size.height - location.y).floor() as i32)
}

/// Tracks the button by the system's press counter, so that no brief click is missed.
pub(super) struct ButtonTracker {
    press_count: u32,
    is_held: bool,
}

impl ButtonTracker {
    pub fn new() -> Self {
        Self { press_count: count_presses(), is_held: false }
    }

    pub fn poll_events(&mut self) -> Vec<ButtonEvent> {
        let mut events = Vec::new();
        let at = get_position();
        let press_count = count_presses();
        if std::mem::replace(&mut self.press_count, press_count) != press_count {
            self.is_held = true;
            events.push(ButtonEvent { is_press: true, at });
        }
        if self.is_held && NSEvent::pressedMouseButtons() & 1 == 0 {
            self.is_held = false;
            events.push(ButtonEvent { is_press: false, at });
        }
        events
    }
}

fn count_presses() -> u32 {
    let session = CGEventSourceStateID::CombinedSessionState;
    CGEventSource::counter_for_event_type(session, CGEventType::LeftMouseDown)
}
