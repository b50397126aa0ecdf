//! Splits an overlay window's shape into connected components.

use super::Overlay;

/// The bounding box of a panel, a toolbar or a notice, relative to the overlay window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Component {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Component {
    pub fn width(&self) -> i32 {
        self.right - self.left
    }

    pub fn height(&self) -> i32 {
        self.bottom - self.top
    }

    pub fn area(&self) -> i32 {
        self.width() * self.height()
    }

    pub fn top_left(&self) -> (i32, i32) {
        (self.left, self.top)
    }

    pub fn centre(&self) -> (i32, i32) {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }

    pub fn contains(&self, (x, y): (i32, i32)) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    fn touches(&self, other: &Self) -> bool {
        self.left.max(other.left) < self.right.min(other.right)
            && self.top.max(other.top) <= self.bottom.min(other.bottom)
    }

    fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

impl Overlay {
    /// Returns the connected components, from left to right.
    pub fn find_components(&self) -> Vec<Component> {
        let mut components: Vec<Component> = Vec::new();
        for part in &self.shape_rectangles {
            let (left, top) = (i32::from(part.x), i32::from(part.y));
            let (right, bottom) = (left + i32::from(part.width), top + i32::from(part.height));
            let part = Component { left, top, right, bottom };
            let merged = components
                .extract_if(.., |component| component.touches(&part))
                .fold(part, Component::union);
            components.push(merged);
        }
        // A rounded corner can leave an isolated pixel.
        components.retain(|component| component.area() > 4);
        components.sort_unstable();
        components
    }
}
