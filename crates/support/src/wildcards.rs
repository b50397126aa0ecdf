//! Expands `*` and `?` in path arguments, which Windows shells leave to the program.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use clap::{ArgMatches, Command};
use glob::{MatchOptions, Pattern};

/// Replaces each path argument that has wildcards by its matches, sorted by name.
///
/// Other arguments, such as a note on a player, and paths that match nothing are unchanged.
pub(crate) fn expand_wildcards(command: &Command, arguments: Vec<OsString>) -> Vec<OsString> {
    let Ok(matches) = command.clone().try_get_matches_from(&arguments) else { return arguments };
    let paths = collect_path_arguments(command, &matches);
    let expand_argument = |argument: OsString| {
        let found =
            if paths.contains(&argument) { find_matching_paths(argument.as_ref()) } else { vec![] };
        if found.is_empty() { vec![argument] } else { found }
    };
    arguments.into_iter().flat_map(expand_argument).collect()
}

fn collect_path_arguments(command: &Command, matches: &ArgMatches) -> Vec<OsString> {
    let mut paths: Vec<OsString> = (command.get_arguments())
        .filter(|argument| argument.get_value_parser().type_id() == TypeId::of::<PathBuf>())
        .filter_map(|argument| matches.get_raw(argument.get_id().as_str()))
        .flatten()
        .map(Into::into)
        .collect();
    if let Some((name, matches)) = matches.subcommand() {
        paths.extend(
            command
                .find_subcommand(name)
                .into_iter()
                .flat_map(|subcommand| collect_path_arguments(subcommand, matches)),
        );
    }
    paths
}

fn find_matching_paths(path: &Path) -> Vec<OsString> {
    // The prefix `\\?\` is not a wildcard.
    let has_wildcard = |part: Component<'_>| matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?']));
    let Some(text) = path.to_str().filter(|_| path.components().any(has_wildcard)) else {
        return Vec::new();
    };
    // Brackets are literal characters in file names.
    let escape = |character: char| match character {
        '*' | '?' => character.to_string(),
        _ => Pattern::escape(&character.to_string()),
    };
    let pattern: String = text.chars().map(escape).collect();
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let found = glob::glob_with(&pattern, options).into_iter().flatten().flatten();
    found.map(PathBuf::into_os_string).collect()
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::*;

    #[derive(Parser)]
    enum Cli {
        Read {
            images: Vec<PathBuf>,
            #[arg(long)]
            note: Option<String>,
        },
    }

    #[test]
    fn only_paths_are_expanded_in_any_case_and_directory() {
        let root = tempfile::tempdir().unwrap();
        let directory = root.path().join("Столы [old] 1");
        std::fs::create_dir(&directory).unwrap();
        let path = |name| directory.join(name).into_os_string();
        for name in ["b.PNG", "a.png", "c.txt"] {
            std::fs::write(path(name), "").unwrap();
        }
        let build_arguments = |paths: &[&'static str]| -> Vec<OsString> {
            let start = ["railbird".into(), "read".into(), "--note".into(), path("*")];
            start.into_iter().chain(paths.iter().map(|name| path(name))).collect()
        };
        assert_eq!(
            expand_wildcards(&Cli::command(), build_arguments(&["?.txt", "*.png", "*.bmp"])),
            build_arguments(&["c.txt", "a.png", "b.PNG", "*.bmp"])
        );
    }
}
