//! The position of a table in a frame, and its skin.

use crate::detection::felt_edge::FeltEdge;
use crate::detection::transform::TableTransform;
use crate::profile::Profiles;
use crate::recognition::table_image::TableImage;
use crate::trace::Trace;
use vision::{Colour, Frame, Point, Viewport};

/// The fraction of its initial strength below which the edge is considered to have moved.
const MIN_EDGE_KEPT: f32 = 0.8;

/// The maximum deviation of the stretch from 1 for a skin that states a felt colour.
const MAX_OWN_STRETCH: f32 = 0.025;

/// How well the felt matches a skin, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FeltMatch {
    /// The skin is for a felt of another colour.
    Other,
    /// The edge differs from the skin's, as in a tournament theme.
    Mismatched,
    /// The skin states neither an edge nor a colour.
    Unstated,
    ByEdge,
    ByColour,
}

#[derive(Clone, Debug)]
pub(crate) struct TableLocation {
    frame_size: (u32, u32),
    skin: usize,
    pub transform: TableTransform,
    felt: Colour,
    /// The entry of `plate.stacks` that this table uses.
    stack: Point,
    felt_edge: FeltEdge,
    pub edge_strength: f32,
}

impl TableLocation {
    /// `None` if the felt lies outside the frame.
    pub fn new(
        transform: TableTransform,
        skin: usize,
        stack: Point,
        frame: &Frame,
        profiles: &Profiles,
    ) -> Option<Self> {
        let (keys, viewport) = (&profiles.skins[skin].felt, transform.to_viewport(frame));
        let felt_edge = FeltEdge::new(keys);
        Some(Self {
            frame_size: (frame.width(), frame.height()),
            skin,
            transform,
            felt: measure_felt_colour(viewport, &keys.colour_spots)?,
            stack,
            edge_strength: felt_edge.measure_strength(viewport),
            felt_edge,
        })
    }

    pub fn to_image<'table>(
        &'table self,
        frame: &'table Frame,
        profiles: &'table Profiles,
    ) -> TableImage<'table> {
        TableImage {
            viewport: self.transform.to_viewport(frame),
            skin: &profiles.skins[self.skin],
            all_decks: &profiles.decks,
            trace: Trace::default(),
            felt_edge: &self.felt_edge,
            felt: self.felt,
            stack: self.stack,
        }
    }

    /// Whether the frame size, the felt's edge and its colour are unchanged.
    pub fn is_valid_for(&self, frame: &Frame, profiles: &Profiles) -> bool {
        let image = self.to_image(frame, profiles);
        let same_colour =
            |felt: Colour| felt.distance(self.felt) <= f32::from(image.skin.felt.tolerance) / 2.0;
        self.frame_size == (frame.width(), frame.height())
            && self.felt_edge.measure_strength(image.viewport) >= MIN_EDGE_KEPT * self.edge_strength
            && measure_felt_colour(image.viewport, &image.skin.felt.colour_spots)
                .is_some_and(same_colour)
    }

    pub fn match_felt(&self, frame: &Frame, profiles: &Profiles) -> FeltMatch {
        let image = self.to_image(frame, profiles);
        let keys = &image.skin.felt;
        let stated =
            keys.colour.map(|[red, green, blue]| Colour([blue, green, red].map(f32::from)));
        // With a stretch, one client's seats can fit another's layout.
        let is_same_colour = |colour: Colour| {
            colour.distance(self.felt) <= f32::from(keys.tolerance) / 2.0
                && (self.transform.stretch - 1.0).abs() <= MAX_OWN_STRETCH
        };
        match stated {
            Some(colour) if is_same_colour(colour) => FeltMatch::ByColour,
            Some(_) => FeltMatch::Other,
            None if self.felt_edge.is_none() => FeltMatch::Unstated,
            None if self.felt_edge.measure_visible_fraction(image.viewport)
                >= keys.min_edge_share =>
            {
                FeltMatch::ByEdge
            }
            None => FeltMatch::Mismatched,
        }
    }
}

pub(crate) fn measure_felt_colour(viewport: Viewport, spots: &[Point]) -> Option<Colour> {
    let colours: Vec<Colour> =
        spots.iter().filter_map(|&spot| viewport.sample_colour(spot)).collect();
    Colour::median(&colours)
}
