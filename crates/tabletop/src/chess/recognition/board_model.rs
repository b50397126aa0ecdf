//! Learns the appearance of a board and its pieces from a photo of the start position.

use cozy_chess::Board;

use super::change::ViewWithEdges;
use super::colour_model::{ColourModel, compute_log_edge_density};
use super::error::RecognitionError;
use super::evidence::PhotoEvidence;
use super::location::BoardLocation;
use super::segmentation::Segmentation;
use super::silhouettes::{self, PiecePlacement, PieceProjection, Silhouettes};
use super::top_view::{self, TopView};
use vision::{Frame, Point};

/// Thresholds on [`StartView::measure_outer_edge_excess`]. Below the first the pieces are not set
/// up; above the second they certainly are.
const MIN_EDGE_EXCESS: f32 = 0.3;
const CERTAIN_EDGE_EXCESS: f32 = 0.8;
/// The mismatch weight from which a piece of the start position counts as missing.
const MIN_MISSING_WEIGHT: f32 = 1.8;
/// Maximum number of start pieces that low contrast may make appear missing.
const MAX_MISSING_PIECES: usize = 3;

/// The inputs for calibration.
#[derive(Clone, Copy)]
pub(crate) struct StartPhotos<'a> {
    pub start: &'a Frame,
    pub empty: Option<&'a Frame>,
    /// The outer corners of the 64 squares, in any order. If `None`, the board is detected.
    pub corners: Option<[Point; 4]>,
    /// White is the side nearer to this photo coordinate. If `None`, White has the lighter pieces.
    pub white_near: Option<Point>,
}

/// The appearance of one board and its pieces from one camera position.
#[derive(Debug)]
pub(super) struct BoardModel {
    empty: ViewWithEdges,
    colours: ColourModel,
    pub silhouettes: Silhouettes,
}

/// The start position, rectified in one of the four rotations.
struct StartView {
    location: BoardLocation,
    view: TopView,
    empty: TopView,
}

impl StartView {
    fn new(
        location: BoardLocation,
        start: &Frame,
        empty: Option<&Frame>,
    ) -> Result<Self, RecognitionError> {
        let (location, view) = location.rectify(start)?;
        let empty = match empty {
            Some(photo) => location.rectify(photo)?.1,
            None => view.estimate_empty_board(),
        };
        Ok(Self { location, view, empty })
    }

    /// Returns the mean log edge density of the four outer ranks minus that of the four middle ranks.
    fn measure_outer_edge_excess(&self) -> vision::Result<f32> {
        let edge_density = compute_log_edge_density(&self.view.subtract(&self.empty))?;
        let (outer, middle) = (0..8).partition::<Vec<usize>, _>(|row| !(2..6).contains(row));
        let mean = |rows: Vec<usize>| {
            let row =
                |row| edge_density.values().chunks(top_view::SQUARE * top_view::SIDE).nth(row);
            rows.into_iter().filter_map(row).flatten().sum::<f32>()
                / edge_density.values().len() as f32
        };
        Ok(2.0 * (mean(outer) - mean(middle)))
    }

    /// Returns the mean log brightness of the pieces at the bottom minus that of the pieces at the top.
    fn measure_front_brightness_lead(&self, start: &PiecePlacement) -> vision::Result<f32> {
        let brightness = self.view.0[0].downscale_by_two()?;
        let [near, far] =
            Silhouettes::new(PieceProjection::UPRIGHT).render_coverage(start).map(|cover| {
                cover.map_indices(|index| cover[index] * brightness[index]).mean() / cover.mean()
            });
        Ok(near - far)
    }

    fn build_model(
        &self,
        projection: PieceProjection,
        start: &PiecePlacement,
    ) -> vision::Result<(BoardModel, Segmentation)> {
        let silhouettes = Silhouettes::new(projection);
        let relit =
            self.view.normalise_lighting(&self.empty, &silhouettes.render_board_mask(start))?;
        let colours = ColourModel::learn(&relit, &self.empty, &silhouettes.render_coverage(start))?;
        let model =
            BoardModel { empty: ViewWithEdges::new(self.empty.clone())?, colours, silhouettes };
        let segmentation = model.segment(&self.view, start)?;
        Ok((model, segmentation))
    }
}

impl BoardModel {
    pub fn learn(
        setup: &StartPhotos,
    ) -> Result<(Self, BoardLocation, Segmentation), RecognitionError> {
        let start = silhouettes::to_piece_placement(&Board::default());
        let start_view = match orient_start_view(setup, &start) {
            Err(RecognitionError::CameraMoved) if setup.empty.is_some() => {
                log::warn!(
                    "The camera or the board has moved since the photo of the empty board, so that is not used"
                );
                orient_start_view(&StartPhotos { empty: None, ..*setup }, &start)?
            }
            start_view => start_view?,
        };
        // The first colour model gives the pieces' projection, which then gives a better colour model.
        let (_, segmentation) = start_view.build_model(PieceProjection::UPRIGHT, &start)?;
        let (model, segmentation) =
            start_view.build_model(fit_projection(&segmentation, &start), &start)?;
        if model.shows_played_move(&segmentation, &start)? {
            return Err(RecognitionError::NotStartPosition);
        }
        Ok((model, start_view.location, segmentation))
    }

