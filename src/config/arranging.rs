//! Saves an arrangement in the user's `railbird.toml`, and preserves its comments and other keys.

use serde::Serialize;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value, value};

use super::home::ConfigLocation;
use super::{Settings, get_built_in_settings};
use drawing::Point;
use overlay::settings::{Arrangement, SeatCount, SizeFactor};
use reader::layers::{self, ConfigError, document};

/// Saves `arrangement` for tables with `seats` seats. Changes nothing if the file is invalid.
pub(crate) fn save_arrangement(
    home: &ConfigLocation,
    seats: SeatCount,
    arrangement: &Arrangement,
) -> Result<(), ConfigError> {
    edit_settings(home, |document| write_arrangement(document, seats, arrangement))
}

/// Applies `edit` to the settings file. Changes nothing if the file is invalid.
pub(super) fn edit_settings(
    home: &ConfigLocation,
    edit: impl FnOnce(&mut DocumentMut),
) -> Result<(), ConfigError> {
    let old = home.read_settings()?.unwrap_or_else(|| home.create_empty_layer());
    layers::merge_layers::<Settings>(&[&get_built_in_settings(), &old])?;
    let new = document::edit_layer(&old, edit)?;
    support::files::write_atomically(&new.path, &new.text)
        .map_err(|error| ConfigError::unreadable(&new.path, error))
}

fn write_arrangement(document: &mut DocumentMut, seats: SeatCount, arrangement: &Arrangement) {
    let mut comments = String::new();
    let path = ["overlay", "arranged", &seats.to_string()].map(str::to_owned);
    let layout =
        path.iter().try_fold(document.as_item_mut(), |item, key| get_or_insert_table(item, key));
    let Some(layout) = layout else { return };
    let main_panel = arrangement
        .main_panel
        .map(|panel| encode_placement(panel.at, Some(panel.size), panel.shape));
    set_value(layout, "panel", main_panel, &mut comments);
    set_value(layout, "tag_size", arrangement.seat_panel_size.map(encode_size), &mut comments);
    set_value(
        layout,
        "panel_figures",
        arrangement.main_panel_items.as_deref().map(encode_names),
        &mut comments,
    );
    set_value(
        layout,
        "tag_figures",
        arrangement.seat_panel_items.as_deref().map(encode_names),
        &mut comments,
    );
    if let Some(seat_panels) = get_or_insert_table(layout, "tags") {
        let entries = seat_panels.as_table_like().into_iter().flat_map(TableLike::iter);
        let mut stale: Vec<String> = entries.map(|(key, _)| key.to_owned()).collect();
        for (seat, seat_panel) in &arrangement.seat_panels {
            let key = seat.0.to_string();
            set_value(
                seat_panels,
                &key,
                Some(encode_placement(seat_panel.at, None, seat_panel.shape)),
                &mut comments,
            );
            stale.retain(|stale_key| *stale_key != key);
        }
        stale.iter().for_each(|key| set_value(seat_panels, key, None, &mut comments));
    }
    let trailing = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing(trailing + &comments);
}

/// Returns the table at `key`, and inserts it if needed. A new table gets a header only once it has
/// a value.
pub(super) fn get_or_insert_table<'a>(item: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    let empty = if item.is_table() { table.into() } else { value(InlineTable::new()) };
    Some(item.as_table_like_mut()?.entry(key).or_insert(empty))
}

/// Sets or removes the value at `key`. Comments that would be lost are appended to `comments`.
fn set_value(table: &mut Item, key: &str, new: Option<Value>, comments: &mut String) {
    let Some(table) = table.as_table_like_mut() else { return };
    if let Some((name, old)) = table.get_key_value(key) {
        let lost = match (old, &new) {
            (Item::Value(old), Some(_)) => old.clone().decorated("", "").to_string(),
            _ => {
                let before = old.as_table().map_or(name.leaf_decor(), Table::decor).prefix();
                format!("{}{old}", before.and_then(|prefix| prefix.as_str()).unwrap_or_default())
            }
        };
        // No string in an arrangement contains a `#`.
        let found = lost.lines().filter_map(|line| Some(&line[line.find('#')?..]));
        found.for_each(|comment| comments.extend([comment, "\n"]));
        if new.is_none() || !old.is_value() {
            table.remove(key);
        }
    }
    if let Some(new) = new {
        document::set(table, key, &Item::Value(new));
    }
}

