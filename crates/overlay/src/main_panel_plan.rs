//! The position of each block within the main panel, in design units.

use super::settings::{MainPanelItem, MainPanelShape};
use drawing::{Point, Rect};

const PADDING: Point = Point::new(9.0, 5.0);
/// The gap between two blocks.
const GAP: Point = Point::new(12.0, 5.0);
const LINE_HEIGHT: f32 = 14.0;
const CELL_HEIGHT: f32 = 27.0;
const CARDS: Point = Point::new(140.0, 32.0);
/// The width and height of the equity block, in a shape with cards and in one without.
const LARGE_EQUITY: Point = Point::new(CARDS.x, 64.0);
const SMALL_EQUITY: Point = Point::new(112.0, 55.0);
/// The board's fraction of the width of a row of cards.
pub(super) const BOARD_WIDTH_FRACTION: f32 = 0.7;

/// A block keeps its region while it has no content.
#[derive(Debug, Default)]
pub(super) struct MainPanelPlan {
    pub size: Point,
    pub equity: Option<Rect>,
    pub cards: Option<Rect>,
    /// The line of the made hand, and a second line if the draws have their own.
    pub hand: Vec<Rect>,
    pub outs: Option<Rect>,
    pub cells: Vec<(MainPanelItem, Rect)>,
}

/// The blocks that a shape can hold.
struct ShapeCapacity {
    /// The width of the column that holds the hand and the cells.
    width: f32,
    is_equity_on_top: bool,
    has_cards: bool,
    hand_lines: usize,
    cell_rows: usize,
}

fn get_capacity(shape: MainPanelShape) -> ShapeCapacity {
    let (width, is_equity_on_top, has_cards, hand_lines, cell_rows) = match shape {
        MainPanelShape::Full => (228.0, false, true, 2, 2),
        MainPanelShape::Tall => (146.0, true, true, 2, 4),
        MainPanelShape::Low => (228.0, false, false, 1, 2),
        MainPanelShape::Strip => (228.0, false, false, 1, 1),
        MainPanelShape::Small => (140.0, false, false, 1, 1),
        MainPanelShape::Minimal => (84.0, false, false, 0, 2),
    };
    ShapeCapacity { width, is_equity_on_top, has_cards, hand_lines, cell_rows }
}

/// Returns the cost of `shape` relative to the best shape; `auto_layout` describes the scale.
pub(super) fn get_shape_cost(shape: MainPanelShape) -> f32 {
    match shape {
        MainPanelShape::Full => 0.0,
        MainPanelShape::Tall => 0.1,
        MainPanelShape::Low => 0.25,
        MainPanelShape::Strip => 1.2,
        MainPanelShape::Small => 1.8,
        MainPanelShape::Minimal => 2.8,
    }
}

/// Returns `None` for an item that is not drawn as a cell.
fn get_cell_width(item: MainPanelItem) -> Option<f32> {
    use MainPanelItem::*;
    match item {
        Equity | Cards | Hand | Outs => None,
        ToCall | Pot | EffectiveStack => Some(84.0),
        PotOdds | BetShare => Some(56.0),
        Spr => Some(44.0),
        M => Some(40.0),
    }
}

/// A vertical stack of blocks.
struct Column {
    left: f32,
    right: f32,
    bottom: f32,
}

impl Column {
    fn new(left: f32) -> Self {
        Self { left, right: left, bottom: PADDING.y }
    }

    fn push_block(&mut self, size: Point, gap_below: f32) -> Rect {
        let rect =
            Rect::new(0.0, 0.0, size.x, size.y).translate(Point::new(self.left, self.bottom));
        self.right = self.right.max(rect.right);
        self.bottom = rect.bottom + gap_below;
        rect
    }
}

impl MainPanelPlan {
    /// Returns `None` if `shape` shows none of `items`.
    pub fn new(shape: MainPanelShape, items: &[MainPanelItem]) -> Option<Self> {
        let capacity = get_capacity(shape);
        let mut plan = Self::default();
        let is_selected = |item| items.contains(&item);
        let mut column = Column::new(PADDING.x);
        if is_selected(MainPanelItem::Equity) {
            let size = if capacity.has_cards { LARGE_EQUITY } else { SMALL_EQUITY };
            plan.equity =
                Some(column.push_block(size, if capacity.has_cards { GAP.y } else { 0.0 }));
        }
        if is_selected(MainPanelItem::Cards) && capacity.has_cards {
            plan.cards = Some(column.push_block(CARDS, GAP.y / 2.0));
        }
        if plan.equity.is_some() && !capacity.is_equity_on_top {
            column = Column::new(column.right + GAP.x);
        }
        let line = Point::new(capacity.width, LINE_HEIGHT);
        if is_selected(MainPanelItem::Hand) {
            plan.hand = (0..capacity.hand_lines).map(|_| column.push_block(line, 0.0)).collect();
        }
        if is_selected(MainPanelItem::Outs) && capacity.hand_lines > 0 {
            plan.outs = Some(column.push_block(line, if capacity.has_cards { GAP.y } else { 0.0 }));
        }
        for row in pack_rows(items, capacity.width).into_iter().take(capacity.cell_rows) {
            let width = row.iter().map(|(_, width)| width).sum();
            let mut rest = column.push_block(Point::new(width, CELL_HEIGHT), 0.0);
            for (item, width) in row {
                plan.cells.push((item, Rect { right: rest.left + width, ..rest }));
                rest.left += width;
            }
        }
        plan.fit_size()
    }

    /// The plan while hero is not in a hand: the board and the pot, as far as they fit into `width`.
    pub fn new_compact(items: &[MainPanelItem], width: f32) -> Option<Self> {
        let mut plan = Self::default();
        let mut column = Column::new(PADDING.x);
        let board = Point::new(CARDS.x * BOARD_WIDTH_FRACTION, CARDS.y);
        let pot = Point::new(get_cell_width(MainPanelItem::Pot)?, CELL_HEIGHT);
        let fits_both = board.x + GAP.x + pot.x + 2.0 * PADDING.x <= width;
        if items.contains(&MainPanelItem::Cards) && fits_both {
            plan.cards = Some(column.push_block(board, 0.0));
            column = Column { bottom: PADDING.y + 2.0, ..Column::new(column.right + GAP.x) };
        }
        if items.contains(&MainPanelItem::Pot) {
            plan.cells.push((MainPanelItem::Pot, column.push_block(pot, 0.0)));
        }
        plan.fit_size()
    }

    /// Sets `size` to enclose every block. Returns `None` if there are none.
    fn fit_size(self) -> Option<Self> {
        let blocks = [self.equity, self.cards, self.outs].into_iter().flatten();
        let cells = self.cells.iter().map(|&(_, cell)| cell);
        let bounds = blocks.chain(self.hand.iter().copied()).chain(cells).reduce(Rect::union)?;
        Some(Self { size: Point::new(bounds.right, bounds.bottom) + PADDING, ..self })
    }
}

/// Distributes the cells, with their widths, over rows of `width` by first fit.
fn pack_rows(items: &[MainPanelItem], width: f32) -> Vec<Vec<(MainPanelItem, f32)>> {
    let mut rows: Vec<Vec<(MainPanelItem, f32)>> = Vec::new();
    for cell in items.iter().filter_map(|&item| Some((item, get_cell_width(item)?))) {
        let used = |row: &[(MainPanelItem, f32)]| row.iter().map(|(_, width)| width).sum::<f32>();
        match rows.iter_mut().find(|row| used(row) + cell.1 <= width) {
            Some(row) => row.push(cell),
            None => rows.push(vec![cell]),
        }
    }
    rows
}
