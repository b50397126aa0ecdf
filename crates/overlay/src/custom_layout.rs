//! Applies the user's arrangement on top of the automatic layout.

use super::auto_layout::{LayoutInputs, PanelLayout};
use super::geometry::OverlayGeometry;
use super::main_panel_plan::MainPanelPlan;
use super::seat_panel_plan::SeatPanelPlan;
use super::settings::{Arrangement, SeatIndex};
use super::sprite::Slot;
use super::zoom;
use drawing::{Point, Rect};

/// Moves the panels that `arrangement` positions. Every other panel keeps its slot in `layout`,
/// unless a moved panel overlaps it.
pub(super) fn apply_arrangement(
    mut layout: PanelLayout,
    inputs: &LayoutInputs,
    arrangement: &Arrangement,
) -> PanelLayout {
    let geometry = &inputs.geometry;
    let mut custom_rects = Vec::new();
    if let Some(placement) = arrangement.main_panel {
        let centre = geometry.centre;
        let zoom = zoom::compute_for_size(geometry, placement.size);
        let plan = MainPanelPlan::new(placement.shape, &inputs.main_panel_items);
        let slot =
            plan.and_then(|plan| compute_slot(geometry, centre, placement.at, plan.size, zoom));
        layout.main_panel = slot.map(|slot| (placement.shape, slot)).or(layout.main_panel);
        custom_rects.extend(slot.map(|slot| slot.rect));
    }
    let zoom = match arrangement.seat_panel_size {
        Some(size) => zoom::compute_for_size(geometry, size),
        None => (layout.seat_panels.iter().flatten().map(|(_, slot)| slot.zoom).reduce(f32::max))
            .unwrap_or(zoom::compute_default(geometry)),
    };
    for (&SeatIndex(seat), placement) in &arrangement.seat_panels {
        let Some((seat_panel, plate)) =
            layout.seat_panels.get_mut(seat).zip(geometry.plates.get(seat))
        else {
            continue;
        };
        let plan = SeatPanelPlan::new(placement.shape, &inputs.seat_panel_items);
        let slot = plan
            .and_then(|plan| compute_slot(geometry, plate.centre(), placement.at, plan.size, zoom));
        *seat_panel = slot.map(|slot| (placement.shape, slot)).or(*seat_panel);
        custom_rects.extend(slot.map(|slot| slot.rect));
    }

    let is_overlapped = |slot: Slot| custom_rects.iter().any(|rect| rect.overlaps(slot.rect));
    let compute_free_space = |layout: &PanelLayout| {
        let mut space = inputs.build_free_space();
        layout.iter_slots().for_each(|slot| space.reserve(slot.rect));
        space
    };
    for (seat, &plate) in geometry.plates.iter().enumerate() {
        let is_automatic = !arrangement.seat_panels.contains_key(&SeatIndex(seat));
        if let Some(old) =
            layout.seat_panels[seat].take_if(|entry| is_automatic && is_overlapped(entry.1))
        {
            let new = inputs.position_seat_panel_in_any_style(&compute_free_space(&layout), plate);
            layout.seat_panels[seat] = Some(new.map_or(old, |(_, new)| new));
        }
    }
    if let Some(old) = layout
        .main_panel
        .take_if(|entry| arrangement.main_panel.is_none() && is_overlapped(entry.1))
    {
        layout.main_panel = Some(
            inputs.position_main_panel(&compute_free_space(&layout)).map_or(old, |(_, new)| new),
        );
    }
    layout
}

/// Returns the slot centred `offset` table units from `origin`, clamped to the frame. Returns
/// `None` if `size` exceeds the frame even at the minimum zoom.
fn compute_slot(
    geometry: &OverlayGeometry,
    origin: Point,
    offset: Point,
    size: Point,
    zoom: f32,
) -> Option<Slot> {
    let frame = Point::new(geometry.size.0 as f32, geometry.size.1 as f32);
    let zoom = zoom.min((frame.x - 1.0) / size.x).min((frame.y - 1.0) / size.y);
    let (width, height) = ((size.x * zoom).ceil(), (size.y * zoom).ceil());
    let centre = origin + offset * geometry.scale;
    let left = (centre.x - width / 2.0).round().min(frame.x - width).max(0.0);
    let top = (centre.y - height / 2.0).round().min(frame.y - height).max(0.0);
    let rect = Rect::new(left, top, left + width, top + height);
    (zoom >= zoom::MIN).then_some(Slot { rect, zoom })
}
