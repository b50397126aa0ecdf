//! One pass over the whole window: the tool bar, the form, the frame, the results and the status bar.

use egui::{CentralPanel, ComboBox, Context, Key, Modifiers, SidePanel, TopBottomPanel, Ui};

use super::choices::Choices;
use super::documents::Documents;
use super::draft::Draft;
use super::editor::{Dialog, Editor, ThemeDetection, to_error_notice};
use super::focus::TAB_NAMES;
use super::handles::{EditModel, HandleId};
use super::shortcuts::{consume_shortcut, show_command_button};
use super::{dialogs, form, style};
use reader::profile::Kind;
use reader::profile::library::Library;

const FORM_WIDTH: f32 = 360.0;
const RESULTS_WIDTH: f32 = 300.0;
/// In the order of [`Kind::ALL`].
const TAB_KEYS: [Key; 3] = [Key::Num1, Key::Num2, Key::Num3];

pub(super) fn show_window(editor: &mut Editor, context: &Context) {
    editor.receive_results(context);
    dialogs::show_dialog(editor, context);
    TopBottomPanel::top("tools").show(context, |ui| show_tool_bar(editor, ui));
    TopBottomPanel::bottom("status").show(context, |ui| show_status_bar(editor, ui));
    let library = editor.draft.build_library();
    match Documents::new(&library, &editor.chosen) {
        Ok(documents) => show_editing_panels(editor, context, &library, documents),
        Err(error) => editor.notice = to_error_notice(Err(error)),
    }
    let is_dragging = context.input(|input| input.pointer.any_down());
    if !is_dragging && !context.wants_keyboard_input() {
        editor.draft.end_undo_step();
    }
    // A whole drag is one edit, so the score waits for its end.
    if !is_dragging && editor.scoreboard.update(editor.draft.collect_unsaved()) {
        context.request_repaint();
    }
    editor.request_jobs();
}

/// Shows the three panels in the middle, and writes what they changed into the draft.
fn show_editing_panels(
    editor: &mut Editor,
    context: &Context,
    library: &Library,
    documents: Documents,
) {
    if editor.focus.wants_eyedropper {
        editor.focus.select_next_colour(&documents);
    }
    let (ids, table) = (editor.chosen.clone(), editor.compute_placement());
    let mut model = EditModel { documents: documents.clone(), table, cards: editor.cards };
    SidePanel::left("form").default_width(FORM_WIDTH).show(context, |ui| {
        show_profile_chooser(editor, ui, library);
        let user_directory = &editor.draft.home.directory;
        let choices = Choices { library, user_directory, skin: &ids[Kind::Skin as usize].name };
        form::show_form(ui, &mut model.documents, &mut editor.focus, &choices);
    });
    let marks = editor.get_visible_summary().map(|summary| summary.marks.clone());
    let mut clicked_file = None;
    SidePanel::right("results").default_width(RESULTS_WIDTH).show(context, |ui| {
        show_detection_status(editor, ui);
        clicked_file = editor.scoreboard.show(ui, editor.frames.index);
        if marks.is_none() {
            editor.results.show(ui);
        }
    });
    CentralPanel::default().frame(style::create_backdrop_frame()).show(context, |ui| match &editor
        .frames
        .current
    {
        Ok((_, frame)) => {
            let (focus, results) = (&mut editor.focus, &mut editor.results);
            editor.frame_panel.show(ui, frame, &mut model, focus, results, marks.as_deref());
        }
        Err(cause) => drop(ui.centered_and_justified(|ui| ui.label(cause))),
    });
    editor.cards = model.cards;
    if editor.frames.frame().is_some() && model.table != table {
        editor.draft.set_placement(editor.frames.index, Some(model.table));
    }
    for ((id, old), new) in ids.iter().zip(&documents.0).zip(&model.documents.0) {
        if old.to_string() != new.to_string() {
            editor.notice = to_error_notice(editor.draft.set_profile(id, new));
            context.request_repaint();
        }
    }
    if let Some(index) = clicked_file {
        editor.step_frame(index as isize - editor.frames.index as isize);
    }
}

