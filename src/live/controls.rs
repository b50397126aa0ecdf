//! The overlay switches that the player toggles while the HUD runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether the overlays are hidden or being arranged. Clones share one state between threads.
#[derive(Clone)]
pub(super) struct Controls(Arc<ControlState>);

struct ControlState {
    is_hidden: AtomicBool,
    is_arranging: AtomicBool,
    is_suspended: AtomicBool,
    on_change: Box<dyn Fn() + Send + Sync>,
}

impl Controls {
    /// `on_change` is called after each setter.
    pub fn new(on_change: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(ControlState {
            is_hidden: AtomicBool::new(false),
            is_arranging: AtomicBool::new(false),
            is_suspended: AtomicBool::new(false),
            on_change: Box::new(on_change),
        }))
    }

    /// Whether the player has hidden the overlays, or the process is suspended.
    pub fn is_hidden(&self) -> bool {
        self.0.is_hidden.load(Ordering::Relaxed) || self.0.is_suspended.load(Ordering::Relaxed)
    }

    pub fn is_arranging(&self) -> bool {
        self.0.is_arranging.load(Ordering::Relaxed)
    }

    /// Hiding ends arrange mode, since an invisible overlay must not take clicks.
    pub fn set_hidden(&self, is_hidden: bool) {
        self.store_flags(is_hidden, self.is_arranging() && !is_hidden);
    }

    /// Entering arrange mode shows hidden overlays.
    pub fn set_arranging(&self, is_arranging: bool) {
        self.store_flags(self.0.is_hidden.load(Ordering::Relaxed) && !is_arranging, is_arranging);
    }

    /// Also ends arrange mode.
    pub fn set_suspended(&self, is_suspended: bool) {
        self.0.is_suspended.store(is_suspended, Ordering::Relaxed);
        self.set_arranging(false);
    }

    fn store_flags(&self, is_hidden: bool, is_arranging: bool) {
        self.0.is_hidden.store(is_hidden, Ordering::Relaxed);
        self.0.is_arranging.store(is_arranging, Ordering::Relaxed);
        (self.0.on_change)();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_and_arranging_are_mutually_exclusive() {
        let (sender, changes) = crossbeam_channel::unbounded();
        let controls = Controls::new(move || sender.send(()).unwrap());
        let get_flags = || (controls.is_hidden(), controls.is_arranging());
        controls.set_hidden(true);
        controls.set_arranging(false);
        assert_eq!(get_flags(), (true, false));
        controls.set_arranging(true);
        controls.set_hidden(false);
        assert_eq!(get_flags(), (false, true));
        controls.clone().set_hidden(true);
        assert_eq!(get_flags(), (true, false));
        assert_eq!(changes.len(), 5);
    }
}
