//! `railbird config`.

use std::io::ErrorKind;
use std::path::Path;

use super::{Failure, print_line};
use crate::config::{self, Config, ConfigLocation};
use reader::layers::{self, document};
use reader::profile::library::{self, Library, ProfileId};
use support::files;

#[derive(clap::Args)]
#[command(
    after_help = "With no command, it writes a commented railbird.toml unless you have one, \
    and shows the settings. It never overwrites a file."
)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the settings that are in effect, or a profile with all that it inherits
    Show {
        /// A skin, deck or layout, such as "flat" or "layouts/6-max"
        profile: Option<String>,
    },
    /// Copy a built-in profile into your folder, to edit it there
    Copy {
        /// A skin, deck or layout, such as "flat" or "layouts/6-max"
        profile: String,
        /// A name for the copy. Without one, the copy is laid over the built-in profile
        #[arg(value_parser = library::validate_new_name)]
        name: Option<String>,
    },
}

pub(super) fn run(args: &Args, path: Option<&Path>) -> Result<(), Failure> {
    let home = ConfigLocation::find_for_writing(path).map_err(Failure::usage)?;
    match &args.action {
        None => {
            match files::write_new(&home.settings_path, build_initial_settings(&home)) {
                Ok(()) => log::info!("Wrote {}", home.settings_path.display()),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    log::info!("Kept {}, which is there already", home.settings_path.display());
                }
                Err(error) => return Err(map_write_error(&home.settings_path, &error)),
            }
            show_config(&home, path, None)
        }
        Some(Action::Show { profile }) => show_config(&home, path, profile.as_deref()),
        Some(Action::Copy { profile, name }) => copy_profile(&home, profile, name.as_deref()),
    }
}

/// Returns the built-in file, with the restrictions of a settings file that has gone missing.
fn build_initial_settings(home: &ConfigLocation) -> String {
    let built_in = config::get_built_in_settings();
    let retained = home.read_settings().ok().flatten();
    let merged =
        retained.and_then(|retained| document::merge_documents([&built_in, &retained]).ok());
    merged.map_or(built_in.text, |document| document.to_string())
}

fn show_config(
    home: &ConfigLocation,
    path: Option<&Path>,
    profile: Option<&str>,
) -> Result<(), Failure> {
    // Report an invalid file instead of printing settings that are not in effect.
    Config::find(path).map_err(Failure::usage)?;
    let Some(profile) = profile else {
        let layers =
            [Some(config::get_built_in_settings()), home.read_settings().map_err(Failure::usage)?];
        return print_line(
            document::merge_documents(layers.iter().flatten())
                .map_err(Failure::usage)?
                .to_string()
                .trim_end(),
        );
    };
    let library = Library::open(&home.directory).map_err(Failure::usage)?;
    for id in find_profiles(profile, library.ids())? {
        print_line(format!(
            "# {id}, with all that it inherits\n{}",
            library.merge_ancestors(id).map_err(Failure::usage)?
        ))?;
    }
    Ok(())
}

fn copy_profile(home: &ConfigLocation, profile: &str, name: Option<&str>) -> Result<(), Failure> {
    let library = Library::open(&home.directory).map_err(Failure::usage)?;
    let mut copies = Vec::new();
    for id in find_profiles(profile, library.built_in.keys())? {
        let copy_id = ProfileId { kind: id.kind, name: name.unwrap_or(&id.name).into() };
        if let Some(user_profile) = library.user.get(&copy_id) {
            let path = user_profile.path.display();
            return Err(Failure::usage(format!("{path} is there already, and was kept")));
        }
        if copy_id != *id && library.built_in.contains_key(&copy_id) {
            return Err(Failure::usage(format!("{copy_id} is built in; choose another name")));
        }
        copies
            .push((home.get_profile_path(copy_id.kind, &copy_id.name), &library.built_in[id].text));
    }
    copies.into_iter().try_for_each(|(path, text)| {
        files::write_new(&path, text).map_err(|error| map_write_error(&path, &error))?;
        print_line(path.display())
    })
}

/// Finds the profiles called `query`. A skin, a deck and a layout may share a name.
fn find_profiles<'all>(
    query: &str,
    ids: impl IntoIterator<Item = &'all ProfileId>,
) -> Result<Vec<&'all ProfileId>, Failure> {
    let normalised_query = query.trim().to_lowercase().replace('\\', "/");
    let normalised_query = normalised_query.trim_end_matches(".toml");
    let (matches, other_ids): (Vec<_>, Vec<_>) = ids
        .into_iter()
        .partition(|id| id.name == normalised_query || id.to_string() == normalised_query);
    if !matches.is_empty() {
        return Ok(matches);
    }
    let hint =
        layers::find_similar_name(normalised_query, other_ids.iter().map(|id| id.name.as_str()));
    let hint = hint.map(|name| format!(" (did you mean `{name}`?)")).unwrap_or_default();
    let available_names = other_ids.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    Err(Failure::usage(format!(
        "unknown profile `{query}`{hint}, expected one of {available_names}"
    )))
}

fn map_write_error(path: &Path, error: &std::io::Error) -> Failure {
    Failure::usage(format!("cannot write {}: {error}", path.display()))
}
