//! The real games, and altered copies of them.

use std::path::PathBuf;
use std::rc::Rc;

use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use serde::Deserialize;
use tempfile::TempDir;

use crate::TranscriptJson;

#[derive(Clone, Default, Deserialize)]
pub struct PhotoSequence {
    pub cropped: bool,
    pub empty: Option<PathBuf>,
    pub frames: Vec<PathBuf>,
    pub moves: Vec<String>,
    /// The directories that hold the altered photos.
    #[serde(skip)]
    directories: Vec<Rc<TempDir>>,
}

impl PhotoSequence {
    pub fn load_game(name: &str) -> Option<Self> {
        let directory = testkit::find_corpus()?.join("chess").join(name);
        let labels = std::fs::read(directory.join("labels.json")).unwrap();
        let mut game: Self = serde_json::from_slice(&labels).unwrap();
        game.frames
            .iter_mut()
            .chain(&mut game.empty)
            .for_each(|path| *path = directory.join(&path));
        Some(game)
    }

    pub fn load_all_games() -> impl Iterator<Item = Self> {
        ["green-blue", "oblique", "overhead"].into_iter().filter_map(Self::load_game)
    }

    pub fn truncate_plies(&self, plies: usize) -> Self {
        let (frames, moves) = (self.frames[..=plies].into(), self.moves[..plies].into());
        Self { frames, moves, ..self.clone() }
    }

    /// Saves `photo` to a temporary file that lives as long as the game.
    pub fn save_photo(&mut self, photo: &RgbImage) -> PathBuf {
        let directory = tempfile::tempdir().unwrap();
        let (path, mut jpeg) = (directory.path().join("A photo.JPG"), Vec::new());
        JpegEncoder::new_with_quality(&mut jpeg, 75).encode_image(photo).unwrap();
        std::fs::write(&path, jpeg).unwrap();
        self.directories.push(Rc::new(directory));
        path
    }

    pub fn alter_frame(&mut self, frame: usize, alter: impl FnOnce(RgbImage) -> RgbImage) {
        let photo = alter(image::open(&self.frames[frame]).unwrap().into_rgb8());
        self.frames[frame] = self.save_photo(&photo);
    }

    /// Applies `alter` to each frame, and removes the photo of the empty board.
    pub fn alter_all_frames(mut self, mut alter: impl FnMut(RgbImage) -> RgbImage) -> Self {
        (0..self.frames.len()).for_each(|frame| self.alter_frame(frame, &mut alter));
        Self { empty: None, ..self }
    }

    pub fn transcribe_frames(&self) -> TranscriptJson {
        let empty = self.empty.iter().flat_map(|path| ["--empty", path.to_str().unwrap()]);
        let options: Vec<_> = empty.chain(self.cropped.then_some("--cropped")).collect();
        crate::transcribe(&options, &self.frames)
    }
}

/// Resamples `photo` at the positions that `source` returns. Outside it, pixels get the table's colour.
pub fn warp_image(
    photo: &RgbImage,
    (width, height): (u32, u32),
    source: impl Fn(f32, f32) -> (f32, f32),
) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        let (x, y) = source(x as f32, y as f32);
        image::imageops::interpolate_bilinear(photo, x, y).unwrap_or(Rgb([150, 120, 90]))
    })
}

/// Maps each pixel with `paint`, which receives its position as a fraction of the photo's height.
pub fn map_pixels(mut photo: RgbImage, paint: impl Fn(f32, f32, [f32; 3]) -> [f32; 3]) -> RgbImage {
    let height = photo.height() as f32;
    for (x, y, Rgb(pixel)) in photo.enumerate_pixels_mut() {
        *pixel = paint(x as f32 / height, y as f32 / height, pixel.map(f32::from))
            .map(|level| level as u8);
    }
    photo
}