    /// Whether a move was already made. Low contrast can hide a piece and a shadow can resemble
    /// one, but only a move gives both a missing and an extra piece.
    fn shows_played_move(
        &self,
        segmentation: &Segmentation,
        start: &PiecePlacement,
    ) -> vision::Result<bool> {
        let segmentation = self.mask_occlusion(segmentation, [start; 2], &[])?;
        let mismatches = PhotoEvidence::from_single_photo(segmentation, &self.silhouettes)
            .measure_mismatches(start, &[]);
        let missing_count = mismatches
            .iter()
            .filter(|mismatch| mismatch.seen.is_none() && mismatch.weight > MIN_MISSING_WEIGHT)
            .count();
        let has_extra_piece =
            mismatches.iter().any(|mismatch| mismatch.expected.is_none() && mismatch.weight > 0.0);
        Ok(missing_count > MAX_MISSING_PIECES || (missing_count > 0 && has_extra_piece))
    }

    /// Returns the model with its projection refitted to a photo of `position` from a new camera
    /// position.
    pub fn refit_projection(
        &self,
        segmentation: &Segmentation,
        position: &PiecePlacement,
    ) -> vision::Result<Self> {
        let silhouettes = Silhouettes::new(fit_projection(segmentation, position));
        Ok(Self { empty: ViewWithEdges::new(self.empty.view.clone())?, silhouettes, ..*self })
    }

    /// Segments a view in which the pieces stand roughly as in `position`.
    pub fn segment(
        &self,
        view: &TopView,
        position: &PiecePlacement,
    ) -> vision::Result<Segmentation> {
        Segmentation::new(
            view,
            &self.empty.view,
            &self.colours,
            &self.silhouettes.render_board_mask(position),
        )
    }

    /// Locates the board near `last` in any photo orientation, and segments it.
    pub fn locate(
        &self,
        last: BoardLocation,
        photo: &Frame,
        position: &PiecePlacement,
    ) -> Result<(BoardLocation, Segmentation), RecognitionError> {
        let mut upside_down = *position;
        upside_down.reverse();
        let mut unrotated = None;
        for (turn, location) in last.list_orientations(photo).enumerate() {
            let Some((location, view)) = location.track(photo)? else { continue };
            // The grid of a centred board also matches when rotated by 180 degrees; the pieces do not.
            let evidence =
                PhotoEvidence::from_single_photo(self.segment(&view, position)?, &self.silhouettes);
            if evidence.score(position, &[]) > evidence.score(&upside_down, &[]) {
                return Ok((location, evidence.segmentation));
            } else if turn == 0 {
                unrotated = Some((location, evidence.segmentation));
            }
        }
        unrotated.ok_or_else(|| BoardLocation::diagnose_tracking_failure(photo))
    }

    /// Masks occluded pixels, assuming that the placement changed from `before` to `after`.
    pub fn mask_occlusion(
        &self,
        segmentation: &Segmentation,
        [before, after]: [&PiecePlacement; 2],
        earlier: &[&Segmentation],
    ) -> vision::Result<Segmentation> {
        let moved = self.silhouettes.render_difference(before, after);
        segmentation.mask_occlusion(
            &self.empty,
            &self.silhouettes.render_board_mask(after),
            &moved,
            earlier,
        )
    }
}

fn fit_projection(segmentation: &Segmentation, position: &PiecePlacement) -> PieceProjection {
    PieceProjection::fit(|projection| {
        PhotoEvidence::from_single_photo(segmentation.clone(), &Silhouettes::new(projection))
            .score(position, &[])
    })
}

/// The outer corners of an empty board's 64 squares in the photo, clockwise.
pub(crate) fn find_empty_board(photo: &Frame) -> Result<[Point; 4], RecognitionError> {
    let location = BoardLocation::find(photo)?;
    check_empty(location, photo)?;
    Ok(location.corners())
}

/// Returns `NotEmpty` if the pieces are set up in `photo`.
fn check_empty(location: BoardLocation, photo: &Frame) -> Result<(), RecognitionError> {
    for turned in &location.list_rotations()[..2] {
        if StartView::new(*turned, photo, None)?.measure_outer_edge_excess()? > CERTAIN_EDGE_EXCESS
        {
            return Err(RecognitionError::NotEmpty);
        }
    }
    Ok(())
}

/// Locates the board and rotates it so that White's pieces are at the bottom.
fn orient_start_view(
    setup: &StartPhotos,
    start: &PiecePlacement,
) -> Result<StartView, RecognitionError> {
    let location = match (setup.corners, setup.empty) {
        (Some(corners), _) => BoardLocation::from_corners(setup.start, corners)?,
        (None, Some(empty)) => {
            BoardLocation::find(empty).map_err(|_| RecognitionError::NoEmptyBoard)?
        }
        (None, None) => BoardLocation::find(setup.start)?,
    };
    setup.empty.map(|empty| check_empty(location, empty)).transpose()?;
    let rotations = location.rectify(setup.start)?.0.list_rotations();
    let rotated = |turn: usize| StartView::new(rotations[turn], setup.start, setup.empty);
    let (upright, across) = (rotated(0)?, rotated(1)?);
    let (turn, oriented_view) =
        if upright.measure_outer_edge_excess()? > across.measure_outer_edge_excess()? {
            (0, upright)
        } else {
            (1, across)
        };
    if oriented_view.measure_outer_edge_excess()? < MIN_EDGE_EXCESS {
        return Err(RecognitionError::NotStartPosition);
    }
    let is_white_in_front = match setup.white_near {
        Some(point) => {
            rotations[turn].distance_to_front(point) < rotations[turn + 2].distance_to_front(point)
        }
        None => oriented_view.measure_front_brightness_lead(start)? > 0.0,
    };
    if is_white_in_front { Ok(oriented_view) } else { rotated(turn + 2) }
}
