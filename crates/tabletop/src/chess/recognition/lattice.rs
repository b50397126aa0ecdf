//! The grid of a chequered pattern, fitted to its line crossings.
//!
//! Lattice coordinates count squares, so lines cross at whole numbers and a board spans 0 to 8.

use vision::{FloatPlane, Homography, Point, compute_median};

/// The lattice coordinates of a crossing.
pub(super) type Node = (i32, i32);

/// How many samples span the side of a square.
const SAMPLES_PER_SQUARE: f32 = 24.0;
/// Side, in samples, of the corner patch compared in each square. Pieces do not occlude it.
const CORNER_SAMPLES: usize = 4;
/// Search radius around a crossing's expected position, in samples.
const SEARCH_RADIUS: usize = 7;
/// Minimum difference in log brightness between light and dark squares.
const MIN_CONTRAST: f32 = 0.05;
/// Minimum number of the 49 inner crossings that must be visible.
const MIN_CROSSINGS: usize = 14;
/// A crossing is an outlier if its error is this many times the median error.
const OUTLIER_FACTOR: f32 = 2.5;
/// Bounds on the outlier threshold, in squares.
const OUTLIER_LIMITS: (f32, f32) = (0.05, 0.12);
/// Distance from a grid line at which two squares are sampled, in squares.
const EDGE_OFFSET: f32 = 0.1;
/// Sample positions along that line, in squares. Pieces do not occlude its ends.
const EDGE_SAMPLES: [f32; 4] = [0.1, 0.2, 0.8, 0.9];

#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    pub to_image: Homography,
    /// 1 if the square from (0, 0) to (1, 1) is light, and -1 if it is dark.
    pub polarity: f32,
}

pub(super) fn node_to_point((x, y): Node) -> Point {
    Point::new(x as f32, y as f32)
}

impl Lattice {
    /// 1 if the square right of and below the node is light, and -1 if it is dark.
    fn get_polarity(self, (x, y): Node) -> f32 {
        if (x + y) % 2 == 0 { self.polarity } else { -self.polarity }
    }

    /// Finds the image position near the prediction for `node` where two light and two dark squares
    /// meet.
    pub fn find_crossing(self, image: &FloatPlane, node: Node) -> Option<Point> {
        let (half, position_count) = (SEARCH_RADIUS + CORNER_SAMPLES, 2 * SEARCH_RADIUS + 1);
        let to_image_point = |x: f32, y: f32| {
            self.to_image.apply(node_to_point(node) + Point::new(x, y) * (1.0 / SAMPLES_PER_SQUARE))
        };
        let around = FloatPlane::from_fn(2 * half, 2 * half, |x, y| {
            let [x, y] = [x, y].map(|index| index as f32 + 0.5 - half as f32);
            image.sample(to_image_point(x, y)) * self.get_polarity(node)
        });
        let corners = FloatPlane::from_fn(
            position_count + CORNER_SAMPLES,
            position_count + CORNER_SAMPLES,
            |x, y| {
                let rows =
                    around.values().chunks_exact(around.width()).skip(y).take(CORNER_SAMPLES);
                rows.flat_map(|row| &row[x..x + CORNER_SAMPLES]).sum::<f32>()
                    / (CORNER_SAMPLES * CORNER_SAMPLES) as f32
            },
        );
        let contrast = FloatPlane::from_fn(position_count, position_count, |x, y| {
            corners
                .get_clamped(x, y)
                .min(corners.get_clamped(x + CORNER_SAMPLES, y + CORNER_SAMPLES))
                - corners
                    .get_clamped(x + CORNER_SAMPLES, y)
                    .max(corners.get_clamped(x, y + CORNER_SAMPLES))
        });
        let (index, &peak) =
            contrast.values().iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        let (x, y) = (index % position_count, index / position_count);
        if peak < MIN_CONTRAST
            || [x, y].iter().any(|&index| index == 0 || index == position_count - 1)
        {
            return None;
        }
        // The peak is a cone, whose tip lies between samples.
        let refine_peak = |index: usize, before: f32, after: f32| {
            index as f32 - SEARCH_RADIUS as f32
                + (after - before) / (2.0 * (peak - before.min(after))).max(f32::EPSILON)
        };
        Some(to_image_point(
            refine_peak(x, contrast.get_clamped(x - 1, y), contrast.get_clamped(x + 1, y)),
            refine_peak(y, contrast.get_clamped(x, y - 1), contrast.get_clamped(x, y + 1)),
        ))
    }

