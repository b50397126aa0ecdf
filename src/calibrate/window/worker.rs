//! A thread for slow work, so that dragging stays smooth.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crossbeam_channel::{Receiver, Sender, unbounded};

/// Runs one job at a time, and never the same job twice in a row.
pub(super) struct Worker<Job, Output> {
    jobs: Sender<Job>,
    outputs: Receiver<(Job, Result<Output, String>)>,
    last_job: Option<Job>,
    is_busy: bool,
}

impl<Job: Clone + PartialEq + Send + 'static, Output: Send + 'static> Worker<Job, Output> {
    /// A panic in `work` becomes that job's error, and the thread continues with the next job.
    pub fn new(
        context: &egui::Context,
        work: impl Fn(&Job) -> Result<Output, String> + Send + 'static,
    ) -> Self {
        let ((jobs, job_receiver), (output_sender, outputs)) = (unbounded::<Job>(), unbounded());
        let context = context.clone();
        std::thread::spawn(move || {
            for job in job_receiver {
                let output = catch_panic(|| work(&job));
                let _ = output_sender.send((job, output));
                context.request_repaint();
            }
        });
        Self { jobs, outputs, last_job: None, is_busy: false }
    }

    /// Submits `job` unless another is running, so call it in every pass.
    pub fn request(&mut self, job: Job) {
        if !self.is_busy && self.last_job.as_ref() != Some(&job) {
            self.is_busy = self.jobs.send(job.clone()).is_ok();
            self.last_job = Some(job);
        }
    }

    /// Returns the job that has just finished, with its result.
    pub fn poll(&mut self) -> Option<(Job, Result<Output, String>)> {
        self.outputs.try_recv().ok().inspect(|_| self.is_busy = false)
    }

    /// Allows the last job to run again, since the files that it reads may have changed.
    pub fn allow_repeat(&mut self) {
        self.last_job = None;
    }
}

/// Runs `work`, and converts a panic into an error message for the user.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(format!("Railbird hit a bug ({cause}). Your edits are kept, and can be saved."))
    })
}
