//! The allowed values of keys of type string, which the form offers as lists.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeOwned, Error};
use toml_edit::Item;

use super::documents::KeyPath;
use poker::Suit;
use reader::layers::document::{self, iter_elements};
use reader::profile::library::Library;
use reader::profile::skin::Edge;
use reader::profile::{InkShade, Kind};

/// The keys that name a directory in `templates/`.
const TEMPLATE_DIRECTORY_KEYS: [&str; 10] = [
    "glyphs",
    "learned",
    "words",
    "learned_words",
    "marks",
    "icons",
    "pictures",
    "ranks",
    "learned_ranks",
    "suits",
];
const SUIT_LIST_KEY: &str = "told_by_colour";

/// Whether a key takes one option or several.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    One,
    Several,
}

impl Choice {
    pub fn from_item(key: &KeyPath, item: &Item) -> Option<Self> {
        let several = (key.to_dotted_name() == SUIT_LIST_KEY).then_some(Self::Several);
        several.or(item.is_str().then_some(Self::One))
    }
}

pub(super) struct Choices<'pass> {
    pub library: &'pass Library,
    pub user_directory: &'pass Path,
    /// The name of the skin that is being edited.
    pub skin: &'pass str,
}

impl Choices<'_> {
    pub fn list_options(&self, key: &KeyPath) -> Vec<String> {
        let dotted = key.to_dotted_name();
        let name = dotted.rsplit('.').next().unwrap_or_default();
        let options = match name {
            "edge" => return list_variant_names::<Edge>(),
            "ink" if key.kind == Kind::Deck => return list_variant_names::<InkShade>(),
            SUIT_LIST_KEY => return list_variant_names::<Suit>(),
            "family" => {
                // A skin can start a family under its own name. Layouts and decks then join it.
                let mut families = self.collect_used_values(&[Kind::Skin], &[name]);
                families.extend((key.kind == Kind::Skin).then(|| self.skin.to_owned()));
                families
            }
            _ if TEMPLATE_DIRECTORY_KEYS.contains(&name) => {
                // A directory's content type is inferred from the keys that name it. An unused one
                // fits any key.
                let unused = &self.list_user_template_directories()
                    - &self.collect_used_values(&Kind::ALL, &TEMPLATE_DIRECTORY_KEYS);
                &self.collect_used_values(&[key.kind], &[name]) | &unused
            }
            _ => self.collect_used_values(&[key.kind], &[name]),
        };
        options.into_iter().collect()
    }

    /// Collects the string values of the keys `names`, at any depth, in all profiles of `kinds`.
    fn collect_used_values(&self, kinds: &[Kind], names: &[&str]) -> BTreeSet<String> {
        let mut texts = BTreeSet::new();
        for (id, layer) in self.library.built_in.iter().chain(&self.library.user) {
            if kinds.contains(&id.kind)
                && let Ok(document) = document::merge_documents([layer])
            {
                collect_texts(document.as_item(), names, &mut texts);
            }
        }
        texts
    }

    fn list_user_template_directories(&self) -> BTreeSet<String> {
        let entries =
            self.user_directory.join("templates").read_dir().into_iter().flatten().flatten();
        let directories = entries.filter(|entry| entry.path().is_dir());
        let names = directories.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| !name.starts_with('.')).collect()
    }
}

fn collect_texts(item: &Item, names: &[&str], texts: &mut BTreeSet<String>) {
    for (name, inner) in item.as_table_like().into_iter().flat_map(|table| table.iter()) {
        texts.extend(inner.as_str().filter(|_| names.contains(&name)).map(String::from));
        collect_texts(inner, names, texts);
    }
    iter_elements(item).for_each(|inner| collect_texts(inner, names, texts));
}

/// Returns the serialised variant names of the enum `T`, from serde's error for an unknown variant.
fn list_variant_names<T: DeserializeOwned>() -> Vec<String> {
    #[derive(Debug, thiserror::Error)]
    #[error("expected one of {0:?}")]
    struct Expected(&'static [&'static str]);

    impl Error for Expected {
        fn custom<Message: Display>(_: Message) -> Self {
            Self(&[])
        }

        fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
            Self(expected)
        }
    }

    let expected = T::deserialize(StrDeserializer::<Expected>::new("")).err();
    expected.into_iter().flat_map(|expected| expected.0).map(|&word| word.into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::calibrate::window::documents::Documents;

    #[test]
    fn every_text_in_a_built_in_profile_is_among_its_keys_options() {
        let directory = tempfile::tempdir().unwrap();
        let library = Library::open(directory.path()).unwrap();
        let choices = Choices { library: &library, user_directory: directory.path(), skin: "mine" };
        let mut checked_count = 0;
        for id in library.ids() {
            let documents = Documents(Kind::ALL.map(|_| library.merge_ancestors(id).unwrap()));
            for key in documents.find_keys(&KeyPath::root(id.kind), Item::is_str) {
                let text = documents.get(&key).unwrap().as_str().unwrap().to_owned();
                assert!(choices.list_options(&key).contains(&text), "{id}: {key} = {text}");
                checked_count += 1;
            }
        }
        assert!(checked_count > 30);
    }

    #[test]
    fn a_template_directory_is_offered_only_for_keys_of_its_type() {
        let directory = tempfile::tempdir().unwrap();
        for name in ["templates/my-digits", "templates/suits"] {
            std::fs::create_dir_all(directory.path().join(name)).unwrap();
        }
        let library = Library::open(directory.path()).unwrap();
        let choices = Choices { library: &library, user_directory: directory.path(), skin: "mine" };
        let options = choices.list_options(&KeyPath::new(Kind::Skin, "fonts.pot.glyphs"));
        let offers = |name: &str| options.iter().any(|option| option == name);
        assert!(offers("amounts") && offers("my-digits") && !offers("suits"), "{options:?}");
        assert_eq!(choices.list_options(&KeyPath::new(Kind::Deck, "ink")), ["dark", "light"]);
    }
}
