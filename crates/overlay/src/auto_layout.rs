//! Positions the main panel and the seat panels that the user has not arranged.
//!
//! The layout depends only on the geometry and the selected items, so nothing moves during a hand.
//! Every free position gets a cost, and the cheapest is chosen. A cost of 1 corresponds to a panel
//! that lies entirely on the client's chat.

use super::free_space::{FreeSpace, find_cheapest};
use super::geometry::OverlayGeometry;
use super::main_panel_plan::{self, MainPanelPlan};
use super::seat_panel_plan::{self, SeatPanelPlan};
use super::settings::ClientLayout;
use super::settings::{MainPanelItem, MainPanelShape, SeatPanelItem, SeatPanelShape, SizeFactor};
use super::sprite::Slot;
use super::{obstacles, zoom};
use drawing::{Point, Rect};

/// The distances, in table units, that add a cost of 1: from the main panel to its preferred
/// position, from a seat panel to its preferred position, and from a seat panel to its plate.
const MAIN_PANEL_UNIT_COST_DISTANCE: f32 = 3000.0;
const SEAT_PANEL_UNIT_COST_DISTANCE: f32 = 500.0;
const SEAT_PANEL_UNIT_COST_GAP: f32 = 60.0;
/// The minimum ratio of a seat panel's distance from any other plate to that from its own plate.
const MIN_EDGE_DISTANCE_RATIO: f32 = 1.25;
/// The same ratio between centres, which rules out ties.
const MIN_CENTRE_DISTANCE_RATIO: f32 = 1.05;
/// A seat panel is ambiguous if its distance from its own plate exceeds this fraction of its
/// distance from the next plate. The excess is multiplied by `AMBIGUITY_COST`.
const MAX_UNAMBIGUOUS_FRACTION: f32 = 0.45;
const AMBIGUITY_COST: f32 = 3.0;
/// How far a seat panel may extend from its plate, in table units.
const MAX_SEAT_PANEL_EXTENT: Point = Point::new(260.0, 170.0);
/// The cost of a seat panel whose zoom or labels differ from those of the other seat panels.
const STYLE_MISMATCH_COST: f32 = 1.0;
/// The cost of omitting a panel.
const MISSING_COST: f32 = 20.0;
/// The weight of the main panel's cost, relative to one seat panel's.
const MAIN_PANEL_WEIGHT: f32 = 3.0;

/// Every input of the automatic layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LayoutInputs {
    pub geometry: OverlayGeometry,
    pub client: ClientLayout,
    pub main_panel_items: Vec<MainPanelItem>,
    pub seat_panel_items: Vec<SeatPanelItem>,
    pub seat_panel_size: Option<SizeFactor>,
}

/// The shape and slot of each panel; `None` for a panel that does not fit.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PanelLayout {
    pub main_panel: Option<(MainPanelShape, Slot)>,
    /// One for each plate.
    pub seat_panels: Vec<Option<(SeatPanelShape, Slot)>>,
}

impl PanelLayout {
    pub fn iter_slots(&self) -> impl Iterator<Item = Slot> {
        let seat_slots = self.seat_panels.iter().flatten().map(|&(_, slot)| slot);
        seat_slots.chain(self.main_panel.map(|(_, slot)| slot))
    }
}

/// The style that the seat panels of one table share.
#[derive(Clone, Copy, PartialEq)]
struct SeatPanelStyle {
    zoom: f32,
    zoom_cost: f32,
    is_labelled: bool,
}

impl LayoutInputs {
    pub fn build_free_space(&self) -> FreeSpace {
        obstacles::build_free_space(&self.geometry, &self.client, &[])
    }

    /// Tries positioning the main panel before and after the seat panels, since either may take the
    /// only space available to the other.
    pub fn compute_layout(&self) -> PanelLayout {
        let candidates = [true, false].map(|is_main_panel_first| {
            let mut space = self.build_free_space();
            let mut main_panel =
                is_main_panel_first.then(|| self.position_main_panel(&space)).flatten();
            main_panel.iter().for_each(|(_, (_, slot))| space.reserve(slot.rect));
            let (seat_panels_cost, seat_panels) = self.position_seat_panels(&space);
            if !is_main_panel_first {
                seat_panels.iter().flatten().for_each(|(_, slot)| space.reserve(slot.rect));
                main_panel = self.position_main_panel(&space);
            }
            let (main_panel_cost, main_panel) = main_panel.unzip();
            (
                MAIN_PANEL_WEIGHT * main_panel_cost.unwrap_or(MISSING_COST) + seat_panels_cost,
                PanelLayout { main_panel, seat_panels },
            )
        });
        find_cheapest(candidates).unwrap_or_default().1
    }

