//! An image in memory, from a file or from the screen.

use std::fmt;
use std::fs::File;
use std::io::{Cursor, Read};
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};
use opencv::boxed_ref::BoxedRef;
use opencv::core::{Mat, Vec4b};
use opencv::imgproc;

use super::{Plane, Rect};

/// The largest pixel count: enough for an 8K screen or a 50-megapixel photo.
const MAX_PIXELS: u64 = 64_000_000;
/// The largest width or height. Decoding and reading have a cost for each row, however short it is.
const MAX_SIDE: u32 = 16_384;
/// The largest file: an uncompressed image of `MAX_PIXELS`, and its metadata.
const MAX_FILE_BYTES: u64 = 300_000_000;
/// The number of leading bytes from which the format is detected.
const HEADER_BYTES: u64 = 256;

/// An image of a table or of a whole screen.
#[derive(Clone)]
pub struct Frame {
    width: u32,
    height: u32,
    /// Blue, green, red and an ignored byte for each pixel, as screens deliver them. No row padding.
    bgrx: Memory,
}

#[derive(Clone)]
enum Memory {
    Owned(Vec<u8>),
    /// The buffer may be longer than the frame.
    Shared(SharedMemory),
}

type SharedMemory = Arc<dyn AsRef<[u8]> + Send + Sync + RefUnwindSafe>;

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.bgrx() == other.bgrx()
    }
}

impl Eq for Frame {}

/// Why a frame could not be created.
#[derive(Debug, thiserror::Error)]
pub enum FrameError {
    /// The file could not be opened.
    #[error("cannot open the image: {0}")]
    Open(#[from] std::io::Error),
    /// The file is truncated, damaged or not an image.
    #[error("not a complete PNG, JPEG, BMP or WebP image: {0}")]
    Decode(String),
    /// The file is a HEIC or AVIF image, as phones save them, whatever its extension.
    #[error(
        "the image is in the {0} format, which cannot be read, whatever the file is named; export it as JPEG, or on an iPhone choose Settings > Camera > Formats > Most Compatible"
    )]
    Format(&'static str),
    /// The image is empty, or has more than 64 million pixels or more than 16,384 on a side.
    #[error("the image is {width}x{height}; the limit is {} million pixels and {MAX_SIDE} on a side, and it may not be empty", MAX_PIXELS / 1_000_000)]
    Size {
        /// The width in pixels.
        width: u32,
        /// The height in pixels.
        height: u32,
    },
    /// The file is longer than 300 MB.
    #[error("the file is larger than the limit of {} MB", MAX_FILE_BYTES / 1_000_000)]
    FileTooLarge,
    /// The buffer's length does not match the width and height.
    #[error("expected four bytes for each pixel, but got {0} bytes")]
    Length(usize),
}

