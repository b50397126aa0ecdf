//! Profiles, which describe themes in TOML. Players combine skin, deck and layout freely, so each
//! is a separate file.

mod checked;
mod deck;
mod files;
mod kind;
mod layout;
pub mod library;
mod pins;
pub mod regions;
pub mod skin;
mod templates;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

pub use deck::{DeckKeys, Index, InkShade};
pub use layout::{Layout, SEAT_COUNTS, SeatRegions};
pub use pins::{HeroSeat, Numbers, Pins};
use serde::de::DeserializeOwned;
use skin::{FontKeys, SkinKeys};

pub use files::{Files, TemplateFile};
pub use kind::Kind;
use templates::Templates;
pub use templates::{TemplateLabel, VERSION_FILE, Word};
pub use vocabulary::Vocabulary;

use crate::layers::{self, ConfigError, Layer};
use poker::{Rank, Suit};
use vision::Plane;
use vision::glyph::GlyphBank;

/// The prefix of the names of generated profiles. A number follows it.
pub const GENERATED_NAME_PREFIX: &str = "adapted-";

/// A skin's keys with the templates that they name.
#[derive(Debug)]
pub struct Skin {
    pub name: String,
    keys: SkinKeys,
    pub stack_font: Font,
    pub label_font: Font,
    pub pot_font: Font,
    pub words: GlyphBank<Word, 48>,
    pub buttons: Vec<Plane>,
    pub empty_seats: Vec<Plane>,
    pub seat_icons: Vec<Plane>,
    /// `None` unless cards are also found by their index.
    pub card_glyphs: Option<CardGlyphs>,
}

impl Deref for Skin {
    type Target = SkinKeys;

    fn deref(&self) -> &SkinKeys {
        &self.keys
    }
}

/// The keys and the templates of one kind of amount.
#[derive(Debug)]
pub struct Font {
    pub keys: FontKeys,
    pub bank: GlyphBank<char>,
}

/// A deck's keys with the templates that they name.
#[derive(Debug)]
pub struct Deck {
    pub keys: DeckKeys,
    pub ranks: GlyphBank<Rank>,
    pub suits: GlyphBank<Suit>,
}

/// The ranks and suits of all decks together, or of the pinned one.
#[derive(Debug)]
pub struct CardGlyphs {
    pub ranks: GlyphBank<Rank>,
    pub suits: GlyphBank<Suit>,
}

/// All skins, decks and layouts that the pins allow.
#[derive(Debug)]
pub struct Profiles {
    pub skins: Vec<Skin>,
    pub decks: Vec<Deck>,
    pub layouts: Vec<Layout>,
    pub card_glyphs: CardGlyphs,

    pub vocabulary: Vocabulary,
    /// Whether a skin, a deck or a layout is pinned, which disables the neural detector.
    pub is_theme_pinned: bool,
    pub is_layout_pinned: bool,
    pub pins: Pins,
}

impl Profiles {
    /// `settings` is the file that the pins came from.
    pub fn load(files: &Files, pins: &Pins, settings: &Layer) -> Result<Self, ConfigError> {
        let mut templates = Templates::new(files)?;
        let newer_keys = get_added_skin_defaults();
        let skin_keys =
            load_selected::<SkinKeys>(files, "skins", Some(&newer_keys), &pins.skin, settings)?;
        check_families(files)?;
        let mut decks = Vec::new();
        for keys in
            load_selected::<DeckKeys>(files, "decks", None, &pins.deck, settings)?.into_values()
        {
            let (ranks, suits) =
                (templates.load_bank([&keys.ranks])?, templates.load_bank([&keys.suits])?);
            decks.push(Deck { ranks, suits, keys });
        }
        let mut skins = Vec::new();
        for (name, keys) in skin_keys {
            skins.push(Skin::load(name, keys, &decks, &mut templates)?);
        }
        let layouts =
            load_selected::<Layout>(files, "layouts", None, &pins.layout, settings)?.into_iter();
        Ok(Self {
            skins,
            card_glyphs: CardGlyphs::load(&decks, None, &mut templates)?,

            decks,
            layouts: layouts.map(|(name, layout)| Layout { name: Some(name), ..layout }).collect(),
            vocabulary: files.load_vocabulary()?,
            is_theme_pinned: ![&pins.skin, &pins.deck, &pins.layout].into_iter().all(is_auto),
            is_layout_pinned: !is_auto(&pins.layout),
            pins: pins.clone(),
        })
    }

    /// Removes the skins with these `names`.
    pub fn without_skins(mut self, names: &[String]) -> Self {
        self.skins.retain(|skin| !names.contains(&skin.name));
        self
    }
}

impl Skin {
    fn load(
        name: String,
        keys: SkinKeys,
        decks: &[Deck],
        templates: &mut Templates,
    ) -> Result<Self, ConfigError> {
        let mut font = |keys: &FontKeys| {
            let learned = templates.load_labelled(&keys.learned)?;
            let bank = templates
                .load_bank([&keys.glyphs])?
                .with_cropped_images(learned.iter().map(|(sign, plane)| (*sign, plane)));
            Ok(Font { bank, keys: keys.clone() })
        };
        let (plate, cards) = (&keys.plate, &keys.cards);
        Ok(Self {
            name,
            stack_font: font(&keys.fonts.stacks)?,
            label_font: font(&keys.fonts.labels)?,
            pot_font: font(&keys.fonts.pot)?,
            words: templates.load_bank([&plate.words].into_iter().chain(&plate.learned_words))?,
            buttons: templates.load_images(&keys.dealer_button.templates)?,
            empty_seats: templates.load_images(&keys.empty_seat.marks)?,
            seat_icons: templates.load_images(&keys.empty_seat.icons)?,
            card_glyphs: (cards.by_index)
                .then(|| CardGlyphs::load(decks, cards.learned_ranks.as_ref(), templates))
                .transpose()?,
            keys,
        })
    }
}

