//! Draws the handles and captions over the frame, and hit-tests the handles.

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2,
};

use super::handles::{ALL_EDGES, Edges, Handle, HandleId, Shape};
use super::results::Caption;
use super::style;
use super::transform::{Transform, to_egui_rect};

/// The maximum distance from the pointer to an edge or point that it grabs, in screen points.
const GRAB_DISTANCE: f32 = 6.0;
/// The side of the squares at the corners of the selection.
const GRIP_SIZE: f32 = 6.0;
const TEXT_SIZE: f32 = 12.0;
/// The opacity of the other handles while none is selected, and while one is.
const IDLE_OPACITY: f32 = 0.75;
const UNSELECTED_OPACITY: f32 = 0.45;

#[derive(Clone, Copy)]
pub(super) struct HandlePainter<'pass> {
    pub painter: &'pass Painter,
    /// From the frame's pixels to the screen.
    pub view: Transform,
}

impl HandlePainter<'_> {
    /// Returns what a press at `position` grabs: the selected handle if it is hit, or else the smallest.
    pub fn hit_test(
        self,
        handles: &[Handle],
        selected: Option<&HandleId>,
        position: Pos2,
    ) -> Option<(Handle, Edges)> {
        let touched = handles.iter().filter_map(|handle| {
            let is_selected = Some(&handle.id) == selected;
            let edges = find_grabbed_edges(
                handle.shape,
                self.view.apply_to_rect(handle.to_frame_rect()),
                position,
                is_selected,
            )?;
            Some(((!is_selected, handle.to_frame_rect().area() as u64), (handle.clone(), edges)))
        });
        touched.min_by_key(|(rank, _)| *rank).map(|(_, grip)| grip)
    }

    pub fn draw_handles(
        self,
        handles: &[Handle],
        selected: Option<&HandleId>,
        hovered: Option<&(Handle, Edges)>,
    ) {
        let is_hovered =
            |handle: &Handle| hovered.is_some_and(|(candidate, _)| candidate.id == handle.id);
        let (chosen, others): (Vec<_>, Vec<_>) =
            handles.iter().partition(|candidate| Some(&candidate.id) == selected);
        for handle in others {
            let colour =
                if matches!(handle.id, HandleId::Value(_)) { style::ZONE } else { style::GUIDE };
            let faint = colour.gamma_multiply(if chosen.is_empty() {
                IDLE_OPACITY
            } else {
                UNSELECTED_OPACITY
            });
            self.draw_outline(
                handle,
                Stroke::new(1.0, if is_hovered(handle) { Color32::WHITE } else { faint }),
            );
        }
        for handle in &chosen {
            self.draw_outline(handle, Stroke::new(2.0, style::SELECTED));
            self.draw_grips(handle);
        }
        let under_pointer = |handle: &&Handle| {
            is_hovered(handle)
                && hovered.is_some_and(|(candidate, _)| candidate.transform == handle.transform)
        };
        if let Some(handle) = handles.iter().find(under_pointer).or(chosen.first().copied()) {
            let corner =
                self.view.apply_to_rect(handle.to_frame_rect()).min - vec2(0.0, GRAB_DISTANCE);
            self.draw_label(corner, Align2::LEFT_BOTTOM, &handle.name(), Color32::WHITE);
        }
        hovered
            .into_iter()
            .for_each(|(_, edges)| self.painter.ctx().set_cursor_icon(get_cursor_icon(*edges)));
    }

    fn draw_outline(self, handle: &Handle, stroke: Stroke) {
        let rect = self.view.apply_to_rect(handle.to_frame_rect());
        match handle.shape {
            Shape::Zone | Shape::Size => {
                self.painter.rect_stroke(rect, 0, stroke, StrokeKind::Middle);
            }
            Shape::Oval => {
                self.painter.add(egui::Shape::ellipse_stroke(
                    rect.center(),
                    rect.size() / 2.0,
                    stroke,
                ));
            }
            Shape::Point => {
                for arm in [Vec2::X, Vec2::Y].map(|direction| GRAB_DISTANCE * direction) {
                    self.painter.line_segment([rect.center() - arm, rect.center() + arm], stroke);
                }
                self.painter.rect_stroke(rect, 0, stroke, StrokeKind::Middle);
            }
        }
    }

    fn draw_grips(self, handle: &Handle) {
        let rect = self.view.apply_to_rect(handle.to_frame_rect());
        if handle.shape == Shape::Oval {
            self.painter.rect_stroke(
                rect,
                0,
                (1.0, style::SELECTED.gamma_multiply(0.5)),
                StrokeKind::Middle,
            );
        }
        let corners = [rect.min, rect.max, rect.right_top(), rect.left_bottom()];
        for corner in corners.into_iter().filter(|_| handle.shape != Shape::Point) {
            self.painter.rect_filled(
                Rect::from_center_size(corner, Vec2::splat(GRIP_SIZE)),
                0,
                style::SELECTED,
            );
        }
    }

    pub fn draw_captions(self, captions: impl Iterator<Item = Caption>) {
        for Caption { at: position, align, value } in captions {
            let position =
                self.view.apply_to_point(position) - GRAB_DISTANCE / 2.0 * align.to_sign();
            let (text, colour) =
                value.map_or(("unread".into(), style::BAD), |text| (text, style::GOOD));
            self.draw_label(position, align, &text, colour);
        }
    }

    /// Draws the boxes of theme detection, which are in frame pixels, with their captions.
    pub fn draw_detections(self, detections: &[(vision::Rect, String)]) {
        for (area, caption) in detections {
            let rect = self.view.apply_to_rect(to_egui_rect(*area));
            self.painter.rect_stroke(rect, 0, (1.0, style::SELECTED), StrokeKind::Outside);
            self.draw_label(rect.center_bottom(), Align2::CENTER_TOP, caption, style::SELECTED);
        }
    }

    /// Draws the HSV value under the eyedropper.
    pub fn draw_colour_label(self, position: Pos2, [h, s, v]: [u8; 3]) {
        self.painter.ctx().set_cursor_icon(CursorIcon::Crosshair);
        self.draw_label(
            position + vec2(14.0, 14.0),
            Align2::LEFT_TOP,
            &format!("h {h}  s {s}  v {v}"),
            Color32::WHITE,
        );
    }

    pub fn draw_selection(self, area: Rect) {
        self.painter.rect_stroke(
            self.view.apply_to_rect(area),
            0,
            (1.0, Color32::WHITE),
            StrokeKind::Outside,
        );
    }

    fn draw_label(self, position: Pos2, align: Align2, text: &str, colour: Color32) {
        let line =
            self.painter.layout_no_wrap(text.into(), FontId::proportional(TEXT_SIZE), colour);
        let text_rect = align.anchor_size(position, line.size());
        self.painter.rect_filled(text_rect.expand2(vec2(3.0, 1.0)), 3, style::CAPTION_BACKGROUND);
        self.painter.galley(text_rect.min, line, colour);
    }
}