impl Frame {
    /// Decodes a PNG, JPEG, BMP or WebP file, upright as its EXIF data says.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FrameError> {
        Self::decode(File::open(path)?)
    }

    /// Like [`Self::open`], for an open file, a pipe or bytes in memory.
    pub fn decode(source: impl Read) -> Result<Self, FrameError> {
        let map_decode_error = |error: image::ImageError| FrameError::Decode(error.to_string());
        let mut source = source.take(HEADER_BYTES);
        let mut bytes = Vec::new();
        source.read_to_end(&mut bytes)?;
        if let Some(format) = detect_phone_format(&bytes) {
            return Err(FrameError::Format(format));
        }
        // An endless stream that is not an image is refused here, before it is read.
        let format = image::guess_format(&bytes).map_err(map_decode_error)?;
        source.set_limit(MAX_FILE_BYTES - HEADER_BYTES);
        source.read_to_end(&mut bytes)?;
        if source.limit() == 0 {
            return Err(FrameError::FileTooLarge);
        }
        let reader = ImageReader::with_format(Cursor::new(&bytes), format);
        let mut decoder = reader.into_decoder().map_err(map_decode_error)?;
        let (width, height) = decoder.dimensions();
        check_size(width, height)?;
        if format == ImageFormat::Jpeg && !has_jpeg_end_marker(&bytes) {
            return Err(FrameError::Decode("the JPEG is cut short".into()));
        }
        let orientation = decoder.orientation().map_err(map_decode_error)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(map_decode_error)?;
        image.apply_orientation(orientation);
        Self::from_rgba(image.width(), image.height(), image.into_rgba8().into_raw())
    }

    /// Takes rows of red, green, blue and alpha bytes, top first. Alpha is ignored.
    pub fn from_rgba(width: u32, height: u32, mut rgba: Vec<u8>) -> Result<Self, FrameError> {
        rgba.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
        Self::from_bgrx(width, height, rgba)
    }

    /// Takes rows of blue, green, red and ignored bytes, top first, as screens deliver them.
    pub fn from_bgrx(width: u32, height: u32, bgrx: Vec<u8>) -> Result<Self, FrameError> {
        check_size(width, height)?;
        if bgrx.len() as u64 != 4 * u64::from(width) * u64::from(height) {
            return Err(FrameError::Length(bgrx.len()));
        }
        Ok(Self { width, height, bgrx: Memory::Owned(bgrx) })
    }

    /// Like [`Self::from_bgrx`] without a copy, for pixels at the start of a shared buffer.
    pub fn from_shared(width: u32, height: u32, bgrx: SharedMemory) -> Result<Self, FrameError> {
        check_size(width, height)?;
        let length = (*bgrx).as_ref().len();
        if (length as u64) < 4 * u64::from(width) * u64::from(height) {
            return Err(FrameError::Length(length));
        }
        Ok(Self { width, height, bgrx: Memory::Shared(bgrx) })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixels, in the layout of [`Self::from_bgrx`].
    pub fn bgrx(&self) -> &[u8] {
        match &self.bgrx {
            Memory::Owned(bytes) => bytes,
            Memory::Shared(memory) => {
                &(**memory).as_ref()[..4 * self.width as usize * self.height as usize]
            }
        }
    }

    /// The rectangle that covers the whole frame.
    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width as f32, self.height as f32)
    }

    /// Borrows the pixels as an OpenCV matrix.
    pub fn as_mat(&self) -> opencv::Result<BoxedRef<'_, Mat>> {
        Mat::new_rows_cols_with_bytes::<Vec4b>(self.height as i32, self.width as i32, self.bgrx())
    }

    /// Converts the frame to greyscale.
    pub fn to_grey(&self) -> opencv::Result<Plane> {
        Plane::from_opencv_output(self.width as usize, self.height as usize, |out| {
            imgproc::cvt_color_def(&self.as_mat()?, out, imgproc::COLOR_BGRA2GRAY)
        })
    }

    /// Copies the frame into an RGB image.
    pub fn to_image(&self) -> RgbImage {
        let mut image = RgbImage::new(self.width, self.height);
        for (rgb, bgrx) in image.pixels_mut().zip(self.bgrx().chunks_exact(4)) {
            rgb.0 = [bgrx[2], bgrx[1], bgrx[0]];
        }
        image
    }

    /// Returns the buffer for reuse by the next capture. It is empty if the memory was shared.
    pub fn into_bgrx(self) -> Vec<u8> {
        match self.bgrx {
            Memory::Owned(bytes) => bytes,
            Memory::Shared(_) => Vec::new(),
        }
    }
}

/// Returns the format's name if `header` starts a HEIC or AVIF container.
fn detect_phone_format(header: &[u8]) -> Option<&'static str> {
    let (&[a, b, c, d], rest) = header.split_first_chunk()?;
    let length = (u32::from_be_bytes([a, b, c, d]) as usize).saturating_sub(8);
    let brands = rest.strip_prefix(b"ftyp")?.chunks_exact(4).take(length / 4);
    let has_brand =
        |expected_brands: &[&[u8]]| brands.clone().any(|brand| expected_brands.contains(&brand));
    if has_brand(&[b"avif", b"avis"]) {
        return Some("AVIF");
    }
    has_brand(&[b"heic", b"heix", b"hevc", b"mif1", b"msf1"]).then_some("HEIC")
}

/// Whether the JPEG's end marker follows its scan data. The decoder silently fills a missing part
/// with grey.
fn has_jpeg_end_marker(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    // Skip the segments before the scan, since an embedded thumbnail has its own end marker.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xff, marker, high, low, ..] = *rest
        && ![START_OF_SCAN, 0xff].contains(&marker)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), FrameError> {
    match u64::from(width) * u64::from(height) {
        1..=MAX_PIXELS if width.max(height) <= MAX_SIDE => Ok(()),
        _ => Err(FrameError::Size { width, height }),
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({}x{})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heic_and_avif_are_named_in_the_error() {
        for (header, cause) in [
            (&b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"[..], "the HEIC format"),
            (b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif", "the AVIF format"),
            (b"\0\0\0\x10ftypmp42\0\0\0\0heic", "not a complete PNG"),
            (b"\0\0\0", "not a complete PNG"),
        ] {
            let error = Frame::decode(header).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
