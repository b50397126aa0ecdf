//! The labelled screenshots.

use std::path::PathBuf;
use std::sync::LazyLock;

use image::RgbaImage;
use railbird::{Config, Frame, Reader};
use serde_json::Value;

use testkit::find_corpus;

const POKERSTARS_SETS: [&str; 6] =
    ["flat", "default-usd", "default-eur", "german-6max", "german-9max", "assorted"];

pub struct Sample {
    pub name: String,
    pub label: Value,
    path: PathBuf,
}

impl Sample {
    /// `set` is a directory in the corpus's `poker`, such as "flat", or else in the corpus itself,
    /// such as "looks/nova" or "altered".
    pub fn load_set(set: &str) -> Option<Vec<Self>> {
        let corpus = find_corpus()?;
        let in_poker = corpus.join("poker").join(set);
        let directory = if in_poker.is_dir() { in_poker } else { corpus.join(set) };
        let labels: Value =
            serde_json::from_slice(&std::fs::read(directory.join("labels.json")).unwrap()).unwrap();
        let sample = |(name, label): (&String, &Value)| Self {
            name: name.clone(),
            label: label.clone(),
            path: directory.join(name),
        };
        Some(labels["frames"].as_object().unwrap().iter().map(sample).collect())
    }

    pub fn load_named(set: &str, name: &str) -> Option<Self> {
        Some(Self::load_set(set)?.into_iter().find(|sample| sample.name == name).unwrap())
    }

    /// The samples of today's PokerStars client.
    pub fn load_pokerstars() -> Option<Vec<Self>> {
        Some(
            POKERSTARS_SETS
                .into_iter()
                .map(Self::load_set)
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
        )
    }

    pub fn load_image(&self) -> RgbaImage {
        image::load_from_memory(&std::fs::read(&self.path).unwrap()).unwrap().into_rgba8()
    }
}

/// The samples for a sweep: every `stride`th once, or all of them `RAILBIRD_SWEEP` times.
pub fn iter_sweep(samples: &[Sample], stride: usize) -> impl Iterator<Item = &Sample> {
    let rounds =
        std::env::var("RAILBIRD_SWEEP").ok().map(|rounds| rounds.parse::<usize>().unwrap());
    samples.iter().cycle().take(samples.len() * rounds.unwrap_or(1)).step_by(if rounds.is_some() {
        1
    } else {
        stride
    })
}

pub fn to_frame(image: &RgbaImage) -> Frame {
    Frame::from_rgba(image.width(), image.height(), image.to_vec()).unwrap()
}

pub fn create_reader(settings: &str) -> Reader {
    static BUILT_IN: LazyLock<Config> = LazyLock::new(|| Config::built_in().unwrap());
    if settings.is_empty() {
        return Reader::new(&BUILT_IN);
    }
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("railbird.toml"), settings).unwrap();
    Reader::new(&Config::load(directory.path()).unwrap())
}
