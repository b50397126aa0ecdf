//! Renders the rectified photo with the recognised tiles and the best move.
//!
//! Everything is measured in cells, with the board's cell `(0, 0)` at the origin.

use image::{RgbImage, imageops};
use tiny_skia::PathBuilder;

use super::advice::{BoardAndHand, Flagged, format_count};
use super::board::PlacedTile;
use super::recognition::BoardReading;
use super::search::TileMove;
use super::symbol;
use super::tile::{GridCell, Tile};
use super::top_view::{self, CellRange};
use drawing::{Align, Canvas, Fonts, PaintColour, TextStyle, Typeface};
use vision::{Frame, Point, Rect};

const BACKGROUND: PaintColour = PaintColour::from_hex(0x141917);
const TILE: PaintColour = PaintColour::from_hex(0x08090a);
const MUTED: PaintColour = PaintColour::from_hex(0xa0aba4);
const TO_LAY: PaintColour = PaintColour::from_hex(0x5cf2c0);
const WARNING: PaintColour = PaintColour::from_hex(0xffc233);
const ERROR: PaintColour = PaintColour::from_hex(0xff5c5c);

/// Minimum image width that fits the heading, in cells.
const MIN_COLS: i32 = 11;
/// Around the photo: the heading above, the row numbers beside, and the legend below.
const HEADER_HEIGHT: f32 = 2.1;
const SIDE_MARGIN: f32 = 0.5;
const FOOTER_HEIGHT: f32 = 0.8;

#[derive(Debug, thiserror::Error)]
pub(crate) enum AnnotationError {
    #[error("the image is empty")]
    Empty,
    #[error(transparent)]
    Vision(#[from] vision::Error),
}

/// The content of an annotated image.
pub(crate) struct BoardAnnotation<'a> {
    /// `None` for the opening move.
    pub photo: Option<&'a (Frame, BoardReading)>,
    pub situation: &'a BoardAndHand,
    pub best: Option<&'a Flagged<TileMove>>,
}

pub(crate) fn render_annotation(annotation: &BoardAnnotation) -> Result<RgbImage, AnnotationError> {
    let area = annotation.compute_area();
    let pitch = area.compute_pitch() as f32;
    let top_left = get_cell_rect(GridCell { row: area.row, col: area.col }).top_left();
    let bounds = Rect::new(0.0, 0.0, area.cols as f32, area.rows as f32).translate(top_left);
    let pixels = |cells: f32| (cells * pitch).round();
    let (left, top) = (pixels(SIDE_MARGIN), pixels(HEADER_HEIGHT));
    let size = (pixels(bounds.width()) + 2.0 * left, top + pixels(bounds.height() + FOOTER_HEIGHT));
    let mut output = RgbImage::from_pixel(size.0 as u32, size.1 as u32, image::Rgb([74, 86, 80]));
    if let Some((photo, reading)) = annotation.photo {
        let rectified = top_view::rectify_board(photo, reading.to_photo, area)?.to_image();
        imageops::replace(&mut output, &rectified, left as i64, top as i64);
    }
    let fonts = Fonts::new();
    let mut canvas =
        Canvas::new(&fonts, output.dimensions(), pitch).ok_or(AnnotationError::Empty)?;
    canvas.origin = Point::new(left, top) - top_left * pitch;
    annotation.draw_board(&mut canvas, area);
    draw_frame(&mut canvas, bounds, area);
    annotation.draw_heading(&mut canvas, bounds);
    annotation.draw_legend(&mut canvas, bounds);
    canvas.composite_onto(&mut output);
    Ok(output)
}

