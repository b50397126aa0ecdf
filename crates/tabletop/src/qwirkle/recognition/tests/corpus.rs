//! The real photos with their labels, and scoring against them.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::Deserialize;

use crate::qwirkle::board::PlacedTile;
use crate::qwirkle::recognition::{BoardReading, BoardTile, read_board};
use crate::qwirkle::tile::{GridCell, Tile};
use vision::Frame;

pub type TileMap = BTreeMap<GridCell, Tile>;

pub struct LabelledPhoto {
    pub name: String,
    pub photo: Frame,
    pub tiles: TileMap,
}

/// Loads the photos of the sets `table` and `retail`. Returns none without the corpus.
pub fn load_samples() -> &'static [LabelledPhoto] {
    static SAMPLES: std::sync::OnceLock<Vec<LabelledPhoto>> = std::sync::OnceLock::new();
    #[derive(Deserialize)]
    struct Labels {
        frames: BTreeMap<String, Label>,
    }
    #[derive(Deserialize)]
    struct Label {
        tiles: Vec<PlacedTile>,
    }
    let Some(corpus) = testkit::find_corpus() else { return &[] };
    let set = |set: &str| {
        let directory = corpus.join("qwirkle").join(set);
        let labels = std::fs::read(directory.join("labels.json")).unwrap();
        let labels: Labels = serde_json::from_slice(&labels).unwrap();
        labels.frames.into_iter().map(move |(name, label)| LabelledPhoto {
            photo: Frame::open(directory.join(&name)).unwrap(),
            tiles: label.tiles.iter().map(|label| (label.cell, label.tile)).collect(),
            name,
        })
    };
    SAMPLES.get_or_init(|| set("table").chain(set("retail")).collect())
}

pub fn find_sample(name: &str) -> Option<&'static LabelledPhoto> {
    let samples = load_samples();
    (!samples.is_empty()).then(|| samples.iter().find(|sample| sample.name == name).unwrap())
}

/// Counts of tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TileCounts {
    pub right: usize,
    /// Marked as uncertain, with the correct best candidate.
    pub uncertain_right: usize,
    /// Marked as uncertain, with a wrong best candidate or in an empty cell.
    pub uncertain_wrong: usize,
    /// Tiles in a cell that is marked as occluded.
    pub occluded: usize,
    /// Empty cells that are marked as occluded.
    pub occluded_empty: usize,
    pub missed: usize,
    /// Wrong and not marked.
    pub wrong: usize,
    /// Reported as detached from the board.
    pub detached: usize,
}

impl TileCounts {
    /// Scores the reading of `photo` against `tiles` at the best alignment, since a missed or false
    /// tile at the top or left renumbers the others.
    pub fn score_board(photo: &Frame, tiles: &TileMap) -> Self {
        let Ok(BoardReading { tiles: seen, occluded: covered, detached_count: detached, .. }) =
            read_board(photo)
        else {
            return Self { missed: tiles.len(), ..Self::default() };
        };
        let shifted = |(rows, cols)| {
            let (mut tally, mut found) = (Self { detached, ..Self::default() }, 0);
            for BoardTile { cell, tile, is_uncertain: doubtful } in &seen {
                let label = tiles.get(&GridCell { row: cell.row + rows, col: cell.col + cols });
                found += usize::from(label.is_some());
                tally.add_tile(label == Some(tile), *doubtful);
            }
            let hides_tile = |cell: &&GridCell| {
                tiles.contains_key(&GridCell { row: cell.row + rows, col: cell.col + cols })
            };
            tally.occluded = covered.iter().filter(hides_tile).count();
            tally.occluded_empty = covered.len() - tally.occluded;
            Self { missed: tiles.len() - found - tally.occluded, ..tally }
        };
        let shifts = (-10..10).flat_map(|rows| (-10..10).map(move |cols| (rows, cols)));
        shifts
            .map(shifted)
            .min_by_key(|tally| (tally.count_unmarked_errors(), tally.count_errors()))
            .unwrap()
    }

    pub fn add_tile(&mut self, is_right: bool, doubtful: bool) {
        *match (is_right, doubtful) {
            (true, false) => &mut self.right,
            (true, true) => &mut self.uncertain_right,
            (false, true) => &mut self.uncertain_wrong,
            (false, false) => &mut self.wrong,
        } += 1;
    }

    /// Counts the tiles that the user would have to correct.
    pub fn count_errors(self) -> usize {
        self.uncertain_wrong + self.occluded + self.count_unmarked_errors()
    }

    /// Counts the missing or wrong tiles whose cells are not marked.
    pub fn count_unmarked_errors(self) -> usize {
        self.missed + self.wrong + self.detached
    }
}

impl AddAssign for TileCounts {
    fn add_assign(&mut self, other: Self) {
        self.right += other.right;
        self.uncertain_right += other.uncertain_right;
        self.uncertain_wrong += other.uncertain_wrong;
        self.occluded += other.occluded;
        self.occluded_empty += other.occluded_empty;
        self.missed += other.missed;
        self.wrong += other.wrong;
        self.detached += other.detached;
    }
}
