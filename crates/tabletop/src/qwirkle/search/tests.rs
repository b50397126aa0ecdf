use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Deserialize;

use super::*;
use crate::qwirkle::board::tests::parse_rows;
use crate::qwirkle::random_position::RandomPosition;
use crate::qwirkle::tile_parser;

/// A reference implementation of the rules that shares no code with the search.
mod naive {
    use super::*;

    type Tiles = HashMap<(i32, i32), Tile>;
    const DIRECTIONS: [(i32, i32); 2] = [(0, 1), (1, 0)];

    fn find_line(
        laid_tiles: &Tiles,
        mut position: (i32, i32),
        (down, right): (i32, i32),
    ) -> Vec<(i32, i32)> {
        while laid_tiles.contains_key(&(position.0 - down, position.1 - right)) {
            position = (position.0 - down, position.1 - right);
        }
        let onwards = (0..).map(|steps| (position.0 + steps * down, position.1 + steps * right));
        onwards.take_while(|position| laid_tiles.contains_key(position)).collect()
    }

    fn is_valid(laid_tiles: &Tiles, line: &[(i32, i32)]) -> bool {
        let tiles: Vec<Tile> = line.iter().map(|position| laid_tiles[position]).collect();
        (tiles.iter().all(|tile| tile.color == tiles[0].color)
            || tiles.iter().all(|tile| tile.shape == tiles[0].shape))
            && (1..tiles.len()).all(|index| !tiles[..index].contains(&tiles[index]))
    }

    fn score_move(laid_tiles: &Tiles, laid: &[(i32, i32)]) -> usize {
        let lines: HashSet<_> = laid
            .iter()
            .flat_map(|&position| {
                DIRECTIONS.map(|direction| find_line(laid_tiles, position, direction))
            })
            .collect();
        let lengths = lines.iter().map(Vec::len).filter(|&length| length >= 2);
        lengths.map(|length| if length == 6 { 12 } else { length }).sum()
    }

    /// Places one more tile: adjacent to the board at first, and then at either end of the move's line.
    fn extend_move(
        laid_tiles: &mut Tiles,
        laid: &[(i32, i32)],
        hand: &[Tile],
        moves: &mut BTreeSet<TileMove>,
    ) {
        let mut cells = BTreeSet::new();
        for direction @ (down, right) in DIRECTIONS {
            let from = match laid.first() {
                None => laid_tiles.keys().copied().collect(),
                Some(&first) => find_line(laid_tiles, first, direction),
            };
            if laid.iter().all(|position| from.contains(position)) {
                let around = |(row, col)| [(row - down, col - right), (row + down, col + right)];
                cells.extend(
                    from.into_iter()
                        .flat_map(around)
                        .filter(|position| !laid_tiles.contains_key(position)),
                );
            }
        }
        for (position, pick) in
            cells.iter().flat_map(|&position| (0..hand.len()).map(move |pick| (position, pick)))
        {
            laid_tiles.insert(position, hand[pick]);
            if DIRECTIONS
                .iter()
                .all(|&direction| is_valid(laid_tiles, &find_line(laid_tiles, position, direction)))
            {
                let mut laid = [laid, &[position]].concat();
                laid.sort();
                let tiles = laid.iter().map(|position @ &(row, col)| PlacedTile {
                    cell: GridCell { row, col },
                    tile: laid_tiles[position],
                });
                if moves.insert(TileMove {
                    score: score_move(laid_tiles, &laid),
                    tiles: tiles.collect(),
                }) {
                    extend_move(
                        laid_tiles,
                        &laid,
                        &[&hand[..pick], &hand[pick + 1..]].concat(),
                        moves,
                    );
                }
            }
            laid_tiles.remove(&position);
        }
    }

    pub fn list_moves(board: &TileBoard, hand: &[Tile]) -> BTreeSet<TileMove> {
        let entry = |PlacedTile { cell, tile }| ((cell.row, cell.col), tile);
        let mut moves = BTreeSet::new();
        extend_move(&mut board.tiles().map(entry).collect(), &[], hand, &mut moves);
        moves
    }

    /// Lists every set of tiles that can open a game, with its score.
    pub fn list_openings(hand: &[Tile]) -> BTreeSet<(usize, BTreeSet<Tile>)> {
        let mut openings = BTreeSet::new();
        for (pick, &first) in hand.iter().enumerate() {
            let mut moves = BTreeSet::new();
            extend_move(
                &mut Tiles::from([((0, 0), first)]),
                &[(0, 0)],
                &hand[pick + 1..],
                &mut moves,
            );
            openings.insert((0, BTreeSet::from([first])));
            openings.extend(moves.iter().map(to_tile_set));
        }
        openings
    }
}

fn to_tile_set(found: &TileMove) -> (usize, BTreeSet<Tile>) {
    (found.score, found.tiles.iter().map(|placed| placed.tile).collect())
}

