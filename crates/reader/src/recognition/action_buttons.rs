//! Hero's turn. The plate blinks and drains, so the action buttons are the evidence.

use crate::profile::skin::ActionButtons;
use crate::recognition::table_image::{TableImage, measure_fraction};
use crate::scored::Scored;
use vision::{Patch, Rect, Result, straight_edges};

/// The distance between sampled pixels, in units.
pub(crate) const STRIDE: f32 = 5.5;
/// The factor by which a wide window can widen a button.
const MAX_WIDENING: f32 = 1.7;
/// Three buttons with their gaps, in button widths.
const MAX_ROW_WIDTH: f32 = 3.3;
/// The minimum size of a bet-size preset or of the visible part of an occluded button, in button
/// sizes.
const MIN_PART_SIZE: f32 = 0.3;
/// How far beyond the smallest window's corner this table's buttons can end, in units.
const CORNER_TOLERANCE: f32 = 90.0;
/// How far above the zone an occluder's edge is searched, in units. A window's border spans all of
/// that.
const TOP_MARGIN: f32 = 50.0;
/// The minimum contrast of an occluder's edge, and its minimum height and width in units.
const EDGE_CONTRAST: u8 = 9;
const EDGE_HEIGHT: f32 = 55.0;
const EDGE_WIDTH: f32 = 340.0;
/// The minimum fraction of the bare zone that has a background colour. Check boxes take the rest.
const MIN_BACKGROUND_FRACTION: f32 = 0.5;

/// The zone that [`detect_action_buttons`] needs.
pub(super) fn get_search_zone(image: TableImage) -> Rect {
    let zone = image.skin.action_buttons.zone;
    Rect { top: zone.top - TOP_MARGIN, ..zone }
}

/// A turn offers two or three buttons. The result is false only if their zone is visible, and is
/// bare except for check boxes and Zoom's single Fast Fold button.
pub(crate) fn detect_action_buttons(
    image: TableImage,
    patch: &Patch,
) -> Result<Option<Scored<bool>>> {
    let keys = &image.skin.action_buttons;
    let mut mask = patch.mask_by_hsv_ranges(&keys.colours)?;
    mask.clear(patch.to_pixels(Rect { bottom: keys.zone.top, ..patch.bounds_in_units() }));
    image.trace.record_mask(|| mask.clone());
    let [min_fill, max_fill] = keys.fill;
    let (mut buttons, mut parts, mut lowest_fill) = (Vec::new(), Vec::new(), 1.0_f32);
    for found in mask.find_all_boxes()? {
        let area = patch.to_units(found);
        let (across, down) = (area.width() / keys.size.x, area.height() / keys.size.y);
        if across.min(down) < MIN_PART_SIZE {
            continue;
        }
        let fill = mask.mean_in(found) / 255.0;
        let has_size = (down - 1.0).abs() <= keys.tolerance
            && (1.0 - keys.tolerance..=MAX_ROW_WIDTH * MAX_WIDENING).contains(&across);
        if has_size && (min_fill..=max_fill).contains(&fill) {
            // Adjacent buttons merge into one box.
            buttons.extend(std::iter::repeat_n(area, if across > MAX_WIDENING { 2 } else { 1 }));
            lowest_fill = lowest_fill.min(fill);
        } else if fill >= min_fill {
            parts.push(area);
        }
    }
    let beyond =
        Rect::from_centre(keys.corner, 0.0, 0.0).inflate(CORNER_TOLERANCE, CORNER_TOLERANCE);
    let is_behind = |area: Rect| area.right > beyond.right && area.bottom > beyond.bottom;
    if buttons.iter().copied().reduce(Rect::union).is_some_and(is_behind) {
        buttons.clear();
    }
    if buttons.len() >= 2 {
        return Ok(Some(Scored::from_score(true, lowest_fill, min_fill)));
    }
    let is_no_turn =
        !keys.colours.is_empty() && is_bare(image, patch, buttons.first().copied(), &parts)?;
    Ok(is_no_turn.then_some(Scored::certain(false)))
}

/// The zone that is bare unless it is hero's turn. A skin for another client may state only `zone`.
fn get_bare_zone(keys: &ActionButtons) -> Rect {
    if keys.zone.contains_rect(keys.bare) { keys.bare } else { keys.zone }
}

