//! The settings that limit capture or lock Study, and the detection of their loss by truncation.
//!
//! An editor that saves in place leaves the file empty or cut off for a moment, and a full disk
//! leaves it so for good. Such a file is valid TOML, and its missing keys would get their less
//! restrictive defaults. So a restriction is removed only by a file that gives the key another value,
//! or that provably continues beyond the key's position.

use serde::{Deserialize, Serialize};
use toml_edit::{Document, DocumentMut, Item, Table, TableLike, Value};

use super::sites::{Site, SiteMode};
use reader::layers::{ConfigError, Layer, document};

type KeyPath = Vec<String>;

/// One restrictive key of a settings file.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(super) struct Restriction {
    key: KeyPath,
    /// The value as TOML text.
    value: String,
    /// The line that held the key, unless the file also had that line as a comment.
    line: Option<String>,
    /// The keys that followed it in the file.
    later_keys: Vec<KeyPath>,
}

impl Restriction {
    /// True for `capture.titles`. It adds to both capture and locking, so only the locking is kept.
    pub fn is_lock_only(&self) -> bool {
        self.key == ["capture", "titles"]
    }

    pub fn parse_value<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(toml::de::ValueDeserializer::parse(&self.value).ok()?).ok()
    }

    /// Returns the warning for a restriction that is in effect although the file lacks it.
    pub fn describe_retention(&self) -> String {
        let (key, default) = match self.key.join(".") {
            key if key == "mode" => (key, "\"full\""),
            key if key.starts_with("sites.") => (key, "another mode"),
            key => (key, "[]"),
        };
        let value = self.value.split_whitespace().collect::<Vec<_>>().join(" ");
        format!(
            "`{key} = {value}` stays in effect, because the settings file lacks it and may be \
             incomplete. To change that, set `{key}` to {default}"
        )
    }
}

/// The keys and section headers of a settings file, in the file's order.
pub(super) struct SettingsOutline<'text> {
    text: &'text str,
    /// Each key with the byte range of its value.
    entries: Vec<(KeyPath, std::ops::Range<usize>)>,
    /// Each header with its byte offset.
    headers: Vec<(KeyPath, usize)>,
}

impl<'text> SettingsOutline<'text> {
    /// Returns `None` if `text` is not TOML.
    pub fn parse(text: &'text str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let mut outline = Self { text, entries: Vec::new(), headers: Vec::new() };
        outline.add_table(&[], Document::parse(text).ok()?.as_table());
        outline.entries.sort_by_key(|(_, range)| range.start);
        outline.headers.sort_by_key(|&(_, offset)| offset);
        Some(outline)
    }

    fn add_table(&mut self, parent: &[String], table: &dyn TableLike) {
        for (name, item) in table.iter() {
            let key = [parent, &[name.to_lowercase()]].concat();
            let range = item.span().unwrap_or_default();
            if item.as_table().is_some_and(|table| !table.is_implicit() && !table.is_dotted()) {
                self.headers.push((key.clone(), range.start));
            }
            match item.as_table_like() {
                Some(table) => self.add_table(&key, table),
                None => self.entries.push((key, range)),
            }
        }
    }

    /// Lists the restrictive keys whose values differ from those in `built_in`.
    pub fn list_restrictions(&self, built_in: &SettingsOutline) -> Vec<Restriction> {
        let mut restrictions = Vec::new();
        for (index, (key, range)) in self.entries.iter().enumerate() {
            let value = &self.text[range.clone()];
            if !is_restrictive(key, value) || built_in.get_value(key) == parse_value(value) {
                continue;
            }
            let line_start = self.text[..range.start].rfind('\n').map_or(0, |offset| offset + 1);
            let line = self.text[line_start..].lines().next().unwrap_or_default().trim();
            restrictions.push(Restriction {
                key: key.clone(),
                value: value.replace('\r', ""),
                line: (!has_comment(self.text, line)).then(|| line.into()),
                later_keys: self.entries[index + 1..].iter().map(|(key, _)| key.clone()).collect(),
            });
        }
        restrictions
    }

    /// Whether the file lacks `restriction` and may end before the position that it had.
    pub fn may_have_lost(&self, restriction: &Restriction) -> bool {
        let Restriction { key, line, later_keys, .. } = restriction;
        let has_key_or_later_key =
            self.entries.iter().any(|(stated, _)| stated == key || later_keys.contains(stated));
        let is_commented_out = line.as_ref().is_some_and(|line| has_comment(self.text, line));
        !has_key_or_later_key && !is_commented_out && !self.is_section_complete(key)
    }

    /// Whether another section begins after the one that would hold `key`.
    fn is_section_complete(&self, key: &[String]) -> bool {
        let Some((_, earlier_headers)) = self.headers.split_last() else { return false };
        let section = key.split_last().map_or(key, |(_, section)| section);
        section.is_empty() || earlier_headers.iter().any(|(header, _)| header == section)
    }

    fn get_value(&self, key: &[String]) -> Option<toml::Value> {
        let (_, range) = self.entries.iter().find(|(stated, _)| stated == key)?;
        parse_value(&self.text[range.clone()])
    }
}

fn has_comment(text: &str, comment: &str) -> bool {
    text.lines().any(|line| line.trim().strip_prefix('#').map(str::trim) == Some(comment))
}

fn parse_value(text: &str) -> Option<toml::Value> {
    text.parse().ok()
}

fn is_restrictive(key: &[String], value: &str) -> bool {
    match Vec::from_iter(key.iter().map(String::as_str))[..] {
        ["mode"]
        | ["capture", "titles" | "ignored_titles" | "region"]
        | ["capture", "title", "viewers"] => true,
        ["sites", site_key, "mode"] => {
            let word =
                parse_value(value).and_then(|word| Some(word.as_str()?.trim().to_lowercase()));
            let mode = word.and_then(|word| toml::Value::from(word).try_into::<SiteMode>().ok());
            Site::find(site_key).is_some_and(|site| mode > Some(site.default_mode))
        }
        _ => false,
    }
}

/// Returns `file` with `restrictions` written into it, except those that only lock.
pub(super) fn insert_restrictions(
    file: &Layer,
    restrictions: &[Restriction],
) -> Result<Layer, ConfigError> {
    document::edit_layer(file, |document| {
        for restriction in restrictions.iter().filter(|restriction| !restriction.is_lock_only()) {
            insert_key(document, restriction);
        }
    })
}

fn insert_key(document: &mut DocumentMut, restriction: &Restriction) -> Option<()> {
    let (name, section) = restriction.key.split_last()?;
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for section_name in section {
        let mut new_table = Table::new();
        new_table.set_implicit(true);
        table = table.entry(section_name).or_insert(new_table.into()).as_table_like_mut()?;
    }
    let value: Value = restriction.value.parse().ok()?;
    document::set(table, name, &Item::Value(value));
    Some(())
}