fn assert_complete(RandomPosition { board, hand }: &RandomPosition) {
    let mut found = find_best_moves(board, hand, usize::MAX);
    assert!(found.is_sorted_by_key(|found| Reverse(found.score)));
    assert_eq!(find_best_moves(board, hand, 7), found[..found.len().min(7)]);
    found.sort();
    assert_eq!(found, Vec::from_iter(naive::list_moves(board, hand.tiles())));
}

fn create_seeded_config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(8), ..Default::default() }
}

proptest! {
    #![proptest_config(create_seeded_config(150))]

    #[test]
    fn search_matches_the_naive_enumerator(seed: u64, size in 1..=90_usize) {
        assert_complete(&RandomPosition::generate(seed, size).unwrap());
    }

    #[test]
    fn each_opening_is_listed_once(seed: u64) {
        let RandomPosition { board, hand } = RandomPosition::generate(seed, 0).unwrap();
        let found = find_best_moves(&board, &hand, usize::MAX);
        prop_assert!(found.is_sorted_by_key(|found| Reverse(found.score)));
        prop_assert!(found.iter().all(|opening| TileBoard::new(&opening.tiles).is_ok()));
        let mut sets: Vec<_> = found.iter().map(to_tile_set).collect();
        sets.sort();
        prop_assert_eq!(sets, Vec::from_iter(naive::list_openings(hand.tiles())));
    }
}

proptest! {
    #![proptest_config(create_seeded_config(6))]

    #[test]
    fn search_matches_the_naive_enumerator_on_six_tiles_of_one_colour(seed: u64, size in 1..=90_usize) {
        assert_complete(&RandomPosition::with_one_colour_in_hand(seed, size).unwrap());
    }
}

fn list_all_moves(rows: &[&str], hand: &str) -> Vec<TileMove> {
    let hand = TileHand::new(&tile_parser::parse_tiles(hand).unwrap()).unwrap();
    find_best_moves(&TileBoard::new(&parse_rows(rows)).unwrap(), &hand, usize::MAX)
}

#[test]
fn a_line_of_six_scores_twelve_and_takes_no_more() {
    let five = "red circle, red square, red diamond, red clover, red star4";
    assert_eq!(list_all_moves(&[five], "red star8")[0].score, 12);
    assert_eq!(list_all_moves(&[], &format!("{five}, red star8"))[0].score, 12);
    let beside_six = list_all_moves(&[&format!("{five}, red star8")], "red circle");
    assert!(beside_six.iter().all(|found| found.score == 2 && found.tiles[0].cell.row != 0));
}

#[test]
fn rearrangements_follow_the_other_moves_of_their_score() {
    let moves = list_all_moves(&["red circle"], "red square, red clover");
    let cells = |found: &TileMove| found.tiles.iter().map(|placed| placed.cell).collect::<Vec<_>>();
    let best: Vec<_> = moves.iter().filter(|found| found.score == 4).map(cells).collect();
    assert_eq!(best.len(), 16);
    assert_eq!(best[..8], best[8..]);
    assert_eq!(list_all_moves(&["red circle"], "red clover, red square, red clover"), moves);
}

#[test]
fn a_hand_that_fits_nowhere_has_no_move() {
    assert_eq!(list_all_moves(&["red circle"], "red circle, blue square"), []);
}

#[test]
fn the_moves_of_a_real_game_are_found_with_their_scores() {
    #[derive(Deserialize)]
    struct Turn {
        placed: Vec<Labelled>,
        score: usize,
    }
    #[derive(Deserialize)]
    struct Labelled {
        x: i32,
        y: i32,
        #[serde(flatten)]
        tile: Tile,
    }
    let Some(corpus) = testkit::find_corpus() else { return };
    let labels = std::fs::read(corpus.join("qwirkle/table/labels.json")).unwrap();
    let labels: serde_json::Value = serde_json::from_slice(&labels).unwrap();
    let game = Vec::<Turn>::deserialize(&labels["game"]).unwrap();
    assert_eq!(game.len(), 20);
    let mut on_board = Vec::new();
    for (number, turn) in (1..).zip(game) {
        let to_placed =
            |&Labelled { x, y, tile }| PlacedTile { cell: GridCell { row: -y, col: x }, tile };
        let mut played =
            TileMove { score: turn.score, tiles: turn.placed.iter().map(to_placed).collect() };
        played.tiles.sort();
        let hand = TileHand::new(&Vec::from_iter(to_tile_set(&played).1)).unwrap();
        let moves = find_best_moves(&TileBoard::new(&on_board).unwrap(), &hand, usize::MAX);
        match number {
            1 => assert_eq!(to_tile_set(&moves[0]), to_tile_set(&played)),
            _ => assert!(moves.contains(&played), "move {number}: {played:?}"),
        }
        on_board.extend(played.tiles);
    }
}
