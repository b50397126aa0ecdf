//! The reading, and the evidence for one of its fields.

use egui::{
    Align2, ColorImage, Context, Grid, Image, Pos2, Rect, RichText, ScrollArea, TextureHandle,
    TextureOptions, Ui,
};
use serde_json::Value;

use super::jobs::Readings;
use super::style;
use super::transform::to_egui_rect;
use poker::{FieldId, SeatField, TableReport};
use reader::inspect::{GlyphCrop, Region};
use vision::Plane;

const TABLE_FIELDS: [FieldId; 5] =
    [FieldId::Board, FieldId::Pot, FieldId::Dealer, FieldId::HeroTurn, FieldId::ToCall];
const SEAT_FIELDS: [SeatField; 4] =
    [SeatField::State, SeatField::Stack, SeatField::Bet, SeatField::Cards];
const GLYPH_HEIGHT: f32 = 26.0;
const MASK_HEIGHT: f32 = 110.0;

/// Returns the fields that the panel lists for a table of `seats` seats.
pub(super) fn iter_listed_fields(seats: usize) -> impl Iterator<Item = FieldId> {
    let of_seat = |seat| SEAT_FIELDS.map(|field| FieldId::Seat(seat, field));
    TABLE_FIELDS.into_iter().chain((0..seats).flat_map(of_seat))
}

/// A zone's value, which is drawn beside the zone.
pub(super) struct Caption {
    pub at: Pos2,
    pub align: Align2,
    /// `None` if it is unread.
    pub value: Option<String>,
}

#[derive(Default)]
pub(super) struct Results {
    /// Why there is no reading: the profiles do not load, or the reader panicked.
    pub error: Option<String>,
    /// `None` until detection ends. Then it holds the skin and layout that the HUD would detect, if any.
    pub detection: Option<Option<String>>,
    /// The reading in the format of `read --json`.
    report: Value,
    confidence: Value,
    regions: Vec<Region>,
    /// The field whose evidence is displayed.
    field: Option<FieldId>,
    /// The masks and glyphs of that field, in the order in which they are drawn.
    textures: Vec<TextureHandle>,
}

impl Results {
    pub fn clear(&mut self) {
        *self = Self { field: self.field, ..Self::default() };
    }

    pub fn update(&mut self, result: Result<Readings, String>, context: &Context) {
        let detection = self.detection.take();
        self.clear();
        context.request_repaint();
        let Readings { found, shown } = match result {
            Ok(readings) => readings,
            Err(error) => return (self.error, self.detection) = (Some(error), detection),
        };
        self.detection = Some(found.map(|found| {
            format!(
                "{}, {}",
                found.skin,
                found.layout.as_deref().unwrap_or("with seats from its plates")
            )
        }));
        if let Some(shown) = shown {
            self.report = serde_json::json!(TableReport::from(&shown.reading.table));
            self.confidence = serde_json::json!(shown.reading.confidence);
            self.regions = shown.regions;
        }
        log::debug!("found: {:?}", self.detection.iter().flatten().next());
        log::debug!("reading: {}", self.report);
    }

    /// Formats the field's value. Returns `None` if it is unread.
    fn format_field(&self, field: FieldId) -> Option<String> {
        let is_unread =
            self.report["unread"].as_array()?.iter().any(|name| *name == field.to_string());
        (!is_unread)
            .then(|| get_field_json(&self.report, field).map(format_value).unwrap_or_default())
    }

    /// Returns the captions of the pot and the seats. The other zones are too close together for
    /// captions.
    pub fn iter_captions(&self) -> impl Iterator<Item = Caption> {
        let captions = self.regions.iter().filter_map(|region| {
            let field = region.field?;
            let zone = to_egui_rect(region.zone);
            let (at, align) = match field {
                FieldId::Seat(_, SeatField::Stack) => (zone.center_bottom(), Align2::CENTER_TOP),
                FieldId::Seat(_, SeatField::Cards) => (zone.right_center(), Align2::LEFT_CENTER),
                FieldId::Seat(..) | FieldId::Pot => (zone.center_top(), Align2::CENTER_BOTTOM),
                _ => return None,
            };
            Some(Caption { at, align, value: self.format_field(field) })
        });
        captions.filter(|caption| !matches!(caption.value.as_deref(), Some("" | "0")))
    }

