//! Commands that have both a button and a key.

use egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

/// Consumes a press of `key`, unless a dialog or a text field has the keyboard.
pub(super) fn consume_shortcut(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    let is_typing = ui.ctx().wants_keyboard_input() && !(modifiers.command && key == Key::S);
    let is_free = !is_typing && ui.memory(|memory| memory.top_modal_layer().is_none());
    is_free && ui.input_mut(|input| input.consume_key(modifiers, key))
}

/// Shows a button. Returns whether it was clicked or its shortcut was pressed.
pub(super) fn show_command_button(
    ui: &mut Ui,
    is_enabled: bool,
    label: &str,
    modifiers: Modifiers,
    key: Key,
) -> bool {
    let hint = ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key));
    let button = ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(hint);
    button.clicked() || (consume_shortcut(ui, modifiers, key) && is_enabled)
}
