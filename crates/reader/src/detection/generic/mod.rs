//! The slow, general reading of a table that no profile fits.
//!
//! It needs only what every table has. [`plates`] with a name over an amount make a [`ring`], which
//! gives the place, the scale and the seats. The table is then resampled to one pixel for each unit, and
//! its text, cards and buttons are looked for anywhere in it.

pub(crate) mod amounts;
pub(crate) mod backs;
pub(crate) mod dealer;
pub(crate) mod felt;
pub(crate) mod plates;
pub(crate) mod ring;
pub(crate) mod seats;
pub(super) mod summary;
mod table;
pub(crate) mod text_image;
pub(crate) mod turn;

pub(crate) use table::{Findings, TableRecognition};
