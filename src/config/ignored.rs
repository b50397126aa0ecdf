//! Finds the files of a config directory that are not loaded because of their name or location.

use std::cell::LazyCell;
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use super::home::{ConfigLocation, SETTINGS_FILE};
use reader::layers::Layer;
use reader::profile::Kind;
use reader::profile::library::Library;
use support::files::is_same_file;

/// The files that are loaded from the top level of the directory.
const TOP_LEVEL_FILES: [&str; 2] = [SETTINGS_FILE, "words.toml"];

/// Extensions that an editor may append, and that a file manager may hide.
const APPENDED_EXTENSIONS: [&str; 3] = [".txt", ".rtf", ".toml"];

/// The limits of the search, because `--config` may name a file in a directory of any size.
const MAX_ENTRIES: usize = 300;
const MAX_DEPTH: usize = 3;
/// A larger file is not parsed: parsing a directory of hand histories would take seconds.
const MAX_PROFILE_BYTES: u64 = 64_000;

/// The profile library, which is opened only if a file's contents have to be compared with it.
type LazyLibrary<F> = LazyCell<Option<Library>, F>;

/// Returns a warning with advice for each ignored file.
pub(super) fn list_warnings(home: &ConfigLocation) -> Vec<String> {
    let library = LazyCell::new(|| Library::open(&home.directory).ok());
    let create_warning = |path: PathBuf| {
        let intended_path = find_intended_path(home, &path, &library)
            .filter(|intended_path| !is_same_file(intended_path, &path))?;
        let verb = if intended_path.exists() { "merge it into" } else { "rename it to" };
        Some(format!("{} is ignored; {verb} {}", path.display(), intended_path.display()))
    };
    list_files(&home.directory).into_iter().filter_map(create_warning).collect()
}

/// Searches breadth first, and skips hidden files and templates.
fn list_files(directory: &Path) -> BTreeSet<PathBuf> {
    let (mut files, mut directories) =
        (BTreeSet::new(), VecDeque::from([(directory.to_owned(), 1)]));
    let mut remaining_entry_count = MAX_ENTRIES;
    while let Some((directory, depth)) = directories.pop_front() {
        for entry in
            directory.read_dir().into_iter().flatten().flatten().take(remaining_entry_count)
        {
            remaining_entry_count -= 1;
            let (name, path) = (entry.file_name(), entry.path());
            if name.to_string_lossy().starts_with(['.', '#']) || name == "templates" {
                continue;
            }
            if path.is_file() {
                files.insert(path);
            } else if depth < MAX_DEPTH {
                directories.push_back((path, depth + 1));
            }
        }
    }
    files
}

/// Returns the path from which the file would be loaded, if it resembles a config file.
fn find_intended_path(
    home: &ConfigLocation,
    path: &Path,
    library: &LazyLibrary<impl FnOnce() -> Option<Library>>,
) -> Option<PathBuf> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let mut stem = name.as_str();
    while let Some(shorter) =
        APPENDED_EXTENSIONS.iter().find_map(|extension| stem.strip_suffix(extension))
    {
        stem = shorter.trim_end();
    }
    if stem == name || path == home.settings_path {
        return None;
    }
    let parent = path.parent()?;
    let is_in = |kind: &Kind| is_same_file(parent, &home.directory.join(kind.directory_name()));
    let directory_kind = Kind::ALL.into_iter().find(is_in);
    let normalised_name = format!("{stem}.toml");
    if TOP_LEVEL_FILES.contains(&normalised_name.as_str()) {
        // In any other subdirectory, such a file belongs to another config.
        let belongs_to_this_config = parent == home.directory || directory_kind.is_some();
        return belongs_to_this_config.then(|| home.directory.join(normalised_name));
    }
    let kind = match directory_kind {
        Some(_) if name.ends_with(".toml") => None,
        Some(kind) if name.contains(".toml") => Some(kind),
        _ if is_in_other_config(home, path) => None,
        _ => infer_profile_kind(path, library),
    };
    Some(home.get_profile_path(kind?, stem))
}