impl BoardAnnotation<'_> {
    fn get_move_tiles(&self) -> &[PlacedTile] {
        self.best.map_or(&[], |best| &best.item.tiles)
    }

    fn compute_area(&self) -> CellRange {
        let on_board = self.situation.board.iter().map(|placed| &placed.item);
        let cells = on_board.chain(self.get_move_tiles()).map(|placed| placed.cell);
        let area = CellRange::from_cells(cells.chain(self.situation.covered.iter().copied()));
        area.expand(1, ((MIN_COLS - area.cols + 1) / 2).max(1))
    }

    /// Whether `placed` comes from the photo rather than from a correction.
    fn is_from_photo(&self, placed: PlacedTile) -> bool {
        let mut seen = self.photo.iter().flat_map(|(_, reading)| &reading.tiles);
        seen.any(|seen| Flagged::from(seen).item == placed)
    }

    /// The cells that break the rules.
    fn list_invalid_cells(&self) -> Vec<GridCell> {
        self.situation.validate_board().err().map(|error| error.list_cells()).unwrap_or_default()
    }

    fn draw_board(&self, canvas: &mut Canvas, area: CellRange) {
        let board = &self.situation.board;
        // Dim the cells without a recognised tile, so that a missed tile is noticeable.
        for row in area.row_numbers() {
            for cell in area.col_numbers().map(|col| GridCell { row, col }) {
                if board.iter().all(|placed| placed.item.cell != cell) {
                    canvas.fill_rounded_rect(
                        get_cell_rect(cell),
                        0.0,
                        BACKGROUND.with_opacity(0.3),
                    );
                }
            }
        }
        for Flagged { item, doubtful } in board {
            let region = get_cell_rect(item.cell);
            if self.is_from_photo(*item) {
                draw_badge(
                    canvas,
                    item.tile,
                    Point::new(region.right - 0.22, region.bottom - 0.22),
                );
            } else {
                draw_tile(canvas, item.tile, region, PaintColour::WHITE.with_opacity(0.5));
            }
            if *doubtful {
                draw_uncertainty_mark(canvas, region);
            }
        }
        for &cell in &self.situation.covered {
            draw_uncertainty_mark(canvas, get_cell_rect(cell));
        }
        for cell in self.list_invalid_cells() {
            canvas.stroke_rounded_rect(get_cell_rect(cell), 0.1, 0.06, ERROR);
        }
        for laid in self.get_move_tiles() {
            for spread in [0.04, 0.08, 0.12, 0.16] {
                let glow = get_cell_rect(laid.cell).inflate(spread, spread);
                canvas.fill_rounded_rect(glow, 0.1 + spread, TO_LAY.with_opacity(0.1));
            }
        }
        for laid in self.get_move_tiles() {
            draw_tile(canvas, laid.tile, get_cell_rect(laid.cell).inflate(-0.01, -0.01), TO_LAY);
        }
    }

    /// Returns the title, the subtitle and the subtitle's colour.
    fn format_heading(&self) -> (String, &'static str, PaintColour) {
        let BoardAndHand { board, hand, covered, .. } = self.situation;
        let title = match self.best {
            Some(best) => format_count(best.item.score, "point"),
            None if hand.is_empty() => format_count(board.len(), "tile"),
            None if self.situation.is_certain() => "No legal move".into(),
            None => "No move found".into(),
        };
        let (line, colour) = match self.best {
            _ if self.situation.validate_board().is_err() => {
                ("No game can lead to this board", ERROR)
            }
            _ if self.situation.describe_uncertain_tiles().is_some() || !covered.is_empty() => {
                ("Not sure: check the tiles marked ?", WARNING)
            }
            _ if !self.situation.is_certain() => ("Not sure: see the warnings", WARNING),
            Some(_) if board.is_empty() => ("The best opening move", MUTED),
            Some(_) => ("The best move", MUTED),
            None if hand.is_empty() => ("Read from the photo", MUTED),
            None => ("Swap tiles or pass", MUTED),
        };
        (title, line, colour)
    }

    fn draw_heading(&self, canvas: &mut Canvas, bounds: Rect) {
        let (title, line, colour) = self.format_heading();
        let to_point = |down: f32| Point::new(bounds.left, bounds.top - HEADER_HEIGHT + down);
        canvas.draw_text(
            &title,
            to_point(0.95),
            TextStyle::new(Typeface::InterSemiBold, 0.7, PaintColour::WHITE),
        );
        canvas.draw_text(line, to_point(1.42), TextStyle::new(Typeface::InterMedium, 0.3, colour));
        let mut to_lay: Vec<_> = self.get_move_tiles().iter().map(|laid| laid.tile).collect();
        for (slot, held) in self.situation.hand.iter().enumerate() {
            let from_right = (self.situation.hand.len() - slot) as f32 * 0.9 - 0.5;
            let region =
                Rect::from_centre(Point::new(bounds.right - from_right, to_point(0.8).y), 0.8, 0.8);
            let laid =
                to_lay.iter().position(|&tile| tile == held.item).map(|index| to_lay.remove(index));
            draw_tile(canvas, held.item, region, laid.map_or(MUTED.with_opacity(0.3), |_| TO_LAY));
            if held.doubtful {
                draw_uncertainty_mark(canvas, region);
            }
        }
        if !self.situation.hand.is_empty() {
            canvas.draw_text(
                "Your hand",
                Point::new(bounds.right, to_point(1.52).y),
                create_note_style(Align::Right),
            );
        }
    }

    fn draw_legend(&self, canvas: &mut Canvas, bounds: Rect) {
        let mut key = Rect::from_centre(
            Point::new(bounds.left + 0.18, bounds.bottom + FOOTER_HEIGHT / 2.0),
            0.36,
            0.36,
        );
        let mut explain = |canvas: &mut Canvas, text| {
            let region = key;
            let width = canvas.draw_text(
                text,
                Point::new(key.right + 0.12, key.bottom - 0.1),
                create_note_style(Align::Left),
            );
            key = key.translate(Point::new(width + 0.9, 0.0));
            region
        };
        if let Some(first) =
            self.situation.board.iter().find(|placed| self.is_from_photo(placed.item))
        {
            let region = explain(canvas, "What the tile was read as");
            draw_badge(canvas, first.item.tile, region.centre());
        }
        for (is_shown, text, colour) in [
            (self.best.is_some(), "Tile to lay", TO_LAY),
            (
                self.situation
                    .describe_uncertain_tiles()
                    .or(self.situation.describe_occlusion())
                    .is_some(),
                "Doubtful",
                WARNING,
            ),
            (!self.list_invalid_cells().is_empty(), "Against the rules", ERROR),
        ] {
            if is_shown {
                let region = explain(canvas, text);
                canvas.stroke_rounded_rect(region, 0.06, 0.04, colour);
            }
        }
    }
}

