//! The position of each cell within a seat panel, in design units.

use super::settings::{SeatPanelItem, SeatPanelShape};
use drawing::{Point, Rect};

pub(super) const PADDING: Point = Point::new(5.0, 1.5);
/// The height of a row of statistics, and of the line for the position, bet and note.
pub(super) const ROW_HEIGHT: f32 = 13.5;
const LABEL_HEIGHT: f32 = 9.5;
const LABELLED_CELL_WIDTH: f32 = 30.0;
const CELL_WIDTH: f32 = 21.0;
/// The hand count has up to four characters.
const HANDS_WIDTH: f32 = 26.0;
const POSITION_WIDTH: f32 = 30.0;
/// The maximum number of statistics in a row of a wide and of a narrow seat panel.
const WIDE_COLUMNS: usize = 6;
const NARROW_COLUMNS: usize = 3;

#[derive(Debug)]
pub(super) struct SeatPanelPlan {
    pub size: Point,
    pub cells: Vec<(SeatPanelItem, Rect)>,
    /// The region of the position, stack, bet and note.
    pub line: Option<Rect>,
}

pub(super) fn is_labelled(shape: SeatPanelShape) -> bool {
    matches!(shape, SeatPanelShape::Labelled | SeatPanelShape::LabelledNarrow)
}

/// Returns the cost of `shape` relative to the best shape; `auto_layout` describes the scale.
pub(super) fn get_shape_cost(shape: SeatPanelShape) -> f32 {
    match shape {
        SeatPanelShape::Labelled => 0.0,
        SeatPanelShape::LabelledNarrow => 0.3,
        SeatPanelShape::Plain => 0.3,
        SeatPanelShape::Narrow => 0.55,
        SeatPanelShape::Row => 1.0,
        SeatPanelShape::Bare => 1.5,
        SeatPanelShape::BareNarrow => 1.7,
    }
}

impl SeatPanelPlan {
    /// Returns `None` if `items` is empty.
    pub fn new(shape: SeatPanelShape, items: &[SeatPanelItem]) -> Option<Self> {
        use SeatPanelShape::*;
        let (statistics, line_items): (Vec<SeatPanelItem>, Vec<_>) =
            items.iter().partition(|item| item.is_statistic());
        let (max_columns, line_width) = match shape {
            Labelled | Plain | Row => (WIDE_COLUMNS, 100.0),
            LabelledNarrow | Narrow => (NARROW_COLUMNS, 68.0),
            Bare => (WIDE_COLUMNS, 46.0),
            BareNarrow => (NARROW_COLUMNS, 46.0),
        };
        let create_line = |left, top, width| Rect::new(left, top, left + width, top + ROW_HEIGHT);
        let is_position_inline = shape == Row && line_items.contains(&SeatPanelItem::Position);
        let left = PADDING.x + if is_position_inline { POSITION_WIDTH } else { 0.0 };
        let cells = lay_out_grid(&statistics, max_columns, is_labelled(shape), left);
        let grid = cells.iter().map(|&(_, cell)| cell).reduce(Rect::union);
        let line = match grid {
            _ if line_items.is_empty() => None,
            None => Some(create_line(PADDING.x, PADDING.y, line_width)),
            Some(_) if is_position_inline => {
                Some(create_line(PADDING.x, PADDING.y, POSITION_WIDTH))
            }
            Some(_) if matches!(shape, Row | Bare | BareNarrow) => None,
            Some(grid) => Some(create_line(PADDING.x, grid.bottom, grid.width().max(line_width))),
        };
        let bounds = grid.into_iter().chain(line).reduce(Rect::union)?;
        Some(Self { size: Point::new(bounds.right, bounds.bottom) + PADDING, cells, line })
    }
}

/// Arranges `statistics` in as few rows as `max_columns` allows, with rows of similar length.
fn lay_out_grid(
    statistics: &[SeatPanelItem],
    max_columns: usize,
    is_labelled: bool,
    left: f32,
) -> Vec<(SeatPanelItem, Rect)> {
    let columns = statistics.len().div_ceil(statistics.len().div_ceil(max_columns).max(1)).max(1);
    let height = ROW_HEIGHT + if is_labelled { LABEL_HEIGHT } else { 0.0 };
    let width = |column: usize| {
        let mut items = statistics.iter().skip(column).step_by(columns);
        match (is_labelled, items.any(|&item| item == SeatPanelItem::Hands)) {
            (true, true) => LABELLED_CELL_WIDTH + 4.0,
            (true, false) => LABELLED_CELL_WIDTH,
            (false, true) => HANDS_WIDTH,
            (false, false) => CELL_WIDTH,
        }
    };
    let cell = |(index, &item): (usize, &SeatPanelItem)| {
        let (row, column) = (index / columns, index % columns);
        let left = left + (0..column).map(width).sum::<f32>();
        let top = PADDING.y + row as f32 * height;
        (item, Rect::new(left, top, left + width(column), top + height))
    };
    statistics.iter().enumerate().map(cell).collect()
}
