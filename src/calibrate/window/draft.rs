//! The profiles with their unsaved changes, and the undo history.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use toml_edit::DocumentMut;

use super::transform::Transform;
use crate::config::{Config, ConfigLocation};
use reader::calibration::DraftFile;
use reader::layers::{ConfigError, Layer, document};
use reader::profile::library::{Library, ProfileId};
use reader::profile::{Kind, TemplateFile};
use support::files;

/// New files in `templates/`, by path. They are in an `Arc` since every pass and undo step clones them.
type Templates = Arc<BTreeMap<PathBuf, Vec<u8>>>;

/// The state that undo restores.
#[derive(Clone, Default, PartialEq)]
struct State {
    /// The edited files.
    texts: BTreeMap<ProfileId, Layer>,
    /// The initial text of each profile that has no file yet.
    created: BTreeMap<ProfileId, Layer>,
    templates: Templates,
    /// The manual table placement of each frame, by frame index.
    placements: BTreeMap<usize, Transform>,
}

/// The files that saving would write.
#[derive(Clone, Default, PartialEq)]
pub(super) struct UnsavedFiles {
    pub profiles: BTreeMap<ProfileId, Layer>,
    templates: Templates,
}

impl UnsavedFiles {
    pub fn is_empty(&self) -> bool {
        self.profiles.is_empty() && self.templates.is_empty()
    }

    /// Loads the config as it would be after saving.
    pub fn load_config(&self, home: &ConfigLocation) -> Result<Config, ConfigError> {
        let to_template_file = |(path, png): (&PathBuf, &Vec<u8>)| TemplateFile {
            path: path.clone(),
            png: png.clone(),
        };
        let template_files = Vec::from_iter(self.templates.iter().map(to_template_file));
        Config::load_with_draft_templates(
            home,
            &Vec::from_iter(self.profiles.values().cloned()),
            &template_files,
        )
    }
}

pub(super) struct Draft {
    pub home: ConfigLocation,
    on_disk: Library,
    current: State,
    /// The state at the end of the last gesture.
    checkpoint: State,
    undo_stack: Vec<State>,
    redo_stack: Vec<State>,
}

impl Draft {
    pub fn open(home: ConfigLocation) -> Result<Self, ConfigError> {
        Ok(Self {
            on_disk: Library::open(&home.directory)?,
            home,
            current: State::default(),
            checkpoint: State::default(),
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
        })
    }

    /// Returns the profiles as they would be after saving.
    pub fn build_library(&self) -> Library {
        let mut library = self.on_disk.clone();
        library.user.extend(self.collect_unsaved().profiles);
        library
    }

    pub fn collect_unsaved(&self) -> UnsavedFiles {
        let texts = self.current.texts.iter().filter(|(id, text)| **text != self.get_baseline(id));
        let profiles = self.current.created.iter().chain(texts);
        UnsavedFiles {
            profiles: profiles.map(|(id, text)| (id.clone(), text.clone())).collect(),
            templates: self.current.templates.clone(),
        }
    }

    /// Returns the user's file for `id` without the unsaved changes.
    fn get_baseline(&self, id: &ProfileId) -> Layer {
        let known = self.current.created.get(id).or(self.on_disk.user.get(id)).cloned();
        known.unwrap_or_else(|| Layer {
            path: self.home.get_profile_path(id.kind, &id.name),
            text: format!("# What differs from the built-in {id}.\nversion = 1\n"),
        })
    }

    fn get_effective_baseline(&self, id: &ProfileId) -> Result<DocumentMut, ConfigError> {
        let mut library = self.build_library();
        library.user.insert(id.clone(), self.get_baseline(id));
        library.merge_ancestors(id)
    }

    /// Sets the profile's effective values to `edited`. A reverted value leaves no change in the file.
    pub fn set_profile(&mut self, id: &ProfileId, edited: &DocumentMut) -> Result<(), ConfigError> {
        let text = document::apply_differences(
            &self.get_baseline(id),
            &self.get_effective_baseline(id)?,
            edited,
        )?;
        self.current.texts.insert(id.clone(), text);
        Ok(())
    }

    /// Creates a profile that extends `parent`, and moves the parent's unsaved changes into it.
    pub fn add_profile(&mut self, name: &str, parent: &ProfileId) -> Result<(), ConfigError> {
        let edited = self.build_library().merge_ancestors(parent)?;
        let extends = toml_edit::Value::from(&parent.name);
        let text = format!("version = 1\nextends = {extends}\n");
        let id = ProfileId { kind: parent.kind, name: name.into() };
        self.current
            .created
            .insert(id.clone(), Layer { path: self.home.get_profile_path(id.kind, name), text });
        self.current.texts.remove(parent);
        self.set_profile(&id, &edited)
    }

