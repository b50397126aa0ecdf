//! Selects the rows of text that are candidate stacks.

use super::fit::StackLine;
use vision::text::rows::{self, Row};

/// The maximum number of lines that a layout is fitted to.
pub(super) const MAX_LINES: usize = 40;
/// The maximum width of a stack, and the minimum distance between two level stacks, in digit
/// heights.
const MAX_STACK_WIDTH: f32 = 13.0;
const MIN_PAIR_DISTANCE: f32 = 20.0;

/// How far a stack can be from the centre of its name, in digit heights. A hidden digit moves it further.
const MAX_OFF_CENTRE: f32 = 0.28;

/// The rows with the aspect ratio of a stack or a name, from top to bottom.
fn filter_short_rows(rows: &[Row]) -> Vec<&Row> {
    let mut short: Vec<&Row> = rows.iter().collect();
    short.retain(|row| (1.0..=MAX_STACK_WIDTH).contains(&(row.area.width() / row.area.height())));
    short.sort_by(|a, b| a.area.bottom.total_cmp(&b.area.bottom));
    short
}

fn take_best_lines(mut rows: Vec<(f32, StackLine)>) -> Vec<StackLine> {
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    rows.into_iter().take(MAX_LINES).map(|(_, line)| line).collect()
}

/// The rows with a name above them, best centred first.
pub(super) fn find_below_names(rows: &[Row]) -> Vec<StackLine> {
    let lines = filter_short_rows(rows);
    let named = lines.iter().enumerate().filter_map(|(index, &stack)| {
        let height = stack.area.height();
        let is_near =
            |name: &&&Row| stack.area.bottom - name.area.bottom <= rows::MAX_LINE_PITCH * height;
        let mut above = lines[..index].iter().rev().take_while(is_near);
        let name = above.find(|name| rows::is_above(name.area, stack.area))?;
        let off_centre = (name.area.centre().x - stack.area.centre().x).abs() / height;
        Some((
            f32::from(stack.contrast.min(name.contrast)).sqrt() / (1.0 + off_centre),
            StackLine {
                is_off_centre: off_centre > MAX_OFF_CENTRE,
                ..StackLine::from_area(stack.area)
            },
        ))
    });
    take_best_lines(named.collect())
}

/// The rows with a distant, level row of the same height, as mirrored seats have.
pub(super) fn find_level_pairs(rows: &[Row]) -> Vec<StackLine> {
    let mut lines = filter_short_rows(rows);
    lines.retain(|row| row.glyphs.len() > 1);
    let paired = lines.iter().enumerate().filter_map(|(index, &row)| {
        let height = row.area.height();
        let is_level =
            |neighbour: &&&Row| (neighbour.area.bottom - row.area.bottom).abs() <= 0.2 * height;
        let level = lines[..index]
            .iter()
            .rev()
            .take_while(is_level)
            .chain(lines[index + 1..].iter().take_while(is_level));
        let is_mirror = |neighbour: &&&Row| {
            (neighbour.area.height() - height).abs() <= 0.2 * height
                && (neighbour.area.centre().x - row.area.centre().x).abs()
                    >= MIN_PAIR_DISTANCE * height
        };
        let mirror_count = level.filter(is_mirror).count();
        (mirror_count > 0).then(|| {
            (
                height * f32::from(row.contrast).sqrt() / mirror_count as f32,
                StackLine::from_area(row.area),
            )
        })
    });
    take_best_lines(paired.collect())
}
