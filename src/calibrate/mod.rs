//! Tools for adapting Railbird to a new theme.

pub(crate) mod annotate;
pub mod labels;
pub(crate) mod learn;
pub mod score;
pub(crate) mod window;
