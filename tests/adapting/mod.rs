//! A config directory in which only adapted profiles fit a table.

use std::path::Path;

use railbird::{Config, Frame};
use reader::calibration::{AdaptError, generate_profile};
use reader::profile::Pins;
use tempfile::TempDir;

pub fn load_pins() -> Pins {
    let settings: toml::Table = include_str!("../../config/railbird.toml").parse().unwrap();
    toml::from_str(&toml::to_string(&settings["profile"]).unwrap()).unwrap()
}

pub struct NoSkins(TempDir);

impl NoSkins {
    pub fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        std::fs::create_dir(directory.path().join("skins")).unwrap();
        // Every built-in skin inherits this felt colour.
        std::fs::write(directory.path().join("skins/default.toml"), "felt.colour = [255, 0, 255]")
            .unwrap();
        Self(directory)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn load_config(&self) -> Config {
        Config::load(self.path()).unwrap()
    }

    /// Saves what `frame` adds, if it shows a table.
    pub fn adapt_to_frame(&self, frame: &Frame) {
        let files = match generate_profile(frame, self.path(), &load_pins()) {
            Err(AdaptError::NoTable(summary)) => return println!("{summary}"),
            adaptation => adaptation.unwrap().files,
        };
        for file in files {
            std::fs::create_dir_all(file.path.parent().unwrap()).unwrap();
            std::fs::write(file.path, file.bytes).unwrap();
        }
    }
}
