//! Composes new boards and hands from tiles cut out of the real photos at test time. A missing
//! combination of colour and shape is a real symbol recoloured with another's paint.

use std::f32::consts::TAU;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Generator;
use super::camera::{compute_bounds, sample_bilinear};
use super::corpus::{TileMap, find_sample};
use crate::qwirkle::random_position::{RandomPosition, TileIndices};
use crate::qwirkle::recognition::detect_grids;
use crate::qwirkle::recognition::polar::sample_colour;
use crate::qwirkle::recognition::pose::{TilePose, to_unit_vector};
use crate::qwirkle::recognition::symbol_fit::SymbolFit;
use crate::qwirkle::tile::{GridCell, Tile, TileColor, TileShape};
use vision::{Colour, Frame, Point};

/// A tile's side in a composite, in pixels.
const SIDE: f32 = 72.0;

/// The tiles of one real photo.
pub struct Edition {
    photo: &'static Frame,
    fits: Vec<(Tile, SymbolFit)>,
}

impl Edition {
    /// Loads the edition with white and the edition with purple. Returns none without the corpus.
    pub fn load_both() -> Vec<Self> {
        let samples = ["move-20.jpg", "turned.jpg"].into_iter().filter_map(find_sample);
        let edition = |sample: &'static super::corpus::LabelledPhoto| {
            let grid = detect_grids(&sample.photo).unwrap()[0].rotate_upright(&sample.photo);
            let fit = |(&cell, &tile)| (tile, grid.fit_symbol(&sample.photo, cell).unwrap());
            let is_whole = |fit: &SymbolFit| {
                (0..8).all(|eighth| {
                    let around = to_unit_vector(eighth as f32 * TAU / 8.0) * 0.7;
                    sample_colour(&sample.photo, fit.pose.to_photo_point(around)).is_some()
                })
            };
            let fits = sample.tiles.iter().map(fit).filter(|(_, fit)| is_whole(fit)).collect();
            Self { photo: &sample.photo, fits }
        };
        samples.map(edition).collect()
    }

    /// Replaces the colour of `tile` with white if this edition lacks it.
    pub fn adapt_tile(&self, tile: Tile) -> Tile {
        let has = self.fits.iter().any(|(own, _)| own.color == tile.color);
        Tile { color: if has { tile.color } else { TileColor::White }, ..tile }
    }

    /// Generates a random legal board of `size` tiles.
    pub fn generate_board(&self, size: usize, random: &mut Generator) -> TileMap {
        let position = (0..).find_map(|_| RandomPosition::generate(random.random(), size)).unwrap();
        let tile = |[row, col, color, shape]: TileIndices| {
            let tile = Tile { color: TileColor::ALL[color], shape: TileShape::ALL[shape] };
            (GridCell { row: row as i32, col: col as i32 }, self.adapt_tile(tile))
        };
        position.to_tile_indices().into_iter().map(tile).collect()
    }

    fn pick_symbol(&self, predicate: impl Fn(Tile) -> bool, random: &mut Generator) -> &SymbolFit {
        let fits: Vec<_> = self.fits.iter().filter(|(tile, _)| predicate(*tile)).collect();
        &fits.choose(random).unwrap().1
    }

    /// Returns a function that samples the colour of `tile` at a point in its plane.
    fn create_tile_sampler(
        &self,
        tile: Tile,
        random: &mut Generator,
    ) -> impl Fn(Point) -> Colour + use<> {
        let paint = self.pick_symbol(|candidate| candidate.color == tile.color, random).paint;
        let fit = self.pick_symbol(|candidate| candidate.shape == tile.shape, random).clone();
        let pose = fit.pose.rotate(random.random_range(0..4) as f32 * TAU / 4.0);
        let photo = self.photo;
        move |point| {
            // The crop is centred on the symbol, so it may extend past the tile's edge.
            if point.x.abs().max(point.y.abs()) > 0.455 {
                return fit.black;
            }
            let colour = sample_bilinear(photo, pose.to_photo_point(point)).unwrap();
            let [own, full] = [colour, fit.paint].map(|sample| sample.value() - fit.black.value());
            let painted = (own / full).clamp(0.0, 1.0);
            Colour([0, 1, 2].map(|channel| {
                colour.0[channel] + painted * (paint.0[channel] - fit.paint.0[channel])
            }))
        }
    }
}

/// Creates a tile's pose on the table, in tiles.
pub fn create_pose(centre: Point, degrees: f32) -> TilePose {
    let upright = TilePose { centre, across: Point::new(1.0, 0.0), down: Point::new(0.0, 1.0) };
    upright.rotate(degrees.to_radians())
}

