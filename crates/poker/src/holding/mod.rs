//! Classifies hole cards on a board: by formal hand category in [`Holding`], and in players' terms
//! in [`HandDescription`].

mod description;
mod draws;
mod made;
mod name;
#[cfg(test)]
mod tests;

pub use description::{HandDescription, Outs};
pub use draws::Draw;
pub(crate) use made::evaluate_cards;
pub use made::{Holding, MadeHand};
pub use name::{HandKind, HandName};