    pub fn position_main_panel(&self, space: &FreeSpace) -> Option<(f32, (MainPanelShape, Slot))> {
        let geometry = &self.geometry;
        let preferred = geometry.centre + self.client.panel_position * geometry.scale;
        let mut best: Option<(f32, (MainPanelShape, Slot))> = None;
        for shape in MainPanelShape::ALL {
            let Some(plan) = MainPanelPlan::new(shape, &self.main_panel_items) else { continue };
            for (zoom, zoom_cost) in zoom::list_steps(zoom::compute_default(geometry)) {
                let min_cost = main_panel_plan::get_shape_cost(shape) + zoom_cost;
                if best.is_some_and(|(cost, _)| cost <= min_cost) {
                    break;
                }
                let size = plan.size * zoom;
                let list_positions =
                    space.list_positions(Rect::from_centre(preferred, size.x, size.y)).into_iter();
                best = find_cheapest(best.into_iter().chain(list_positions.map(|rect| {
                    let distance_cost = rect.centre().distance_to(preferred)
                        / (MAIN_PANEL_UNIT_COST_DISTANCE * geometry.scale);
                    (
                        min_cost + space.compute_occlusion_cost(rect) + distance_cost,
                        (shape, Slot { rect, zoom }),
                    )
                })));
            }
        }
        best
    }

    /// Finds the cheapest slot for the seat panel of `plate` across all styles.
    pub fn position_seat_panel_in_any_style(
        &self,
        space: &FreeSpace,
        plate: Rect,
    ) -> Option<(f32, (SeatPanelShape, Slot))> {
        let styles = self.list_styles().into_iter();
        find_cheapest(styles.filter_map(|style| self.position_seat_panel(space, plate, style)))
    }

    fn list_styles(&self) -> Vec<SeatPanelStyle> {
        let preferred =
            zoom::compute_for_size(&self.geometry, self.seat_panel_size.unwrap_or_default());
        let styles = zoom::list_steps(preferred).into_iter().flat_map(|(zoom, zoom_cost)| {
            [true, false].map(|is_labelled| SeatPanelStyle { zoom, zoom_cost, is_labelled })
        });
        styles.filter(|style| !style.is_labelled || style.zoom >= zoom::MIN_COMFORTABLE).collect()
    }

    /// Positions the seat panels in a common style where possible. If the user has chosen a size,
    /// that style has it.
    fn position_seat_panels(
        &self,
        space: &FreeSpace,
    ) -> (f32, Vec<Option<(SeatPanelShape, Slot)>>) {
        let styles = self.list_styles();
        let plates = &self.geometry.plates;
        // Estimate each seat independently first, which is much faster than a full layout per style.
        let compute_style_costs = |plate| -> Vec<f32> {
            let cost = |&style| self.position_seat_panel(space, plate, style).map(|(cost, _)| cost);
            styles.iter().map(|style| cost(style).unwrap_or(MISSING_COST)).collect()
        };
        let costs: Vec<Vec<f32>> = plates.iter().copied().map(compute_style_costs).collect();
        let total = |index: usize| {
            let compute_seat_cost = |costs: &Vec<f32>| {
                costs
                    .iter()
                    .fold(costs[index], |min_cost, cost| min_cost.min(cost + STYLE_MISMATCH_COST))
            };
            costs.iter().map(compute_seat_cost).sum::<f32>()
        };
        let allowed = (styles.iter().enumerate())
            .filter(|(_, style)| self.seat_panel_size.is_none() || style.zoom == styles[0].zoom);
        let common = find_cheapest(allowed.map(|(index, style)| (total(index), style))).unzip().1;

        let position_in_order = |seats: &[usize]| {
            let mut space = space.clone();
            let mut sum = 0.0;
            let mut seat_panels = vec![None; plates.len()];
            for &seat in seats {
                let mismatch_cost =
                    |style| if Some(style) == common { 0.0 } else { STYLE_MISMATCH_COST };
                let mut order: Vec<_> = styles.iter().zip(&costs[seat]).collect();
                order.sort_by(|left, right| {
                    (left.1 + mismatch_cost(left.0)).total_cmp(&(right.1 + mismatch_cost(right.0)))
                });
                let positioned = order.into_iter().find_map(|(style, _)| {
                    let (cost, position) =
                        self.position_seat_panel(&space, plates[seat], *style)?;
                    Some((cost + mismatch_cost(style), position))
                });
                sum += positioned.map_or(MISSING_COST, |(cost, _)| cost);
                seat_panels[seat] = positioned
                    .map(|(_, position)| position)
                    .inspect(|(_, slot)| space.reserve(slot.rect));
            }
            (sum, seat_panels)
        };
        let mut seats = Vec::from_iter(0..plates.len());
        let first = position_in_order(&seats);
        // A neighbour may have taken the only space of a seat panel, so retry with the omitted ones
        // first.
        seats.sort_by_key(|&seat| first.1[seat].is_some());
        let second = (!seats.is_sorted()).then(|| position_in_order(&seats));
        second.filter(|(sum, _)| *sum < first.0).unwrap_or(first)
    }

