//! Test helpers that several crates share.

mod child_process;
mod corpus;
#[cfg(unix)]
pub mod mock_engine;
mod polling;

pub use child_process::ChildProcess;
pub use corpus::{find_corpus, report_skipped_test};
pub use polling::{retry_until_ok, wait_until};