    /// Adds the files that theme detection generated, as unsaved changes.
    pub fn add_files(&mut self, files: Vec<DraftFile>) {
        for DraftFile { path, bytes } in files {
            let is_in = |kind: &Kind| {
                path.parent() == Some(&self.home.directory.join(kind.directory_name()))
            };
            let Some(kind) = Kind::ALL.into_iter().find(is_in) else {
                Arc::make_mut(&mut self.current.templates).insert(path, bytes);
                continue;
            };
            let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let id = ProfileId { kind, name };
            let layer = Layer { path, text: String::from_utf8_lossy(&bytes).into() };
            if self.on_disk.user.contains_key(&id) {
                self.current.texts.insert(id, layer);
            } else {
                self.current.created.insert(id, layer);
            }
        }
    }

    pub fn get_placement(&self, frame: usize) -> Option<Transform> {
        self.current.placements.get(&frame).copied()
    }

    pub fn set_placement(&mut self, frame: usize, placement: Option<Transform>) {
        match placement {
            Some(placement) => self.current.placements.insert(frame, placement),
            None => self.current.placements.remove(&frame),
        };
    }

    /// Records the changes since the last call as one undo step.
    pub fn end_undo_step(&mut self) {
        if self.current != self.checkpoint {
            self.undo_stack.push(std::mem::replace(&mut self.checkpoint, self.current.clone()));
            self.redo_stack.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_undo_step();
        if let Some(state) = self.undo_stack.pop() {
            self.checkpoint = state.clone();
            self.redo_stack.push(std::mem::replace(&mut self.current, state));
        }
    }

    pub fn redo(&mut self) {
        self.end_undo_step();
        if let Some(state) = self.redo_stack.pop() {
            self.checkpoint = state.clone();
            self.undo_stack.push(std::mem::replace(&mut self.current, state));
        }
    }

    /// Reloads files that another program has changed, and reapplies the unsaved changes to them.
    pub fn refresh(&mut self) -> Result<(), ConfigError> {
        let on_disk = Library::open(&self.home.directory)?;
        if on_disk == self.on_disk {
            return Ok(());
        }
        Config::load_with_drafts(&self.home, &[])?;
        let (library, mut changes) = (self.build_library(), Vec::new());
        for id in self.collect_unsaved().profiles.into_keys() {
            // A profile whose file was deleted must be recreated in full.
            if !on_disk.ids().contains(&id) {
                self.current.created.insert(id.clone(), self.get_baseline(&id));
            }
            changes.push((self.get_effective_baseline(&id)?, library.merge_ancestors(&id)?, id));
        }
        // A running HUD may have generated a profile of the same name. Our glyphs do not belong to it.
        if self.current.created.keys().any(|id| on_disk.user.contains_key(id)) {
            self.current.templates = Templates::default();
        }
        self.current.created.retain(|id, _| !on_disk.user.contains_key(id));
        self.on_disk = on_disk;
        let mut texts = BTreeMap::new();
        for (before, after, id) in changes {
            texts.insert(
                id.clone(),
                document::apply_differences(&self.get_baseline(&id), &before, &after)?,
            );
        }
        // Clear the history: an undo would revert the other program's changes.
        (self.current.texts, self.undo_stack, self.redo_stack) = (texts, Vec::new(), Vec::new());
        self.checkpoint = self.current.clone();
        Ok(())
    }

    /// Writes the changed files, unless the resulting config does not load.
    pub fn save(&mut self) -> Result<BTreeSet<PathBuf>, ConfigError> {
        self.refresh()?;
        let unsaved = self.collect_unsaved();
        unsaved.load_config(&self.home)?;
        // Templates first, since the profiles do not load without them. No template is replaced.
        for (path, bytes) in unsaved.templates.iter() {
            match files::write_new(path, bytes) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.exists() => {}
                outcome => outcome.map_err(|source| ConfigError::unreadable(path, source))?,
            }
        }
        let history = self.undo_stack.iter_mut().chain(&mut self.redo_stack);
        for state in history.chain([&mut self.current, &mut self.checkpoint]) {
            Arc::make_mut(&mut state.templates)
                .retain(|path, _| !unsaved.templates.contains_key(path));
        }
        for (id, layer) in &unsaved.profiles {
            files::write_atomically(&layer.path, &layer.text)
                .map_err(|source| ConfigError::unreadable(&layer.path, source))?;
            let baseline = self.get_baseline(id);
            for state in self.undo_stack.iter_mut().chain(&mut self.redo_stack) {
                state.texts.entry(id.clone()).or_insert_with(|| baseline.clone());
                state.created.remove(id);
            }
            self.current.created.remove(id);
            self.checkpoint.created.remove(id);
            self.on_disk.user.insert(id.clone(), layer.clone());
        }
        let templates =
            (!unsaved.templates.is_empty()).then(|| self.home.directory.join("templates"));
        Ok(unsaved.profiles.into_values().map(|layer| layer.path).chain(templates).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    struct Fixture {
        draft: Draft,
        flat: ProfileId,
        file: PathBuf,
        _directory: tempfile::TempDir,
    }

    impl Fixture {
        fn new() -> Self {
            let directory = tempfile::tempdir().unwrap();
            let home = ConfigLocation::find_for_writing(Some(directory.path())).unwrap();
            let (file, name) = (home.get_profile_path(Kind::Skin, "flat"), "flat".into());
            let flat = ProfileId { kind: Kind::Skin, name };
            Self { draft: Draft::open(home).unwrap(), flat, file, _directory: directory }
        }

        fn set_tolerance(&mut self, tolerance: i64) {
            let mut edited = self.draft.build_library().merge_ancestors(&self.flat).unwrap();
            edited["felt"]["tolerance"] = toml_edit::value(tolerance);
            self.draft.set_profile(&self.flat, &edited).unwrap();
            self.draft.end_undo_step();
        }

        fn save_and_read(&mut self) -> String {
            self.draft.save().unwrap();
            fs::read_to_string(&self.file).unwrap()
        }
    }

    #[test]
    fn a_reverted_value_leaves_nothing_to_save() {
        let mut fixture = Fixture::new();
        let built_in = fixture.draft.build_library().merge_ancestors(&fixture.flat).unwrap();
        fixture.set_tolerance(77);
        assert_eq!(fixture.draft.collect_unsaved().profiles.len(), 1);
        fixture.set_tolerance(built_in["felt"]["tolerance"].as_integer().unwrap());
        assert!(fixture.draft.save().unwrap().is_empty() && !fixture.file.exists());
    }

    #[test]
    fn a_new_profile_takes_the_unsaved_changes_with_it() {
        let mut fixture = Fixture::new();
        fixture.set_tolerance(77);
        fixture.draft.add_profile("mine", &fixture.flat).unwrap();
        let saved =
            fixture.draft.save().unwrap().into_iter().map(|path| fs::read_to_string(path).unwrap());
        assert_eq!(
            Vec::from_iter(saved),
            ["version = 1\nextends = \"flat\"\n\n[felt]\ntolerance = 77\n"]
        );
    }

    #[test]
    fn undo_removes_a_new_profile() {
        let mut fixture = Fixture::new();
        fixture.set_tolerance(77);
        fixture.draft.add_profile("mine", &fixture.flat).unwrap();
        fixture.draft.undo();
        assert!(fixture.draft.collect_unsaved().profiles.keys().eq([&fixture.flat]));
    }

    #[test]
    fn undo_works_across_a_save() {
        let mut fixture = Fixture::new();
        fixture.set_tolerance(77);
        assert!(fixture.save_and_read().ends_with("version = 1\n\n[felt]\ntolerance = 77\n"));
        fixture.draft.undo();
        assert!(fixture.save_and_read().ends_with("version = 1\n"));
        fixture.draft.redo();
        assert!(fixture.save_and_read().ends_with("tolerance = 77\n"));
    }

    #[test]
    fn concurrent_changes_on_disk_are_kept() {
        let mut fixture = Fixture::new();
        fixture.set_tolerance(77);
        files::write_atomically(&fixture.file, "[felt\n").unwrap();
        assert!(fixture.draft.save().unwrap_err().to_string().contains("flat.toml, line 1"));
        fs::write(&fixture.file, "[felt]\n# Mine.\nmin_felt_share = 0.5\n").unwrap();
        assert_eq!(
            fixture.save_and_read(),
            "[felt]\n# Mine.\nmin_felt_share = 0.5\ntolerance = 77\n"
        );
    }

    #[test]
    fn a_profile_that_would_not_load_is_not_saved() {
        let mut fixture = Fixture::new();
        fixture.set_tolerance(999);
        assert!(fixture.draft.save().unwrap_err().to_string().contains("0 to 255"));
        assert!(!fixture.file.exists());
    }
}
