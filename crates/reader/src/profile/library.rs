//! The text of every profile, for the commands that show, copy and edit them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use toml_edit::DocumentMut;

use super::files::{self, Files};
use super::kind::Kind;
use crate::layers::{ConfigError, Layer, document};

/// The longest name of a new profile.
const MAX_NAME: usize = 40;

/// One profile. Its name is in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProfileId {
    pub kind: Kind,
    pub name: String,
}

impl fmt::Display for ProfileId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind.directory_name(), self.name)
    }
}

/// The built-in profiles and a user's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Library {
    pub built_in: BTreeMap<ProfileId, Layer>,
    pub user: BTreeMap<ProfileId, Layer>,
}

impl Library {
    pub fn open(user_directory: &Path) -> Result<Self, ConfigError> {
        let files = Files::new(Some(user_directory), &[]);
        let mut library = Self::default();
        for kind in Kind::ALL {
            let entry = |layer: Layer| {
                (ProfileId { kind, name: files::stem(&layer.path).to_lowercase() }, layer)
            };
            library
                .built_in
                .extend(files::iter_built_in_profiles(kind.directory_name()).map(entry));
            library
                .user
                .extend(files.read_user_profiles(kind.directory_name())?.into_iter().map(entry));
        }
        Ok(library)
    }

    pub fn ids(&self) -> BTreeSet<&ProfileId> {
        self.built_in.keys().chain(self.user.keys()).collect()
    }

    /// The profile with all its ancestors merged, and with the comments of the root ancestor.
    pub fn merge_ancestors(&self, id: &ProfileId) -> Result<DocumentMut, ConfigError> {
        let (mut lineage, mut seen) = (Vec::new(), BTreeSet::new());
        let mut next = Some(id.clone());
        while let Some(id) = next.take().filter(|id| seen.insert(id.clone())) {
            for layer in [self.user.get(&id), self.built_in.get(&id)].into_iter().flatten() {
                let parent = layer.parse_parent()?.map(|name| name.get_ref().to_lowercase());
                next = next.or(parent.map(|name| ProfileId { kind: id.kind, name }));
                lineage.push(layer);
            }
        }
        document::merge_documents(lineage.into_iter().rev())
    }
}

/// Normalises `name` for a new profile. It must be a valid file name on every system.
pub fn validate_new_name(name: &str) -> Result<String, &'static str> {
    let name = name.trim().to_lowercase();
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    match name.as_str() {
        "auto" => Err("\"auto\" stands for detection, so no profile can have that name"),
        _ if (1..=MAX_NAME).contains(&name.len()) && name.chars().all(is_plain) => Ok(name),
        _ => Err("expected a name of 1 to 40 letters, digits, - or _"),
    }
}
