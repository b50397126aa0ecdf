//! Applies pointer presses, drags and clicks to an arrangement.

use super::main_panel_plan::MainPanelPlan;
use super::scene::{Handle, Scene};
use super::seat_panel_plan::SeatPanelPlan;
use super::settings::{
    Arrangement, MainPanelPlacement, MainPanelShape, SeatIndex, SeatPanelPlacement, SeatPanelShape,
    SizeFactor,
};
use super::sprite::{PanelId, Slot};
use super::toolbar::Button;
use super::view::OverlayView;
use super::zoom;
use drawing::{Point, Rect};

/// The largest pointer movement, in pixels, that counts as a click and not as a drag.
const CLICK_TOLERANCE: f32 = 3.0;
/// The largest offset of a panel from its origin, in table units. It is the limit of TOML points.
const MAX_OFFSET: f32 = 5000.0;

/// The action that a pointer press requests.
pub enum PressAction {
    Drag(Box<Drag>),
    Change(Arrangement),
    /// Resets the arrangement, or undoes the last reset.
    Reset,
    Done,
}

/// A panel that is being moved or resized.
pub struct Drag {
    /// The view at the time of the press.
    view: OverlayView,
    target: DragTarget,
    slot: Slot,
    is_resizing: bool,
    start: Point,
    has_moved: bool,
}

#[derive(Clone, Copy)]
enum DragTarget {
    Main(MainPanelShape),
    Seat(usize, SeatPanelShape),
}

impl PressAction {
    /// Returns the action for a press at `point`, in the pixels of `scene`, which must be rendered
    /// from `view`.
    pub fn from_point(point: Point, view: &OverlayView, scene: &Scene) -> Option<Self> {
        let toolbar = view.toolbar.as_ref()?;
        let mut arrangement = view.arrangement.clone();
        let (panel_id, is_resizing) = match scene.find_handle_at(point)? {
            Handle::Body(panel_id) => (panel_id, false),
            Handle::Grip(panel_id) => (panel_id, true),
            Handle::Button(Button::Done) => return Some(Self::Done),
            Handle::Button(Button::Reset) => return Some(Self::Reset),
            Handle::Button(Button::MainPanelItem(item)) => {
                arrangement.main_panel_items = Some(toggle_item(&toolbar.main_panel_items, item));
                return Some(Self::Change(arrangement));
            }
            Handle::Button(Button::SeatPanelItem(item)) => {
                arrangement.seat_panel_items = Some(toggle_item(&toolbar.seat_panel_items, item));
                return Some(Self::Change(arrangement));
            }
        };
        let (target, slot) = match panel_id {
            PanelId::Main => {
                scene.layout.main_panel.map(|(shape, slot)| (DragTarget::Main(shape), slot))?
            }
            PanelId::Seat(seat) => scene
                .layout
                .seat_panels
                .get(seat)?
                .map(|(shape, slot)| (DragTarget::Seat(seat, shape), slot))?,
        };
        let view = view.clone();
        let drag = Drag { view, target, slot, is_resizing, start: point, has_moved: false };
        Some(Self::Drag(Box::new(drag)))
    }
}

fn toggle_item<T: Copy + PartialEq>(selected: &[T], item: T) -> Vec<T> {
    let others = selected.iter().copied().filter(|&candidate| candidate != item);
    others.chain((!selected.contains(&item)).then_some(item)).collect()
}

impl Drag {
    pub fn seat_count(&self) -> usize {
        self.view.seat_count()
    }

    /// Moves the pointer to `point`, and returns the resulting arrangement.
    pub fn move_to(&mut self, point: Point) -> Arrangement {
        self.has_moved |= point.distance_to(self.start) > CLICK_TOLERANCE;
        if !self.has_moved {
            return self.view.arrangement.clone();
        }
        let rect = self.slot.rect;
        let shift = point - self.start;
        if !self.is_resizing {
            return self.build_arrangement(self.target, rect.centre() + shift, 1.0);
        }
        // The top left corner is fixed, and the opposite corner follows the pointer along the diagonal.
        let diagonal = Point::new(rect.width(), rect.height());
        let growth = (shift.x * diagonal.x + shift.y * diagonal.y) / diagonal.length().powi(2);
        let geometry = &self.view.inputs.geometry;
        let size = SizeFactor::new_clamped(
            self.slot.zoom * (1.0 + growth) / zoom::compute_default(geometry),
        );
        let factor = zoom::compute_for_size(geometry, size) / self.slot.zoom;
        self.build_arrangement(self.target, rect.top_left() + diagonal * (factor / 2.0), factor)
    }

    /// Releases the pointer at `point`, and returns the final arrangement. A click selects the next
    /// shape.
    pub fn release_at(mut self, point: Point) -> Arrangement {
        let moved = self.move_to(point);
        if self.has_moved || self.is_resizing {
            return moved;
        }
        let inputs = &self.view.inputs;
        let target = match self.target {
            DragTarget::Main(shape) => {
                DragTarget::Main(find_next_shape(&MainPanelShape::ALL, shape, |shape| {
                    MainPanelPlan::new(shape, &inputs.main_panel_items).map(|plan| plan.size)
                }))
            }
            DragTarget::Seat(seat, shape) => DragTarget::Seat(
                seat,
                find_next_shape(&SeatPanelShape::ALL, shape, |shape| {
                    SeatPanelPlan::new(shape, &inputs.seat_panel_items).map(|plan| plan.size)
                }),
            ),
        };
        self.build_arrangement(target, self.slot.rect.centre(), 1.0)
    }

    /// Returns the arrangement with `target` centred on `centre` and scaled by `factor`.
    fn build_arrangement(&self, target: DragTarget, centre: Point, factor: f32) -> Arrangement {
        let geometry = &self.view.inputs.geometry;
        let mut arrangement = self.view.arrangement.clone();
        let frame = geometry.get_frame_rect();
        let centre = Rect::from_centre(centre, 0.0, 0.0).clamp_to(frame).centre();
        let to_table_units =
            |pixels: f32| (pixels / geometry.scale).round().clamp(-MAX_OFFSET, MAX_OFFSET);
        let compute_offset = |origin: Point| {
            Point::new(to_table_units(centre.x - origin.x), to_table_units(centre.y - origin.y))
        };
        let size =
            SizeFactor::new_clamped(self.slot.zoom * factor / zoom::compute_default(geometry));
        match target {
            DragTarget::Main(shape) => {
                arrangement.main_panel =
                    Some(MainPanelPlacement { at: compute_offset(geometry.centre), size, shape });
            }
            DragTarget::Seat(seat, shape) => {
                let at = compute_offset(geometry.plates[seat].centre());
                arrangement.seat_panels.insert(SeatIndex(seat), SeatPanelPlacement { at, shape });
                arrangement.seat_panel_size =
                    self.is_resizing.then_some(size).or(arrangement.seat_panel_size);
            }
        }
        arrangement
    }
}

/// Returns the first shape after `current` that has content and a different size.
fn find_next_shape<S: Copy + PartialEq>(
    shapes: &[S],
    current: S,
    size: impl Fn(S) -> Option<Point>,
) -> S {
    let following = shapes.iter().chain(shapes).copied().skip_while(|&shape| shape != current);
    following
        .filter(|&shape| size(shape).is_some())
        .find(|&shape| size(shape) != size(current))
        .unwrap_or(current)
}
