//! PNG files that are marked as Railbird's output, so that no other file is ever overwritten.
//!
//! The mark is a text chunk with a checksum of the pixels. An image editor may keep the chunk, but
//! an edit invalidates the checksum, and the image then counts as the user's.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::files;

const KEYWORD: &str = "Railbird pixels CRC-32";

/// Why an image was not saved.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// The existing file has no valid mark.
    #[error("{} exists and is not an image that Railbird made; give another name", .0.display())]
    UnmarkedFile(PathBuf),
    /// Encoding or writing failed.
    #[error("cannot write {}: {source}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
}

/// Succeeds if `path` does not exist, is empty, or is an unedited image from [`save_image`].
pub fn check_writable(path: &Path) -> Result<(), SaveError> {
    // Only a regular file is opened: a pipe would block.
    let is_replaceable = |metadata: std::fs::Metadata| {
        metadata.is_file() && (metadata.len() == 0 || has_valid_mark(path) == Some(true))
    };
    if path.symlink_metadata().is_err() || path.metadata().is_ok_and(is_replaceable) {
        Ok(())
    } else {
        Err(SaveError::UnmarkedFile(path.into()))
    }
}

/// Writes `image` with the mark, unless that would replace a file without a valid mark.
pub fn save_image(path: &Path, image: &RgbaImage) -> Result<(), SaveError> {
    let map_write_error = |source| SaveError::Write { path: path.into(), source };
    let png = encode_png(image).map_err(|error| map_write_error(error.into()))?;
    check_writable(path)?;
    if path.exists() { files::write_atomically(path, png) } else { files::write_new(path, png) }
        .map_err(map_write_error)
}

fn compute_checksum(pixels: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(pixels))
}

fn encode_png(image: &RgbaImage) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk(KEYWORD.into(), compute_checksum(image))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image)?;
    writer.finish()?;
    Ok(bytes)
}

/// Returns `None` if the file is not a complete PNG or has no mark.
fn has_valid_mark(path: &Path) -> Option<bool> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
    let chunks = &reader.info().uncompressed_latin1_text;
    let stored_checksum = chunks.iter().find(|chunk| chunk.keyword == KEYWORD)?.text.clone();
    let mut pixels = crc32fast::Hasher::new();
    while let Some(row) = reader.next_row().ok()? {
        pixels.update(row.data());
    }
    Some(u32::from_str_radix(&stored_checksum, 16) == Ok(pixels.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_image_that_kept_its_mark_is_not_overwritten() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("out.png");
        let image = RgbaImage::new(2, 1);
        save_image(&path, &image).unwrap();
        save_image(&path, &image).unwrap();

        let mut edited = png::Encoder::new(File::create(&path).unwrap(), 2, 1);
        edited.set_color(png::ColorType::Rgba);
        edited.add_text_chunk(KEYWORD.into(), compute_checksum(&image)).unwrap();
        edited.write_header().unwrap().write_image_data(&[255; 8]).unwrap();
        assert!(matches!(save_image(&path, &image), Err(SaveError::UnmarkedFile(_))));
        assert_eq!(image::open(&path).unwrap().as_bytes(), [255; 8]);
    }
}
