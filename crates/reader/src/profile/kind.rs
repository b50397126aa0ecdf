//! The kinds of profile.

/// The three parts of a theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Skin,
    Layout,
    Deck,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Skin, Self::Layout, Self::Deck];

    pub fn directory_name(self) -> &'static str {
        match self {
            Self::Skin => "skins",
            Self::Layout => "layouts",
            Self::Deck => "decks",
        }
    }
}