fn get_cell_rect(cell: GridCell) -> Rect {
    Rect::new(0.0, 0.0, 1.0, 1.0).translate(Point::new(cell.col as f32, cell.row as f32))
}

fn create_note_style(align: Align) -> TextStyle {
    TextStyle::new(Typeface::InterMedium, 0.23, MUTED).with_align(align)
}

/// Fills the margins around the photo, and numbers its rows and columns.
fn draw_frame(canvas: &mut Canvas, bounds: Rect, area: CellRange) {
    let sheet = bounds.inflate(SIDE_MARGIN + 1.0, HEADER_HEIGHT + 1.0);
    for side in [
        Rect { bottom: bounds.top, ..sheet },
        Rect { top: bounds.bottom, ..sheet },
        Rect { right: bounds.left, ..sheet },
        Rect { left: bounds.right, ..sheet },
    ] {
        canvas.fill_rounded_rect(side, 0.0, BACKGROUND);
    }
    let rows = area
        .row_numbers()
        .map(|row| (row, Point::new(bounds.left - SIDE_MARGIN / 2.0, row as f32 + 0.58)));
    let cols = area.col_numbers().map(|col| (col, Point::new(col as f32 + 0.5, bounds.top - 0.13)));
    for (number, position) in rows.chain(cols) {
        canvas.draw_text(&number.to_string(), position, create_note_style(Align::Centre));
    }
}

fn draw_symbol(canvas: &mut Canvas, tile: Tile, region: Rect) {
    let mut path = PathBuilder::new();
    for [x, y] in symbol::build_outline(tile.shape) {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    canvas.fill_shape(path.finish(), region, PaintColour::from_hex(symbol::to_rgb(tile.color)));
}

fn draw_tile(canvas: &mut Canvas, tile: Tile, region: Rect, rim: PaintColour) {
    canvas.fill_rounded_rect(region, 0.1, TILE);
    canvas.stroke_rounded_rect(region, 0.1, 0.05, rim);
    draw_symbol(canvas, tile, region.inflate(-0.04, -0.04));
}

/// Draws a small copy of the recognised tile, which leaves the real tile visible.
fn draw_badge(canvas: &mut Canvas, tile: Tile, centre: Point) {
    let region = Rect::from_centre(centre, 0.4, 0.4);
    canvas.fill_rounded_rect(region, 0.08, TILE);
    canvas.stroke_rounded_rect(region, 0.08, 0.015, PaintColour::WHITE.with_opacity(0.7));
    draw_symbol(canvas, tile, region.inflate(-0.02, -0.02));
}

fn draw_uncertainty_mark(canvas: &mut Canvas, region: Rect) {
    canvas.stroke_rounded_rect(region, 0.1, 0.06, WARNING);
    let corner = region.top_left();
    canvas.fill_rounded_rect(Rect::new(0.0, 0.0, 0.34, 0.36).translate(corner), 0.1, WARNING);
    let style = TextStyle::new(Typeface::InterSemiBold, 0.3, TILE).with_align(Align::Centre);
    canvas.draw_text("?", corner + Point::new(0.17, 0.29), style);
}
