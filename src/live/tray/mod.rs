//! The tray icon, the global shortcuts and the banner. They run on the main thread.

pub(super) mod commands;
pub(super) mod greeting;
mod menu;

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::controls::Controls;
use super::overlays::banner::Banner;
use super::seat_preferences::SeatPreferences;
use super::stop::Stop;
use crate::config::Settings;
use crate::config::settings::KeySettings;
use commands::{BlockingCommand, SendInput, TrayInput};
use desktop::host::{ActiveEventLoop, App, HostedId, LoopControl, WindowEvent};
use desktop::tray::{Menu, Tray};
use desktop::{DesktopError, GlobalKeys};
use menu::{Command, MenuState};
use overlay::Notice;

const ICON: &[u8] = include_bytes!("../../../assets/railbird.png");
const ICON_SIZE: u32 = 64;

pub(super) struct TrayChannels {
    pub inputs: Receiver<TrayInput>,
    pub send_input: SendInput,
    pub to_commands: Sender<BlockingCommand>,
    pub controls: Controls,
    pub seat_preferences: SeatPreferences,
    pub stop: Stop,
}

pub(super) struct TrayApp {
    channels: TrayChannels,
    settings: Settings,
    state: MenuState,
    /// The colour icon, and the grey one for a hidden overlay.
    icons: [Arc<RgbaImage>; 2],
    /// `tray` and `keys` are opened on the first update, since they need the running event loop.
    tray: Option<Tray>,
    keys: Option<GlobalKeys>,
    /// The state that the tray shows, or `None` if the menu must be rebuilt.
    shown_state: Option<MenuState>,
    registered_keys: Option<KeySettings>,
    banner: Option<Banner>,
}

impl TrayApp {
    pub fn new(
        channels: TrayChannels,
        settings: Settings,
        has_page: bool,
        greeting: Option<Vec<String>>,
    ) -> Self {
        let icon = image::load_from_memory(ICON).unwrap_or_default().into_rgba8();
        let icon = imageops::resize(&icon, ICON_SIZE, ICON_SIZE, FilterType::Triangle);
        let grey_icon = image::DynamicImage::from(imageops::grayscale_alpha(&icon)).into_rgba8();
        let create_notice = |paragraphs: Vec<_>| Notice {
            heading: "",
            text: paragraphs.join("\n"),
            is_error: false,
        };
        Self {
            channels,
            settings,
            state: MenuState { has_page, ..MenuState::default() },
            icons: [icon, grey_icon].map(Arc::new),
            tray: None,
            keys: None,
            shown_state: None,
            registered_keys: None,
            banner: greeting.map(create_notice).map(Banner::new),
        }
    }

    fn handle_input(&mut self, input: TrayInput) {
        let command = match input {
            TrayInput::MenuEntry(index) => {
                // Some systems toggle the check mark themselves, even if the command has no effect.
                self.shown_state = None;
                self.state
                    .build_entries(&self.settings)
                    .get(index)
                    .and_then(|(_, command)| *command)
            }
            TrayInput::Key(press) => {
                let mut shortcuts = menu::list_shortcuts(&self.settings).into_iter();
                shortcuts.find(|(_, key)| key.matches(press)).map(|(command, _)| command)
            }
            TrayInput::TableCount(count) => return self.state.table_count = count,
            TrayInput::Settings(settings) => {
                self.shown_state = None;
                return self.settings = *settings;
            }
            TrayInput::Failure(notice) => return self.banner = Some(Banner::new(notice)),
        };
        let TrayChannels { controls, seat_preferences, stop, to_commands, .. } = &self.channels;
        match command {
            Some(Command::ToggleHidden) => {
                controls.set_hidden(!controls.is_hidden());
                log::info!(
                    "The overlay is {}.",
                    if controls.is_hidden() { "hidden" } else { "shown" }
                );
                self.banner = None;
            }
            Some(Command::ToggleArranging) => controls.set_arranging(!controls.is_arranging()),
            Some(Command::Quit) => stop.request_stop(),
            Some(Command::SetMode(mode)) => _ = to_commands.send(BlockingCommand::SaveMode(mode)),
            Some(Command::OpenPage) => _ = to_commands.send(BlockingCommand::OpenPage),
            Some(Command::ResetPreferredSeats) => {
                seat_preferences.clear_answers();
                let _ = to_commands.send(BlockingCommand::RemovePreferredSeats);
            }
            None => {}
        }
    }

    fn update_tray(&mut self, event_loop: &ActiveEventLoop) {
        let controls = &self.channels.controls;
        self.state.is_hidden = controls.is_hidden();
        self.state.is_arranging = controls.is_arranging();
        if self.shown_state.replace(self.state) == Some(self.state) {
            return;
        }
        let menu = Menu {
            icon: self.icons[usize::from(self.state.is_hidden)].clone(),
            status: self.state.format_status(),
            entries: self
                .state
                .build_entries(&self.settings)
                .into_iter()
                .map(|(entry, _)| entry)
                .collect(),
        };
        let send = self.channels.send_input.clone();
        match &mut self.tray {
            Some(tray) => tray.show(menu),
            None => {
                self.tray = Some(Tray::open(event_loop, menu, move |index| {
                    send(TrayInput::MenuEntry(index))
                }))
            }
        }
    }

    /// Registers the shortcuts of the settings. One that is unavailable is only logged.
    fn update_keys(&mut self, event_loop: &ActiveEventLoop) {
        if self.registered_keys.as_ref() == Some(&self.settings.keys) {
            return;
        }
        if self.registered_keys.replace(self.settings.keys.clone()).is_none() {
            let send = self.channels.send_input.clone();
            let keys = GlobalKeys::open(event_loop, move |press| send(TrayInput::Key(press)));
            self.keys =
                keys.inspect_err(|error| log::warn!("There are no global keys: {error}")).ok();
        }
        let Some(keys) = &mut self.keys else { return };
        keys.unregister_shortcuts();
        for (_, key) in menu::list_shortcuts(&self.settings) {
            if let Err(error) = keys.register_shortcut(key) {
                log::warn!("The key {key} cannot be used: {error}. Choose another under [keys].");
            }
        }
    }

    /// Returns when the banner needs its next update.
    fn update_banner(&mut self, event_loop: &ActiveEventLoop) -> LoopControl {
        let Some(banner) = &mut self.banner else { return LoopControl::Wait(None) };
        if !banner.is_fault() {
            banner.set_heading(match self.state.table_count {
                0 => "Railbird is waiting for a table",
                _ => "Railbird is running",
            });
        }
        match banner.update(event_loop) {
            Ok(next @ LoopControl::Wait(_)) => next,
            // An error is ignored, since the banner's text is in the log too.
            Ok(LoopControl::Exit) | Err(_) => {
                self.banner = None;
                LoopControl::Wait(None)
            }
        }
    }
}

impl App for TrayApp {
    fn update(&mut self, event_loop: &ActiveEventLoop) -> Result<LoopControl, DesktopError> {
        while let Ok(input) = self.channels.inputs.try_recv() {
            self.handle_input(input);
        }
        self.update_keys(event_loop);
        self.update_tray(event_loop);
        Ok(self.update_banner(event_loop))
    }

    fn window_event(&mut self, id: HostedId, event: WindowEvent) -> Result<(), DesktopError> {
        self.banner.as_mut().map_or(Ok(()), |banner| banner.window_event(id, event))
    }
}
