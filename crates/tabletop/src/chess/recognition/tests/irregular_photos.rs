//! Tests irregular photos (repeats, occlusion, skipped moves) at each ply of the real games.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::super::{GameTracker, RecognitionError, StartPhotos};
use super::camera::{add_jitter, change_lighting, draw_arm, rotate_randomly};
use vision::{Frame, Point, warp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Irregularity {
    Repeat,
    RepeatInOtherLight,
    EarlierPosition,
    MovesLeftOut,
    ArmAndNoMove,
    ArmAndMove,
    Turned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ReadOutcome {
    /// A move that the photo does not show.
    FalseMove,
    Move,
    UncertainMove,
    Unchanged,
    Arm,
    EarlierPosition,
    NoMoveFits,
    OtherError,
}

impl Irregularity {
    fn is_diagnosed_by(self, outcome: ReadOutcome) -> bool {
        match self {
            Self::Repeat | Self::RepeatInOtherLight => outcome == ReadOutcome::Unchanged,
            Self::EarlierPosition => outcome == ReadOutcome::EarlierPosition,
            Self::MovesLeftOut => outcome == ReadOutcome::NoMoveFits,
            Self::ArmAndNoMove => outcome == ReadOutcome::Arm,
            Self::ArmAndMove => {
                [ReadOutcome::Move, ReadOutcome::UncertainMove, ReadOutcome::Arm].contains(&outcome)
            }
            Self::Turned => outcome == ReadOutcome::Move,
        }
    }
}

fn load_real_game(name: &str) -> Option<(GameTracker, Vec<Frame>)> {
    let directory = testkit::find_corpus()?.join("chess").join(name);
    let paths = (0..).map(|ply| directory.join(format!("{ply:03}.jpg")));
    let open = |path| {
        let photo = Frame::open(path).unwrap();
        warp::resize_frame(&photo, (540.0 / photo.height() as f32).min(1.0)).unwrap()
    };
    let photos: Vec<_> = paths.take_while(|path| path.exists()).map(open).collect();
    let (width, height) = (photos[0].width() as f32, photos[0].height() as f32);
    let whole = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]].map(Point::from);
    let corners = (width == height).then_some(whole);
    let setup = StartPhotos { start: &photos[0], empty: None, corners, white_near: None };
    Some((GameTracker::new(setup).unwrap(), photos))
}

/// Classifies how `tracker` handles a photo of the position after `shown` plies. `next` has the
/// correct next move.
fn classify_outcome(
    tracker: &GameTracker,
    next: &GameTracker,
    photo: &Frame,
    shown: usize,
) -> ReadOutcome {
    let (mut trial, ply) = (tracker.clone(), tracker.plies().len());
    match trial.read_move(photo) {
        Ok(()) if shown != ply + 1 => ReadOutcome::FalseMove,
        Ok(()) if trial.plies().iter().any(|ply| ply.is_uncertain) => ReadOutcome::UncertainMove,
        Ok(()) if super::format_moves(&trial) == super::format_moves(next) => ReadOutcome::Move,
        Ok(()) => ReadOutcome::FalseMove,
        Err(RecognitionError::Unchanged) => ReadOutcome::Unchanged,
        Err(RecognitionError::Occluded) => ReadOutcome::Arm,
        Err(RecognitionError::EarlierPosition { plies_back }) if shown + plies_back == ply => {
            ReadOutcome::EarlierPosition
        }
        Err(RecognitionError::NoMoveFits { .. }) => ReadOutcome::NoMoveFits,
        Err(_) => ReadOutcome::OtherError,
    }
}

/// Generates each irregular photo after `ply` moves, with the ply count that it shows.
fn generate_irregular_photos(
    photos: &[Frame],
    ply: usize,
    corners: [Point; 4],
    random: &mut SmallRng,
) -> Vec<(Irregularity, usize, Frame)> {
    let mut photos_by_kind = vec![
        (Irregularity::Repeat, ply, photos[ply].clone()),
        (Irregularity::RepeatInOtherLight, ply, change_lighting(&photos[ply], random)),
        (Irregularity::ArmAndNoMove, ply, draw_arm(&photos[ply], corners, random)),
        (Irregularity::ArmAndMove, ply + 1, draw_arm(&photos[ply + 1], corners, random)),
        (Irregularity::Turned, ply + 1, rotate_randomly(&photos[ply + 1], random)),
    ];
    let earlier = [1, 2, 7].into_iter().filter_map(|back| ply.checked_sub(back));
    photos_by_kind
        .extend(earlier.map(|index| (Irregularity::EarlierPosition, index, photos[index].clone())));
    let later = [ply + 2, ply + 3].into_iter().filter(|&index| index < photos.len());
    photos_by_kind
        .extend(later.map(|index| (Irregularity::MovesLeftOut, index, photos[index].clone())));
    photos_by_kind
}

/// Runs the irregular photos at every `stride`th ply, and groups the cases by kind and outcome.
fn run_sweep(stride: usize) -> BTreeMap<(Irregularity, ReadOutcome), Vec<String>> {
    let (mut cases, random) = (BTreeMap::<_, Vec<_>>::new(), &mut SmallRng::seed_from_u64(7));
    for name in ["green-blue", "oblique", "overhead"] {
        let Some((mut next, photos)) = load_real_game(name) else { break };
        for ply in 0..photos.len() - 1 {
            let tracker = next.clone();
            next.read_move(&photos[ply + 1]).unwrap();
            if (ply + 1) % stride != 0 {
                continue;
            }
            for (irregularity, shown, photo) in
                generate_irregular_photos(&photos, ply, tracker.corners(), random)
            {
                let outcome = classify_outcome(&tracker, &next, &add_jitter(&photo, random), shown);
                cases
                    .entry((irregularity, outcome))
                    .or_default()
                    .push(format!("{name} {ply}>{shown}"));
            }
        }
    }
    cases
}

/// Asserts that no photo produces a false move, and that at least 80% of each kind are diagnosed
/// correctly.
fn check_sweep(stride: usize) {
    let cases = run_sweep(stride);
    for ((irregularity, outcome), labels) in &cases {
        let shown = if irregularity.is_diagnosed_by(*outcome) { &[][..] } else { labels };
        println!("{irregularity:?}, {outcome:?}: {} {}", labels.len(), shown.join(", "));
    }
    assert!(cases.keys().all(|(_, outcome)| *outcome != ReadOutcome::FalseMove));
    for (irregularity, _) in cases.keys() {
        let count = |is_diagnosed: bool| -> usize {
            let own = cases.iter().filter(|(key, _)| key.0 == *irregularity);
            own.filter(|(key, _)| irregularity.is_diagnosed_by(key.1) == is_diagnosed)
                .map(|entry| entry.1.len())
                .sum()
        };
        assert!(count(true) >= 4 * count(false), "{irregularity:?}");
    }
}

#[test]
fn irregular_photos_produce_no_false_move() {
    check_sweep(12);
}

#[test]
#[ignore = "takes a minute"]
fn irregular_photos_produce_no_false_move_at_any_ply() {
    check_sweep(1);
}