/// `parts` have the buttons' colour, but not their size.
fn is_bare(image: TableImage, patch: &Patch, lone: Option<Rect>, parts: &[Rect]) -> Result<bool> {
    let keys = &image.skin.action_buttons;
    let (bare, seen) = (get_bare_zone(keys), patch.bounds_in_units());
    // Fast Fold takes the first of three slots.
    let has_room = |lone: Rect| lone.right + 2.0 * lone.width() <= image.viewport.bounds().right;
    let is_background = |colour| {
        image.has_felt_colour(colour)
            || image.skin.felt.surroundings.iter().any(|range| range.contains(colour))
    };
    let right_of_lone = Rect {
        left: lone.map_or(bare.left, |lone| lone.right.clamp(bare.left, bare.right)),
        ..bare
    };
    let background = measure_fraction(patch.sample_grid(right_of_lone, 24, 6), is_background);
    if !image.is_visible(bare) || background < MIN_BACKGROUND_FRACTION || !lone.is_none_or(has_room)
    {
        return Ok(false);
    }
    let grey = patch.to_grey()?;
    let searched = patch.to_pixels(Rect { left: bare.left - TOP_MARGIN, ..seen });
    let in_units =
        |edges: Vec<Rect>| edges.into_iter().map(|edge| patch.to_units(edge)).collect::<Vec<_>>();
    let upright = in_units(straight_edges::find_vertical_edges(
        &grey,
        searched,
        EDGE_CONTRAST,
        EDGE_HEIGHT * patch.scale,
    ));
    let level = in_units(straight_edges::find_horizontal_edges(
        &grey,
        searched,
        EDGE_CONTRAST,
        EDGE_WIDTH * patch.scale,
    ));
    // On a desktop the window's own borders are visible, and anything beyond them is irrelevant.
    let is_border = |edge: &&Rect| {
        edge.top < keys.zone.top - TOP_MARGIN / 2.0
            || (edge.left - keys.corner.x).abs() < 2.0 * STRIDE
    };
    let right = upright.iter().filter(|edge| edge.left > bare.right).filter(is_border);
    let bottom = level.iter().filter(|edge| {
        edge.top > bare.bottom
            && (edge.left < bare.left || edge.top > keys.corner.y - CORNER_TOLERANCE / 3.0)
    });
    let window = Rect {
        right: right.map(|edge| edge.left).fold(seen.right, f32::min),
        bottom: bottom.map(|edge| edge.top).fold(seen.bottom, f32::min),
        ..seen
    };
    let is_obstruction = |area: &Rect| {
        let is_lone =
            lone.is_some_and(|lone| lone.inflate(3.0 * STRIDE, 3.0 * STRIDE).contains_rect(*area));
        let is_behind = area.left > keys.corner.x && area.top > keys.corner.y;
        window.inflate(-2.0 * STRIDE, -2.0 * STRIDE).overlaps(*area) && !is_lone && !is_behind
    };
    log::debug!(
        "window {window:?}, in the way: {:?}",
        Vec::from_iter(
            upright.iter().chain(&level).chain(parts).filter(|area| is_obstruction(area))
        )
    );
    Ok(!upright.iter().chain(&level).chain(parts).any(is_obstruction))
}

/// The area of the buttons and the bet slider, if the frame is the table's window.
pub(crate) fn get_controls_area(image: TableImage) -> Rect {
    let (keys, window) = (&image.skin.action_buttons, image.viewport.bounds());
    // The slider can stand to the right of the buttons.
    let right = window.right.min(keys.zone.right.max(keys.corner.x));
    let bottom = window.bottom.min(keys.zone.bottom);
    let area =
        Rect::new(right - keys.controls_size.x, bottom - keys.controls_size.y, right, bottom);
    if right <= keys.corner.x + CORNER_TOLERANCE {
        return area;
    }
    // A wide window stretches them from its middle, and is no higher than the smallest.
    let top = bottom.min(keys.corner.y) - keys.controls_size.y;
    Rect { left: area.left.min(keys.zone.left), top, ..area }
}
