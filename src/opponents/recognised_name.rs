//! The recognised text of a name plate, and the player that it matches.

use std::cell::RefCell;

use reader::names::{NameIndex, NameText};

pub(super) struct RecognisedName {
    pub text: NameText,
    /// The match and the size of the index that it was computed with. It is requested on every action.
    cached_match: RefCell<Option<(usize, NameMatch)>>,
}

#[derive(Clone)]
pub(super) struct NameMatch {
    /// The name of a known player, or else an unknown name that was recognised with confidence.
    pub name: Option<String>,
    pub is_known: bool,
}

impl RecognisedName {
    pub fn new(text: NameText) -> Self {
        Self { text, cached_match: RefCell::default() }
    }

    pub fn clear_match(&self) {
        self.cached_match.take();
    }

    /// `index` must be the same until [`Self::clear_match`] is called, though it may grow.
    pub fn match_against(&self, index: &NameIndex) -> NameMatch {
        let mut cached_match = self.cached_match.borrow_mut();
        cached_match.take_if(|(indexed_count, _)| *indexed_count != index.player_count());
        let compute_match = || {
            let known_name = index.identify(&self.text);
            let name = known_name.or_else(|| index.get_unknown_name(&self.text)).map(str::to_owned);
            (index.player_count(), NameMatch { name, is_known: known_name.is_some() })
        };
        cached_match.get_or_insert_with(compute_match).1.clone()
    }
}
