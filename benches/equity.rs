//! Benchmarks the equity engines against tight scalar loops over rs_poker, as ratios within one run.

mod measure;

use std::hint::black_box;
use std::process::ExitCode;

use measure::{Targets, measure_minimums, measure_ms};
use poker::Card;
use poker::equity::{Kernel, Matchup, Opponent, Spot, all_in};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rs_poker::core::{Card as RsCard, SevenCardAccum};

const HERO: &str = "AsQs";
const FLOP: &str = "9h5d6d";
/// Small enough that even the baseline finishes between two preemptions on a busy machine.
const DEAL_COUNT: usize = 1 << 14;
const ROUNDS: usize = 200;
/// For tasks of tens of milliseconds.
const LONG_ROUNDS: usize = 20;

fn main() -> ExitCode {
    let mut targets = Targets::default();
    println!("Exact, {HERO} on the flop against random hands");
    for flop in [FLOP, "9h5d6c", "9d5d6d"] {
        bench_enumeration(flop, &mut targets);
    }
    println!("\nExact, range against range on the flop, with the equity of each hand");
    for (flop, ranges) in [
        (FLOP, ["random", "random"]),
        ("9d5d6d", ["random, 40%:0.3", "random:0.7, 15%"]),
        ("AsKh2c", ["15%", "40%"]),
    ] {
        bench_two_ranges(flop, ranges, &mut targets);
    }
    println!("\nExact, all in before the flop");
    bench_all_ins();
    println!("\nMonte Carlo, {HERO} against random hands, in millions of deals a second");
    for (board, opponents) in [(FLOP, 3), (FLOP, 5), (FLOP, 8), ("", 1), ("", 3), ("", 5), ("", 8)]
    {
        bench_sampling(board, opponents, &mut targets);
    }
    targets.exit_code()
}

fn bench_enumeration(flop: &str, targets: &mut Targets) {
    let (heads_up, two) = (build_spot(flop, 1), build_spot(flop, 2));
    let count = |spot: &Spot| spot.compute_odds(0, &|| false).unwrap().equity;
    let baseline = Baseline::new(&heads_up);
    assert!((baseline.enumerate_with_nested_loops() - count(&heads_up)).abs() < 1e-9);
    let [loops, heads_up, two] = measure_best_times([
        &|| baseline.enumerate_with_nested_loops(),
        &|| count(&heads_up),
        &|| count(&two),
    ]);
    println!(
        "  {flop}: nested loops {loops:.2} ms, heads-up {heads_up:.2} ms, against two {two:.2} ms"
    );
    targets.check_at_least("    nested loops / heads-up", loops / heads_up, 3.0);
    targets.check_at_most("    against two / heads-up", two / heads_up, 2.0);
}

fn bench_two_ranges(flop: &str, ranges: [&str; 2], targets: &mut Targets) {
    let baseline = Baseline::new(&build_spot(FLOP, 1));
    let matchup = Matchup {
        ranges: ranges.map(|range| range.parse().unwrap()).into(),
        board: Card::parse_list(flop).unwrap(),
        dead: Vec::new(),
    };
    let count = || matchup.compute_odds_by_hand(0, &|| false).unwrap();
    assert!(count()[0].odds.exact);
    let [loops, both] = measure_minimums(
        LONG_ROUNDS,
        [&mut || measure_ms(|| baseline.enumerate_with_nested_loops()), &mut || measure_ms(count)],
    );
    println!("  {flop}, {ranges:?}: {both:.2} ms, nested loops for one hand {loops:.2} ms");
    targets.check_at_most("    two ranges / nested loops", both / loops, 15.0);
}

/// Heads-up results are cached, so each round uses a different pair of hands.
fn bench_all_ins() {
    let hands = |text: &str| Card::parse_list(text).unwrap().as_chunks().0.to_vec();
    let mut pairs = "23456789TJ".chars().map(|rank| hands(&format!("AsKs {rank}h{rank}d")));
    let three = hands("AsKs QhQd 9c8c");
    let [two, three] = measure_minimums(
        10,
        [
            &mut || {
                pairs
                    .next()
                    .map_or(f64::NAN, |two| measure_ms(|| all_in::compute_equities(&two, &[])))
            },
            &mut || measure_ms(|| all_in::compute_equities(&three, &[])),
        ],
    );
    println!("  two hands {two:.2} ms, three hands {three:.2} ms");
}

