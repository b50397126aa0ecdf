//! Images for `read --annotate`: each region with its value and a close-up of each unread field, or
//! the detector's objects if no profile fits.

use image::buffer::ConvertBuffer;
use image::imageops::{self, FilterType};
use image::{GrayImage, Rgba, RgbaImage};
use serde_json::{Value, json};

use drawing::{Canvas, Fonts, PaintColour, TextStyle, Typeface};
use poker::{FieldId, SeatField, TableReport};
use reader::detection::DetectionSummary;
use reader::inspect::{GlyphCrop, Inspection, Region};
use vision::{Frame, Plane, Point, Rect};

const READ: PaintColour = PaintColour::from_hex(0x5ce1a0);
const UNREAD: PaintColour = PaintColour::from_hex(0xff6b6b);
const DETECTION: PaintColour = PaintColour::from_hex(0xffd640);
const BACKGROUND: Rgba<u8> = Rgba([0x14, 0x17, 0x1d, 0xff]);
// Lengths are in pixels.
/// The width that a close-up needs.
const MIN_WIDTH: u32 = 1100;
/// The height of one close-up.
const ROW_HEIGHT: u32 = 230;
const MARGIN: f32 = 16.0;
const MAX_CROP_SIZE: Point = Point::new(400.0, 84.0);
const MAX_GLYPH_SIZE: Point = Point::new(72.0, 44.0);
const MAX_CLOSE_UPS: usize = 16;
/// The number of characters of the summary that fit into [`MIN_WIDTH`].
const SUMMARY_COLUMNS: usize = 120;
/// The size of captions at one pixel for each table unit, and the least that stays legible.
const TEXT_SIZE: f32 = 15.0;
const MIN_TEXT_SIZE: f32 = 10.0;
/// The size of the candidates under a glyph, and the distance between their lines.
const SMALL_TEXT_SIZE: f32 = 11.0;
const SMALL_LINE_HEIGHT: f32 = 13.0;
/// A caption's height, in text sizes.
const CAPTION_HEIGHT: f32 = 1.4;

/// A region with the value of its field.
struct CaptionedRegion<'inspection> {
    region: &'inspection Region,
    caption: String,
    is_unread: bool,
}

/// `None` if the frame is too large to draw on.
pub(crate) fn draw_inspection(frame: &Frame, inspection: &Inspection) -> Option<RgbaImage> {
    let entries = caption_regions(inspection);
    let mut failing: Vec<&CaptionedRegion> =
        entries.iter().filter(|entry| entry.is_unread).collect();
    // One unread amount makes every bet unread, so the empty bet zones go last.
    failing.sort_by_key(|entry| {
        entry.region.attempts.is_empty()
            && matches!(entry.region.field, Some(FieldId::Seat(_, SeatField::Bet)))
    });
    failing.truncate(MAX_CLOSE_UPS);
    let size = (frame.width().max(MIN_WIDTH), frame.height() + ROW_HEIGHT * failing.len() as u32);
    let screenshot: RgbaImage = frame.to_image().convert();
    let fonts = Fonts::new();
    let mut annotation = Annotation::new(&fonts, size, &screenshot)?;

    let text_size = (TEXT_SIZE * inspection.reading.geometry.scale).max(MIN_TEXT_SIZE);
    entries.iter().for_each(|entry| annotation.draw_region(entry, frame.bounds(), text_size));
    let layout = inspection.layout.as_deref().unwrap_or("made from the plates");
    annotation.draw_caption(
        &format!("skin {}, layout {layout}", inspection.skin),
        Point::default(),
        READ,
        text_size,
    );
    for (entry, row) in failing.into_iter().zip(0..) {
        annotation.draw_close_up(
            entry,
            &screenshot,
            Point::new(MARGIN, (frame.height() + row * ROW_HEIGHT) as f32 + MARGIN),
        );
    }
    Some(annotation.finish())
}

