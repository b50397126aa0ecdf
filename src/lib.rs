//! A poker HUD that reads the table from the screen, and marks what it cannot read as unread.
//!
//! ```no_run
//! use railbird::{Config, Frame, Reader};
//!
//! let mut reader = Reader::new(&Config::built_in()?);
//! let table = reader.read(&Frame::open("table.png")?)?.table;
//! println!("pot {:?}, to call {:?}", table.pot, table.to_call());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The items at the crate's root stay compatible from release to release. The modules serve the
//! project's own binaries, tests and benchmarks, and may change at any time.

mod backup;
#[allow(missing_docs, reason = "public only for the tests of this package")]
pub mod calibrate;
pub mod cli;
mod config;
pub mod demo;
mod doctor;
mod instance;
mod live;
mod opponents;
mod page;
mod recording;
mod selection;
mod table_summary;
#[cfg(test)]
mod tests;
mod view_context;

pub use config::Config;
pub use poker::{
    Amount, Card, CardError, Field, Position, Rank, Seat, SeatState, Suit, Table, Unit,
};
pub use reader::layers::ConfigError;
pub use reader::{ReadError, Reading};
pub use vision::{Frame, FrameError};

/// Reads frames. Keep one for each window: it remembers where the table is and what has not changed.
#[derive(Clone, Debug)]
pub struct Reader(reader::Reader);

impl Reader {
    /// A reader for the profiles of `config`.
    pub fn new(config: &Config) -> Self {
        Self(config.create_reader())
    }

    /// Finds the table in `frame` and reads it. Where the profiles leave something unread, the text
    /// recogniser fills in what it can, which takes up to a second. Nothing is saved.
    pub fn read(&mut self, frame: &Frame) -> Result<Reading, ReadError> {
        self.0.read_with_networks(frame)
    }

    /// The same with templates alone, as the live HUD reads each frame. An unread field keeps the value of the
    /// last [`Self::read`] if the pixels of its region are unchanged.
    pub fn read_by_profiles(&mut self, frame: &Frame) -> Result<Reading, ReadError> {
        self.0.read(frame)
    }
}
