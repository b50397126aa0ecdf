//! The frame with its handles, and their mouse and keyboard input.

use std::sync::Arc;

use egui::{Key, Modifiers, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2};

use super::documents::KeyPath;
use super::eyedropper::{self, ColourRange};
use super::focus::Focus;
use super::frame_view::{self, FrameView};
use super::handle_painter::HandlePainter;
use super::handles::{ALL_EDGES, Edges, EditModel, Handle, HandleId};
use super::results::Results;
use super::seats;
use super::shortcuts::{consume_shortcut, show_command_button};
use super::transform::Transform;
use reader::profile::Kind;
use vision::Frame;

/// A press that moves less than this, in screen points, is a click.
const MAX_CLICK_DISTANCE: f32 = 3.0;
const ZOOM_STEP: f32 = 1.5;
/// The scroll distance that doubles the zoom.
const SCROLL_POINTS_PER_DOUBLING: f32 = 150.0;
/// The number of steps in a nudge with Shift.
const SHIFT_STEP_COUNT: f32 = 10.0;
const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::LEFT),
    (Key::ArrowRight, Vec2::RIGHT),
    (Key::ArrowUp, Vec2::UP),
    (Key::ArrowDown, Vec2::DOWN),
];

const IDLE_HINT: &str = "Click or drag a region. The wheel zooms, and the right button pans.";
const SUMMARY_HINT: &str =
    "The boxes show what was detected. Press P to show the table's outline and place it by hand.";
const REGION_HINT: &str = "Drag it or its edges. Arrows nudge it, Ctrl+arrows resize it, \
    and Shift takes ten steps. Esc deselects it.";
const PLATE_HINT: &str = "Drag or nudge the plate, and its seat's zones move along. \
    To move the plate alone, change its numbers on the left. Esc deselects it.";
const FELT_HINT: &str = "Drag the oval and the sides of its box until it lies on the felt's edge. \
    That places all other regions, and sets the skin's felt.size. Esc deselects it.";
const CARD_HINT: &str =
    "Lay this outline on a card, to see where the deck's zones fall. It is not saved.";
const COLOUR_HINT: &str = "Click a colour or drag a box over it; with Shift, add to the range. \
    What is in the range shows pink. E goes to the next range, and Esc ends this.";

#[derive(Default)]
pub(super) struct FramePanel {
    view: FrameView,
    press: Option<Press>,
    pub hint: &'static str,
}

/// A press of the left button that started in the frame.
#[derive(Clone)]
struct Press {
    /// On the screen.
    from: Pos2,
    has_moved: bool,
    /// The grabbed handle, as it was at the press.
    grip: Option<(Handle, Edges)>,
}

/// The state of the left button in this pass.
struct Drag {
    press: Press,
    to: Pos2,
    has_ended: bool,
}