/// Draws the detector's objects, with the summary below. `None` if the frame is too large to draw
/// on.
pub(crate) fn draw_detections(frame: &Frame, detections: &DetectionSummary) -> Option<RgbaImage> {
    let summary =
        wrap_text(&format!("No profile fits. The detector {detections}"), SUMMARY_COLUMNS);
    let line_height = CAPTION_HEIGHT * TEXT_SIZE;
    let summary_height = 2.0 * MARGIN + line_height * summary.len() as f32;
    let size = (frame.width().max(MIN_WIDTH), frame.height() + summary_height as u32);
    let fonts = Fonts::new();
    let mut annotation = Annotation::new(&fonts, size, &frame.to_image().convert())?;
    for (area, caption) in &detections.marks {
        annotation.canvas.stroke_rounded_rect(*area, 2.0, 1.0, DETECTION);
        annotation.draw_caption(
            caption,
            Point::new(area.left, area.bottom),
            DETECTION,
            SMALL_TEXT_SIZE,
        );
    }
    for (index, line) in summary.iter().enumerate() {
        let top = frame.height() as f32 + MARGIN + line_height * index as f32;
        annotation.draw_caption(line, Point::new(MARGIN, top), PaintColour::WHITE, TEXT_SIZE);
    }
    Some(annotation.finish())
}

/// `text` in lines that are broken between words.
fn wrap_text(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < columns) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}

fn caption_regions(inspection: &Inspection) -> Vec<CaptionedRegion<'_>> {
    let report = TableReport::from(&inspection.reading.table);
    let (values, confidences) = (json!(report), json!(inspection.reading.confidence));
    let mut entries = Vec::new();
    for region in &inspection.regions {
        let Some(field) = region.field else {
            let is_unread = report.is_unread(FieldId::Pot);
            entries.push(CaptionedRegion {
                region,
                caption: "chips in the middle".into(),
                is_unread,
            });
            continue;
        };
        let fields = match field {
            // A plate's region also tells the seat's state.
            FieldId::Seat(seat, SeatField::Stack) => {
                vec![field, FieldId::Seat(seat, SeatField::State)]
            }
            _ => vec![field],
        };
        let values_with_confidence = fields.iter().filter_map(|&field| {
            if report.is_unread(field) {
                return Some("unread".into());
            }
            let pointer = field.to_json_pointer();
            let (value, confidence) =
                (values.pointer(&pointer)?, confidences.pointer(&pointer)?.as_f64()?);
            Some(format!("{} ({confidence:.2})", format_value(value)))
        });
        let caption = format!("{field} {}", values_with_confidence.collect::<Vec<_>>().join(", "));
        let is_unread = fields.iter().any(|&field| report.is_unread(field));
        entries.push(CaptionedRegion { region, caption, is_unread });
    }
    entries
}

pub(super) fn format_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(format_value).collect::<Vec<_>>().join(" ")
        }
        Value::Null | Value::Array(_) => "none".into(),
        other => other.to_string(),
    }
}

/// Images are pasted into `pixels`. Lines and text are drawn on `canvas`, which is composited last.
struct Annotation<'fonts> {
    pixels: RgbaImage,
    canvas: Canvas<'fonts>,
}

impl<'fonts> Annotation<'fonts> {
    /// With the screenshot in its top left corner.
    fn new(fonts: &'fonts Fonts, size: (u32, u32), screenshot: &RgbaImage) -> Option<Self> {
        let canvas = Canvas::new(fonts, size, 1.0)?;
        let mut pixels = RgbaImage::from_pixel(size.0, size.1, BACKGROUND);
        imageops::replace(&mut pixels, screenshot, 0, 0);
        Some(Self { pixels, canvas })
    }

    fn finish(mut self) -> RgbaImage {
        self.canvas.composite_onto(&mut self.pixels);
        self.pixels
    }

    fn draw_region(&mut self, entry: &CaptionedRegion, visible: Rect, text_size: f32) {
        let (zone, colour) =
            (entry.region.zone.clamp_to(visible), if entry.is_unread { UNREAD } else { READ });
        self.canvas.stroke_rounded_rect(zone, 2.0, 1.0, colour);
        // Cards stand right above a stack, so their captions go to opposite sides.
        let is_cards =
            matches!(entry.region.field, Some(FieldId::Pot | FieldId::Seat(_, SeatField::Cards)));
        let top = if is_cards {
            zone.top - CAPTION_HEIGHT * text_size
        } else {
            zone.bottom.min(visible.bottom - CAPTION_HEIGHT * text_size)
        };
        self.draw_caption(&entry.caption, Point::new(zone.left, top), colour, text_size);
    }

