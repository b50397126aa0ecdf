//! Reads screenshots in parallel, for `read` and `check`.

use std::num::NonZero;
use std::sync::mpsc;
use std::thread;

use crate::config::Config;
use reader::{ReadError, Reader, Reading};
use vision::Frame;

/// Each thread holds a decoded image, which can take 300 MB.
const MAX_THREAD_COUNT: usize = 4;
/// How many results a thread may compute ahead of the output.
const QUEUE_LENGTH: usize = 4;
/// The seats of a smaller table can be a subset of another table's, so its location is never reused.
const MIN_REUSED_SEAT_COUNT: usize = 6;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct DetectionFlag {
    /// Read with the profiles alone. Otherwise neural networks read what the profiles leave unread
    #[arg(long = "no-survey", visible_alias = "no-detector")]
    pub is_disabled: bool,
}

/// Reads unrelated screenshots. It skips the search when a table is where the previous one was.
pub(super) struct ScreenshotReader<'config> {
    config: &'config Config,
    detection: DetectionFlag,
    previous: Option<(Reader, (u32, u32))>,
}

impl<'config> ScreenshotReader<'config> {
    pub fn new(config: &'config Config, detection: DetectionFlag) -> Self {
        Self { config, detection, previous: None }
    }

    /// A reading at the previous location is accepted only if it is complete, so that the values do not depend
    /// on the order of the files.
    pub fn read_table(&mut self, frame: &Frame) -> Result<Reading, ReadError> {
        let size = (frame.width(), frame.height());
        if let Some((reader, _)) =
            self.previous.as_mut().filter(|(_, previous_size)| *previous_size == size)
            && let Ok(reading) = reader.read(frame)
            && reading.is_complete()
        {
            return Ok(reading);
        }
        let mut reader = self.config.create_reader();
        let reading = if self.detection.is_disabled {
            reader.read(frame)
        } else {
            reader.read_with_networks(frame)
        };
        reader.set_network_reading(None);
        let is_reusable = reading
            .as_ref()
            .is_ok_and(|reading| reading.table.seats.len() >= MIN_REUSED_SEAT_COUNT);
        self.previous = is_reusable.then_some((reader, size));
        reading
    }
}

/// Maps `items` on several threads, each with a mapper from `create_mapper`, and passes the results to
/// `consume` in order. It stops at the first error of `consume`.
pub(super) fn map_in_parallel<Item: Sync, Output: Send, Error, Mapper: FnMut(&Item) -> Output>(
    items: &[Item],
    create_mapper: impl Fn() -> Mapper + Sync,
    mut consume: impl FnMut(&Item, Output) -> Result<(), Error>,
) -> Result<(), Error> {
    let core_count = thread::available_parallelism().map_or(1, NonZero::get);
    let thread_count = core_count.min(MAX_THREAD_COUNT).min(items.len());
    thread::scope(|scope| {
        let spawn_worker = |first_index| {
            let (sender, receiver) = mpsc::sync_channel(QUEUE_LENGTH);
            let create_mapper = &create_mapper;
            scope.spawn(move || {
                let outputs =
                    items.iter().skip(first_index).step_by(thread_count).map(create_mapper());
                outputs.map(|output| sender.send(output)).take_while(Result::is_ok).for_each(drop);
            });
            receiver
        };
        let receivers: Vec<_> = (0..thread_count).map(spawn_worker).collect();
        // A receiver disconnects early only if its thread has panicked, which the scope then propagates.
        let outputs = receivers.iter().cycle().map_while(|receiver| receiver.recv().ok());
        items.iter().zip(outputs).try_for_each(|(item, output)| consume(item, output))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_arrive_in_order_until_the_consumer_fails() {
        let items: Vec<u32> = (0..100).collect();
        let mut outputs = Vec::new();
        let consume = |item: &u32, output| {
            outputs.push(output);
            if *item < 49 { Ok(()) } else { Err(*item) }
        };
        assert_eq!(map_in_parallel(&items, || |item: &u32| 2 * item, consume), Err(49));
        assert_eq!(outputs, Vec::from_iter((0..100).step_by(2)));
    }
}