    /// Selects the field whose zone best overlaps `area`, which is in frame pixels.
    pub fn select_field_at(&mut self, area: Rect) {
        let area = area.expand(1.0);
        let overlap = |region: &Region| {
            let zone = to_egui_rect(region.zone);
            zone.intersect(area).area() / zone.union(area).area()
        };
        let touched =
            self.regions.iter().filter(|region| to_egui_rect(region.zone).intersects(area));
        if let Some(region) = touched.max_by(|left, right| overlap(left).total_cmp(&overlap(right)))
        {
            self.select_field(region.field.unwrap_or(FieldId::Pot));
        }
    }

    fn select_field(&mut self, field: FieldId) {
        if self.field.replace(field) != Some(field) {
            self.textures.clear();
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let Some(seats) = self.report["seats"].as_array().map(Vec::len) else { return };
        Grid::new("table").min_col_width(70.0).show(ui, |ui| {
            for field in TABLE_FIELDS {
                ui.weak(field.key());
                self.show_cell(ui, field);
                ui.end_row();
            }
        });
        ui.separator();
        Grid::new("seats").striped(true).min_col_width(10.0).spacing([2.0, 3.0]).show(ui, |ui| {
            [""].into_iter()
                .chain(SEAT_FIELDS.map(SeatField::key))
                .for_each(|name| drop(ui.weak(format!("  {name}"))));
            ui.end_row();
            for seat in 0..seats {
                ui.weak(seat.to_string());
                SEAT_FIELDS
                    .iter()
                    .for_each(|&field| self.show_cell(ui, FieldId::Seat(seat, field)));
                ui.end_row();
            }
        });
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.show_evidence(ui));
    }

    fn show_cell(&mut self, ui: &mut Ui, field: FieldId) {
        let text = match self.format_field(field) {
            None => RichText::new("unread").color(style::BAD),
            Some(text) if text.is_empty() => RichText::new("–").weak(),
            Some(text) => RichText::new(text),
        };
        if ui.selectable_label(self.field == Some(field), text).clicked() {
            self.select_field(field);
        }
    }

    fn show_evidence(&mut self, ui: &mut Ui) {
        let Some(field) = self.field else {
            return drop(ui.weak("Click a value or a region to see its masks and its glyphs."));
        };
        ui.horizontal(|ui| {
            ui.strong(field.to_string());
            let confidence = get_field_json(&self.confidence, field).and_then(Value::as_f64);
            confidence.map(|confidence| ui.weak(format!("confidence {confidence:.2}")));
        });
        let mut painter = EvidencePainter { textures: &mut self.textures, shown: 0 };
        // The chips in the middle are evidence for the pot.
        let is_evidence = |region: &&Region| region.field.unwrap_or(FieldId::Pot) == field;
        for region in self.regions.iter().filter(is_evidence) {
            region.masks.iter().for_each(|mask| painter.show_plane(ui, mask, MASK_HEIGHT));
            for attempt in &region.attempts {
                ui.separator();
                attempt.iter().for_each(|glyph| painter.show_glyph(ui, glyph));
            }
        }
    }
}

fn get_field_json(json: &Value, field: FieldId) -> Option<&Value> {
    json.pointer(&field.to_json_pointer())
}

fn format_value(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(word) => word.replace('_', " "),
        Value::Array(items) => items.iter().map(format_value).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

struct EvidencePainter<'pass> {
    textures: &'pass mut Vec<TextureHandle>,
    shown: usize,
}

impl EvidencePainter<'_> {
    fn show_plane(&mut self, ui: &mut Ui, plane: &Plane, max_height: f32) {
        let size = [plane.width(), plane.height()];
        if size.contains(&0) {
            return;
        }
        if self.shown == self.textures.len() {
            let grey = (0..plane.height()).flat_map(|y| plane.row(y)).copied();
            let image = ColorImage::from_gray_iter(size, grey);
            self.textures.push(ui.ctx().load_texture("evidence", image, TextureOptions::LINEAR));
        }
        let max_size = egui::vec2(ui.available_width(), max_height);
        ui.add(Image::new(&self.textures[self.shown]).fit_to_exact_size(max_size));
        self.shown += 1;
    }

    /// Shows a glyph, and its nearest templates with their errors.
    fn show_glyph(&mut self, ui: &mut Ui, glyph: &GlyphCrop) {
        ui.horizontal_wrapped(|ui| {
            let left = ui.cursor().left();
            self.show_plane(ui, &glyph.image, GLYPH_HEIGHT);
            ui.add_space((left + 1.5 * GLYPH_HEIGHT - ui.cursor().left()).max(0.0));
            for (label, error) in &glyph.candidates {
                ui.strong(label).on_hover_text(format!("templates/{}", glyph.directory));
                ui.weak(format!("{error:.2}   "));
            }
        });
    }
}
