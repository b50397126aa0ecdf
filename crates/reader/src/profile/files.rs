//! The built-in profiles and templates, and a user's files beside them.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::kind::Kind;
use super::regions;
use super::vocabulary::Vocabulary;
use crate::layers::{self, ConfigError, Layer};

const WORDS_FILE: &str = "words.toml";

static CONFIG: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../config");
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../templates");

/// Where profiles and templates come from.
pub struct Files<'files> {
    pub user_directory: Option<&'files Path>,
    /// Unsaved profiles, which replace the user's files at the same paths.
    pub drafts: &'files [Layer],
    /// Unsaved templates.
    pub draft_templates: &'files [TemplateFile],
}

/// The bytes of a template.
#[derive(Clone, Debug)]
pub struct TemplateFile {
    pub path: PathBuf,
    pub png: Vec<u8>,
}

impl<'files> Files<'files> {
    pub fn new(user_directory: Option<&'files Path>, drafts: &'files [Layer]) -> Self {
        Self { user_directory, drafts, draft_templates: &[] }
    }

    pub fn load_vocabulary(&self) -> Result<Vocabulary, ConfigError> {
        let text = CONFIG.get_file(WORDS_FILE).and_then(|file| file.contents_utf8());
        let built_in = Layer { path: WORDS_FILE.into(), text: text.unwrap_or_default().into() };
        let own = self
            .user_directory
            .map(|directory| directory.join(WORDS_FILE))
            .filter(|path| path.exists());
        let own = own.map(|path| Layer::read(&path)).transpose()?;
        layers::merge_layers(&Vec::from_iter([&built_in].into_iter().chain(&own)))
    }

    /// The profiles in `directory` by lower-case name: the built-in file, the user's, or both in that order.
    pub fn read_profiles(
        &self,
        directory: &str,
    ) -> Result<BTreeMap<String, Vec<Layer>>, ConfigError> {
        let kind = Kind::ALL.into_iter().find(|kind| kind.directory_name() == directory);
        let mut profiles = BTreeMap::<_, Vec<_>>::new();
        for layer in iter_built_in_profiles(directory).chain(self.read_user_profiles(directory)?) {
            kind.map_or(Ok(()), |kind| regions::check(kind, &layer))?;
            profiles.entry(stem(&layer.path).to_lowercase()).or_default().push(layer);
        }
        Ok(profiles)
    }

    pub fn read_user_profiles(&self, directory: &str) -> Result<Vec<Layer>, ConfigError> {
        let is_here =
            |draft: &&Layer| draft.path.parent().is_some_and(|own| own.ends_with(directory));
        let drafts = self.drafts.iter().filter(is_here);
        let mut saved = self.list_user_files(Path::new(directory), "toml")?;
        saved.retain(|path| self.drafts.iter().all(|draft| draft.path != *path));
        saved.iter().map(|path| Layer::read(path)).chain(drafts.cloned().map(Ok)).collect()
    }

    /// The images in `templates/directory`. A user's file replaces the built-in file of the same
    /// name.
    pub(super) fn read_templates(&self, directory: &str) -> Result<Vec<TemplateFile>, ConfigError> {
        let built_in = TEMPLATES.get_dir(directory).into_iter().flat_map(Dir::files);
        let mut templates: BTreeMap<String, TemplateFile> = built_in
            .map(|file| {
                (
                    stem(file.path()),
                    TemplateFile { path: file.path().into(), png: file.contents().into() },
                )
            })
            .collect();
        for path in self.list_user_files(&Path::new("templates").join(directory), "png")? {
            let png = std::fs::read(&path)
                .map_err(|source| ConfigError::Unreadable { path: path.clone(), source })?;
            templates.insert(stem(&path), TemplateFile { path, png });
        }
        let is_here =
            |draft: &&TemplateFile| draft.path.parent().is_some_and(|own| own.ends_with(directory));
        templates.extend(
            self.draft_templates
                .iter()
                .filter(is_here)
                .map(|draft| (stem(&draft.path), draft.clone())),
        );
        Ok(templates.into_values().collect())
    }

    /// Whether the user has images in `templates/directory`.
    pub(crate) fn has_templates(&self, directory: &str) -> bool {
        self.list_user_files(&Path::new("templates").join(directory), "png")
            .is_ok_and(|paths| !paths.is_empty())
    }

    fn list_user_files(
        &self,
        directory: &Path,
        extension: &str,
    ) -> Result<Vec<PathBuf>, ConfigError> {
        let Some(directory) = self
            .user_directory
            .map(|user| user.join(directory))
            .filter(|directory| directory.exists())
        else {
            return Ok(Vec::new());
        };
        let list =
            || directory.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
        let mut paths =
            list().map_err(|source| ConfigError::Unreadable { path: directory.clone(), source })?;
        // Editors and macOS leave hidden files beside the real ones.
        paths.retain(|path| {
            path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
                && !stem(path).starts_with('.')
        });
        paths.sort();
        Ok(paths)
    }
}

pub(super) fn iter_built_in_profiles(directory: &str) -> impl Iterator<Item = Layer> + use<> {
    CONFIG.get_dir(directory).into_iter().flat_map(Dir::files).map(|file| Layer {
        path: file.path().into(),
        text: String::from_utf8_lossy(file.contents()).into(),
    })
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
