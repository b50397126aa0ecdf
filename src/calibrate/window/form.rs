//! The form: one widget for every key of a profile, under the key's TOML comment.

use egui::{Align, CollapsingHeader, ComboBox, DragValue, Modifiers, RichText, ScrollArea, Ui};
use toml_edit::{Array, Item};

use super::choices::{Choice, Choices};
use super::documents::{self, Documents, KeyPath};
use super::eyedropper::{AXES, ColourRange};
use super::focus::Focus;
use super::handles::{self, HandleId};
use super::{seats, shortcuts, style};
use reader::layers::document::{get_number, iter_elements};

/// Numbers below this are fractions or factors, and are dragged at `FINE_SPEED`.
const FINE_DRAG_THRESHOLD: f32 = 2.0;
/// The change in value per point of drag.
const FINE_SPEED: f64 = 0.005;
const COARSE_SPEED: f64 = 0.3;
const NAME_WIDTH: f32 = 104.0;
const CHOICE_WIDTH: f32 = 170.0;

pub(super) fn show_form(
    ui: &mut Ui,
    documents: &mut Documents,
    focus: &mut Focus,
    choices: &Choices,
) {
    let root = KeyPath::root(focus.tab);
    ScrollArea::vertical().id_salt(focus.tab).auto_shrink(false).show(ui, |ui| {
        Form { documents, focus, choices }.show_table(ui, &root);
    });
    focus.needs_scroll = false;
}

struct Form<'pass> {
    documents: &'pass mut Documents,
    focus: &'pass mut Focus,
    choices: &'pass Choices<'pass>,
}

impl Form<'_> {
    fn contains_selection(&self, key: &KeyPath) -> bool {
        matches!(&self.focus.selected, Some(HandleId::Value(selected)) if selected.is_within(key))
    }

    fn show_table(&mut self, ui: &mut Ui, key: &KeyPath) {
        let Some(table) = self.documents.get(key).and_then(Item::as_table_like) else { return };
        let describe = |(name, item): (&str, &Item)| {
            let header = item.as_table().map(|section| section.decor());
            let decor = header.or(table.key(name).map(toml_edit::Key::leaf_decor));
            (
                name.to_owned(),
                documents::extract_help_text(decor.and_then(|decor| decor.prefix())),
                item.is_table(),
            )
        };
        let mut entries: Vec<_> =
            table.iter().filter(|(name, _)| *name != "version").map(describe).collect();
        entries.sort_by_key(|&(_, _, is_section)| is_section);
        for (name, help, is_section) in entries {
            let key = key.child(&name);
            let should_open = self.focus.needs_scroll && self.contains_selection(&key);
            let mut body = |ui: &mut Ui| {
                if !help.is_empty() {
                    ui.add_space(4.0);
                    ui.label(RichText::new(&help).small().weak());
                }
                if is_section {
                    self.show_table(ui, &key)
                } else {
                    self.show_entry(ui, &key, &name)
                }
            };
            if is_section {
                let header = CollapsingHeader::new(RichText::new(&name).strong());
                header.open(should_open.then_some(true)).show(ui, body);
            } else {
                body(ui);
            }
        }
    }

    fn show_entry(&mut self, ui: &mut Ui, key: &KeyPath, name: &str) {
        let Some(item) = self.documents.get(key) else { return };
        let (is_list, count) =
            (item.is_array() || item.is_array_of_tables(), iter_elements(item).count());
        if let Some(range) = ColourRange::from_item(item) {
            self.show_colour_range(ui, key, name, range);
        } else if let Some(choice) = Choice::from_item(key, item) {
            ui.horizontal_wrapped(|ui| {
                self.show_name(ui, key, name, false);
                match (choice, self.documents.get_mut(key)) {
                    (Choice::One, Some(item)) => show_drop_down(ui, key, item, self.choices),
                    (Choice::Several, Some(item)) => show_check_boxes(ui, key, item, self.choices),
                    (_, None) => {}
                }
            });
        } else if item.is_table_like() {
            self.show_group(ui, key, name);
        } else if is_list && documents::parse_number_array(item).is_none() {
            self.show_list(ui, key, name, count);
        } else {
            let has_handle = matches!(count, 2 | 4) && handles::is_drawn(key);
            ui.horizontal_wrapped(|ui| {
                self.show_name(ui, key, name, has_handle);
                let parts = (0..count).map(|index| key.element(index));
                for key in parts.chain((!is_list).then(|| key.clone())) {
                    self.documents.get_mut(&key).into_iter().for_each(|item| show_scalar(ui, item));
                }
            });
        }
    }

    /// Shows a key's name. If `is_selectable`, a click on it selects the key's handle.
    fn show_name(&mut self, ui: &mut Ui, key: &KeyPath, name: &str, is_selectable: bool) {
        let left = ui.cursor().left();
        if is_selectable {
            let is_selected = self.contains_selection(key);
            let label = ui.selectable_label(is_selected, RichText::new(name).color(style::ZONE));
            if label.clicked() {
                self.focus.selected = (!is_selected).then(|| HandleId::Value(key.clone()));
            }
            if is_selected && self.focus.needs_scroll {
                label.scroll_to_me(Some(Align::Center));
            }
        } else {
            ui.label(name);
        }
        ui.add_space((left + NAME_WIDTH - ui.cursor().left()).max(0.0));
    }

    fn show_list(&mut self, ui: &mut Ui, key: &KeyPath, name: &str, count: usize) {
        ui.horizontal(|ui| {
            self.show_name(ui, key, name, false);
            for (label, grows) in [("Add", true), ("Remove the last", false)] {
                let button = egui::Button::new(label).small();
                if ui.add_enabled(count > usize::from(!grows), button).clicked() {
                    self.documents
                        .get_mut(key)
                        .into_iter()
                        .for_each(|list| documents::resize_list(list, grows));
                }
            }
        });
        ui.indent(key, |ui| {
            (0..count)
                .for_each(|index| self.show_entry(ui, &key.element(index), &format!("[{index}]")));
        });
    }

    fn show_group(&mut self, ui: &mut Ui, key: &KeyPath, name: &str) {
        let seat =
            (0..seats::count_seats(self.documents)).find(|&index| seats::seat_key(index) == *key);
        ui.label(RichText::new(seat.map_or(name.into(), |seat| format!("Seat {seat}"))).strong());
        if let Some(seat) = seat.filter(|_| self.contains_selection(key)) {
            self.show_table(ui, key);
            ui.horizontal(|ui| self.show_seat_commands(ui, seat));
        } else if seat.is_some() {
            self.show_table(ui, key);
        } else {
            ui.indent(key, |ui| self.show_table(ui, key));
        }
    }

    fn show_seat_commands(&mut self, ui: &mut Ui, seat: usize) {
        if shortcuts::show_command_button(
            ui,
            true,
            "Copy to all seats",
            Modifiers::NONE,
            egui::Key::C,
        ) {
            seats::copy_to_all(self.documents, seat);
        }
        if let Some(opposite) = seats::find_opposite_seat(self.documents, seat)
            && shortcuts::show_command_button(
                ui,
                true,
                &format!("Mirror to seat {opposite}"),
                Modifiers::NONE,
                egui::Key::M,
            )
        {
            seats::mirror_seat(self.documents, seat);
        }
    }

    fn show_colour_range(&mut self, ui: &mut Ui, key: &KeyPath, name: &str, old: ColourRange) {
        let mut new = old;
        ui.horizontal(|ui| {
            self.show_name(ui, key, name, true);
            show_swatch(ui, old);
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().interact_size.x = 32.0;
            for ((axis, max), [low, high]) in AXES.into_iter().zip(&mut new.0) {
                // Only a hue range can wrap.
                let (floor, ceiling) = if axis == "h" { (0, max) } else { (*low, *high) };
                ui.weak(format!(" {axis} "));
                ui.add(DragValue::new(low).range(0..=ceiling).update_while_editing(false));
                ui.add(DragValue::new(high).range(floor..=max).update_while_editing(false));
            }
        });
        if new != old {
            self.documents.get_mut(key).into_iter().for_each(|item| new.write_to_item(item));
            self.focus.selected = Some(HandleId::Value(key.clone()));
        }
    }
}

