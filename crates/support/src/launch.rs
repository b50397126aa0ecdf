//! Logging after a start by a double click, when no terminal shows logs and errors.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A log of at least this size replaces the previous old log at the next start.
const MAX_LOG_BYTES: u64 = 1 << 20;

/// The system calls for a process that was started from the desktop.
pub trait DesktopLaunch {
    /// Opens a console window, if the system has those and there is none yet.
    fn open_console(&self);

    /// Closes the console, and redirects the standard streams to `log_file`.
    fn detach_console(&self, log_file: Option<File>);

    /// Blocks until the user has dismissed the dialog.
    fn show_error_dialog(&self, title: &str, text: &str);
}

/// Replaces the console by a log file, and returns that file's path.
pub(crate) fn redirect_to_log(launch: &dyn DesktopLaunch, program_name: &str) -> Option<PathBuf> {
    let path = crate::files::find_user_directories()
        .map(|directories| directories.data_local_dir().join(format!("{program_name}.log")));
    let (path, log_file) =
        path.and_then(|path| open_log(&path).ok().map(|file| (path, file))).unzip();
    launch.detach_console(log_file);
    let _ = writeln!(io::stderr(), "--- {program_name} {} starts", env!("CARGO_PKG_VERSION"));
    path
}

/// Opens the log for appending, so that a second process does not overwrite the first one's lines.
fn open_log(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if path.metadata().is_ok_and(|metadata| metadata.len() >= MAX_LOG_BYTES) {
        let _ = fs::rename(path, path.with_extension("old.log"));
    }
    File::options().create(true).append(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_appended_to_and_rotated_at_its_size_limit() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("new/railbird.log");
        let append = |bytes: &[u8]| open_log(&path).unwrap().write_all(bytes).unwrap();
        append(b"one ");
        append(b"two");
        assert_eq!(fs::read_to_string(&path).unwrap(), "one two");
        append(&vec![b'x'; MAX_LOG_BYTES as usize]);
        append(b"three");
        assert_eq!(fs::read_to_string(&path).unwrap(), "three");
        assert!(fs::read(path.with_file_name("railbird.old.log")).unwrap().starts_with(b"one two"));
    }
}
