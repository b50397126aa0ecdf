//! `labels.json`: the true values of each screenshot in a directory, in the keys of `read --json`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::Deserialize;
use serde_json::{Map, Value};

use poker::{Card, FieldId, SeatField};
use reader::layers::find_similar_name;

pub(crate) const FILE_NAME: &str = "labels.json";

const MAX_FILE_BYTES: u64 = 64 << 20;

const STATES: [&str; 4] = ["in_hand", "no_cards", "sitting_out", "empty"];

/// The fields that can be labelled, beside those of the seats.
const TABLE_FIELDS: [FieldId; 8] = [
    FieldId::MaxSeats,
    FieldId::HeroTurn,
    FieldId::HeroCards,
    FieldId::Board,
    FieldId::Pot,
    FieldId::Dealer,
    FieldId::ToCall,
    FieldId::RequiredEquity,
];

/// Keys that are skipped: `note`, for a remark, and the rest of `read --json`, so that its output
/// can be pasted as a label.
const UNSCORED_KEYS: [&str; 12] = [
    "note",
    "centre",
    "figures",
    "file",
    "hero_seat",
    "unit",
    "spr",
    "equity",
    "equity_error",
    "unread",
    "confidence",
    "seats",
];

/// Why a directory's labels cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct LabelError {
    path: PathBuf,
    cause: String,
}

/// A screenshot and the fields that are known of it.
pub(crate) struct LabelledImage {
    pub path: PathBuf,
    pub labels: Vec<Label>,
}

/// The true value of one field.
#[derive(Clone, Debug)]
pub struct Label {
    pub field: FieldId,
    pub value: Value,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with the key \"frames\"")]
struct LabelFile {
    frames: BTreeMap<String, Map<String, Value>>,
}

pub(crate) fn load(directory: &Path) -> Result<Vec<LabelledImage>, LabelError> {
    let path = directory.join(FILE_NAME);
    let create_error = |cause: String| LabelError { path: path.clone(), cause };
    let mut bytes = Vec::new();
    File::open(&path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| create_error(error.to_string()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(create_error("the file is larger than the limit of 64 MiB".into()));
    }
    let text = decode(&bytes)
        .ok_or_else(|| create_error("it is neither UTF-8 nor UTF-16; save it as UTF-8".into()))?;
    let file: LabelFile =
        serde_json::from_str(&text).map_err(|error| create_error(error.to_string()))?;
    let mut images = Vec::new();
    for (name, entry) in &file.frames {
        let labels = parse(entry).map_err(|cause| create_error(format!("{name}: {cause}")))?;
        images.push(LabelledImage { path: directory.join(name), labels });
    }
    if images.iter().all(|image| image.labels.is_empty()) {
        return Err(create_error("no field is labelled".into()));
    }
    Ok(images)
}

/// Windows PowerShell writes UTF-16. With no byte order mark, JSON's first sign tells the order.
fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [0, _, ..] => (UTF_16BE, 0),
        [_, 0, ..] => (UTF_16LE, 0),
        _ => (UTF_8, 0),
    });
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])
}

/// The labels in one screenshot's entry, or what is wrong with it.
pub fn parse(entry: &Map<String, Value>) -> Result<Vec<Label>, String> {
    let mut labels = Vec::new();
    for (key, value) in entry.iter().filter(|(key, _)| !UNSCORED_KEYS.contains(&key.as_str())) {
        labels.push(parse_label(&TABLE_FIELDS, key, value)?);
    }
    let seats: Vec<Map<String, Value>> = (entry.get("seats").map(Vec::deserialize).transpose())
        .map_err(|_| "seats: expected a list with an object for each seat")?
        .unwrap_or_default();
    for (index, seat) in seats.iter().enumerate() {
        let fields = SeatField::ALL.map(|field| FieldId::Seat(index, field));
        for (key, value) in seat {
            labels.push(parse_label(&fields, &format!("seats[{index}].{key}"), value)?);
        }
    }
    Ok(labels)
}

/// `name` must be that of one of the `allowed` fields.
fn parse_label(allowed: &[FieldId], name: &str, value: &Value) -> Result<Label, String> {
    let Some(field) = name.parse().ok().filter(|field| allowed.contains(field)) else {
        let keys: Vec<_> = allowed.iter().map(|field| field.key()).collect();
        let typed = name.rsplit('.').next().unwrap_or(name);
        let hint = find_similar_name(typed, keys.iter().copied().chain(["seats", "note"]));
        let hint = hint.map(|key| format!(" (did you mean `{key}`?)")).unwrap_or_default();
        return Err(format!("unknown key `{name}`{hint}, expected one of {}", keys.join(", ")));
    };
    let kind = ValueType::from_field(field);
    let normal = if value.is_null() { Some(Value::Null) } else { kind.normalise(value) };
    let value = normal
        .ok_or_else(|| format!("{name} is {value}, expected {}", kind.describe_expected()))?;
    Ok(Label { field, value })
}

#[derive(Clone, Copy)]
enum ValueType {
    Number,
    Flag,
    Cards,
    State,
    Position,
}

impl ValueType {
    fn from_field(field: FieldId) -> Self {
        match field {
            FieldId::HeroTurn => Self::Flag,
            FieldId::HeroCards | FieldId::Board | FieldId::Seat(_, SeatField::Cards) => Self::Cards,
            FieldId::Seat(_, SeatField::State) => Self::State,
            FieldId::Seat(_, SeatField::Position) => Self::Position,
            _ => Self::Number,
        }
    }

    /// `value` as `read --json` would spell it, if it has this type.
    fn normalise(self, value: &Value) -> Option<Value> {
        let word = value.as_str().map(str::trim);
        let card = |card: &Value| Some(card.as_str()?.trim().parse::<Card>().ok()?.to_string());
        match self {
            Self::Number => value.as_f64().filter(|&number| number >= 0.0).map(|_| value.clone()),
            Self::Flag => value.as_bool().map(Value::from),
            Self::Cards => value.as_array()?.iter().map(card).collect(),
            Self::State => {
                Some(word?.to_lowercase()).filter(|word| STATES.contains(&&**word)).map(Value::from)
            }
            Self::Position => Some(word?.to_uppercase().into()),
        }
    }

    fn describe_expected(self) -> String {
        match self {
            Self::Number => "a number of 0 or more, without quotes".into(),
            Self::Flag => "true or false".into(),
            Self::Cards => r#"a list of cards, such as ["As", "Td"]"#.into(),
            Self::State => format!("one of {}", STATES.join(", ")),
            Self::Position => r#"a position, such as "BTN""#.into(),
        }
    }
}
