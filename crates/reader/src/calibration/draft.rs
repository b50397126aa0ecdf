//! A generated profile. A checksum in its header shows whether the user has edited it.

use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use crate::layers::Layer;
use vision::{Colour, HsvRange, Point, Rect};

const HEADER: &str = "\
# Railbird worked this profile out from the screen, and improves it as it sees more.
# Once you edit it, it is yours, and is never written again. The built-in profiles explain each key.
# checksum: ";

/// The extent of a range around a measured colour: in hue, in saturation, and as factors of its
/// value.
const HUE_TOLERANCE: u8 = 9;
const SATURATION_TOLERANCE: u8 = 70;
const VALUE_FACTORS: [f32; 2] = [0.65, 1.4];
/// Below this saturation, the hue is noise.
const GREY_SATURATION: u8 = 50;

pub(super) struct Draft {
    path: PathBuf,
    document: DocumentMut,
}

impl Draft {
    pub fn new(path: PathBuf) -> Self {
        let mut draft = Self { path, document: DocumentMut::new() };
        draft.set("version", 1);
        draft
    }

    /// The file at `path`, if it was generated and has not been edited.
    pub fn load_unedited(path: &Path) -> Option<Self> {
        let text = Layer::read(path).ok()?.text;
        let (stated, body) = text.strip_prefix(HEADER)?.split_once('\n')?;
        let document = body.parse().ok().filter(|_| stated == compute_checksum(body))?;
        Some(Self { path: path.into(), document })
    }

    /// `key` is dotted.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let mut item = self.document.as_item_mut();
        for name in key.split('.') {
            if item.is_none() {
                let mut table = Table::new();
                table.set_implicit(true);
                *item = Item::Table(table);
            }
            item = &mut item[name];
        }
        *item = Item::Value(value.into());
    }

    pub fn has(&self, key: &str) -> bool {
        key.split('.').try_fold(self.document.as_item(), |item, name| item.get(name)).is_some()
    }

    pub fn to_layer(&self) -> Layer {
        let body = self.document.to_string();
        Layer {
            path: self.path.clone(),
            text: format!("{HEADER}{}\n{body}", compute_checksum(&body)),
        }
    }
}

/// FNV-1a, since the standard hasher may change from one release of Rust to the next.
fn compute_checksum(text: &str) -> String {
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", text.bytes().fold(0x811c_9dc5, mix))
}

/// Rounds to two decimals below 10, and otherwise to one.
pub(super) fn encode_number(value: f32) -> Value {
    let parts = if value.abs() < 10.0 { 100.0 } else { 10.0 };
    let rounded = (f64::from(value) * parts).round() / parts;
    if rounded.fract() == 0.0 { Value::from(rounded as i64) } else { Value::from(rounded) }
}

pub(super) fn encode_point(point: Point) -> Array {
    [point.x, point.y].into_iter().map(encode_number).collect()
}

pub(super) fn encode_zone(zone: Rect) -> Array {
    [zone.left, zone.top, zone.right, zone.bottom]
        .into_iter()
        .map(|edge| encode_number(edge.round()))
        .collect()
}

/// `known`, and a range around each of `colours` that they lack.
pub(super) fn encode_colour_ranges(
    known: &[HsvRange],
    colours: impl IntoIterator<Item = Colour>,
) -> Array {
    let mut ranges: Vec<[[u8; 2]; 3]> = known.iter().map(|range| range.bounds()).collect();
    for colour in colours {
        let hsv @ [hue, saturation, value] = colour.to_hsv();
        let is_within = |(level, [low, high]): (u8, &[u8; 2])| match low <= high {
            true => (*low..=*high).contains(&level),
            false => level >= *low || level <= *high,
        };
        if ranges.iter().any(|bounds| hsv.into_iter().zip(bounds).all(is_within)) {
            continue;
        }
        let hues = [
            if hue < HUE_TOLERANCE { 180 - HUE_TOLERANCE + hue } else { hue - HUE_TOLERANCE },
            (hue + HUE_TOLERANCE) % 180,
        ];
        ranges.push([
            if saturation < GREY_SATURATION { [0, 180] } else { hues },
            [
                saturation.saturating_sub(SATURATION_TOLERANCE),
                saturation.saturating_add(SATURATION_TOLERANCE),
            ],
            VALUE_FACTORS.map(|factor| (factor * f32::from(value)) as u8),
        ]);
    }
    let range = |bounds: [[u8; 2]; 3]| {
        let pair = |ends: [u8; 2]| Value::from(Array::from_iter(ends.map(i64::from)));
        InlineTable::from_iter(["h", "s", "v"].into_iter().zip(bounds.map(pair)))
    };
    ranges.into_iter().map(range).collect()
}