fn show_tool_bar(editor: &mut Editor, ui: &mut Ui) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        show_file_commands(editor, ui);
        ui.separator();
        editor.frame_panel.show_zoom_commands(ui);
        ui.separator();
        editor.focus.wants_eyedropper =
            show_command_button(ui, true, "Eyedropper", Modifiers::NONE, Key::E);
        ui.separator();
        show_frame_commands(editor, ui);
    });
    ui.add_space(1.0);
}

fn show_file_commands(editor: &mut Editor, ui: &mut Ui) {
    let control = Modifiers::COMMAND;
    if show_command_button(ui, !editor.draft.collect_unsaved().is_empty(), "Save", control, Key::S)
    {
        editor.save();
    }
    if show_command_button(ui, true, "New theme…", control, Key::N) {
        editor.dialog = Some(Dialog::new_theme());
    }
    // Checked first, as egui lets Ctrl+Shift+Z match Ctrl+Z too.
    let redoes = consume_shortcut(ui, control | Modifiers::SHIFT, Key::Z);
    if show_command_button(ui, editor.draft.can_undo(), "Undo", control, Key::Z) {
        editor.step_history(Draft::undo);
    }
    if show_command_button(ui, editor.draft.can_redo(), "Redo", control, Key::Y) || redoes {
        editor.step_history(Draft::redo);
    }
    if consume_shortcut(ui, control, Key::Q) {
        editor.ask_to_close();
    }
}

fn show_frame_commands(editor: &mut Editor, ui: &mut Ui) {
    if editor.frames.is_live() {
        let label = if editor.frames.is_frozen { "Resume" } else { "Freeze" };
        editor.frames.is_frozen ^=
            show_command_button(ui, true, label, Modifiers::NONE, Key::Space);
    }
    for (label, key, by) in [("Previous", Key::PageUp, -1), ("Next", Key::PageDown, 1)] {
        if show_command_button(ui, editor.frames.can_step(), label, Modifiers::NONE, key) {
            editor.step_frame(by);
        }
    }
    ui.label(editor.frames.caption());
}

fn show_status_bar(editor: &Editor, ui: &mut Ui) {
    ui.add_space(3.0);
    match (&editor.notice, &editor.results.error) {
        (Some(Err(error)), _) | (_, Some(error)) => ui.colored_label(style::BAD, error),
        (Some(Ok(notice)), _) => ui.colored_label(style::GOOD, notice),
        (None, None) => ui.label(editor.frame_panel.hint),
    };
}

/// Shows the selectors of the edited skin, layout and deck, and the form's tabs.
fn show_profile_chooser(editor: &mut Editor, ui: &mut Ui, library: &Library) {
    let unsaved = editor.draft.collect_unsaved().profiles;
    ui.add_space(6.0);
    egui::Grid::new("chooser").min_col_width(70.0).show(ui, |ui| {
        for chosen in &mut editor.chosen {
            let kind = chosen.kind;
            let (label, key) = (TAB_NAMES[kind as usize], TAB_KEYS[kind as usize]);
            let tab = ui.selectable_label(editor.focus.tab == kind, label);
            if tab.on_hover_text(format!("Key {}", key.name())).clicked()
                || consume_shortcut(ui, Modifiers::NONE, key)
            {
                (editor.focus.tab, editor.focus.selected) = (kind, None);
            }
            let list = ComboBox::from_id_salt(kind).width(150.0).selected_text(&chosen.name);
            list.show_ui(ui, |ui| {
                for id in library.ids().into_iter().filter(|id| id.kind == kind) {
                    if ui.selectable_value(chosen, id.clone(), &id.name).changed() {
                        (editor.focus.tab, editor.focus.selected) = (kind, None);
                        editor.follows_detection &= kind == Kind::Deck;
                    }
                }
            });
            let state = if unsaved.contains_key(chosen) { "unsaved" } else { "" };
            ui.colored_label(style::SELECTED, state);
            ui.end_row();
        }
    });
    let label = "Follow the skin and layout that are detected";
    if ui.checkbox(&mut editor.follows_detection, label).changed() {
        editor.restart_detection();
    }
    ui.separator();
}