/// Shows a strip of colours from the low ends of the range to the high ends.
fn show_swatch(ui: &mut Ui, ColourRange([[low, high], s, v]): ColourRange) {
    const STEPS: u8 = 8;
    let hues = [f32::from(low), f32::from(high) + if high < low { 180.0 } else { 0.0 }];
    let (strip, _) = ui.allocate_exact_size(egui::vec2(96.0, 14.0), egui::Sense::hover());
    for step in 0..STEPS {
        let fraction = f32::from(step) / f32::from(STEPS - 1);
        let [h, s, v] = [hues, s.map(f32::from), v.map(f32::from)]
            .map(|[low, high]| egui::lerp(low..=high, fraction));
        // egui's linear HSV is the plain formula, and OpenCV applies that to sRGB.
        let rgb = egui::ecolor::rgb_from_hsv((h / 180.0, s / 255.0, v / 255.0));
        let [red, green, blue] = rgb.map(|channel| (255.0 * channel) as u8);
        let left = strip.left() + strip.width() * f32::from(step) / f32::from(STEPS);
        ui.painter().rect_filled(
            strip.with_min_x(left),
            0,
            egui::Color32::from_rgb(red, green, blue),
        );
    }
}

fn show_drop_down(ui: &mut Ui, key: &KeyPath, item: &mut Item, choices: &Choices) {
    let current = item.as_str().unwrap_or_default().to_owned();
    ComboBox::from_id_salt(key).width(CHOICE_WIDTH).selected_text(&current).show_ui(ui, |ui| {
        for option in choices.list_options(key) {
            if ui.selectable_label(option == current, &option).clicked() {
                documents::set_value(item, option.into());
            }
        }
    });
}

fn show_check_boxes(ui: &mut Ui, key: &KeyPath, item: &mut Item, choices: &Choices) {
    for option in choices.list_options(key) {
        let mut chosen: Vec<&str> = iter_elements(item).filter_map(Item::as_str).collect();
        let mut is_chosen = chosen.contains(&option.as_str());
        if ui.checkbox(&mut is_chosen, &option).changed() {
            chosen.retain(|other| *other != option);
            chosen.extend(is_chosen.then_some(option.as_str()));
            let list = Array::from_iter(chosen);
            documents::set_value(item, list.into());
        }
    }
}

fn show_scalar(ui: &mut Ui, item: &mut Item) {
    if let Some(old) = get_number(item).map(|old| old as f32) {
        let (mut new, is_fine) = (old, old.abs() < FINE_DRAG_THRESHOLD);
        let field = DragValue::new(&mut new).speed(if is_fine { FINE_SPEED } else { COARSE_SPEED });
        let field = field.custom_formatter(|number, _| (number as f32).to_string()).max_decimals(3);
        let field = ui.add(field.update_while_editing(false));
        if field.changed() && new.is_finite() {
            documents::set_number(
                item,
                if field.dragged() && !is_fine { new.round() } else { new },
            );
        }
    } else if let Some(mut flag) = item.as_bool()
        && ui.checkbox(&mut flag, "").changed()
    {
        documents::set_value(item, flag.into());
    }
}