    /// Fits the lattice to `crossings`, and removes the outliers from them.
    pub fn fit_to_crossings(self, crossings: &mut Vec<(Node, Point)>) -> Option<Self> {
        loop {
            let pairs: Vec<_> =
                crossings.iter().map(|&(node, position)| (node_to_point(node), position)).collect();
            let to_image = Homography::fit(&pairs)?;
            let to_lattice = to_image.inverse()?;
            let error = |&(node, position): &(Node, Point)| {
                to_lattice.apply(position).distance_to(node_to_point(node))
            };
            // Lens distortion bends the lines, so the limit scales with the median error.
            let limit = (OUTLIER_FACTOR * compute_median(crossings.iter().map(error))?)
                .clamp(OUTLIER_LIMITS.0, OUTLIER_LIMITS.1);
            let errors = crossings.iter().map(error).enumerate();
            match errors.max_by(|a, b| a.1.total_cmp(&b.1))? {
                (worst, error) if error > limit => crossings.swap_remove(worst),
                _ => return Some(Self { to_image, ..self }),
            };
        }
    }

    /// Refits the lattice to the crossings found within a quarter of a square. Returns `None` if
    /// there are too few.
    pub fn snap_to_crossings(self, image: &FloatPlane) -> Option<Self> {
        let snap = |lattice: Self| {
            let nodes = (1..8).flat_map(|y| (1..8).map(move |x| (x, y)));
            let mut crossings: Vec<_> = nodes
                .filter_map(|node| Some((node, lattice.find_crossing(image, node)?)))
                .collect();
            lattice.fit_to_crossings(&mut crossings).filter(|_| crossings.len() >= MIN_CROSSINGS)
        };
        snap(snap(self)?)
    }

    /// Measures the contrast between `square` and its neighbour at `step`: 1 if as expected, -1 if
    /// reversed.
    fn measure_alternation(self, image: &FloatPlane, square: Node, step: Node) -> f32 {
        let (across, along) = (node_to_point(step), node_to_point((step.1, step.0)));
        let contrast = |fraction: f32| {
            let edge = node_to_point(square) + across + along * fraction;
            let side = |offset: f32| image.sample(self.to_image.apply(edge + across * offset));
            ((side(-EDGE_OFFSET) - side(EDGE_OFFSET)) * self.get_polarity(square)
                / (2.0 * MIN_CONTRAST))
                .clamp(-1.0, 1.0)
        };
        EDGE_SAMPLES.map(contrast).iter().sum::<f32>() / EDGE_SAMPLES.len() as f32
    }

    /// Measures how strongly the squares alternate along each of the eight rows and eight columns.
    fn measure_row_scores(self, image: &FloatPlane) -> [f32; 16] {
        std::array::from_fn(|index| {
            let line = index as i32 % 8;
            let edge = |along| match index {
                ..8 => self.measure_alternation(image, (along, line), (1, 0)),
                _ => self.measure_alternation(image, (line, along), (0, 1)),
            };
            (0..7).map(edge).sum::<f32>() / 7.0
        })
    }

    /// Returns the mean row score: near 1 for an empty board, and near 0 for other patterns.
    pub fn measure_chequer_score(self, image: &FloatPlane) -> f32 {
        self.measure_row_scores(image).iter().sum::<f32>() / 16.0
    }

    /// Returns the minimum row score. It is low if a row is occluded or lies off the board.
    pub fn measure_min_row_score(self, image: &FloatPlane) -> f32 {
        self.measure_row_scores(image).into_iter().fold(1.0, f32::min)
    }

    /// The same lattice with its origin at `node`.
    pub fn with_origin(self, node: Node) -> Self {
        let to_image =
            Homography::from_scale_and_offset(1.0, node_to_point(node)).then(self.to_image);
        Self { to_image, polarity: self.get_polarity(node) }
    }

    /// The same board, with its origin at the next corner clockwise.
    pub fn rotate_quarter_turn(self) -> Self {
        let turn = Homography([[0.0, -1.0, 8.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
        Self { to_image: turn.then(self.to_image), polarity: -self.polarity }
    }

    /// Creates the lattice in which a square of `side` cells has `corners`, clockwise from the origin.
    pub fn from_corners(corners: [Point; 4], side: i32, polarity: f32) -> Option<Self> {
        let pairs: Vec<_> =
            list_corner_nodes(side).map(node_to_point).into_iter().zip(corners).collect();
        Some(Self { to_image: Homography::fit(&pairs)?, polarity })
    }

    /// The board's corners in the image, clockwise from the origin.
    pub fn corners(self) -> [Point; 4] {
        list_corner_nodes(8).map(|node| self.to_image.apply(node_to_point(node)))
    }

    /// Returns the lattice for an image whose width and height are scaled by `factors`.
    pub fn scale_axes(self, factors: Point) -> Self {
        let [x, y] = [factors.x, factors.y].map(f64::from);
        let stretch = Homography([[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, 1.0]]);
        Self { to_image: self.to_image.then(stretch), ..self }
    }
}

/// The corners of a square at the origin, clockwise.
pub(super) fn list_corner_nodes(side: i32) -> [Node; 4] {
    [(0, 0), (side, 0), (side, side), (0, side)]
}
