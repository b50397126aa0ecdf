//! The modal dialogs for naming a new theme, and for closing with unsaved changes.

use egui::{Button, Context, Key, Modal, Modifiers, Ui};

use super::editor::{Dialog, Editor, to_error_notice};
use super::focus::TAB_NAMES;
use super::style;
use reader::profile::library::{self, ProfileId};

const WIDTH: f32 = 420.0;

/// Shows a button. Returns whether it was clicked or `key` was pressed.
fn show_choice_button(ui: &mut Ui, is_enabled: bool, label: &str, key: Key) -> bool {
    let button = ui.add_enabled(is_enabled, Button::new(label).shortcut_text(key.name()));
    button.clicked()
        || (is_enabled && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)))
}

pub(super) fn show_dialog(editor: &mut Editor, context: &Context) {
    let Some(mut dialog) = editor.dialog.take() else { return };
    let modal = Modal::new("dialog".into()).show(context, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading(dialog.heading());
        match &mut dialog {
            Dialog::NewTheme { name, parts } => ask_for_name(editor, ui, name, parts),
            Dialog::Close => ask_to_save(editor, ui),
        }
    });
    if modal.inner || modal.should_close() {
        context.request_repaint();
    } else {
        editor.dialog = Some(dialog);
    }
}

/// Returns whether the user has answered.
fn ask_to_save(editor: &mut Editor, ui: &mut Ui) -> bool {
    for layer in editor.draft.collect_unsaved().profiles.values() {
        ui.label(layer.path.display().to_string());
    }
    let buttons = ui.horizontal(|ui| {
        [("Save and close", Key::Enter), ("Discard", Key::D), ("Go back", Key::Escape)]
            .map(|(label, key)| show_choice_button(ui, true, label, key))
    });
    let [saves, discards, _] = buttons.inner;
    editor.is_closed |= discards || (saves && editor.save());
    buttons.inner.contains(&true)
}

fn ask_for_name(
    editor: &mut Editor,
    ui: &mut Ui,
    name: &mut String,
    parts: &mut [bool; 3],
) -> bool {
    let field = ui.add(egui::TextEdit::singleline(name).hint_text("Theme name"));
    if !ui.ctx().wants_keyboard_input() {
        field.request_focus();
    }
    for (label, (part, parent)) in TAB_NAMES.into_iter().zip(parts.iter_mut().zip(&editor.chosen)) {
        ui.checkbox(part, format!("{label}, extending \"{}\"", parent.name));
    }
    ui.weak("Unsaved changes move into the new files.");
    let new_name = validate_new_name(editor, name, *parts);
    if let (Err(cause), false) = (&new_name, name.is_empty()) {
        ui.colored_label(style::BAD, cause);
    }
    let buttons = ui.horizontal(|ui| {
        let is_ready = new_name.is_ok() && parts.contains(&true);
        [
            show_choice_button(ui, is_ready, "Start", Key::Enter),
            show_choice_button(ui, true, "Cancel", Key::Escape),
        ]
    });
    if let (Ok(name), [true, _]) = (new_name, buttons.inner) {
        for (chosen, _) in editor.chosen.iter_mut().zip(parts).filter(|(_, part)| **part) {
            editor.notice = to_error_notice(editor.draft.add_profile(&name, chosen));
            chosen.name.clone_from(&name);
        }
        editor.follows_detection = false;
    }
    buttons.inner.contains(&true)
}

fn validate_new_name(editor: &Editor, typed: &str, parts: [bool; 3]) -> Result<String, String> {
    let (name, library) = (library::validate_new_name(typed)?, editor.draft.build_library());
    let is_taken = |id: &&ProfileId| id.name == name && parts[id.kind as usize];
    let taken = library.ids().into_iter().find(is_taken);
    taken.map_or(Ok(name.clone()), |id| Err(format!("{id} already exists")))
}
