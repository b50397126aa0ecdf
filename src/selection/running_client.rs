//! Detects a running poker client, during which the sites prohibit study tools.

use super::filter::{Selection, matches_any};
use super::screen::Screen;
use super::source::Source;
use super::title::TableTitle;
use super::title_text::normalise_title;
use crate::config::Config;
use crate::instance::InstanceLock;
use desktop::{Desktop, DesktopError, DesktopWindow};

/// Returns the public name of an open table, or else of any other window of a client.
///
/// Minimised and ignored windows count. So do the windows that `selection`, `capture.titles` or the
/// `--window` of a running HUD name. Returns `Ok(None)` if there is no display, and an error if the
/// titles are unavailable.
pub(crate) fn find_running_client(
    config: &Config,
    selection: &Selection,
) -> Result<Option<String>, DesktopError> {
    let Ok(mut desktop) = Desktop::connect() else { return Ok(None) };
    desktop.require_titles()?;
    let settings = &config.settings.capture;
    let hud_selection = InstanceLock::read_window_query().map(Selection::Window);
    let is_watched = |window: &DesktopWindow, title: &TableTitle| {
        let mut selections = [&Selection::Settings, selection].into_iter().chain(&hud_selection);
        selections.any(|selection| selection.admit_window(window, title, settings).is_ok())
            || matches_any(&settings.retained_titles.0, &normalise_title(&window.title))
    };
    let mut client_window_name = None;
    for window in desktop.list_windows()? {
        let title = TableTitle::parse(&window.title, &window.program, &settings.title);
        if title.is_table || is_watched(&window, &title) {
            return Ok(Some(title.public_name));
        }
        client_window_name = client_window_name.or(title.site.map(|site| site.name.clone()));
    }
    if client_window_name.is_some() || settings.region.0.is_none() {
        return Ok(client_window_name);
    }
    // Invalid settings allow no capture, so a table in the region cannot be ruled out.
    let has_table = config.is_fallback() || has_table_in_region(config)?;
    Ok(has_table.then(|| "in the screen region".into()))
}

fn has_table_in_region(config: &Config) -> Result<bool, DesktopError> {
    let mut screen = Screen::connect(&config.settings, Selection::Settings)?;
    screen.poll_targets()?;
    let frame = screen.wait_for_frame(Screen::REGION).ok().flatten();
    Ok(frame.is_some_and(|frame| config.create_reader().read(&frame).is_ok()))
}
