//! Replacing observed copies, and undoing imports.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::fixture::{StoreFixture, import_text, read_snapshot};
use super::{ALL_IN, CASH, TOURNAMENT, remove_hero};

/// A hand's number, and whether it is an observed copy.
type HandCopy = (usize, bool);

fn build_file(copies: &[HandCopy]) -> String {
    let build_text = |&(id, is_observed): &HandCopy| {
        let (text, number) = [(CASH, "#1001"), (TOURNAMENT, "#2001"), (ALL_IN, "#3001")][id % 3];
        let text = text.replacen(number, &format!("#{id}"), 1) + "\n\n";
        if is_observed { remove_hero(&text) } else { text }
    };
    copies.iter().map(build_text).collect()
}

fn generate_files() -> impl Strategy<Value = Vec<Vec<HandCopy>>> {
    prop::collection::vec(prop::collection::vec((0_usize..9, any::<bool>()), 1..8), 1..4)
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn own_copies_win_in_any_order(files in generate_files()) {
        let texts = Vec::from_iter(files.iter().map(|copies| build_file(copies)));
        let actual = StoreFixture::from_texts(&Vec::from_iter(texts.iter().map(String::as_str)));
        let mut best_copies = files.concat();
        best_copies.sort_unstable();
        best_copies.dedup_by_key(|(id, _)| *id);
        let expected = StoreFixture::from_texts(&[&build_file(&best_copies)]);
        prop_assert_eq!(read_snapshot(&actual.store), read_snapshot(&expected.store));
    }

    #[test]
    fn undo_restores_the_state_before_each_import(files in generate_files()) {
        let StoreFixture { store, .. } = &StoreFixture::from_texts(&[]);
        let mut imports = Vec::new();
        for copies in &files {
            imports.push((read_snapshot(store), import_text(store, &build_file(copies))));
        }
        for (expected, summary) in imports.into_iter().rev() {
            if let Some(id) = summary.import_id {
                let undone = store.undo_import(id).unwrap().unwrap();
                prop_assert_eq!(undone.hands, summary.imported as u64);
                prop_assert_eq!(store.undo_import(id).unwrap(), None);
            }
            prop_assert_eq!(read_snapshot(store), expected);
        }
        prop_assert_eq!(store.list_imports().unwrap(), []);
    }
}