impl CardGlyphs {
    fn load(
        decks: &[Deck],
        learned_ranks: Option<&String>,
        templates: &mut Templates,
    ) -> Result<Self, ConfigError> {
        let ranks: BTreeSet<_> =
            decks.iter().map(|deck| &deck.keys.ranks).chain(learned_ranks).collect();
        let suits: BTreeSet<_> = decks.iter().map(|deck| &deck.keys.suits).collect();
        Ok(Self { ranks: templates.load_bank(ranks)?, suits: templates.load_bank(suits)? })
    }
}

/// The default skin's values of the keys that were added after version 1. Every skin inherits them.
fn get_added_skin_defaults() -> Layer {
    const KEYS: [(&str, &str); 5] = [
        ("felt", "busy_size"),
        ("cards", "edges"),
        ("action_buttons", "bare"),
        ("action_buttons", "corner"),
        ("action_buttons", "controls_size"),
    ];
    let default =
        files::iter_built_in_profiles("skins").find(|layer| layer.path.ends_with("default.toml"));
    let default: toml::Table =
        default.and_then(|layer| layer.text.parse().ok()).unwrap_or_default();
    let line = |(table, key): (&str, &str)| {
        Some(format!("{table}.{key} = {}\n", default.get(table)?.get(key)?))
    };
    Layer { path: "skins/default.toml".into(), text: KEYS.into_iter().filter_map(line).collect() }
}

#[cfg(test)]
impl Profiles {
    pub(crate) fn built_in() -> Self {
        #[derive(serde::Deserialize)]
        struct Settings {
            profile: Pins,
        }
        let text = include_str!("../../../../config/railbird.toml").into();
        let layer = Layer { path: "railbird.toml".into(), text };
        let settings: Settings = layers::merge_layers(&[&layer]).unwrap();
        Self::load(&Files::new(None, &[]), &settings.profile, &layer).unwrap()
    }
}

/// Rejects a deck or a layout of a family that no skin has, because it would never be tried. A
/// generated family is exempt, as the user may have deleted its skin.
fn check_families(files: &Files) -> Result<(), ConfigError> {
    #[derive(serde::Deserialize)]
    struct Member {
        family: Option<toml::Spanned<String>>,
    }
    let mut of_skins = BTreeMap::new();
    for directory in ["skins", "decks", "layouts"] {
        for layer in files.read_profiles(directory)?.values().flatten() {
            let Some(family) = layers::merge_layers::<Member>(&[layer])?.family else { continue };
            if directory == "skins" {
                of_skins.insert(family.into_inner(), ());
            } else if !of_skins.contains_key(family.get_ref())
                && !family.get_ref().starts_with(GENERATED_NAME_PREFIX)
            {
                return Err(layer.create_error_at(
                    family.span().start,
                    format!("no skin has this family; expected {}", format_choices(&of_skins)),
                ));
            }
        }
    }
    Ok(())
}

fn is_auto(pin: &toml::Spanned<String>) -> bool {
    pin.get_ref().eq_ignore_ascii_case("auto")
}

/// The profiles in `directory` by name: all of them, or the one that `pin` names.
fn load_selected<T: DeserializeOwned>(
    files: &Files,
    directory: &str,
    defaults: Option<&Layer>,
    pin: &toml::Spanned<String>,
    settings: &Layer,
) -> Result<BTreeMap<String, T>, ConfigError> {
    let sources = files.read_profiles(directory)?;
    let mut profiles = BTreeMap::new();
    for name in sources.keys() {
        let profile = layers::merge_over_defaults(defaults, &resolve_lineage(&sources, name)?)?;
        if is_auto(pin) || pin.get_ref().eq_ignore_ascii_case(name) {
            profiles.insert(name.clone(), profile);
        }
    }
    if profiles.is_empty() {
        return Err(settings.create_error_at(
            pin.span().start,
            format!("expected \"auto\" or {}", format_choices(&sources)),
        ));
    }
    Ok(profiles)
}

/// The files that make up the profile `name`, from its furthest ancestor on.
fn resolve_lineage<'files>(
    sources: &'files BTreeMap<String, Vec<Layer>>,
    name: &str,
) -> Result<Vec<&'files Layer>, ConfigError> {
    let mut lineage: Vec<&Layer> = Vec::new();
    let mut next = sources.get(name);
    while let Some(own) = next.take() {
        for layer in own.iter().rev() {
            if let (None, Some(parent)) = (next, layer.parse_parent()?) {
                let create_error =
                    |message: String| layer.create_error_at(parent.span().start, message);
                let found = sources.get(&parent.get_ref().to_lowercase());
                next = Some(found.ok_or_else(|| {
                    create_error(format!("expected {}", format_choices(sources)))
                })?);
                if lineage.iter().any(|seen| std::ptr::eq(*seen, layer)) {
                    return Err(create_error("this profile ends up extending itself".into()));
                }
            }
            lineage.push(layer);
        }
    }
    lineage.reverse();
    Ok(lineage)
}

fn format_choices<T>(names: &BTreeMap<String, T>) -> String {
    format!(
        "one of {}",
        names.keys().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(", ")
    )
}
