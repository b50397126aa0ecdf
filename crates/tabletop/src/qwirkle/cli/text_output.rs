//! Formats boards and moves as text for a terminal.

use crate::qwirkle::advice::{BoardAndHand, Flagged, format_count};
use crate::qwirkle::board::PlacedTile;
use crate::qwirkle::search::TileMove;
use crate::qwirkle::tile::{GridCell, Tile, TileColor, TileShape};
use crate::qwirkle::top_view::CellRange;

pub(super) fn format_reading(board: &[Flagged<PlacedTile>], covered: &[GridCell]) -> String {
    format!("{}\n\n{}", format_count(board.len(), "tile"), format_diagram(board, covered, &[]))
}

pub(super) fn format_advice(situation: &BoardAndHand, moves: &[Flagged<TileMove>]) -> String {
    let format_flag = |doubtful| if doubtful { " (doubtful)" } else { "" };
    let hand: Vec<_> = situation
        .hand
        .iter()
        .map(|tile| format!("{}{}", tile.item, format_flag(tile.doubtful)))
        .collect();
    let to_lay = moves.first().map_or(&[][..], |best| &best.item.tiles);
    let mut lines = vec![
        format_diagram(&situation.board, &situation.covered, to_lay),
        format!("\nHand: {}\n", hand.join(", ")),
    ];
    lines.push(match (moves, situation.describe_uncertain_tiles()) {
        ([], _) if situation.is_certain() => "There is no legal move.".into(),
        ([], _) => "No move was found, but that is not sure.".into(),
        _ if !situation.covered.is_empty() => {
            "Not sure: the best moves clear of the covered cells:".into()
        }
        _ if situation.partial => {
            "Not sure: the best moves, if the board has no more tiles:".into()
        }
        (_, Some(_)) => "Best moves, if the doubtful tiles are read right:".into(),
        _ if !situation.is_certain() => "Best moves, if no tile is misread:".into(),
        _ if situation.board.is_empty() => "Best opening moves:".into(),
        _ => "Best moves:".into(),
    });
    for (rank, Flagged { item, doubtful }) in (1..).zip(moves) {
        let tiles: Vec<_> = item
            .tiles
            .iter()
            .map(|PlacedTile { cell, tile }| format!("{tile} at {},{}", cell.row, cell.col))
            .collect();
        let score = format_count(item.score, "point");
        lines.push(format!(
            "{rank:>3}. {score:>9}  {}{}",
            tiles.join("; "),
            format_flag(*doubtful)
        ));
    }
    lines.join("\n")
}

/// Formats the tiles as a numbered grid with a legend.
fn format_diagram(
    board: &[Flagged<PlacedTile>],
    covered: &[GridCell],
    to_lay: &[PlacedTile],
) -> String {
    let all_tiles = board.iter().map(|placed| &placed.item).chain(to_lay);
    let area = CellRange::from_cells(
        all_tiles.clone().map(|placed| placed.cell).chain(covered.iter().copied()),
    );
    let entry = |cell| {
        let on_board = board.iter().find(|placed| placed.item.cell == cell);
        match (on_board, to_lay.iter().find(|laid| laid.cell == cell)) {
            (Some(Flagged { item, doubtful: true }), _) => {
                format!(" {}?", format_tile_code(item.tile))
            }
            (Some(Flagged { item, .. }), _) => format!(" {} ", format_tile_code(item.tile)),
            (None, Some(laid)) => format!("[{}]", format_tile_code(laid.tile)),
            (None, None) if covered.contains(&cell) => " ?? ".into(),
            (None, None) => "  . ".into(),
        }
    };
    let numbers: String = area.col_numbers().map(|col| format!("{col:>3} ")).collect();
    let mut lines = vec![format!("     {numbers}")];
    for row in area.row_numbers() {
        let entries: String = area.col_numbers().map(|col| entry(GridCell { row, col })).collect();
        lines.push(format!("{row:>4} {entries}"));
    }
    let colors = TileColor::ALL
        .into_iter()
        .filter(|&color| all_tiles.clone().any(|placed| placed.tile.color == color));
    let colors: Vec<_> =
        colors.map(|color| format!("{} {}", format_colour_initial(color), color.name())).collect();
    let mut legend =
        TileShape::ALL.map(|shape| format!("{} {}", get_shape_glyph(shape), shape.name())).to_vec();
    legend.extend(board.iter().any(|placed| placed.doubtful).then(|| "? doubtful".into()));
    legend.extend(covered.first().map(|_| "?? covered".into()));
    legend.extend(to_lay.first().map(|_| "[ ] to lay".into()));
    lines.extend([String::new(), colors.join("  "), legend.join("  ")]);
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

fn format_tile_code(tile: Tile) -> String {
    format!("{}{}", format_colour_initial(tile.color), get_shape_glyph(tile.shape))
}

fn format_colour_initial(color: TileColor) -> String {
    color.name()[..1].to_uppercase()
}

fn get_shape_glyph(shape: TileShape) -> char {
    match shape {
        TileShape::Circle => '●',
        TileShape::Square => '■',
        TileShape::Diamond => '◆',
        TileShape::Clover => '♣',
        TileShape::Star4 => '×',
        TileShape::Star8 => '✸',
    }
}