fn is_in_other_config(home: &ConfigLocation, path: &Path) -> bool {
    let mut intermediate_directories =
        path.ancestors().skip(1).take_while(|directory| *directory != home.directory);
    intermediate_directories.any(|directory| directory.join(SETTINGS_FILE).exists())
}

/// Finds the kind that has all of the file's keys, and the profile that the file extends.
fn infer_profile_kind(
    path: &Path,
    library: &LazyLibrary<impl FnOnce() -> Option<Library>>,
) -> Option<Kind> {
    let list_keys = |layer: &Layer| {
        let table = layer.text.trim_start_matches('\u{feff}').parse::<toml::Table>().ok()?;
        Some(table.into_iter().map(|(key, _)| key).collect::<BTreeSet<_>>())
    };
    path.metadata().ok().filter(|file| file.len() <= MAX_PROFILE_BYTES)?;
    let layer = Layer::read(path).ok()?;
    let mut file_keys = list_keys(&layer)?;
    file_keys.retain(|key| key != "version" && key != "extends");
    let parent = layer.parse_parent().ok()?.map(|name| name.get_ref().to_lowercase());
    if file_keys.is_empty() && parent.is_none() {
        return None;
    }
    let library = library.as_ref()?;
    Kind::ALL.into_iter().find(|&kind| {
        let built_in_profiles = library.built_in.iter().filter(|(id, _)| id.kind == kind);
        let known_keys: BTreeSet<_> =
            built_in_profiles.filter_map(|(_, layer)| list_keys(layer)).flatten().collect();
        let exists = |name| library.ids().iter().any(|id| id.kind == kind && id.name == name);
        file_keys.is_subset(&known_keys) && parent.clone().is_none_or(exists)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_misnamed_or_misplaced_file_gets_a_warning() {
        let (skin, layout) = ("[felt]\ncolour = [0, 90, 0]", "extends = '6-max'");
        let cases = [
            ("railbird.toml.txt", "", Some("railbird.toml")),
            ("railbird.toml.toml", "", Some("railbird.toml")),
            ("Railbird.TXT", "", Some("railbird.toml")),
            ("words.toml.rtf", "", Some("words.toml")),
            ("skins/railbird.toml.txt", "", Some("railbird.toml")),
            ("decks/mine.toml.txt", "", Some("decks/mine.toml")),
            ("mine.toml", skin, Some("skins/mine.toml")),
            ("skin/mine.toml", skin, Some("skins/mine.toml")),
            ("layouts/old/mine.toml", layout, Some("layouts/mine.toml")),
            ("railbird.toml", "", None),
            ("railbird.toml.bak", "", None),
            ("railbird.toml~", "", None),
            ("skins/mine.toml", skin, None),
            ("skins/.mine.toml.txt", skin, None),
            ("skins/notes.txt", "Try a darker felt.", None),
            ("Cargo.toml", "[package]\nname = 'x'", None),
            ("tournaments.toml", "version = 1\nmode = 'basic'", None),
            ("other/railbird.toml", "", None),
        ];
        for (name, text, intended_path) in cases {
            let directory = tempfile::tempdir().unwrap();
            let path = directory.path().join(name);
            support::files::write_new(&path, text).unwrap();
            let home = ConfigLocation::find(Some(directory.path())).unwrap();
            let warnings: Vec<_> =
                list_warnings(&home).iter().map(|warning| warning.replace('\\', "/")).collect();
            assert_eq!(
                warnings.len(),
                usize::from(intended_path.is_some()),
                "{name}: {warnings:?}"
            );
            assert!(
                intended_path.is_none_or(|intended_path| warnings[0].ends_with(intended_path)),
                "{name}: {warnings:?}"
            );
        }
    }
}
