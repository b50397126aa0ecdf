//! Locates and tracks the board in the photos of a fixed camera.

use super::error::RecognitionError;
use super::lattice::Lattice;
use super::top_view::{self, TopView};
use super::{board_detection, log_colour};
use vision::{Frame, Homography, Point, Rect, warp};

/// Pixel count to which a photo is downscaled for board detection.
const SEARCH_PIXELS: f32 = 500_000.0;
/// Minimum [`Lattice::measure_chequer_score`] at which the board counts as present.
const MIN_CHEQUER_SCORE: f32 = 0.35;
/// Maximum distance of a given corner outside the photo, as a fraction of the photo's size.
const MAX_CORNER_OVERHANG: f32 = 0.1;
/// Minimum area of any three corners as a fraction of the board's area. Below it they are nearly
/// collinear.
const MIN_CORNER_TRIANGLE: f32 = 0.1;
/// Ratio of the board's side in the downscaled photo to its side in a view.
const OVERSAMPLING: f32 = 1.25;

/// The board's position in a photo of `size`.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoardLocation {
    lattice: Lattice,
    size: Point,
}

fn get_frame_size(photo: &Frame) -> Point {
    Point::new(photo.width() as f32, photo.height() as f32)
}

impl BoardLocation {
    pub fn find(photo: &Frame) -> Result<Self, RecognitionError> {
        let factor = (SEARCH_PIXELS / (get_frame_size(photo).x * get_frame_size(photo).y)).sqrt();
        let small = warp::resize_frame(photo, factor.min(1.0))?;
        let lattice = board_detection::detect_board(&log_colour::compute_log_brightness(&small))?
            .ok_or(RecognitionError::NoBoard)?;
        Ok(Self { lattice, size: get_frame_size(&small) }.scale_to_frame(photo))
    }

    /// Creates a location from `corners` in any order, each accurate to a quarter of a square.
    pub fn from_corners(photo: &Frame, mut corners: [Point; 4]) -> Result<Self, RecognitionError> {
        let size = get_frame_size(photo);
        let centre = corners.iter().fold(Point::default(), |sum, &corner| sum + corner * 0.25);
        let angle = |corner: &Point| (corner.y - centre.y).atan2(corner.x - centre.x);
        corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        let bounds = Rect::new(0.0, 0.0, size.x, size.y)
            .inflate(size.x * MAX_CORNER_OVERHANG, size.y * MAX_CORNER_OVERHANG);
        let is_valid = (0..4).all(|index| {
            let triangle_area = board_detection::compute_signed_area(
                &[0, 1, 2].map(|next| corners[(index + next) % 4]),
            );
            bounds.contains(corners[index])
                && triangle_area
                    > (MIN_CORNER_TRIANGLE * board_detection::compute_signed_area(&corners))
                        .max(1.0)
        });
        let mut failure = RecognitionError::BadCorners;
        for polarity in [1.0, -1.0] {
            let Some(lattice) = Lattice::from_corners(corners, 8, polarity).filter(|_| is_valid)
            else {
                break;
            };
            match (Self { lattice, size }).track(photo)? {
                Some((location, _)) => return Ok(location),
                None => failure = RecognitionError::NoBoardAtCorners,
            }
        }
        Err(failure)
    }

    fn scale_to_frame(self, photo: &Frame) -> Self {
        let size = get_frame_size(photo);
        let stretch = Point::new(size.x / self.size.x, size.y / self.size.y);
        Self { lattice: self.lattice.scale_axes(stretch), size }
    }

    /// Rectifies the board in `photo`. Also returns its updated location, which may have shifted
    /// slightly.
    pub fn rectify(self, photo: &Frame) -> Result<(Self, TopView), RecognitionError> {
        for location in self.list_orientations(photo) {
            if let Some(seen) = location.track(photo)? {
                return Ok(seen);
            }
        }
        Err(Self::diagnose_tracking_failure(photo))
    }

    /// Returns the location under each quarter-turn rotation that matches the aspect ratio of
    /// `photo`. A phone that points down cannot sense its orientation, so it rotates photos
    /// arbitrarily.
    pub fn list_orientations(self, photo: &Frame) -> impl Iterator<Item = Self> {
        let shape = |size: Point| size.x.total_cmp(&size.y);
        let expected_shape = shape(get_frame_size(photo));
        let turned =
            std::iter::successors(Some(self), |location| Some(location.rotate_with_photo()))
                .skip(1);
        std::iter::once(self)
            .chain(turned.take(3).filter(move |location| shape(location.size) == expected_shape))
    }

    fn rotate_with_photo(self) -> Self {
        let turn = Homography([[0.0, -1.0, self.size.y.into()], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
        let lattice = Lattice { to_image: self.lattice.to_image.then(turn), ..self.lattice };
        Self { lattice, size: Point::new(self.size.y, self.size.x) }
    }

    /// Distinguishes a moved camera from an invisible board after tracking has failed.
    pub fn diagnose_tracking_failure(photo: &Frame) -> RecognitionError {
        Self::find(photo).map_or(RecognitionError::BoardLost, |_| RecognitionError::CameraMoved)
    }

    /// Like [`Self::rectify`], but tries only this orientation.
    pub fn track(self, photo: &Frame) -> Result<Option<(Self, TopView)>, RecognitionError> {
        let side =
            board_detection::compute_signed_area(&self.scale_to_frame(photo).corners()).sqrt();
        let small =
            warp::resize_frame(photo, (OVERSAMPLING * top_view::SIDE as f32 / side).min(1.0))?;
        let brightness = log_colour::compute_log_brightness(&small);
        let expected = self.scale_to_frame(&small).lattice;
        let lattice = expected.snap_to_crossings(&brightness).unwrap_or(expected);
        if lattice.measure_chequer_score(&brightness) < MIN_CHEQUER_SCORE {
            return Ok(None);
        }
        // After a shift by whole squares the lines still match, but an outer row is off the board.
        if lattice.measure_min_row_score(&brightness) < MIN_CHEQUER_SCORE
            && self.scale_to_frame(photo).has_shifted(photo)
        {
            return Ok(None);
        }
        let to_lattice =
            Homography::from_scale_and_offset(1.0 / top_view::SQUARE as f32, Point::default());
        let side = top_view::SIDE as u16;
        let rectified =
            warp::warp_perspective(&small, to_lattice.then(lattice.to_image), side, side)?;
        let location = Self { lattice, size: get_frame_size(&small) }.scale_to_frame(photo);
        Ok(Some((location, TopView::new(&rectified))))
    }

    /// Whether the photo shows a board that is half a square or more from this one.
    fn has_shifted(self, photo: &Frame) -> bool {
        let [first, second, ..] = self.corners();
        let is_far = |corner: &Point| corner.distance_to(first) > first.distance_to(second) / 16.0;
        Self::find(photo).is_ok_and(|found| found.corners().iter().all(is_far))
    }

    /// The corners of the rectified view in the photo, clockwise from its top left.
    pub fn corners(self) -> [Point; 4] {
        self.lattice.corners()
    }

    /// The four ways to turn the view, each a quarter turn from the last.
    pub fn list_rotations(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|rotations| Self {
            lattice: (0..rotations).fold(self.lattice, |lattice, _| lattice.rotate_quarter_turn()),
            ..self
        })
    }

    /// Returns the distance from the photo coordinate `point` to the middle of the view's bottom edge.
    pub fn distance_to_front(self, point: Point) -> f32 {
        self.lattice.to_image.apply(Point::new(4.0, 8.0)).distance_to(point)
    }
}
