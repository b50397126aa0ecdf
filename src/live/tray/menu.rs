//! The entries of the tray menu and their commands.

use crate::config::Settings;
use crate::config::settings::Mode;
use desktop::Shortcut;
use desktop::tray::Entry;

const MODES: [(Mode, &str); 3] = [
    (Mode::Full, "Full mode"),
    (Mode::Basic, "Basic mode: no equity"),
    (Mode::Stats, "Statistics mode: no screenshots"),
];

/// A command from the menu or a global shortcut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    ToggleHidden,
    ToggleArranging,
    SetMode(Mode),
    ResetPreferredSeats,
    OpenPage,
    Quit,
}

/// The menu's inputs other than the settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct MenuState {
    pub table_count: usize,
    pub is_hidden: bool,
    pub is_arranging: bool,
    pub has_page: bool,
}

impl MenuState {
    pub fn format_status(&self) -> String {
        let tables = match self.table_count {
            0 => "waiting for a table".into(),
            1 => "1 table".into(),
            count => format!("{count} tables"),
        };
        format!("Railbird: {tables}{}", if self.is_hidden { ", hidden" } else { "" })
    }

    /// The number and order of the entries never change while the HUD runs.
    pub fn build_entries(&self, settings: &Settings) -> Vec<(Entry, Option<Command>)> {
        let create_item = |label: &str, is_checked, command| {
            let key = list_shortcuts(settings)
                .into_iter()
                .find(|(bound, key)| *bound == command && key.is_set());
            let label = key.map_or_else(|| label.into(), |(_, key)| format!("{label} ({key})"));
            (Entry::Item { label, is_checked }, Some(command))
        };
        let create_separator = || (Entry::Separator, None);
        let create_mode_item =
            |(mode, label)| create_item(label, Some(settings.mode == mode), Command::SetMode(mode));
        let mut entries = vec![
            create_separator(),
            create_item("Hide the overlay", Some(self.is_hidden), Command::ToggleHidden),
            create_item("Arrange the overlay", Some(self.is_arranging), Command::ToggleArranging),
            create_separator(),
        ];
        entries.extend(MODES.map(create_mode_item));
        entries.push(create_item("Choose my seat again", None, Command::ResetPreferredSeats));
        entries.push(create_separator());
        entries.extend(
            self.has_page.then(|| create_item("Open the review page", None, Command::OpenPage)),
        );
        entries.push(create_item("Quit", None, Command::Quit));
        entries
    }
}

/// Lists the commands that have a global shortcut.
pub(super) fn list_shortcuts(Settings { keys, .. }: &Settings) -> [(Command, &Shortcut); 3] {
    [
        (Command::ToggleHidden, &keys.hide),
        (Command::ToggleArranging, &keys.arrange),
        (Command::Quit, &keys.quit),
    ]
}
