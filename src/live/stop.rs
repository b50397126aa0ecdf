//! The request to stop the HUD.

use crossbeam_channel::{Receiver, Sender};

use desktop::DesktopError;

/// Stops a running HUD from any thread. Clones share one request.
#[derive(Clone)]
pub(crate) struct Stop {
    sender: Sender<Result<(), DesktopError>>,
    receiver: Receiver<Result<(), DesktopError>>,
}

impl Default for Stop {
    fn default() -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(1);
        Self { sender, receiver }
    }
}

impl Stop {
    pub fn request_stop(&self) {
        self.request_with_result(Ok(()));
    }

    /// Sets the result that the HUD returns. Only the first request takes effect.
    pub(super) fn request_with_result(&self, result: Result<(), DesktopError>) {
        let _ = self.sender.try_send(result);
    }

    pub(super) fn take_result(&self) -> Option<Result<(), DesktopError>> {
        self.receiver.try_recv().ok()
    }
}
