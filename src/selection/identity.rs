//! Identifies the poker site that a window belongs to, and whether the window is a table.

use regex::Captures;

use super::title_text::TitleText;
use crate::config::sites::Site;
use crate::config::title_format::TitleFormat;
use desktop::ProgramIdentity;

/// A window of a poker client.
pub(super) struct ClientWindow<'title> {
    pub site: &'static Site,
    pub is_table: bool,
    /// The groups of the site's title format, if the title is in one.
    pub format_groups: Option<Captures<'title>>,
}

/// Returns `None` for a window of any other program. `program` takes precedence over the title.
pub(super) fn identify_window<'title>(
    text: &TitleText<'title>,
    has_stakes: bool,
    program: &ProgramIdentity,
    format: &TitleFormat,
) -> Option<ClientWindow<'title>> {
    let sites = || Site::all().iter();
    let program_names = || program.process_name.iter().chain(&program.window_classes);
    if let Some(site) =
        sites().find(|site| program_names().any(|name| site.programs.is_match(name)))
    {
        let format_groups = match_table_format(site, text, format);
        let is_table = has_stakes || format_groups.is_some();
        return Some(ClientWindow { site, is_table, format_groups });
    }
    if is_viewer(text, format) {
        return None;
    }
    let matches = sites().filter_map(|site| Some((site, match_table_format(site, text, format)?)));
    if let Some((site, groups)) = matches.max_by_key(|(site, _)| site.default_mode) {
        return Some(ClientWindow { site, is_table: true, format_groups: Some(groups) });
    }
    let has_shared_class = |site: &&Site| {
        program.process_name.is_none()
            && program.window_classes.iter().any(|class| site.shared_classes.is_match(class))
    };
    let table_site = sites().find(has_shared_class).filter(|_| has_stakes);
    let site = table_site.or_else(|| sites().find(|site| site.lobbies.is_match(text.body)))?;
    Some(ClientWindow { site, is_table: table_site.is_some(), format_groups: None })
}

/// Whether the title is that of a program that displays a file.
pub(super) fn is_viewer(text: &TitleText, format: &TitleFormat) -> bool {
    format.viewers.iter().any(|pattern| pattern.0.is_match(text.body))
}

fn match_table_format<'title>(
    site: &Site,
    text: &TitleText<'title>,
    format: &TitleFormat,
) -> Option<Captures<'title>> {
    match text.login_name {
        None => site.tables.find_captures(text.body),
        // A browser or an editor appends its own name to a title that it quotes.
        Some(name) if name.chars().count() > format.longest_name => None,
        Some(_) => (site.tables.find_captures(text.body))
            .or_else(|| site.logged_in_tables.find_captures(text.body)),
    }
}
