//! Changes to TOML that keep its comments, order and line ends.

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::{ConfigError, Layer};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Merges `layers` into one document, with the order and the comments of the first.
pub fn merge_documents<'text>(
    layers: impl IntoIterator<Item = &'text Layer>,
) -> Result<DocumentMut, ConfigError> {
    let mut documents = layers.into_iter().map(parse);
    let mut merged = documents.next().transpose()?.unwrap_or_default();
    for document in documents {
        merge_table(merged.as_table_mut(), document?.as_table());
    }
    merged.remove("extends");
    Ok(merged)
}

fn merge_table(below: &mut dyn TableLike, above: &dyn TableLike) {
    for (key, item) in above.iter() {
        match (below.get_mut(key).and_then(Item::as_table_like_mut), item.as_table_like()) {
            (Some(below), Some(above)) => merge_table(below, above),
            _ => set(below, key, item),
        }
    }
}

/// `layer` with those values written into it that differ between `before` and `after`.
pub fn apply_differences(
    layer: &Layer,
    before: &DocumentMut,
    after: &DocumentMut,
) -> Result<Layer, ConfigError> {
    if are_equal(before.as_item(), after.as_item()) {
        return Ok(layer.clone());
    }
    edit_layer(layer, |document| patch(document.as_table_mut(), before.as_item(), after.as_table()))
}

/// `layer` after `change`, with its own line ends.
pub fn edit_layer(
    layer: &Layer,
    change: impl FnOnce(&mut DocumentMut),
) -> Result<Layer, ConfigError> {
    let mut document = parse(layer)?;
    change(&mut document);
    let mut text = document.to_string();
    if layer.text.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    if layer.text.starts_with(BYTE_ORDER_MARK) {
        text.insert_str(0, BYTE_ORDER_MARK);
    }
    Ok(Layer { path: layer.path.clone(), text })
}

fn patch(target: &mut dyn TableLike, before: &Item, after: &dyn TableLike) {
    for (key, new) in after.iter() {
        let old = before.get(key).unwrap_or(&Item::None);
        match new.as_table_like() {
            _ if are_equal(old, new) => {}
            Some(table) => {
                if !target.contains_key(key) {
                    target.insert(key, empty_like(new));
                }
                if let Some(inner) = target.get_mut(key).and_then(Item::as_table_like_mut) {
                    patch(inner, old, table);
                }
            }
            None => set(target, key, new),
        }
    }
}

fn empty_like(table: &Item) -> Item {
    if table.is_table() { Table::new().into() } else { InlineTable::new().into() }
}

/// Replaces a value and keeps the comments around it, or adds one without any.
pub fn set(table: &mut dyn TableLike, key: &str, item: &Item) {
    let mut item = item.clone();
    let decor = table.get(key).and_then(Item::as_value).map(|old| old.decor().clone());
    if let Some(value) = item.as_value_mut() {
        *value.decor_mut() = decor.unwrap_or_default();
    }
    match table.get_mut(key) {
        Some(old) => *old = item,
        None => {
            // In an inline table, the space before the brace belongs to the value that was last.
            let last = table.iter_mut().last().and_then(|(_, last)| last.as_value_mut());
            let is_spaced = |last: &&mut Value| {
                last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
            };
            last.filter(is_spaced).into_iter().for_each(|last| last.decor_mut().set_suffix(""));
            table.insert(key, item);
        }
    }
}

/// The items of an array of either kind.
pub fn iter_elements(item: &Item) -> impl Iterator<Item = &Item> {
    (0..).map_while(|index: usize| item.get(index))
}

pub fn get_number(item: &Item) -> Option<f64> {
    item.as_float().or(item.as_integer().map(|whole| whole as f64))
}

/// Whether two items mean the same, however they are written.
fn are_equal(a: &Item, b: &Item) -> bool {
    if let (Some(a), Some(b)) = (a.as_table_like(), b.as_table_like()) {
        return a.len() == b.len()
            && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| are_equal(a, b)));
    }
    let scalar = |item: &Item| (item.is_none(), get_number(item), item.as_bool());
    scalar(a) == scalar(b)
        && a.as_str() == b.as_str()
        && iter_elements(a).count() == iter_elements(b).count()
        && iter_elements(a).zip(iter_elements(b)).all(|(a, b)| are_equal(a, b))
}

fn parse(layer: &Layer) -> Result<DocumentMut, ConfigError> {
    // This finds any fault first, with its line in the text as it was saved.
    layer.parse()?;
    let text = layer.text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
    text.parse().map_err(|error: toml_edit::TomlError| layer.create_error_at(0, error.message()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const BASE: &str =
        "a = 1\n\n[t]\n# Why.\nzone = [1, 2, 3, 4]\nink = { s = [0, 9], v = [1, 2] }\n";

    fn layer(text: &str) -> Layer {
        Layer { path: "own.toml".into(), text: text.into() }
    }

    /// The user's file after the zone's right edge has been set.
    fn edited(own: &str, right: i64) -> String {
        let before = merge_documents([&layer(BASE), &layer(own)]).unwrap();
        let mut after = before.clone();
        after["t"]["zone"].as_array_mut().unwrap().replace(2, right);
        apply_differences(&layer(own), &before, &after).unwrap().text
    }

    #[test]
    fn only_what_differs_is_written_in_the_style_of_the_file() {
        let cases = [
            ("a = 2\n", "a = 2\n\n[t]\nzone = [1, 2, 7, 4]\n"),
            ("[t] # x\n# y\nzone=[ 0,0,5,5 ] # z\n", "[t] # x\n# y\nzone=[ 0,0,7,5 ] # z\n"),
            ("t.ink.s = [1, 1]\n", "t.ink.s = [1, 1]\nt.zone = [1, 2, 7, 4]\n"),
            ("t = { b = 1 }\n", "t = { b = 1, zone = [1, 2, 7, 4] }\n"),
            ("\u{feff}# x\r\n[t]\r\n", "\u{feff}# x\r\n[t]\r\nzone = [1, 2, 7, 4]\r\n"),
            ("[t]\nzone = [0, 0, 7.0, 5]", "[t]\nzone = [0, 0, 7.0, 5]"),
        ];
        for (own, expected) in cases {
            assert_eq!(edited(own, 7), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn an_edit_takes_effect_and_every_line_survives(
            lines in proptest::sample::subsequence(
                vec!["# top", "a = 5 # five", "", "[t]", "# ink", "ink.v = [3, 4]", "# end"], 0..=7),
            end in "\r?\n",
            right in 4..99_i64,
        ) {
            let own: String = lines.iter().map(|line| format!("{line}{end}")).collect();
            let text = edited(&own, right);
            let effective = merge_documents([&layer(BASE), &layer(&text)]).unwrap();
            prop_assert_eq!(effective["t"]["zone"][2].as_integer(), Some(right));
            let mut written = text.split_inclusive('\n');
            prop_assert!(own.split_inclusive('\n').all(|line| written.any(|kept| kept == line)), "{text}");
        }
    }
}