impl FramePanel {
    pub fn show_zoom_commands(&mut self, ui: &mut Ui) {
        if show_command_button(ui, true, "–", Modifiers::NONE, Key::Minus) {
            self.view.zoom_by(1.0 / ZOOM_STEP, None);
        }
        if show_command_button(ui, true, "+", Modifiers::NONE, Key::Plus)
            || consume_shortcut(ui, Modifiers::NONE, Key::Equals)
        {
            self.view.zoom_by(ZOOM_STEP, None);
        }
        if show_command_button(ui, true, "Fit", Modifiers::NONE, Key::F) {
            self.view.fit();
        }
        ui.add_sized([44.0, 18.0], egui::Label::new(format!("{:.0}%", 100.0 * self.view.zoom())));
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        frame: &Arc<Frame>,
        model: &mut EditModel,
        focus: &mut Focus,
        results: &mut Results,
        detections: Option<&[(vision::Rect, String)]>,
    ) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        self.handle_zoom_and_pan(ui, &response);
        if consume_shortcut(ui, Modifiers::NONE, Key::Escape) {
            focus.selected = None;
        }
        let colour = match &focus.selected {
            Some(HandleId::Value(key)) => model
                .documents
                .get(key)
                .and_then(ColourRange::from_item)
                .map(|range| (key.clone(), range)),
            _ => None,
        };
        let view = self.view.draw(&painter, frame, colour.as_ref().map(|(_, range)| *range));
        let painter = HandlePainter { painter: &painter, view };
        let hint = match (&colour, &focus.selected) {
            (Some(_), _) => COLOUR_HINT,
            (_, Some(HandleId::Value(key)))
                if seats::find_seat_of_plate(&model.documents, key).is_some() =>
            {
                PLATE_HINT
            }
            (_, Some(HandleId::Value(_))) => REGION_HINT,
            (_, Some(HandleId::Felt)) => FELT_HINT,
            (_, Some(HandleId::Card(_))) => CARD_HINT,
            (_, None) if detections.is_some() => SUMMARY_HINT,
            (_, None) => IDLE_HINT,
        };
        if std::mem::replace(&mut self.hint, hint) != hint {
            ui.ctx().request_repaint();
        }
        match colour {
            Some((key, range)) => self.pick_colour(&response, painter, frame, model, (&key, range)),
            None => {
                nudge_selection(ui, model, focus);
                if let Some(detections) = detections {
                    return painter.draw_detections(detections);
                }
                self.drag_handles(&response, painter, model, focus, results);
            }
        }
    }

    fn handle_zoom_and_pan(&mut self, ui: &Ui, response: &Response) {
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        let factor = pinch * (scroll / SCROLL_POINTS_PER_DOUBLING).exp2();
        if response.hovered() && factor != 1.0 && self.press.is_none() {
            self.view.zoom_by(factor, response.hover_pos());
        }
        if [PointerButton::Secondary, PointerButton::Middle]
            .into_iter()
            .any(|button| response.dragged_by(button))
        {
            self.view.pan(response.drag_delta());
        }
    }

    /// Tracks the left button. `grip` is the handle that a new press would grab.
    fn track_drag(&mut self, response: &Response, grip: Option<(Handle, Edges)>) -> Option<Drag> {
        let (to, starts, is_down) = response.ctx.input(|input| {
            (
                input.pointer.latest_pos(),
                input.pointer.primary_pressed(),
                input.pointer.primary_down(),
            )
        });
        if let Some(from) = to.filter(|_| starts && response.is_pointer_button_down_on()) {
            self.press = Some(Press { from, has_moved: false, grip });
        }
        let mut press = self.press.take()?;
        press.has_moved |= to.is_some_and(|to| to.distance(press.from) > MAX_CLICK_DISTANCE);
        if is_down {
            self.press = Some(press.clone());
        } else {
            log::debug!("drag: from {} to {to:?}", press.from);
        }
        Some(Drag { press, to: to?, has_ended: !is_down })
    }

    fn drag_handles(
        &mut self,
        response: &Response,
        painter: HandlePainter,
        model: &mut EditModel,
        focus: &mut Focus,
        results: &mut Results,
    ) {
        let handles = model.build_handles(focus.tab);
        let grip = response
            .hover_pos()
            .and_then(|at| painter.hit_test(&handles, focus.selected.as_ref(), at));
        let mut hovered = grip.clone();
        if let Some(Drag { press, to, has_ended }) = self.track_drag(response, grip) {
            hovered.clone_from(&press.grip);
            let mut select = |handle: Option<&Handle>| {
                let id = handle.map(|handle| handle.id.clone());
                let is_new = std::mem::replace(&mut focus.selected, id.clone()) != id;
                focus.needs_scroll |= is_new;
                // Later in a drag, the handle no longer overlaps the zones of the last reading.
                if let Some(handle) = handle.filter(|_| is_new || !press.has_moved) {
                    results.select_field_at(handle.to_frame_rect());
                }
                response.ctx.request_repaint();
            };
            match (&press.grip, press.has_moved) {
                (Some((handle, edges)), true) => {
                    let by = (to - press.from) / (painter.view.scale * handle.transform.scale);
                    model.write_handle(&handle.apply_drag(*edges, by));
                    select(Some(handle));
                }
                (None, true) => self.view.pan(response.drag_delta()),
                // A click can also select a handle inside the selected one.
                (_, false) if has_ended => {
                    let smallest = painter.hit_test(&handles, None, to).or(press.grip);
                    select(smallest.as_ref().map(|(handle, _)| handle));
                }
                (_, false) => {}
            }
        }
        painter.draw_handles(
            &model.build_handles(focus.tab),
            focus.selected.as_ref(),
            hovered.as_ref(),
        );
        // Captions would hide the felt's edge or the corners of the cards.
        if focus.selected != Some(HandleId::Felt) && focus.tab != Kind::Deck {
            painter.draw_captions(results.iter_captions());
        }
    }

    fn pick_colour(
        &mut self,
        response: &Response,
        painter: HandlePainter,
        frame: &Frame,
        model: &mut EditModel,
        (key, old): (&KeyPath, ColourRange),
    ) {
        let to_frame: Transform = painter.view.inverse();
        let on_frame =
            |at: &Pos2| frame_view::get_frame_bounds(frame).contains(to_frame.apply_to_point(*at));
        if let Some(at) = response.hover_pos().filter(on_frame) {
            let Pos2 { x, y } = to_frame.apply_to_point(at);
            let colour = eyedropper::get_colour_at(frame, x as usize, y as usize);
            colour.into_iter().for_each(|colour| painter.draw_colour_label(at, colour.to_hsv()));
        }
        let Some(Drag { press, to, has_ended }) = self.track_drag(response, None) else { return };
        let area = to_frame.apply_to_rect(Rect::from_two_pos(press.from, to));
        painter.draw_selection(area);
        if has_ended
            && let Some((picked, item)) =
                ColourRange::from_frame_area(frame, area).zip(model.documents.get_mut(key))
        {
            let adds = response.ctx.input(|input| input.modifiers.shift);
            if adds { old.union(picked) } else { picked }.write_to_item(item);
        }
    }
}

fn nudge_selection(ui: &Ui, model: &mut EditModel, focus: &Focus) {
    for (key, direction) in ARROWS {
        let resizes = consume_shortcut(ui, Modifiers::COMMAND, key);
        if !resizes && !consume_shortcut(ui, Modifiers::NONE, key) {
            continue;
        }
        let steps = if ui.input(|input| input.modifiers.shift) { SHIFT_STEP_COUNT } else { 1.0 };
        let edges = if resizes { [false, false, true, true] } else { ALL_EDGES };
        let handles = model.build_handles(focus.tab);
        if let Some(handle) =
            handles.iter().find(|handle| Some(&handle.id) == focus.selected.as_ref())
        {
            model.write_handle(&handle.apply_drag(edges, direction * steps * handle.step));
        }
    }
}