/// Returns poses for `board` with slightly bent rows and slightly rotated tiles.
pub fn perturb_board(board: &TileMap, random: &mut Generator) -> Vec<(TilePose, Tile)> {
    let [bend_x, bend_y] = [(); 2].map(|()| random.random_range(0.0..TAU));
    let to_pose = |(cell, &tile): (&GridCell, &Tile)| {
        let (x, y) = (cell.col as f32, cell.row as f32);
        let bend = Point::new((0.5 * y + bend_x).sin(), (0.5 * x + bend_y).sin()) * 0.12;
        let [dx, dy, turn] = [0.05, 0.05, 4.0].map(|limit: f32| random.random_range(-limit..limit));
        (create_pose(Point::new(x + dx, y + dy) * 1.04 + bend, turn), tile)
    };
    board.iter().map(to_pose).collect()
}

#[derive(Clone, Copy, Debug)]
pub enum Background {
    /// The table of the real photos.
    Wood,
    Plain(Colour),
    Checked(Colour, Colour),
}

impl Background {
    pub const WHITE: Self = Self::Plain(Colour([215.0, 208.0, 190.0]));
    pub const BLACK: Self = Self::Plain(Colour([22.0, 20.0, 20.0]));
    pub const ALL: [Self; 9] = [
        Self::Wood,
        Self::Wood,
        Self::WHITE,
        Self::BLACK,
        Self::Plain(Colour([28.0, 42.0, 66.0])),
        Self::Plain(Colour([50.0, 105.0, 20.0])),
        Self::Plain(Colour([150.0, 80.0, 30.0])),
        Self::Plain(Colour([35.0, 30.0, 150.0])),
        Self::Checked(Colour([190.0; 3]), Colour([60.0, 50.0, 160.0])),
    ];
}

/// An image composed of real tiles.
pub struct Composite {
    width: usize,
    pixels: Vec<Colour>,
    /// The table coordinates of the image's top left corner.
    origin: Point,
}

impl Composite {
    /// Renders `tiles` on `background`, each with a visible side face and a shadow.
    pub fn new(
        edition: &Edition,
        tiles: &[(TilePose, Tile)],
        background: Background,
        random: &mut Generator,
    ) -> Self {
        let area = compute_bounds(tiles.iter().map(|(pose, _)| pose.centre)).inflate(1.5, 1.5);
        let [width, height] = [area.width(), area.height()].map(|side| (side * SIDE) as usize);
        let wood = &find_sample("move-03.jpg").unwrap().photo;
        let bare = |index: usize| match (background, index % width, index / width) {
            (Background::Wood, x, y) => {
                sample_colour(wood, Point::new((x + 1) as f32, (2850 + y % 1200) as f32)).unwrap()
            }
            (Background::Plain(colour), ..) => colour,
            (Background::Checked(a, b), x, y) => [a, b][(x / 50 + y / 50) % 2],
        };
        let pixels = (0..width * height).map(bare).collect();
        let mut composite = Self { width, pixels, origin: area.top_left() };
        let [shadow, side] = [0.25, 0.25].map(|limit| {
            to_unit_vector(random.random_range(0.0..TAU)) * random.random_range(0.0..limit)
        });
        let black = edition.fits[edition.fits.len() / 2].1.black;
        for (pose, _) in tiles {
            composite.paint(pose.translate(shadow + side), |_, under| under.scale_by(0.6));
        }
        for (pose, _) in tiles {
            composite.paint(pose.translate(side), |_, _| black);
            composite.paint(pose.translate(side * 0.5), |_, _| black);
        }
        for &(pose, tile) in tiles {
            let colour = edition.create_tile_sampler(tile, random);
            composite.paint(pose, |point, _| colour(point));
        }
        composite
    }

    /// Repaints the square at `pose`. `colour` receives each point in it and its previous colour.
    pub fn paint(&mut self, pose: TilePose, colour: impl Fn(Point, Colour) -> Colour) {
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
        let area = compute_bounds(
            corners.map(|corner| (pose.to_photo_point(corner.into()) - self.origin) * SIDE),
        );
        for y in area.top as usize..(area.bottom as usize + 1).min(self.pixels.len() / self.width) {
            for x in area.left as usize..(area.right as usize + 1).min(self.width) {
                let point =
                    pose.to_tile_point(self.origin + Point::new(x as f32, y as f32) * SIDE.recip());
                if point.x.abs().max(point.y.abs()) <= 0.5 {
                    let pixel = &mut self.pixels[y * self.width + x];
                    *pixel = colour(point, *pixel);
                }
            }
        }
    }

    pub fn to_frame(&self) -> Frame {
        let bgrx = |&Colour([blue, green, red])| [blue as u8, green as u8, red as u8, 255];
        let (width, height) = (self.width as u32, (self.pixels.len() / self.width) as u32);
        Frame::from_bgrx(width, height, self.pixels.iter().flat_map(bgrx).collect()).unwrap()
    }
}
