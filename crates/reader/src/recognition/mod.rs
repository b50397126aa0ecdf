//! Reads each field from its region, with one module for each field.

pub(crate) mod action_buttons;
pub(crate) mod bet;
pub(crate) mod cards;
mod dealer_button;
mod neural_text;
mod pot;
mod region_reader;

pub(crate) mod stack;
pub(crate) mod table_image;

pub(crate) mod template_text;
pub(crate) mod title;

pub(crate) use region_reader::RegionReader;
