//! A reading with the evidence behind it, for the calibration tools.

use std::cell::RefCell;

use crate::detection::location::TableLocation;
use crate::detection::transform::TableTransform;
use crate::reader::{LocatedTable, ReadError, Reader};
use crate::reading::Reading;
use crate::trace::Trace;
pub use crate::trace::{GlyphCrop, Region};
use vision::{Frame, Point};

/// The minimum scale of a manually positioned table, in pixels per unit.
const MIN_SCALE: f32 = 0.05;

/// A table that the user has positioned, because it was not detected.
#[derive(Clone, Debug, PartialEq)]
pub struct ManualPlacement {
    pub skin: String,
    pub layout: String,
    /// The position of table unit `(0, 0)` in the frame, and the pixels per unit.
    pub origin: Point,
    pub scale: f32,
}

#[derive(Clone, Debug)]
pub struct Inspection {
    pub reading: Reading,
    pub skin: String,
    /// `None` if the layout was derived from a larger one.
    pub layout: Option<String>,
    pub regions: Vec<Region>,
}

impl Reader {
    /// Reads `frame` with templates and without caches, at the detected position or at `manual`.
    pub fn inspect(
        &self,
        frame: &Frame,
        manual: Option<&ManualPlacement>,
    ) -> Result<Inspection, ReadError> {
        let profiles = &*self.profiles;
        let located = match manual {
            Some(manual) => {
                let transform =
                    TableTransform::new(frame, manual.origin, manual.scale.max(MIN_SCALE), 1.0);
                TableLocation::from_manual_transform(
                    transform,
                    &manual.skin,
                    &manual.layout,
                    frame,
                    profiles,
                )
                .map(|(location, layout)| LocatedTable::new(location, layout, frame, profiles))
            }
            None => LocatedTable::find(frame, profiles)?,
        };
        let mut located = located.ok_or(ReadError::NoTable)?;
        let regions = RefCell::default();
        let observation = located.observe(frame, profiles, Trace(Some(&regions)))?;
        let reading = self.validate(&observation, &located.geometry);
        let skin = located.location.to_image(frame, profiles).skin.name.clone();
        Ok(Inspection { reading, skin, layout: located.layout.name, regions: regions.into_inner() })
    }
}