fn encode_placement(centre: Point, size: Option<SizeFactor>, shape: impl Serialize) -> Value {
    let mut table = InlineTable::new();
    table
        .insert("at", [centre.x, centre.y].into_iter().map(|value| value.round() as i64).collect());
    table.extend(size.map(|size| ("size", encode_size(size))));
    table.insert("shape", encode_name(shape));
    table.into()
}

fn encode_size(size: SizeFactor) -> Value {
    ((f64::from(size.0) * 100.0).round() / 100.0).into()
}

fn encode_names(names: &[impl Serialize]) -> Value {
    names.iter().map(encode_name).collect()
}

fn encode_name(name: impl Serialize) -> Value {
    let name = toml::Value::try_from(name).ok();
    name.as_ref().and_then(toml::Value::as_str).unwrap_or_default().into()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::config::Config;
    use overlay::settings::*;

    fn create_arrangement() -> Arrangement {
        let (at, shape) = (Point::new(-40.0, 62.0), SeatPanelShape::LabelledNarrow);
        Arrangement {
            main_panel: Some(MainPanelPlacement {
                at,
                size: SizeFactor(1.15),
                shape: MainPanelShape::Tall,
            }),
            seat_panel_size: Some(SizeFactor(0.9)),
            seat_panels: [(SeatIndex(3), SeatPanelPlacement { at, shape })].into(),
            main_panel_items: Some(vec![MainPanelItem::PotOdds, MainPanelItem::M]),
            seat_panel_items: Some(SeatPanelItem::iter_all().collect()),
        }
    }

    #[test]
    fn saving_keeps_comments_and_round_trips_in_every_toml_style() {
        let files = [
            "",
            "# mine\nmode = 'basic' # quiet",
            "\u{feff}# mine\r\n[overlay]\r\nseat_tags = true # yes\r\n\r\n[capture] # last\r\n",
            "overlay = { seat_tags = true } # inline\n",
            "overlay.arranged.6-max.tag_size = 2 # dotted\n",
            "[overlay.arranged.6-max] # six\n# above\ntags.1 = { at = [1, 2] } # beside\n\
                tag_figures = [\n'vpip', # within\n]\n[overlay.arranged.9-max]\ntag_size = 2\n",
            "# before\n[overlay.arranged.6-max.panel]\n# inside\nat = [1, 2] # beside\n",
        ];
        for text in files {
            let directory = tempfile::tempdir().unwrap();
            let home = ConfigLocation::find_for_writing(Some(directory.path())).unwrap();
            fs::write(&home.settings_path, text).unwrap();
            let overlay = || Config::load(&directory).unwrap().settings.overlay;
            let nine = overlay().get_arrangement(9);
            for arrangement in [create_arrangement(), create_arrangement(), Arrangement::default()]
            {
                save_arrangement(&home, SeatCount(6), &arrangement).unwrap();
                let saved = fs::read_to_string(&home.settings_path).unwrap();
                assert_eq!(
                    (overlay().get_arrangement(6), &overlay().get_arrangement(9)),
                    (arrangement, &nine)
                );
                for comment in text.lines().filter_map(|line| Some(&line[line.find('#')?..])) {
                    assert_eq!(saved.matches(comment).count(), 1, "{comment} in {saved}");
                }
                assert_eq!(saved.contains('\r'), text.contains('\r'));
            }
        }
    }

    #[test]
    fn invalid_file_is_left_unchanged_and_the_error_names_the_cause() {
        let cases = [
            ("mode = 'ba", "line 1"),
            ("[overlay.arranged.11-max]", "from 2-max to 10-max"),
            ("[overlay.arranged.6-max]\ntag_size = nan", "from 0.5 to 3"),
            ("[overlay.arranged.6-max.tags]\nleft = { at = [0, 0] }", "a seat from 0 to 9"),
            ("[overlay]\ntag_figures = ['3bet']", "three_bet"),
        ];
        for (text, cause) in cases {
            let directory = tempfile::tempdir().unwrap();
            let home = ConfigLocation::find_for_writing(Some(directory.path())).unwrap();
            fs::write(&home.settings_path, text).unwrap();
            let message = save_arrangement(&home, SeatCount(6), &create_arrangement())
                .unwrap_err()
                .to_string();
            assert!(message.contains(cause), "{message}");
            assert_eq!(fs::read_to_string(&home.settings_path).unwrap(), text);
        }
    }
}
