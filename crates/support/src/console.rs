//! The entry point of both binaries. Results go to standard output, and logs to standard error.

use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use clap::{Command, CommandFactory, Parser};

use crate::launch::{self, DesktopLaunch};
pub use crate::output::CommitPolicy;
use crate::{output, wildcards};

/// Why a command failed, which decides the exit status.
#[derive(Debug)]
pub enum Failure {
    /// An input could not be read: status 1.
    Input(String),
    /// Wrong usage or config: status 2.
    Usage(String),
    /// The reader of standard output closed the pipe, as `head` does: status 0.
    OutputClosed,
}

impl Failure {
    /// Creates an [`Input`](Self::Input) failure with the message `cause`.
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    /// Creates a [`Usage`](Self::Usage) failure with the message `cause`.
    pub fn usage(cause: impl Display) -> Self {
        Self::Usage(cause.to_string())
    }
}

/// Writes a result and flushes it. `println!` would panic on a closed pipe, and ignore `--output`.
pub fn print_line(line: impl Display) -> Result<(), Failure> {
    output::write_line(line).map_err(map_write_error)
}

fn map_write_error(error: io::Error) -> Failure {
    /// Windows also returns this for a closed pipe, and Rust maps it to no `ErrorKind`.
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    let is_closed = error.kind() == io::ErrorKind::BrokenPipe
        || cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED);
    match is_closed {
        true => Failure::OutputClosed,
        false => Failure::input(format!("cannot write the result: {error}")),
    }
}

/// Writes a result as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    print_line(serde_json::to_string(value).map_err(Failure::input)?)
}

/// The properties in which the two binaries differ.
pub struct Program {
    /// The executable's file name.
    pub name: &'static str,
    /// The commands that get `--output`, each with the policy for replacing that file.
    pub with_output: &'static [(&'static str, CommitPolicy)],
    /// The arguments to use when the program is started by a double click.
    pub on_double_click: &'static [&'static str],
    /// The commands that need no console, since a window or a tray icon can end them.
    pub without_console: &'static [&'static str],
}

impl Program {
    /// Builds the command line of `Cli`, with `--output` added.
    pub fn build_command<Cli: CommandFactory>(&self) -> Command {
        Cli::command().mut_subcommands(|command| {
            let has_result = self.find_commit_policy(command.get_name()).is_some();
            if has_result { output::add_options(command) } else { command }
        })
    }

    fn find_commit_policy(&self, command_name: &str) -> Option<CommitPolicy> {
        self.with_output.iter().find(|(name, _)| *name == command_name).map(|&(_, policy)| policy)
    }

    /// Starts logging, runs the command, and turns its failure into a message and an exit status.
    ///
    /// `desktop_launch` is `Some` if the process was started by a double click.
    pub fn run<Cli: Parser>(
        &self,
        desktop_launch: Option<&dyn DesktopLaunch>,
        dispatch: impl FnOnce(Cli) -> Result<(), Failure>,
    ) -> ExitCode {
        let mut arguments: Vec<OsString> = env::args_os().collect();
        let from_desktop = desktop_launch.is_some();
        if from_desktop && arguments.len() == 1 {
            arguments.extend(self.on_double_click.iter().map(Into::into));
        }
        let needs_console = !arguments
            .iter()
            .any(|argument| self.without_console.iter().any(|name| argument == name));
        let log = match desktop_launch {
            Some(desktop_launch) if needs_console => {
                // Without a console, the user could neither see a server's address nor stop it.
                desktop_launch.open_console();
                None
            }
            Some(desktop_launch) => launch::redirect_to_log(desktop_launch, self.name),
            None => None,
        };
        start_logging();

        let show_error_dialog = |message: &str| {
            let log = log.as_ref().map(|log| format!("\n\nThe log is {}", log.display()));
            if let Some(desktop_launch) = desktop_launch {
                desktop_launch
                    .show_error_dialog(self.name, &format!("{message}{}", log.unwrap_or_default()));
            }
        };
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let result = dispatch(self.parse_arguments(arguments, from_desktop)?);
            output::finish_output(result.is_ok()).map_err(map_write_error).and(result)
        }));
        let (status, message) = match outcome {
            Ok(Ok(()) | Err(Failure::OutputClosed)) => return ExitCode::SUCCESS,
            Ok(Err(Failure::Input(message))) => (1, message),
            Ok(Err(Failure::Usage(message))) => (2, message),
            Err(panic) => {
                show_error_dialog("The program has stopped because of an internal error.");
                panic::resume_unwind(panic)
            }
        };
        // If standard error is closed too, only the exit status reports the failure.
        let _ = writeln!(io::stderr(), "{}: {message}", self.name);
        show_error_dialog(&message);
        ExitCode::from(status)
    }

    fn parse_arguments<Cli: Parser>(
        &self,
        mut arguments: Vec<OsString>,
        from_desktop: bool,
    ) -> Result<Cli, Failure> {
        let command = self.build_command::<Cli>();
        if cfg!(windows) {
            arguments = wildcards::expand_wildcards(&command, arguments);
        }
        let map_usage_error = |error: clap::Error| match from_desktop && error.use_stderr() {
            true => Failure::usage(error),
            false => error.exit(),
        };
        let matches = command.try_get_matches_from(arguments).map_err(map_usage_error)?;
        if let Some(policy) =
            matches.subcommand_name().and_then(|name| self.find_commit_policy(name))
        {
            output::redirect_output(&matches, policy).map_err(Failure::Usage)?;
        }
        Cli::from_arg_matches(&matches).map_err(map_usage_error)
    }
}

fn start_logging() {
    env_logger::Builder::from_env(
        env_logger::Env::new().filter_or("RAILBIRD_LOG", "railbird=info"),
    )
    .format(|out, record| writeln!(out, "{}", record.args()))
    .init();
}
