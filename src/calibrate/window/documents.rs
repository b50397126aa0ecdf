//! The TOML documents of the edited profiles, and paths into them. It is generic over the keys.

use std::fmt;

use toml_edit::{DocumentMut, Item, Value};

use reader::layers::ConfigError;
use reader::layers::document::{get_number, iter_elements};
use reader::profile::Kind;
use reader::profile::library::{Library, ProfileId};

/// Slightly more than the error of rounding to three decimals.
const SAME_NUMBER_TOLERANCE: f64 = 6e-4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Segment {
    Key(String),
    Index(usize),
}

/// The path to one value of a skin, a layout or a deck.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct KeyPath {
    pub kind: Kind,
    segments: Vec<Segment>,
}

impl KeyPath {
    pub fn root(kind: Kind) -> Self {
        Self { kind, segments: Vec::new() }
    }

    pub fn new(kind: Kind, dotted: &str) -> Self {
        dotted.split('.').fold(Self::root(kind), |key, name| key.child(name))
    }

    pub fn child(&self, name: &str) -> Self {
        self.append_segment(Segment::Key(name.into()))
    }

    pub fn element(&self, index: usize) -> Self {
        self.append_segment(Segment::Index(index))
    }

    fn append_segment(&self, segment: Segment) -> Self {
        Self { kind: self.kind, segments: self.segments.iter().cloned().chain([segment]).collect() }
    }

    pub fn is_within(&self, outer: &Self) -> bool {
        self.kind == outer.kind && self.segments.starts_with(&outer.segments)
    }

    /// The path of the top-level key that contains this one.
    pub fn section(&self) -> Self {
        Self { kind: self.kind, segments: self.segments.iter().take(1).cloned().collect() }
    }

    /// Formats the path without its indices, such as `seats.bet`.
    pub fn to_dotted_name(&self) -> String {
        let names = self.segments.iter().filter_map(|segment| match segment {
            Segment::Key(name) => Some(name.as_str()),
            Segment::Index(_) => None,
        });
        names.collect::<Vec<_>>().join(".")
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.segments.iter().enumerate().try_for_each(|(depth, segment)| match segment {
            Segment::Key(name) => write!(f, "{}{name}", if depth == 0 { "" } else { "." }),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
    }
}

/// The edited skin, layout and deck, with their inherited values.
#[derive(Clone)]
pub(super) struct Documents(pub [DocumentMut; 3]);

impl Documents {
    pub fn new(library: &Library, ids: &[ProfileId; 3]) -> Result<Self, ConfigError> {
        let [skin, layout, deck] = ids.each_ref().map(|id| library.merge_ancestors(id));
        Ok(Self([skin?, layout?, deck?]))
    }

    pub fn get(&self, key: &KeyPath) -> Option<&Item> {
        key.segments.iter().try_fold(self.0[key.kind as usize].as_item(), |item, segment| {
            match segment {
                Segment::Key(name) => item.get(name),
                Segment::Index(index) => item.get(*index),
            }
        })
    }

    pub fn get_mut(&mut self, key: &KeyPath) -> Option<&mut Item> {
        // toml_edit would add a key that is missing.
        self.get(key)?;
        let root = self.0[key.kind as usize].as_item_mut();
        key.segments.iter().try_fold(root, |item, segment| match segment {
            Segment::Key(name) => item.get_mut(name),
            Segment::Index(index) => item.get_mut(*index),
        })
    }

    pub fn get_numbers<const N: usize>(&self, key: &KeyPath) -> Option<[f32; N]> {
        parse_number_array(self.get(key)?)?.try_into().ok()
    }

    pub fn set_numbers(&mut self, key: &KeyPath, numbers: &[f32]) {
        for (index, &new) in numbers.iter().enumerate() {
            self.get_mut(&key.element(index)).into_iter().for_each(|item| set_number(item, new));
        }
    }

    /// Returns the path of every array of numbers within `key`.
    pub fn find_number_arrays(&self, key: &KeyPath) -> Vec<KeyPath> {
        self.find_keys(key, |item| parse_number_array(item).is_some())
    }

    /// Returns the paths of the outermost items within `key` that satisfy `predicate`, in file order.
    pub fn find_keys(&self, key: &KeyPath, predicate: fn(&Item) -> bool) -> Vec<KeyPath> {
        let Some(item) = self.get(key) else { return Vec::new() };
        if predicate(item) {
            return vec![key.clone()];
        }
        let named = item.as_table_like().into_iter().flat_map(|table| table.iter());
        let listed = (0..iter_elements(item).count()).map(|index| key.element(index));
        let inner = named.map(|(name, _)| key.child(name)).chain(listed);
        inner.flat_map(|key| self.find_keys(&key, predicate)).collect()
    }
}

/// Returns `None` unless `item` is a non-empty array of numbers.
pub(super) fn parse_number_array(item: &Item) -> Option<Vec<f32>> {
    let numbers: Vec<f32> =
        iter_elements(item).map(|item| Some(get_number(item)? as f32)).collect::<Option<_>>()?;
    (!numbers.is_empty()).then_some(numbers)
}

/// Writes `new` with at most three decimals. A number that is already equal keeps its formatting.
pub(super) fn set_number(item: &mut Item, new: f32) {
    let new = (f64::from(new) * 1e3).round() / 1e3;
    if get_number(item).is_none_or(|old| (old - new).abs() > SAME_NUMBER_TOLERANCE) {
        set_value(item, if new.fract() == 0.0 { (new as i64).into() } else { new.into() });
    }
}

/// Replaces the value, keeping its surrounding whitespace and comments.
pub(super) fn set_value(item: &mut Item, mut new: Value) {
    if let Some(old) = item.as_value_mut() {
        *new.decor_mut() = old.decor().clone();
        *old = new;
    }
}

/// Joins the last paragraph of comments in `text` into one line.
pub(super) fn extract_help_text(text: Option<&toml_edit::RawString>) -> String {
    let text = text.and_then(|raw| raw.as_str()).unwrap_or_default();
    let lines = text.rsplit("\n\n").next().unwrap_or_default().lines();
    let lines = lines.filter_map(|line| line.trim().strip_prefix('#')).map(str::trim);
    lines.collect::<Vec<_>>().join(" ")
}

/// Duplicates the last entry of `list` if `grow`; otherwise removes it, unless it is the only one.
pub(super) fn resize_list(list: &mut Item, grow: bool) {
    let last = iter_elements(list).count().saturating_sub(1);
    match list {
        Item::Value(Value::Array(array)) if grow => {
            let Some(mut copy) = array.get(last).cloned() else { return };
            let before = copy.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or_default();
            let indent = before.rsplit_once('\n').map(|(_, indent)| format!("\n{indent}"));
            copy.decor_mut().set_prefix(indent.unwrap_or(" ".into()));
            array.push_formatted(copy);
        }
        Item::Value(Value::Array(array)) if last > 0 => drop(array.remove(last)),
        Item::ArrayOfTables(tables) if grow => tables.extend(tables.get(last).cloned()),
        Item::ArrayOfTables(tables) if last > 0 => drop(tables.remove(last)),
        _ => {}
    }
}
