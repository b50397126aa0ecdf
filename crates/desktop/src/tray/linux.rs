//! The tray as a StatusNotifierItem on the session bus.

use crossbeam_channel::Receiver;
use ksni::blocking::TrayMethods;
use ksni::menu::{CheckmarkItem, MenuItem, StandardItem};

use super::{Entry, Menu, SelectionHandler};
use crate::DesktopError;

/// Shows `menu`, and then each menu received from `menus` until that channel closes.
pub(super) fn run_tray(
    menu: Menu,
    menus: &Receiver<Menu>,
    on_select: SelectionHandler,
) -> Result<(), DesktopError> {
    // A HUD that starts at login may start before the desktop's panel.
    let item = Item { menu, on_select }.assume_sni_available(true).spawn();
    let item = item.map_err(|error| match error {
        ksni::Error::Dbus(_) => DesktopError::failed("the desktop has no session bus"),
        error => DesktopError::failed(error),
    })?;
    for menu in menus {
        item.update(|item| item.menu = menu);
    }
    item.shutdown().wait();
    Ok(())
}

struct Item {
    menu: Menu,
    on_select: SelectionHandler,
}

impl ksni::Tray for Item {
    const MENU_ON_ACTIVATE: bool = true;

    fn id(&self) -> String {
        "railbird".into()
    }

    fn title(&self) -> String {
        "Railbird".into()
    }

    fn icon_pixmap(&self) -> Vec<ksni::Icon> {
        let icon = &self.menu.icon;
        let argb = icon.pixels().flat_map(|rgba| [rgba[3], rgba[0], rgba[1], rgba[2]]);
        let (width, height) = (icon.width() as i32, icon.height() as i32);
        vec![ksni::Icon { width, height, data: argb.collect() }]
    }

    fn tool_tip(&self) -> ksni::ToolTip {
        ksni::ToolTip { title: self.menu.status.clone(), ..Default::default() }
    }

    fn menu(&self) -> Vec<MenuItem<Self>> {
        let label = self.menu.status.clone();
        let status = StandardItem { label, enabled: false, ..Default::default() };
        let entries = self.menu.entries.iter().cloned().enumerate().map(|(index, entry)| {
            let activate = Box::new(move |item: &mut Self| (item.on_select)(index));
            match entry {
                Entry::Separator => MenuItem::Separator,
                Entry::Item { label, is_checked: None } => {
                    StandardItem { label, activate, ..Default::default() }.into()
                }
                Entry::Item { label, is_checked: Some(checked) } => {
                    CheckmarkItem { label, checked, activate, ..Default::default() }.into()
                }
            }
        });
        std::iter::once(status.into()).chain(entries).collect()
    }

    fn watcher_offline(&self, _: ksni::OfflineReason) -> bool {
        super::log_missing_tray(&DesktopError::failed("the desktop shows no tray at present"));
        true
    }
}
