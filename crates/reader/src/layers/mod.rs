//! Merges TOML files in layers, with errors that name the file and the line.

pub mod document;
mod wording;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::{Deserialize, DeserializeOwned};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, ValueDeserializer};

pub use wording::find_similar_name;

/// The version of the format of settings and profiles.
const FORMAT_VERSION: u32 = 1;

/// The key with which a profile names the one that it starts from.
const EXTENDS: &str = "extends";

/// The largest TOML file that is read.
const MAX_BYTES: u64 = 1 << 20;

/// Why the settings or a profile could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// A file or folder could not be read.
    #[error("{}: {source}", path.display())]
    Unreadable {
        /// The file or folder.
        path: PathBuf,
        /// The cause.
        source: std::io::Error,
    },
    /// A file has a bad key or value.
    #[error("{}, line {line}: {message}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: usize,
        /// What was expected.
        message: String,
    },
}

impl ConfigError {
    /// The error for a failure to read `path`.
    pub fn unreadable(path: &Path, source: io::Error) -> Self {
        Self::Unreadable { path: path.into(), source }
    }

    /// The file or directory at fault.
    pub fn path(&self) -> &Path {
        let (Self::Unreadable { path, .. } | Self::Invalid { path, .. }) = self;
        path
    }
}

/// The text of one TOML file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    pub path: PathBuf,
    pub text: String,
}

impl Layer {
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        let text = read_text(path)
            .map_err(|source| ConfigError::Unreadable { path: path.into(), source })?;
        Ok(Self { path: path.into(), text })
    }

    pub fn create_error_at(&self, offset: usize, message: impl Into<String>) -> ConfigError {
        let message =
            wording::reword_message(&message.into(), self.text.get(offset..).unwrap_or(""));
        ConfigError::Invalid { path: self.path.clone(), line: self.line_at(offset), message }
    }

    /// The profile that this one extends.
    pub fn parse_parent(&self) -> Result<Option<Spanned<String>>, ConfigError> {
        let name = self.parse()?.get_mut().remove(EXTENDS);
        name.map(|name| Deserialize::deserialize(ValueDeserializer::from(name)))
            .transpose()
            .map_err(|error| self.error(&error))
    }

    fn error(&self, error: &toml::de::Error) -> ConfigError {
        self.create_error_at(error.span().map_or(0, |span| span.start), error.message())
    }

    fn syntax_error(&self, error: &toml::de::Error) -> ConfigError {
        let offset = error.span().map_or(0, |span| span.start);
        let line = self.text.lines().nth(self.line_at(offset) - 1).unwrap_or_default();
        self.create_error_at(offset, wording::diagnose_homoglyph(line).unwrap_or(error.message()))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// The file's table without its `version`, which is 1 where it is left out.
    pub(crate) fn parse(&self) -> Result<Spanned<DeTable<'_>>, ConfigError> {
        let mut table = DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))?;
        if let Some(version) = table.get_mut().remove("version")
            && self.text.get(version.span()) != Some(&FORMAT_VERSION.to_string())
        {
            let hint = match version.get_ref() {
                DeValue::Integer(_) => "; is this file from a newer Railbird?",
                _ => ", as a whole number without quotes",
            };
            let message = format!("expected version = {FORMAT_VERSION}{hint}");
            return Err(self.create_error_at(version.span().start, message));
        }
        Ok(table)
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other("the file is larger than the limit of 1 MiB"));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| io::Error::other("TOML must be UTF-8; save the file with that encoding"))
}

/// Merges `layers` in order. Tables merge recursively; any other value is replaced.
///
/// Every step must give a valid `T`, so a fault is always in the layer that was added last.
pub fn merge_layers<T: DeserializeOwned>(layers: &[&Layer]) -> Result<T, ConfigError> {
    merge_over_defaults(None, layers)
}

/// The same on top of `defaults`, which need not be a whole `T`.
pub(crate) fn merge_over_defaults<T: DeserializeOwned>(
    defaults: Option<&Layer>,
    layers: &[&Layer],
) -> Result<T, ConfigError> {
    let (mut below, mut value) = (DeTable::new(), None);
    for layer in layers {
        let mut table = layer.parse()?;
        table.get_mut().remove(EXTENDS);
        inherit_keys(table.get_mut(), below);
        if let Some(defaults) = defaults {
            // A table that is missing altogether must be reported as that.
            let all = defaults.parse()?.into_inner().into_iter();
            let of_stated = all.filter(|(key, _)| table.get_ref().contains_key(key)).collect();
            inherit_keys(table.get_mut(), of_stated);
        }
        value = Some(deserialize(&mut table).map_err(|error| layer.error(&error))?);
        below = table.into_inner();
    }
    value.ok_or_else(|| ConfigError::Unreadable {
        path: PathBuf::new(),
        source: io::ErrorKind::NotFound.into(),
    })
}

/// Retries a rejected string in lower case, so that `mode = "Basic"` is accepted.
fn deserialize<T: DeserializeOwned>(table: &mut Spanned<DeTable>) -> Result<T, toml::de::Error> {
    loop {
        let error = match T::deserialize(Deserializer::from(table.clone())) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        if !table.get_mut().iter_mut().any(|(_, value)| lowercase_word(value, &error)) {
            return Err(error);
        }
    }
}

/// True if the word that `error` points at is within `value`, and has changed.
fn lowercase_word(value: &mut Spanned<DeValue>, error: &toml::de::Error) -> bool {
    let is_meant = error.span() == Some(value.span());
    match value.get_mut() {
        DeValue::Table(table) => table.iter_mut().any(|(_, value)| lowercase_word(value, error)),
        DeValue::Array(items) => items.iter_mut().any(|value| lowercase_word(value, error)),
        DeValue::String(word) if is_meant && word.trim().chars().all(wording::is_in_word) => {
            let lower = word.trim().to_lowercase();
            std::mem::replace(word, lower.into()) != *word
        }
        _ => false,
    }
}

fn inherit_keys<'text>(above: &mut DeTable<'text>, below: DeTable<'text>) {
    for (key, value) in below {
        let Some(stated) = above.get_mut(&key) else {
            above.insert(key, value);
            continue;
        };
        if let (DeValue::Table(stated), DeValue::Table(inherited)) =
            (stated.get_mut(), value.into_inner())
        {
            inherit_keys(stated, inherited);
        }
    }
}