fn bench_sampling(board: &str, opponents: usize, targets: &mut Targets) {
    let spot = build_spot(board, opponents);
    let baseline = Baseline::new(&spot);
    let sample = |kernel| spot.sample_odds(kernel, DEAL_COUNT, 1).unwrap().equity;
    let implementations: [&dyn Fn() -> f64; 4] = [
        &|| baseline.run_monte_carlo::<false>(opponents),
        &|| baseline.run_monte_carlo::<true>(opponents),
        &|| sample(Kernel::Scalar),
        &|| sample(Kernel::Fastest),
    ];
    let odds = || spot.compute_odds(1, &|| false).unwrap().equity;
    assert!(implementations.iter().all(|equity| (equity() - odds()).abs() < 0.02));
    let [full, early, scalar, fastest] =
        measure_best_times(implementations).map(|time| DEAL_COUNT as f64 / time / 1e3);
    let [answer] = measure_best_times([&odds]);
    println!(
        "  {} against {opponents}: baseline {full:.1}, or {early:.1} stopping at the first better hand; \
         scalar kernel {scalar:.1}, fastest {fastest:.1}; an answer in {answer:.2} ms",
        if board.is_empty() { "preflop" } else { board },
    );
    targets.check_at_least("    fastest / better baseline", fastest / full.max(early), 3.5);
}

/// Returns each task's shortest time in milliseconds.
fn measure_best_times<const N: usize>(tasks: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let mut timed = tasks.map(|task| move || measure_ms(black_box(task)));
    measure_minimums(ROUNDS, timed.each_mut().map(|task| task as _))
}

fn build_spot(board: &str, opponents: usize) -> Spot {
    let cards = |text| Card::parse_list(text).unwrap();
    let hero = cards(HERO).try_into().unwrap();
    Spot { hero, board: cards(board), opponents: vec![Opponent::Random; opponents] }
}

/// The naive implementations that serve as baselines.
struct Baseline {
    hero: [RsCard; 2],
    board: SevenCardAccum,
    undealt_count: usize,
    deck: Vec<RsCard>,
}

impl Baseline {
    fn new(spot: &Spot) -> Self {
        let convert = |card: Card| RsCard::try_from(card.to_string().as_str()).unwrap();
        let hero = spot.hero.map(convert);
        let board: Vec<_> = spot.board.iter().map(|&card| convert(card)).collect();
        let unseen = |card: &RsCard| !hero.contains(card) && !board.contains(card);
        Self {
            hero,
            board: board.iter().fold(SevenCardAccum::new(), |board, &card| board + card),
            undealt_count: 5 - board.len(),
            deck: (0..52).map(RsCard::from).filter(unseen).collect(),
        }
    }

    /// Computes the flop equity against one random hand.
    fn enumerate_with_nested_loops(&self) -> f64 {
        let (mut halves, mut deals) = (0u64, 0);
        let mut rest = Vec::new();
        for (index, &turn) in self.deck.iter().enumerate() {
            for &river in &self.deck[index + 1..] {
                let board = self.board + turn + river;
                let hero = (board + self.hero[0] + self.hero[1]).rank();
                rest.clear();
                rest.extend(self.deck.iter().filter(|&&card| card != turn && card != river));
                for (index, &first) in rest.iter().enumerate() {
                    let with_first: SevenCardAccum = board + first;
                    for &second in &rest[index + 1..] {
                        let opponent = (with_first + second).rank();
                        halves += u64::from(hero > opponent) + u64::from(hero >= opponent);
                    }
                }
                deals += rest.len() * (rest.len() - 1) / 2;
            }
        }
        halves as f64 / 2.0 / deals as f64
    }

    /// Estimates the equity with a partial shuffle per deal. With `STOP_EARLY`, a deal ends as soon
    /// as hero is beaten.
    fn run_monte_carlo<const STOP_EARLY: bool>(&self, opponents: usize) -> f64 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut deck = self.deck.clone();
        let mut wins_by_winner_count = [0u32; 11];
        for _ in 0..DEAL_COUNT {
            let mut remaining = deck.len();
            let mut draw = || {
                let index = (u64::from(rng.random::<u32>()) * remaining as u64) >> 32;
                remaining -= 1;
                deck.swap(index as usize, remaining);
                deck[remaining]
            };
            let board = (0..self.undealt_count).fold(self.board, |board, _| board + draw());
            let hero = (board + self.hero[0] + self.hero[1]).rank();
            let (mut winner_count, mut is_beaten) = (1, false);
            for _ in 0..opponents {
                let opponent = (board + draw() + draw()).rank();
                winner_count += usize::from(opponent == hero);
                is_beaten |= opponent > hero;
                if STOP_EARLY && is_beaten {
                    break;
                }
            }
            wins_by_winner_count[winner_count] += u32::from(!is_beaten);
        }
        (1..=10)
            .map(|winner_count| f64::from(wins_by_winner_count[winner_count]) / winner_count as f64)
            .sum::<f64>()
            / DEAL_COUNT as f64
    }
}
