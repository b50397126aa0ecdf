//! Template images. A file is named `LABEL.png` or `LABEL.ANYTHING.png`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::path::{Path, PathBuf};

use super::files::{self, Files, TemplateFile};
use crate::layers::{self, ConfigError, Layer};
use poker::{Rank, Suit};
use vision::Plane;
use vision::glyph::GlyphBank;

/// The file in a user's `templates/` that states the version of their format.
pub const VERSION_FILE: &str = "templates.toml";

/// The longest side of a template, in pixels.
const MAX_SIDE: u32 = 1024;

/// What the words in place of a stack mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    AllIn,
    SittingOut,
    /// Words that say nothing about the stack, such as "Disconnected".
    Other,
}

/// What a template's name can stand for.
pub trait TemplateLabel: Copy + PartialEq {
    const NAMES: &str;

    fn all() -> impl Iterator<Item = Self>;

    /// The prefix of its files' names.
    fn name(self) -> String;

    fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|label| label.name().eq_ignore_ascii_case(name))
    }
}

impl TemplateLabel for char {
    const NAMES: &str = "a digit, B, K, M, dollar, euro, pound or percent";

    fn all() -> impl Iterator<Item = Self> {
        "0123456789BKM$€£%".chars()
    }

    fn name(self) -> String {
        let named = [('$', "dollar"), ('€', "euro"), ('£', "pound"), ('%', "percent")];
        named
            .into_iter()
            .find(|(sign, _)| *sign == self)
            .map_or(self.into(), |(_, name)| name.into())
    }
}

impl TemplateLabel for Word {
    const NAMES: &str = "all-in, sitting-out or other";

    fn all() -> impl Iterator<Item = Self> {
        [Self::AllIn, Self::SittingOut, Self::Other].into_iter()
    }

    fn name(self) -> String {
        ["all-in", "sitting-out", "other"][self as usize].into()
    }
}

impl TemplateLabel for Rank {
    const NAMES: &str = "2 to 9, T, J, Q, K or A";

    fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    fn name(self) -> String {
        self.to_letter().into()
    }
}

impl TemplateLabel for Suit {
    const NAMES: &str = "spades, clubs, hearts or diamonds";

    fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Decodes each directory once, however many profiles name it.
pub(super) struct Templates<'files> {
    files: &'files Files<'files>,
    decoded: HashMap<String, Vec<(PathBuf, Plane)>>,
}

impl<'files> Templates<'files> {
    pub fn new(files: &'files Files) -> Result<Self, ConfigError> {
        let version =
            files.user_directory.map(|directory| directory.join("templates").join(VERSION_FILE));
        if let Some(path) = version.filter(|path| path.exists()) {
            layers::merge_layers::<serde::de::IgnoredAny>(&[&Layer::read(&path)?])?;
        }
        Ok(Self { files, decoded: HashMap::new() })
    }

    /// The references of all `directories` together.
    pub fn load_bank<'name, L: TemplateLabel, const COLUMNS: usize>(
        &mut self,
        directories: impl IntoIterator<Item = &'name String>,
    ) -> Result<GlyphBank<L, COLUMNS>, ConfigError> {
        Ok(GlyphBank::new(
            self.load_labelled(directories)?.iter().map(|(label, plane)| (*label, plane)),
        ))
    }

    pub fn load_labelled<'name, L: TemplateLabel>(
        &mut self,
        directories: impl IntoIterator<Item = &'name String>,
    ) -> Result<Vec<(L, Plane)>, ConfigError> {
        let mut labelled = Vec::new();
        for directory in directories {
            for (path, plane) in self.load_directory(directory)? {
                let label = files::stem(path).split('.').next().and_then(L::from_name);
                let unnamed =
                    || create_error(path, format!("expected a name that starts with {}", L::NAMES));
                labelled.push((label.ok_or_else(unnamed)?, plane.clone()));
            }
        }
        Ok(labelled)
    }

    pub fn load_images(&mut self, directory: &str) -> Result<Vec<Plane>, ConfigError> {
        Ok(self.load_directory(directory)?.iter().map(|(_, plane)| plane.clone()).collect())
    }

    fn load_directory(&mut self, directory: &str) -> Result<&[(PathBuf, Plane)], ConfigError> {
        let images = match self.decoded.entry(directory.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(
                self.files
                    .read_templates(directory)?
                    .into_iter()
                    .map(decode)
                    .collect::<Result<_, _>>()?,
            ),
        };
        if images.is_empty() {
            return Err(create_error(
                &Path::new("templates").join(directory),
                "a profile names this folder, but it has no PNG file",
            ));
        }
        Ok(images)
    }
}

fn decode(TemplateFile { path, png }: TemplateFile) -> Result<(PathBuf, Plane), ConfigError> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = image::ImageReader::with_format(io::Cursor::new(png), image::ImageFormat::Png);
    reader.limits(limits);
    let unusable = |error| {
        create_error(&path, format!("expected a PNG of at most {MAX_SIDE} pixels a side: {error}"))
    };
    let grey = reader.decode().map_err(unusable)?.into_luma8();
    let plane = Plane::from_fn(grey.width() as usize, grey.height() as usize, |x, y| {
        grey[(x as u32, y as u32)][0]
    });
    Ok((path, plane))
}

fn create_error(path: &Path, message: impl Into<String>) -> ConfigError {
    ConfigError::Unreadable { path: path.into(), source: io::Error::other(message.into()) }
}
