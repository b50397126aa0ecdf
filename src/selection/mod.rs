//! Decides which windows are poker tables, and captures those and no others.
//!
//! A window is a table if its whole title is in a client's format, or if it belongs to a client and
//! its title has stakes. `config/sites.toml` holds the formats. Any other window is captured only
//! if the user names it. [`Screen`] is the only code that captures, and it enforces the modes.

mod blinds;
mod filter;
mod identity;
mod running_client;
mod screen;
mod source;
#[cfg(test)]
mod tests;
mod title;
mod title_text;

pub(crate) use filter::Selection;
pub(crate) use running_client::find_running_client;
pub(crate) use screen::Screen;
pub(crate) use source::{Source, Target};
pub(crate) use title::TableTitle;
pub(crate) use title_text::normalise_title;