/// Returns the edges of `rect` that a press at `position` would move. Only the selected handle can
/// be resized.
fn find_grabbed_edges(
    shape: Shape,
    rect: Rect,
    position: Pos2,
    is_selected: bool,
) -> Option<Edges> {
    let is_near = rect.expand(GRAB_DISTANCE).contains(position);
    if shape == Shape::Point || !is_near {
        return is_near.then_some(ALL_EDGES);
    }
    if is_selected {
        // Limit the edge zones, so that a thin rectangle can still be grabbed by its middle.
        let inner = rect.shrink2((rect.size() / 4.0).min(Vec2::splat(GRAB_DISTANCE)));
        let edges = [
            position.x < inner.left(),
            position.y < inner.top(),
            position.x > inner.right(),
            position.y > inner.bottom(),
        ];
        return Some(if edges.contains(&true) { edges } else { ALL_EDGES });
    }
    let radius = rect.size() / 2.0;
    let is_on_rim = (((position - rect.center()) / radius).length() - 1.0).abs()
        * radius.min_elem()
        < GRAB_DISTANCE;
    (if shape == Shape::Oval { is_on_rim } else { rect.contains(position) }).then_some(ALL_EDGES)
}

fn get_cursor_icon(edges: Edges) -> CursorIcon {
    match edges {
        ALL_EDGES => CursorIcon::Move,
        [true, true, ..] | [_, _, true, true] => CursorIcon::ResizeNwSe,
        [true, _, _, true] | [_, true, true, _] => CursorIcon::ResizeNeSw,
        [true, ..] | [_, _, true, _] => CursorIcon::ResizeHorizontal,
        _ => CursorIcon::ResizeVertical,
    }
}
