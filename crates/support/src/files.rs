//! The user's directories, and atomic file writes.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Returns the user's config, data and cache directories, or `None` if there is no home directory.
pub fn find_user_directories() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "railbird")
}

/// Creates or replaces the file atomically. A replaced file keeps its permissions, and a symbolic
/// link keeps pointing to its target.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(contents.as_ref())?;
    file.commit().map(drop)
}

/// Creates the file atomically. Fails with `AlreadyExists` if `path` exists.
pub fn write_new(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    let mut file = AtomicFile::create(path)?;
    file.write_all(contents.as_ref())?;
    file.commit_new().map(drop)
}

/// Creates or replaces the file atomically, with mode 0600 on Unix. Missing parents are created
/// by [`create_private_directory`].
pub fn write_private(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = AtomicFile::create_private(path)?;
    file.write_all(contents.as_ref())?;
    file.commit().map(drop)
}

/// Creates the directory and its missing parents, with mode 0700 on Unix. An existing directory
/// keeps its mode. On Windows, the user's profile directory already excludes other users.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Whether both paths resolve to the same existing file.
pub fn is_same_file(left: &Path, right: &Path) -> bool {
    left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}

/// A temporary file that is renamed to its destination on commit, and deleted if dropped before.
#[derive(Debug)]
pub struct AtomicFile {
    temporary_file: NamedTempFile,
    destination: PathBuf,
}

impl AtomicFile {
    /// Starts a file with the permissions of the one at `path`, or else the default permissions.
    pub fn create(path: &Path) -> io::Result<Self> {
        let destination = resolve_links(path);
        let directory = destination.parent().unwrap_or(&destination);
        fs::create_dir_all(directory)?;
        // `tempfile` alone would create it with mode 0600.
        let temporary_file =
            tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
        if let Ok(existing) = destination.metadata() {
            temporary_file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self { temporary_file, destination })
    }

    /// Starts a file with mode 0600 on Unix.
    pub fn create_private(path: &Path) -> io::Result<Self> {
        let destination = resolve_links(path);
        let directory = destination.parent().unwrap_or(&destination);
        create_private_directory(directory)?;
        Ok(Self { temporary_file: NamedTempFile::new_in(directory)?, destination })
    }

    /// Flushes the contents to disk and replaces the destination. Returns the open file.
    pub fn commit(self) -> io::Result<File> {
        self.temporary_file.as_file().sync_all()?;
        Ok(self.temporary_file.persist(&self.destination)?)
    }

    /// Like [`Self::commit`], but fails with `AlreadyExists` if the destination exists.
    pub fn commit_new(self) -> io::Result<File> {
        self.temporary_file.as_file().sync_all()?;
        Ok(self.temporary_file.persist_noclobber(&self.destination)?)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Through the `File`, so that an error does not name the temporary path.
        self.temporary_file.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary_file.as_file_mut().flush()
    }
}

fn resolve_links(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn replacing_a_file_keeps_its_link_and_leaves_no_temporary_file() {
        let directory = tempfile::tempdir().unwrap();
        let target = directory.path().join("target");
        let link = directory.path().join("link");
        write_new(&target, "old").unwrap();
        symlink(&target, &link).unwrap();
        assert_eq!(write_new(&link, "new").unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        write_atomically(&link, "new").unwrap();
        assert_eq!(fs::read_to_string(target).unwrap(), "new");
        assert_eq!(directory.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn private_files_and_their_new_directories_exclude_other_users() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("data/token");
        write_private(&path, "secret").unwrap();
        let get_mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(get_mode(&path), 0o600);
        assert_eq!(get_mode(&root.path().join("data")), 0o700);
    }
}