    /// Prefers the position under `plate`, and rejects any that could be attributed to another seat.
    fn position_seat_panel(
        &self,
        space: &FreeSpace,
        plate: Rect,
        SeatPanelStyle { zoom, zoom_cost, is_labelled }: SeatPanelStyle,
    ) -> Option<(f32, (SeatPanelShape, Slot))> {
        let OverlayGeometry { scale, plates, .. } = &self.geometry;
        let space = space
            .crop(plate.inflate(MAX_SEAT_PANEL_EXTENT.x * scale, MAX_SEAT_PANEL_EXTENT.y * scale));
        let mut best: Option<(f32, (SeatPanelShape, Slot))> = None;
        for shape in SeatPanelShape::ALL {
            let min_cost = seat_panel_plan::get_shape_cost(shape) + zoom_cost;
            if seat_panel_plan::is_labelled(shape) != is_labelled
                || best.is_some_and(|(cost, _)| cost <= min_cost)
            {
                continue;
            }
            let size = SeatPanelPlan::new(shape, &self.seat_panel_items)?.size * zoom;
            let preferred = Point::new(plate.centre().x, plate.bottom + size.y / 2.0);
            for rect in space.list_positions(Rect::from_centre(preferred, size.x, size.y)) {
                let distance_cost = measure_gap(rect, plate) / SEAT_PANEL_UNIT_COST_GAP
                    + rect.centre().distance_to(preferred) / SEAT_PANEL_UNIT_COST_DISTANCE;
                let cost = min_cost + distance_cost / scale;
                if best.is_none_or(|(best, _)| cost < best) && is_nearest_plate(rect, plate, plates)
                {
                    let cost = cost
                        + space.compute_occlusion_cost(rect)
                        + compute_ambiguity_cost(rect, plate, plates);
                    let position = (cost, (shape, Slot { rect, zoom }));
                    best = find_cheapest(best.into_iter().chain([position]));
                }
            }
        }
        best
    }
}

/// Whether `seat_panel` is clearly nearest to `own_plate`, both between edges and between centres.
fn is_nearest_plate(seat_panel: Rect, own_plate: Rect, plates: &[Rect]) -> bool {
    let centre = seat_panel.centre();
    plates.iter().filter(|&&plate| plate != own_plate).all(|&plate| {
        plate.distance_to(centre) >= MIN_EDGE_DISTANCE_RATIO * own_plate.distance_to(centre)
            && measure_gap(seat_panel, plate)
                > MIN_EDGE_DISTANCE_RATIO * measure_gap(seat_panel, own_plate)
            && plate.centre().distance_to(centre)
                > MIN_CENTRE_DISTANCE_RATIO * own_plate.centre().distance_to(centre)
    })
}

fn compute_ambiguity_cost(seat_panel: Rect, own_plate: Rect, plates: &[Rect]) -> f32 {
    let other_plates = plates.iter().filter(|&&plate| plate != own_plate);
    let next = other_plates
        .map(|plate| plate.distance_to(seat_panel.centre()))
        .fold(f32::INFINITY, f32::min);
    AMBIGUITY_COST
        * (own_plate.distance_to(seat_panel.centre()) / next - MAX_UNAMBIGUOUS_FRACTION).max(0.0)
}

/// Returns the distance between the nearest edges of `first` and `second`; zero if they overlap.
pub(super) fn measure_gap(first: Rect, second: Rect) -> f32 {
    let horizontal = (first.left - second.right).max(second.left - first.right).max(0.0);
    horizontal.hypot((first.top - second.bottom).max(second.top - first.bottom).max(0.0))
}
