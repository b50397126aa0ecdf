//! Decides whether a window is watched.

use super::title::TableTitle;
use super::title_text::normalise_title;
use crate::config::settings::CaptureSettings;
use crate::config::title_format::TitlePattern;
use desktop::{Bounds, DesktopWindow, WindowId};

/// Which windows to watch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    /// `capture.region` if it is set, or else the tables and the windows that match `capture.titles`.
    Settings,
    /// The windows whose title contains this text, or the window with this number.
    Window(String),
    /// The window with this number.
    WindowId(WindowId),
    /// The windows of one process.
    Process(u32),
}

/// Why a window is watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Admission {
    IdentifiedAsTable,
    NamedByUser,
}

/// Why a window is not watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Rejection {
    #[error("it belongs to Railbird")]
    OwnWindow,
    #[error("its title is in no poker client's format and matches none of `titles`")]
    Unidentified,
    #[error("it belongs to a poker client, but its title has no stakes")]
    NoStakes,
    #[error("its title matches one of `ignored_titles`")]
    Ignored,
    #[error("its title is that of a program that shows a file")]
    Viewer,
    #[error("another window was selected")]
    NotSelected,
}

impl Selection {
    pub fn get_region(&self, settings: &CaptureSettings) -> Option<Bounds> {
        settings.region.0.filter(|_| *self == Self::Settings)
    }

    /// `title` must be the parsed title of `window`.
    pub fn admit_window(
        &self,
        window: &DesktopWindow,
        title: &TableTitle,
        settings: &CaptureSettings,
    ) -> Result<Admission, Rejection> {
        let is_selected = match self {
            _ if window.process_id == Some(std::process::id()) => return Err(Rejection::OwnWindow),
            Self::Settings => return admit_by_settings(window, title, settings),
            Self::Window(query) => matches_query(window, query),
            Self::WindowId(id) => window.id == *id,
            Self::Process(id) => window.process_id == Some(*id),
        };
        is_selected.then_some(Admission::NamedByUser).ok_or(Rejection::NotSelected)
    }

    /// Returns the log message for the time in which no window is watched.
    pub fn get_waiting_message(&self) -> &'static str {
        match self {
            Self::Settings => {
                "Waiting for a poker table to open. If one is open, `railbird doctor` says why it \
                 is not found; `railbird demo` opens a practice table."
            }
            Self::Window(_) | Self::WindowId(_) => {
                "Waiting for a table that matches --window. `railbird doctor` lists the windows."
            }
            Self::Process(_) => "Waiting for the table to show.",
        }
    }
}

fn admit_by_settings(
    window: &DesktopWindow,
    title: &TableTitle,
    settings: &CaptureSettings,
) -> Result<Admission, Rejection> {
    if matches_any(&settings.ignored_titles, &title.body) {
        Err(Rejection::Ignored)
    } else if title.is_viewer {
        Err(Rejection::Viewer)
    } else if matches_any(&settings.titles.0, &normalise_title(&window.title)) {
        Ok(Admission::NamedByUser)
    } else if title.is_table {
        Ok(Admission::IdentifiedAsTable)
    } else if title.site.is_some() {
        Err(Rejection::NoStakes)
    } else {
        Err(Rejection::Unidentified)
    }
}

pub(super) fn matches_any(patterns: &[TitlePattern], text: &str) -> bool {
    patterns.iter().any(|pattern| pattern.0.is_match(text))
}

fn matches_query(window: &DesktopWindow, query: &str) -> bool {
    let query = normalise_title(query).to_lowercase();
    query.parse() == Ok(window.id) || normalise_title(&window.title).to_lowercase().contains(&query)
}