    fn draw_caption(&mut self, text: &str, corner: Point, colour: PaintColour, size: f32) {
        let style = TextStyle::new(Typeface::InterMedium, size, colour);
        let width = self.canvas.measure_text_width(text, style) + 0.6 * size;
        let corner = Point::new(corner.x.min(self.pixels.width() as f32 - width), corner.y);
        let backdrop = Rect::new(0.0, 0.0, width, CAPTION_HEIGHT * size).translate(corner);
        self.canvas.fill_rounded_rect(backdrop, 2.0, PaintColour::from_hex(0).with_opacity(0.8));
        self.canvas.draw_text(text, corner + Point::new(0.3, 1.05) * size, style);
    }

    /// Draws the crop and its masks, and below them the glyphs of the best attempt.
    fn draw_close_up(&mut self, entry: &CaptionedRegion, screenshot: &RgbaImage, corner: Point) {
        let region = entry.region;
        self.draw_caption(&entry.caption, corner, UNREAD, TEXT_SIZE);
        let zone = region.zone.clamp_to(Rect::new(
            0.0,
            0.0,
            screenshot.width() as f32,
            screenshot.height() as f32,
        ));
        let crop = imageops::crop_imm(
            screenshot,
            zone.left as u32,
            zone.top as u32,
            zone.width() as u32,
            zone.height() as u32,
        );
        let mut position = corner + Point::new(0.0, 28.0);
        for image in std::iter::once(crop.to_image()).chain(region.masks.iter().map(to_image)) {
            position.x += self.paste(&image, position, MAX_CROP_SIZE) + MARGIN;
        }
        let mut position = Point::new(corner.x, position.y + MAX_CROP_SIZE.y + 8.0);
        let small = TextStyle::new(Typeface::InterMedium, SMALL_TEXT_SIZE, PaintColour::WHITE);
        let Some(glyphs) = region.find_best_attempt(|_| true) else {
            self.canvas.draw_text(
                "No glyphs were cut out here.",
                position + Point::new(0.0, SMALL_LINE_HEIGHT),
                small,
            );
            return;
        };
        for GlyphCrop { image, candidates, .. } in glyphs {
            self.paste(&to_image(image), position, MAX_GLYPH_SIZE);
            for ((label, error), line) in candidates.iter().zip(1_u8..) {
                self.canvas.draw_text(
                    &format!("{label} {error:.2}"),
                    position
                        + Point::new(0.0, MAX_GLYPH_SIZE.y + SMALL_LINE_HEIGHT * f32::from(line)),
                    small,
                );
            }
            position.x += MAX_GLYPH_SIZE.x + MARGIN;
        }
    }

    /// Scales `image` to fit `max_size`, and returns its scaled width.
    fn paste(&mut self, image: &RgbaImage, corner: Point, max_size: Point) -> f32 {
        if image.is_empty() {
            return 0.0;
        }
        let (width, height) = (image.width() as f32, image.height() as f32);
        let zoom = (max_size.x / width).min(max_size.y / height);
        let scaled = imageops::resize(
            image,
            (zoom * width).ceil() as u32,
            (zoom * height).ceil() as u32,
            FilterType::Nearest,
        );
        imageops::replace(&mut self.pixels, &scaled, corner.x as i64, corner.y as i64);
        zoom * width
    }
}

pub(super) fn to_grey_image(plane: &Plane) -> GrayImage {
    GrayImage::from_fn(plane.width() as u32, plane.height() as u32, |x, y| {
        [plane.row(y as usize)[x as usize]].into()
    })
}

fn to_image(plane: &Plane) -> RgbaImage {
    image::DynamicImage::from(to_grey_image(plane)).into_rgba8()
}
