//! Global keyboard shortcuts, which work whichever program has the focus.

use std::fmt;

use global_hotkey::hotkey::{Code, HotKey, Modifiers};
use global_hotkey::{Error, GlobalHotKeyEvent, GlobalHotKeyManager, HotKeyState};
use serde::Deserialize;

use crate::DesktopError;
use crate::host::ActiveEventLoop;

/// A key with its modifiers, written like `Ctrl+Shift+F9`, or `none`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Shortcut {
    key: Option<HotKey>,
    text: String,
}

impl Shortcut {
    /// False for `none`.
    pub fn is_set(&self) -> bool {
        self.key.is_some()
    }

    /// Whether both are the same key combination, however they are spelled. False for `none`.
    pub fn conflicts_with(&self, shortcut: &Self) -> bool {
        self.is_set() && self.key == shortcut.key
    }

    /// Whether `press` is of this key.
    pub fn matches(&self, press: KeyPress) -> bool {
        self.key.is_some_and(|key| key.id() == press.0)
    }
}

impl TryFrom<String> for Shortcut {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim().to_owned();
        if text.is_empty() || text.eq_ignore_ascii_case("none") {
            return Ok(Self { key: None, text: "none".into() });
        }
        let key: HotKey = text.parse().map_err(|_| {
            format!("`{text}` is no key; expected one such as \"Ctrl+Shift+F9\", or \"none\"")
        })?;
        let name = key.key.to_string();
        let is_function_key =
            name.strip_prefix('F').is_some_and(|digits| digits.parse::<u8>().is_ok());
        let is_non_typing_key =
            is_function_key || matches!(key.key, Code::Pause | Code::ScrollLock);
        if !is_non_typing_key && (key.mods - Modifiers::SHIFT).is_empty() {
            return Err(format!("no program could get `{text}` any more; add Ctrl, Alt or Super"));
        }
        Ok(Self { key: Some(key), text })
    }
}

impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A press of a shortcut that [`GlobalKeys`] has registered.
#[derive(Clone, Copy, Debug)]
pub struct KeyPress(u32);

/// Registers shortcuts, which other programs then do not receive. A process can have one, on its
/// main thread.
pub struct GlobalKeys {
    manager: GlobalHotKeyManager,
    registered_keys: Vec<HotKey>,
}

impl GlobalKeys {
    /// `on_press` may be called on any thread. Windows and macOS need the running loop.
    pub fn open(
        _: &ActiveEventLoop,
        on_press: impl Fn(KeyPress) + Send + Sync + 'static,
    ) -> Result<Self, DesktopError> {
        GlobalHotKeyEvent::set_event_handler(Some(move |event: GlobalHotKeyEvent| {
            if event.state == HotKeyState::Pressed {
                on_press(KeyPress(event.id));
            }
        }));
        let manager = GlobalHotKeyManager::new().map_err(DesktopError::failed)?;
        Ok(Self { manager, registered_keys: Vec::new() })
    }

    /// Registers `shortcut`, unless it is `none`.
    pub fn register_shortcut(&mut self, shortcut: &Shortcut) -> Result<(), DesktopError> {
        let Some(key) = shortcut.key else { return Ok(()) };
        if self.registered_keys.contains(&key) {
            return Err(DesktopError::failed("it is set twice"));
        }
        self.manager.register(key).map_err(|error| match error {
            Error::AlreadyRegistered(_) => DesktopError::failed("another program has it"),
            error => DesktopError::failed(error),
        })?;
        self.registered_keys.push(key);
        Ok(())
    }

    /// Unregisters all shortcuts.
    pub fn unregister_shortcuts(&mut self) {
        for key in self.registered_keys.drain(..) {
            let _ = self.manager.unregister(key);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typing_key_or_an_unknown_key_is_rejected() {
        let parse =
            |text: &str| Shortcut::try_from(text.to_owned()).map(|shortcut| shortcut.is_set());
        for text in ["Ctrl+Shift+F9", " ctrl + alt + h ", "F12", "Pause", "Super+Space"] {
            assert_eq!(parse(text), Ok(true), "{text}");
        }
        assert_eq!([parse(""), parse("None")], [Ok(false), Ok(false)]);
        for text in ["F", "Shift+H", "Enter", "5"] {
            assert!(parse(text).unwrap_err().contains("add Ctrl"), "{text}");
        }
        for text in ["Ctrl+", "Ctrl+Shift", "Ctrl-H", "H+Ctrl", "Strg+Ö"] {
            assert!(parse(text).unwrap_err().contains("is no key"), "{text}");
        }
    }
}
