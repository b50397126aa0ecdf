//! Decides whether a profile's readings are trusted, from their agreement with the hand histories.

use std::collections::{BTreeMap, BTreeSet};

use history::{HandStore, ReadingComparison, StoreError};

/// A profile is distrusted if `MIN_MISREAD_COUNT` of its latest `WINDOW_HAND_COUNT` hands were
/// misread. Fewer can have other causes, such as a top-up or a window that occluded the table.
const WINDOW_HAND_COUNT: u32 = 5;
const MIN_MISREAD_COUNT: u32 = 3;

/// A bit mask of a profile's latest hands, in which a set bit is a misread hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AgreementWindow(u8);

impl AgreementWindow {
    pub fn add_hand(&mut self, agrees: bool) {
        self.0 = (self.0 << 1 | u8::from(!agrees)) & ((1 << WINDOW_HAND_COUNT) - 1);
    }

    pub fn is_distrusted(self) -> bool {
        self.0.count_ones() >= MIN_MISREAD_COUNT
    }
}

/// The agreement of each profile, keyed by its name.
#[derive(Default)]
pub(super) struct ProfileAgreements(BTreeMap<String, AgreementWindow>);

impl ProfileAgreements {
    /// Replaces the agreement of each profile that `store` has comparisons for. The other profiles
    /// keep theirs, so that a deleted database does not restore trust in a faulty one.
    pub fn load_comparisons(&mut self, store: &HandStore) -> Result<(), StoreError> {
        let mut loaded = Self::default();
        store.list_comparisons()?.iter().for_each(|comparison| loaded.add_comparison(comparison));
        self.0.extend(loaded.0);
        Ok(())
    }

    pub fn add_comparison(&mut self, comparison: &ReadingComparison) {
        self.0
            .entry(comparison.profile_name.clone())
            .or_default()
            .add_hand(comparison.is_consistent());
    }

    pub fn list_distrusted(&self) -> BTreeSet<String> {
        let distrusted = self.0.iter().filter(|(_, agreement)| agreement.is_distrusted());
        distrusted.map(|(profile, _)| profile.clone()).collect()
    }
}

/// Returns the names of the profiles that disagree with the histories, according to `store`.
pub(crate) fn load_distrusted_profiles(store: &HandStore) -> Result<BTreeSet<String>, StoreError> {
    let mut agreements = ProfileAgreements::default();
    agreements.load_comparisons(store)?;
    Ok(agreements.list_distrusted())
}

/// Whether a window's readings may be shown. Only `Trusted` ones are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValidationStatus {
    /// The stored comparisons have not been loaded yet.
    Unknown,
    Trusted,
    /// The window's profile disagrees with the histories.
    Distrusted,
    /// Another profile has replaced a distrusted one, and no hand has agreed since.
    Unproven,
}