/// Shows whether the HUD would find this table without manual placement.
fn show_detection_status(editor: &mut Editor, ui: &mut Ui) {
    ui.add_space(6.0);
    match &editor.results.detection {
        None if editor.results.error.is_some() => ui.weak("No reading"),
        None => ui.weak("Looking for the table…"),
        Some(Some(profiles)) => ui.colored_label(style::GOOD, format!("Found as {profiles}")),
        Some(None) => ui.colored_label(style::BAD, "Not found"),
    };
    let is_found = matches!(editor.results.detection, Some(Some(_)));
    match &editor.theme_detection {
        ThemeDetection::Running(_) => drop(ui.weak("Detecting the theme…")),
        ThemeDetection::Summary(summary) if !is_found => {
            ui.label(format!("Theme detection {summary}"));
            ui.weak("If this is a table, start a new theme and place it by hand.");
        }
        _ => {}
    }
    ui.horizontal_wrapped(|ui| {
        if show_command_button(ui, true, "Place by hand", Modifiers::NONE, Key::P) {
            editor.focus.selected = Some(HandleId::Felt);
        }
        if show_command_button(ui, is_found, "Snap to the table found", Modifiers::NONE, Key::T) {
            editor.draft.set_placement(editor.frames.index, None);
            editor.restart_detection();
        }
        let can_detect = editor.can_make_profile();
        let label = if can_detect { "Generate a profile" } else { "Save to generate a profile" };
        if show_command_button(ui, can_detect, label, Modifiers::NONE, Key::A) {
            editor.start_theme_detection(true);
        }
    });
    ui.separator();
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;
    use crate::calibrate::window::frames::{FrameSource, Frames};
    use crate::calibrate::window::jobs::ReadJob;
    use crate::calibrate::window::worker::Worker;
    use crate::config::ConfigLocation;

    /// Runs passes until the window has drawn `expected_text`.
    #[track_caller]
    fn wait_for_text(editor: &mut Editor, context: &Context, expected_text: &str) {
        let has_words = |shape: &egui::epaint::ClippedShape| match &shape.shape {
            egui::Shape::Text(text) => text.galley.text().contains(expected_text),
            _ => false,
        };
        let start = Instant::now();
        let mut pass =
            || context.run(egui::RawInput::default(), |context| show_window(editor, context));
        while !pass().shapes.iter().any(has_words) {
            assert!(start.elapsed() < Duration::from_secs(60), "never shown: {expected_text}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[test]
    fn a_panic_in_the_worker_shows_as_an_error_and_loses_no_edit() {
        let directory = tempfile::tempdir().unwrap();
        let (home, path) = (
            ConfigLocation::find_for_writing(Some(directory.path())).unwrap(),
            directory.path().join("0.png"),
        );
        crate::demo::Game::new(1).next().unwrap().render_image(953, 657).save(&path).unwrap();
        let (context, worker_home) = (Context::default(), home.clone());
        let frames = Frames::new(FrameSource::Files(vec![path]), &context);
        let mut editor = Editor::new(Draft::open(home.clone()).unwrap(), frames, &context);
        editor.reader = Worker::new(&context, move |job: &ReadJob| {
            assert!(job.unsaved.is_empty(), "index out of range");
            job.run(&worker_home)
        });
        wait_for_text(&mut editor, &context, "Found as");

        let skin = editor.chosen[0].clone();
        let mut edited = editor.draft.build_library().merge_ancestors(&skin).unwrap();
        edited["felt"]["tolerance"] = toml_edit::value(25);
        editor.draft.set_profile(&skin, &edited).unwrap();
        wait_for_text(&mut editor, &context, "hit a bug (index out of range)");

        assert!(editor.save());
        let saved = std::fs::read_to_string(home.get_profile_path(Kind::Skin, &skin.name)).unwrap();
        assert!(saved.ends_with("tolerance = 25\n"), "{saved}");
        // The worker has survived: it reads again, and the panel lists the fields.
        wait_for_text(&mut editor, &context, "hero_turn");
    }
}
