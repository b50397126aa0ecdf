//! Writes results to standard output, or to the file that `--output` names.
//!
//! The option exists because the `>` of Windows PowerShell converts text to UTF-16.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::files::AtomicFile;

const PATH_ARGUMENT: &str = "output_path";
const FORCE_ARGUMENT: &str = "output_replace";

/// When a command's output replaces the file that `--output` names. A failed write never does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommitPolicy {
    /// When the command succeeds.
    OnSuccess,
    /// When the command ends, since its output also reports the inputs that failed.
    OnExit,
    /// With the first line, so that another program can follow the file while the command runs.
    OnFirstLine,
}

enum FileState {
    /// No file is created before the first line.
    Unopened,
    Uncommitted(AtomicFile),
    /// A committed file, a pipe or a device.
    Open(File),
    Failed,
}

struct OutputFile {
    path: PathBuf,
    force: bool,
    policy: CommitPolicy,
    state: FileState,
}

impl OutputFile {
    fn write_text(&mut self, text: &str, should_commit: bool) -> io::Result<()> {
        let state = std::mem::replace(&mut self.state, FileState::Failed);
        self.state = self
            .write_in_state(state, text, should_commit)
            .map_err(|error| io::Error::other(format!("{}: {error}", self.path.display())))?;
        Ok(())
    }

    fn write_in_state(
        &self,
        state: FileState,
        text: &str,
        should_commit: bool,
    ) -> io::Result<FileState> {
        match state {
            FileState::Unopened => self.write_in_state(self.open_file()?, text, should_commit),
            FileState::Uncommitted(mut file) => {
                file.write_all(text.as_bytes())?;
                match (should_commit, self.force) {
                    (false, _) => Ok(FileState::Uncommitted(file)),
                    (true, true) => file.commit().map(FileState::Open),
                    (true, false) => file.commit_new().map(FileState::Open),
                }
            }
            FileState::Open(mut file) => {
                file.write_all(text.as_bytes()).map(|()| FileState::Open(file))
            }
            FileState::Failed => Err(io::Error::other("an earlier write failed")),
        }
    }

    fn open_file(&self) -> io::Result<FileState> {
        // A rename would replace the pipe or device itself.
        if self.path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return File::options().write(true).open(&self.path).map(FileState::Open);
        }
        // A missing directory is more likely a typo than a request to create it.
        std::path::absolute(&self.path)?.parent().map(Path::metadata).transpose()?;
        AtomicFile::create(&self.path).map(FileState::Uncommitted)
    }
}

fn lock_output_file() -> MutexGuard<'static, Option<OutputFile>> {
    static OUTPUT_FILE: Mutex<Option<OutputFile>> = Mutex::new(None);
    OUTPUT_FILE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Adds `--output` and `--force` to `command` or to each of its subcommands, unless it has either.
pub(crate) fn add_options(command: Command) -> Command {
    if command.has_subcommands() {
        return command.mut_subcommands(add_options);
    }
    if command
        .get_arguments()
        .any(|argument| matches!(argument.get_long(), Some("output" | "force")))
    {
        return command;
    }
    let path = Arg::new(PATH_ARGUMENT).long("output").value_name("PATH");
    let force =
        Arg::new(FORCE_ARGUMENT).long("force").action(ArgAction::SetTrue).requires(PATH_ARGUMENT);
    command
        .arg(path.value_parser(value_parser!(PathBuf)).help("Write the result to this file"))
        .arg(force.help("Replace that file if it exists"))
}

/// Redirects results to the `--output` file, if `matches` has one. Returns the reason for a refusal.
pub(crate) fn redirect_output(matches: &ArgMatches, policy: CommitPolicy) -> Result<(), String> {
    if let Some((_, matches)) = matches.subcommand() {
        return redirect_output(matches, policy);
    }
    let Ok(Some(path)) = matches.try_get_one::<PathBuf>(PATH_ARGUMENT) else { return Ok(()) };
    let force = matches.get_flag(FORCE_ARGUMENT);
    if path.is_dir() {
        return Err(format!("{} is a folder; name a file", path.display()));
    }
    if is_binary_file(path) {
        return Err(format!("{} exists and is not a text file; name another", path.display()));
    }
    if !force && path.symlink_metadata().is_ok() {
        return Err(format!("{} exists; --force replaces it", path.display()));
    }
    *lock_output_file() =
        Some(OutputFile { path: path.clone(), force, policy, state: FileState::Unopened });
    Ok(())
}

/// A binary file, such as a screenshot or the database, is never an earlier result.
fn is_binary_file(path: &Path) -> bool {
    /// PowerShell's `>` writes UTF-16, which is text that contains zero bytes.
    const UTF_16_BYTE_ORDER_MARK: [u8; 2] = [0xff, 0xfe];
    let mut header = Vec::new();
    let read_header = |file: File| file.take(1024).read_to_end(&mut header);
    path.is_file()
        && File::open(path).and_then(read_header).is_ok()
        && header.contains(&0)
        && !header.starts_with(&UTF_16_BYTE_ORDER_MARK)
}

pub(crate) fn write_line(line: impl Display) -> io::Result<()> {
    if let Some(file) = &mut *lock_output_file() {
        return file.write_text(&format!("{line}\n"), file.policy == CommitPolicy::OnFirstLine);
    }
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{line}").and_then(|()| stdout.flush())
}

/// Commits or discards the `--output` file. A command that succeeds with no output leaves an
/// empty file.
pub(crate) fn finish_output(has_succeeded: bool) -> io::Result<()> {
    let Some(mut file) = lock_output_file().take() else { return Ok(()) };
    let has_report =
        file.policy == CommitPolicy::OnExit && matches!(file.state, FileState::Uncommitted(_));
    if has_succeeded || has_report { file.write_text("", true) } else { Ok(()) }
}
