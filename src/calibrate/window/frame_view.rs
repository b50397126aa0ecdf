//! Displays the frame, with its colour mask, zoom and pan.

use std::sync::Arc;

use egui::{Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2};

use super::eyedropper::ColourRange;
use super::style;
use super::transform::Transform;
use vision::{Colour, Frame};

const ZOOM_RANGE: egui::Rangef = egui::Rangef { min: 0.05, max: 32.0 };
/// At this zoom and above, pixels are drawn without interpolation.
const SHARP_ZOOM: f32 = 2.0;
/// The margin around a fitted frame, in screen points.
const FIT_MARGIN: f32 = 8.0;
const MASK_OPACITY: f32 = 0.75;

pub(super) fn get_frame_bounds(frame: &Frame) -> Rect {
    Rect::from_min_max(Pos2::ZERO, pos2(frame.width() as f32, frame.height() as f32))
}

#[derive(Default)]
pub(super) struct FrameView {
    /// The user's transform from frame pixels to the screen. `None` fits the frame to the viewport.
    view: Option<Transform>,
    /// The viewport and the transform of the last draw.
    shown: Option<(Rect, Transform)>,
    texture: Option<Texture>,
}

struct Texture {
    handle: TextureHandle,
    frame: Arc<Frame>,
    settings: (Option<ColourRange>, TextureOptions),
}

impl FrameView {
    pub fn zoom(&self) -> f32 {
        self.shown.map_or(1.0, |(_, view)| view.scale)
    }

    pub fn fit(&mut self) {
        self.view = None;
    }

    /// Zooms about `pivot`, or about the viewport's centre if it is `None`.
    pub fn zoom_by(&mut self, factor: f32, pivot: Option<Pos2>) {
        let Some((viewport, view)) = self.shown else { return };
        let (pivot, scale) =
            (pivot.unwrap_or(viewport.center()), ZOOM_RANGE.clamp(view.scale * factor));
        self.view =
            Some(Transform { origin: pivot + (view.origin - pivot) * (scale / view.scale), scale });
    }

    pub fn pan(&mut self, by: Vec2) {
        let view = self.view.or(self.shown.map(|(_, view)| view));
        self.view = view.map(|view| Transform { origin: view.origin + by, ..view });
    }

    /// Draws the frame, with the pixels in `mask` marked. Returns its transform to the screen.
    pub fn draw(
        &mut self,
        painter: &Painter,
        frame: &Arc<Frame>,
        mask: Option<ColourRange>,
    ) -> Transform {
        let (viewport, frame_bounds) = (painter.clip_rect(), get_frame_bounds(frame));
        if self
            .texture
            .as_ref()
            .is_some_and(|texture| get_frame_bounds(&texture.frame) != frame_bounds)
        {
            self.fit();
        }
        let view = self.view.unwrap_or_else(|| {
            let scale = ZOOM_RANGE
                .clamp((viewport.shrink(FIT_MARGIN).size() / frame_bounds.size()).min_elem());
            Transform {
                origin: (viewport.center() - frame_bounds.size() * scale / 2.0).round(),
                scale,
            }
        });
        if self.shown.replace((viewport, view)).map(|(_, old)| old) != Some(view) {
            log::debug!("view: {} {} {}", view.origin.x, view.origin.y, view.scale);
        }
        let is_sharp = view.scale >= SHARP_ZOOM;
        let settings =
            (mask, if is_sharp { TextureOptions::NEAREST } else { TextureOptions::LINEAR });
        self.texture
            .take_if(|texture| !Arc::ptr_eq(&texture.frame, frame) || texture.settings != settings);
        let texture = self.texture.get_or_insert_with(|| Texture {
            handle: painter.ctx().load_texture(
                "frame",
                build_masked_image(frame, mask),
                settings.1,
            ),
            frame: frame.clone(),
            settings,
        });
        let visible = view.apply_to_rect(frame_bounds).intersect(viewport);
        let Rect { min, max } = view.inverse().apply_to_rect(visible);
        let [min, max] =
            [min, max].map(|corner| (corner.to_vec2() / frame_bounds.size()).to_pos2());
        if visible.is_positive() {
            painter.image(texture.handle.id(), visible, Rect { min, max }, Color32::WHITE);
        }
        view
    }
}

fn build_masked_image(frame: &Frame, mask: Option<ColourRange>) -> ColorImage {
    let mask = mask.and_then(ColourRange::to_hsv_range);
    let pixels = frame.bgrx().chunks_exact(4).map(|bgrx| {
        let original = Color32::from_rgb(bgrx[2], bgrx[1], bgrx[0]);
        let is_marked = mask.is_some_and(|range| range.contains(Colour::from_bgrx(bgrx)));
        if is_marked { original.lerp_to_gamma(style::MASK, MASK_OPACITY) } else { original }
    });
    ColorImage::new([frame.width() as usize, frame.height() as usize], pixels.collect())
}
