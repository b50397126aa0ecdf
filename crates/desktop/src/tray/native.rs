//! The tray on Windows and macOS. It needs a running event loop on its thread.

use tray_icon::menu::{self, CheckMenuItem, MenuEvent, MenuItem, PredefinedMenuItem};
use tray_icon::{Icon, TrayIcon, TrayIconBuilder, TrayIconEvent};

use super::{Entry, Menu, SelectionHandler};
use crate::DesktopError;

pub(super) struct NativeTray(TrayIcon);

impl NativeTray {
    pub fn open(menu: &Menu, on_select: SelectionHandler) -> Result<Self, DesktopError> {
        MenuEvent::set_event_handler(Some(move |event: MenuEvent| {
            if let Ok(index) = event.id.0.parse() {
                on_select(index);
            }
        }));
        // Without a handler, every pointer movement over the icon would be queued indefinitely.
        TrayIconEvent::set_event_handler(Some(|_: TrayIconEvent| ()));
        let builder = TrayIconBuilder::new()
            .with_icon(convert_icon(menu)?)
            .with_tooltip(&menu.status)
            .with_menu(Box::new(build_native_menu(menu).map_err(DesktopError::failed)?));
        builder.build().map(Self).map_err(DesktopError::failed)
    }

    /// If the system rejects the icon, the tooltip or the menu, the previous one remains.
    pub fn show(&self, menu: &Menu) {
        if let Ok(icon) = convert_icon(menu) {
            let _ = self.0.set_icon(Some(icon));
        }
        let _ = self.0.set_tooltip(Some(&menu.status));
        if let Ok(entries) = build_native_menu(menu) {
            self.0.set_menu(Some(Box::new(entries)));
        }
    }
}

fn convert_icon(Menu { icon, .. }: &Menu) -> Result<Icon, DesktopError> {
    Icon::from_rgba(icon.as_raw().clone(), icon.width(), icon.height())
        .map_err(DesktopError::failed)
}

/// Each item's identifier is its index.
fn build_native_menu(Menu { status, entries, .. }: &Menu) -> menu::Result<menu::Menu> {
    let menu = menu::Menu::new();
    menu.append(&MenuItem::with_id("status", status, false, None))?;
    for (index, entry) in entries.iter().enumerate() {
        match entry {
            Entry::Separator => menu.append(&PredefinedMenuItem::separator()),
            Entry::Item { label, is_checked: None } => {
                menu.append(&MenuItem::with_id(index, label, true, None))
            }
            Entry::Item { label, is_checked: Some(checked) } => {
                menu.append(&CheckMenuItem::with_id(index, label, true, *checked, None))
            }
        }?;
    }
    Ok(menu)
}
