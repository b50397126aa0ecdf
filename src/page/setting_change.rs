//! Applies one change from the Settings view to the merged TOML document.
//!
//! A seat layout that was arranged overrides the panels' contents under `[overlay.arranged]`, so a
//! change to those settings is applied to each layout too.

use serde::Deserialize;
use serde_json::{Value, json};
use toml_edit::{Array, DocumentMut, Item, TableLike};

use web::ApiError;

const SEAT_PANELS_KEY: &str = "seat_tags";
const SEAT_PANEL_ITEMS_KEY: &str = "tag_figures";
const MAIN_PANEL_ITEMS_KEY: &str = "panel_figures";

#[derive(Deserialize)]
pub(super) struct SettingChange {
    /// A dotted key, such as `overlay.seat_tags`.
    pub key: String,
    value: toml::Value,
    /// For a list, its items before the edit. Only the difference from `value` is applied, which
    /// keeps the items that another browser tab has added or removed.
    was: Option<Vec<String>>,
}

impl SettingChange {
    pub fn apply_to(&self, document: &mut DocumentMut) -> Result<(), ApiError> {
        let item =
            self.key.split('.').try_fold(document.as_item_mut(), |item, part| item.get_mut(part));
        let item = item.filter(|item| item.is_value());
        self.update_item(
            item.ok_or_else(|| ApiError::input(format!("there is no setting “{}”", self.key)))?,
        )?;

        let default_seat_items = document["overlay"].get(SEAT_PANEL_ITEMS_KEY).cloned();
        match self.key.strip_prefix("overlay.") {
            Some(key @ MAIN_PANEL_ITEMS_KEY) => {
                iter_arranged_lists(document, key).try_for_each(|list| self.update_item(list))?
            }
            // An empty list means that the layout has no seat panels.
            Some(key @ SEAT_PANEL_ITEMS_KEY) => iter_arranged_lists(document, key)
                .filter(|list| !is_empty_list(list))
                .try_for_each(|list| self.update_item(list))?,
            Some(SEAT_PANELS_KEY) => {
                for list in iter_arranged_lists(document, SEAT_PANEL_ITEMS_KEY) {
                    match (self.value.as_bool(), &default_seat_items) {
                        (Some(false), _) => *list = toml_edit::value(Array::new()),
                        (Some(true), Some(default_items)) if is_empty_list(list) => {
                            *list = default_items.clone()
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn update_item(&self, item: &mut Item) -> Result<(), ApiError> {
        *item = toml_edit::value(match (&self.was, item.as_array()) {
            (Some(old_items), Some(stored_items)) => {
                let new_items: Vec<String> =
                    self.value.clone().try_into().map_err(ApiError::input)?;
                let stored_items =
                    Vec::from_iter(stored_items.iter().filter_map(|item| item.as_str()));
                merge_lists(&stored_items, old_items, &new_items).into_iter().collect()
            }
            _ => self.value.to_string().parse::<toml_edit::Value>().map_err(ApiError::input)?,
        });
        Ok(())
    }
}

/// Applies the additions and removals between `old_items` and `new_items` to `stored_items`.
fn merge_lists<'list>(
    stored_items: &[&'list str],
    old_items: &[String],
    new_items: &'list [String],
) -> Vec<&'list str> {
    let contains = |items: &[String], item: &str| items.iter().any(|candidate| candidate == item);
    let kept_items = stored_items
        .iter()
        .copied()
        .filter(|item| contains(new_items, item) || !contains(old_items, item));
    let added_items = new_items
        .iter()
        .map(String::as_str)
        .filter(|item| !contains(old_items, item) && !stored_items.contains(item));
    kept_items.chain(added_items).collect()
}

/// Iterates over the value of `key` in each arranged seat layout that has one.
fn iter_arranged_lists<'document>(
    document: &'document mut DocumentMut,
    key: &'document str,
) -> impl Iterator<Item = &'document mut Item> {
    // `Item::get_mut` would insert a missing key.
    let layouts = ["overlay", "arranged"]
        .into_iter()
        .try_fold(document.as_table_mut() as &mut dyn TableLike, |table, key| {
            table.get_mut(key)?.as_table_like_mut()
        });
    (layouts.into_iter().flat_map(TableLike::iter_mut))
        .filter_map(move |(_, layout)| layout.as_table_like_mut()?.get_mut(key))
}

fn is_empty_list(item: &Item) -> bool {
    item.as_array().is_some_and(Array::is_empty)
}

/// For each setting that an arranged seat layout can override, lists its values in those layouts.
pub(super) fn list_arranged_values(settings: &Value) -> Value {
    let layouts = settings["overlay"]["arranged"].as_object();
    let iter_lists = |key: &'static str| {
        layouts.into_iter().flatten().filter_map(move |(_, layout)| layout[key].as_array())
    };
    json!({
        "overlay.panel_figures": Vec::from_iter(iter_lists(MAIN_PANEL_ITEMS_KEY)),
        "overlay.tag_figures": Vec::from_iter(iter_lists(SEAT_PANEL_ITEMS_KEY).filter(|list| !list.is_empty())),
        "overlay.seat_tags": Vec::from_iter(iter_lists(SEAT_PANEL_ITEMS_KEY).map(|list| !list.is_empty())),
    })
}
