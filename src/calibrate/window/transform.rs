//! The window's coordinate spaces: card widths, table units, the frame's pixels and the screen.

use egui::{Pos2, Rect, pos2};

/// Scales by `scale`, then translates to `origin`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transform {
    pub origin: Pos2,
    pub scale: f32,
}

impl Transform {
    pub const IDENTITY: Self = Self { origin: Pos2::ZERO, scale: 1.0 };

    pub fn apply_to_point(self, inner: Pos2) -> Pos2 {
        self.origin + inner.to_vec2() * self.scale
    }

    pub fn apply_to_rect(self, inner: Rect) -> Rect {
        Rect::from_min_max(self.apply_to_point(inner.min), self.apply_to_point(inner.max))
    }

    pub fn inverse(self) -> Self {
        Self { origin: self.origin * (-1.0 / self.scale), scale: 1.0 / self.scale }
    }

    /// Applies `inner` first, and then this.
    pub fn compose(self, inner: Self) -> Self {
        Self { origin: self.apply_to_point(inner.origin), scale: self.scale * inner.scale }
    }
}

pub(super) fn to_egui_rect(rect: vision::Rect) -> Rect {
    Rect::from_min_max(pos2(rect.left, rect.top), pos2(rect.right, rect.bottom))
}
