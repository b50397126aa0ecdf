//! Reads and replaces the files of the config directory that a backup contains.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use history::BackupFile;
use reader::profile::Kind;
use walkdir::WalkDir;

use super::BackupError;
use crate::config::ConfigLocation;

/// The name of the settings file in a backup, whatever `--config` calls it.
const SETTINGS_NAME: &str = "railbird.toml";

/// Lists the entries of the config directory that hold user data, besides the settings file. The
/// directory may contain anything else, since `--config` can name a file in the home directory.
fn list_data_entries() -> impl Iterator<Item = &'static str> {
    Kind::ALL.map(Kind::directory_name).into_iter().chain([
        "templates",
        "words.toml",
        "ranges.json",
    ])
}

fn resolve_path(home: &ConfigLocation, backup_path: &str) -> PathBuf {
    match backup_path {
        SETTINGS_NAME => home.settings_path.clone(),
        path => home.directory.join(path),
    }
}

pub(super) fn read_files(home: Option<&ConfigLocation>) -> Result<Vec<BackupFile>, BackupError> {
    let Some(home) = home else { return Ok(Vec::new()) };
    let mut files = Vec::new();
    for name in list_data_entries().chain([SETTINGS_NAME]) {
        let root = resolve_path(home, name);
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let entries = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(is_visible) {
            let to_error =
                |path: &Path, cause| BackupError::UnreadableFile { path: path.into(), cause };
            let entry = match entry {
                Ok(entry) if entry.file_type().is_file() => entry,
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|cause| cause.kind() != io::ErrorKind::NotFound) =>
                {
                    let path = error.path().unwrap_or(&root).to_owned();
                    return Err(to_error(
                        &path,
                        error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
                    ));
                }
                // A directory, a missing entry, or a broken or circular link.
                _ => continue,
            };
            let relative_path = entry.path().strip_prefix(&root).unwrap_or(entry.path());
            let path = relative_path
                .iter()
                .fold(name.to_owned(), |path, component| path + "/" + &component.to_string_lossy());
            let contents = fs::read(entry.path()).map_err(|cause| to_error(entry.path(), cause))?;
            files.push(BackupFile { path, contents });
        }
    }
    Ok(files)
}

/// Fails for a path that [`read_files`] cannot produce, such as one outside the config directory.
pub(super) fn validate_paths(files: &[BackupFile]) -> Result<(), BackupError> {
    let is_valid = |path: &str| {
        let is_relative =
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        path == SETTINGS_NAME
            || is_relative && list_data_entries().any(|name| Path::new(path).starts_with(name))
    };
    match files.iter().find(|file| !is_valid(&file.path)) {
        Some(file) => Err(BackupError::UnexpectedFile(file.path.clone())),
        None => Ok(()),
    }
}

/// Writes `new_files`, and deletes those of `current_files` that they lack. An error includes the
/// path that failed.
pub(super) fn replace_files(
    home: &ConfigLocation,
    current_files: &[BackupFile],
    new_files: &[BackupFile],
) -> Result<(), (PathBuf, io::Error)> {
    for file in current_files {
        // A missing settings file would lift restrictions such as `mode = "stats"`.
        if file.path != SETTINGS_NAME && new_files.iter().all(|new| new.path != file.path) {
            let path = resolve_path(home, &file.path);
            fs::remove_file(&path).map_err(|cause| (path, cause))?;
        }
    }
    for file in new_files.iter().filter(|file| !current_files.contains(file)) {
        let path = resolve_path(home, &file.path);
        support::files::write_atomically(&path, &file.contents).map_err(|cause| (path, cause))?;
    }
    Ok(())
}
