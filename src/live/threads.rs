//! Spawns the HUD's threads. An error or a panic in any of them stops the HUD.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::stop::Stop;
use desktop::DesktopError;

/// How long the shutdown waits for the threads, which may be blocked in a capture or on a full pipe.
const JOIN_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) struct ThreadGroup {
    stop: Stop,
    /// Each thread holds a clone, so `all_exited` is disconnected when the last one exits.
    exit_guard: Sender<()>,
    all_exited: Receiver<()>,
}

impl ThreadGroup {
    pub fn new(stop: &Stop) -> Self {
        let (exit_guard, all_exited) = crossbeam_channel::bounded(0);
        Self { stop: stop.clone(), exit_guard, all_exited }
    }

    pub fn spawn(
        &self,
        name: &'static str,
        main: impl FnOnce() + Send + 'static,
    ) -> Result<(), DesktopError> {
        self.spawn_fallible(name, move || {
            main();
            Ok(())
        })
    }

    pub fn spawn_fallible(
        &self,
        name: &'static str,
        main: impl FnOnce() -> Result<(), DesktopError> + Send + 'static,
    ) -> Result<(), DesktopError> {
        let stop = self.stop.clone();
        let exit_guard = self.exit_guard.clone();
        let create_error = move || DesktopError::Failed(format!("the {name} thread failed"));
        let spawned = thread::Builder::new().name(name.into()).spawn(move || {
            if let Err(error) =
                catch_unwind(AssertUnwindSafe(main)).unwrap_or_else(|_| Err(create_error()))
            {
                stop.request_with_result(Err(error));
            }
            drop(exit_guard);
        });
        spawned.map(drop).map_err(|_| create_error())
    }

    /// Waits until all threads have exited, for at most `JOIN_TIMEOUT`.
    pub fn join_all(self) {
        drop(self.exit_guard);
        let _ = self.all_exited.recv_timeout(JOIN_TIMEOUT);
    }
}
