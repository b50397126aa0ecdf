//! Which profile the form shows, and what is selected in it.

use super::documents::{Documents, KeyPath};
use super::eyedropper::ColourRange;
use super::handles::HandleId;
use reader::profile::Kind;

/// In the order of [`Kind::ALL`].
pub(super) const TAB_NAMES: [&str; 3] = ["Skin", "Layout", "Deck"];

pub(super) struct Focus {
    pub tab: Kind,
    pub selected: Option<HandleId>,
    /// The selection was made in the frame, and the form has yet to scroll to it.
    pub needs_scroll: bool,
    /// The eyedropper was requested in this pass.
    pub wants_eyedropper: bool,
}

impl Focus {
    /// Selects the colour range after the selected one, or else the first in the selected section.
    pub fn select_next_colour(&mut self, documents: &Documents) {
        let colours = documents
            .find_keys(&KeyPath::root(self.tab), |item| ColourRange::from_item(item).is_some());
        let mut next = 0;
        if let Some(HandleId::Value(selected)) = &self.selected {
            let after = colours.iter().position(|key| key == selected).map(|index| index + 1);
            let in_section = || colours.iter().position(|key| key.is_within(&selected.section()));
            next = after.or_else(in_section).unwrap_or(0);
        }
        self.selected = colours.get(next).or(colours.first()).cloned().map(HandleId::Value);
        self.needs_scroll = true;
    }
}
