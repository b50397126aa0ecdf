//! The photos that the tests send.

use std::io::Cursor;
use std::path::PathBuf;

use image::{ImageFormat, Rgb, RgbImage, imageops};

use super::drawing::{WOODEN_PIECES, draw_board};

/// Returns a lookup of the files of the real game on the green and blue set, such as `000` or `empty`.
pub fn find_real_photos() -> Option<impl Fn(&str) -> PathBuf> {
    let directory = testkit::find_corpus()?.join("chess/green-blue");
    Some(move |name: &str| directory.join(format!("{name}.jpg")))
}

/// Rotates `photo` as if it were taken from the other side of the table.
pub fn rotate_half_turn(photo: &[u8]) -> Vec<u8> {
    encode_bmp(&imageops::rotate180(&decode_image(photo)))
}

/// Shifts `photo` as if it were taken from one and a half squares to the left.
pub fn shift_sideways(photo: &[u8]) -> Vec<u8> {
    let bitmap = decode_image(photo);
    let mut moved = bitmap.clone();
    imageops::replace(&mut moved, &bitmap, 160, 0);
    encode_bmp(&moved)
}

/// Inserts an EXIF `orientation` tag into `jpeg`, as a phone does when it is held differently.
pub fn set_orientation(jpeg: &[u8], orientation: u8) -> Vec<u8> {
    let header = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    [&jpeg[..2], header, &[orientation], &[0; 6], &jpeg[2..]].concat()
}

/// Draws an arm from the left edge, centred at the fraction `height` of the image's height.
pub fn draw_arm(photo: &[u8], height: f32) -> Vec<u8> {
    let mut bitmap = decode_image(photo);
    let side = bitmap.height() as f32;
    for (x, y, pixel) in bitmap.enumerate_pixels_mut() {
        if (x as f32) < 0.62 * side && (y as f32 / side - height).abs() < 0.06 {
            *pixel = Rgb([200, 150, 125]);
        }
    }
    encode_bmp(&bitmap)
}

pub fn decode_image(photo: &[u8]) -> RgbImage {
    image::load_from_memory(photo).unwrap().into_rgb8()
}

pub fn draw_bare_table() -> Vec<u8> {
    encode_bmp(&RgbImage::from_pixel(320, 240, Rgb([150, 110, 70])))
}

/// Draws the position after `moves`, such as `e2e4 e7e5`.
pub fn draw_position(moves: &str) -> Vec<u8> {
    encode_bmp(&draw_board(moves, WOODEN_PIECES))
}

pub fn encode_bmp(bitmap: &RgbImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    bitmap.write_to(&mut file, ImageFormat::Bmp).unwrap();
    file.into_inner()
}
