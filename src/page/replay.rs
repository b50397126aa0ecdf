//! Converts a recorded hand into the replayer's steps.

use serde::Serialize;

use history::HandRecord;
use poker::equity::all_in::compute_equities;
use poker::hand::{Action, Hand, HandError, Move, Player, ReplayEvent};
use poker::holding::HandName;
use poker::{Amount, Card};

/// An event, and the state of the table after it.
#[derive(Serialize)]
pub(super) struct Step {
    event: StepEvent,
    board: Vec<Card>,
    /// Includes the bets of the current street.
    pot: Amount,
    /// In the order of the hand's players.
    players: Vec<PlayerState>,
    #[serde(rename = "turn")]
    next_decision: Option<Decision>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum StepEvent {
    /// The antes and blinds are posted, and the hole cards are dealt.
    Start,
    Action {
        player: usize,
        verb: &'static str,
        amount: Option<Amount>,
        is_all_in: bool,
    },
    /// Board cards are dealt.
    Deal,
    /// The pots are paid out.
    End,
}

#[derive(Serialize)]
struct PlayerState {
    stack: Amount,
    bet: Amount,
    has_folded: bool,
    /// The name of the made hand, if the hole cards are known.
    holding: Option<String>,
    /// The equity against the other known hands that have not folded, if there are any.
    equity: Option<f64>,
}

#[derive(Serialize)]
struct Decision {
    player: usize,
    to_call: Amount,
    /// `None` if there is nothing to call.
    required_equity: Option<f64>,
}

pub(super) fn build_steps(record: &HandRecord) -> Result<Vec<Step>, HandError> {
    let mut replay = record.hand.replay();
    while replay.peek_move().is_some_and(|next_move| matches!(next_move.action, Action::Post(..))) {
        replay.advance()?;
    }
    let mut builder = StepBuilder::default();
    builder.push_step(StepEvent::Start, replay.hand(), replay.peek_move());
    while let Some(event) = replay.advance()? {
        let step_event = match event {
            ReplayEvent::Move(played_move) => StepEvent::from(played_move),
            ReplayEvent::Deal(_) => StepEvent::Deal,
            ReplayEvent::BetsCollected { .. } => continue,
        };
        builder.push_step(step_event, replay.hand(), replay.peek_move());
    }
    builder.push_step(StepEvent::End, replay.hand(), None);
    let final_states = builder.steps.last_mut().into_iter().flat_map(|step| &mut step.players);
    final_states
        .enumerate()
        .for_each(|(index, player)| player.stack = record.compute_finishing_stack(index));
    Ok(builder.steps)
}

impl From<Move> for StepEvent {
    fn from(Move { player, action, is_all_in, .. }: Move) -> Self {
        let (verb, amount) = match action {
            Action::Post(_, amount) => ("posts", Some(amount)),
            Action::Fold => ("folds", None),
            Action::Check => ("checks", None),
            Action::Call(amount) => ("calls", Some(amount)),
            Action::Bet(amount) => ("bets", Some(amount)),
            Action::RaiseTo(total) => ("raises to", Some(total)),
        };
        Self::Action { player, verb, amount, is_all_in }
    }
}

fn describe_decision(hand: &Hand, next_move: Move) -> Decision {
    let player = &hand.players()[next_move.player];
    // The recorded amount is preferred, since a call is a full big blind even if less was posted.
    let to_call = match next_move.action {
        Action::Call(amount) => amount,
        Action::Check => Amount::ZERO,
        _ => hand.find_highest_bet().saturating_sub(player.bet).min(player.stack),
    };
    let required_equity =
        hand.compute_required_equity(next_move.player, to_call).filter(|&equity| equity > 0.0);
    Decision { player: next_move.player, to_call, required_equity }
}

/// The known hole cards that have not folded, and the number of board cards.
type EquityKey = (Vec<[Card; 2]>, usize);

#[derive(Default)]
struct StepBuilder {
    steps: Vec<Step>,
    /// The latest equities, which most steps do not change.
    equity_cache: Option<(EquityKey, Vec<f64>)>,
}

impl StepBuilder {
    fn push_step(&mut self, event: StepEvent, hand: &Hand, next_move: Option<Move>) {
        let board = hand.board();
        let get_live_cards = |player: &Player| player.cards.filter(|_| !player.has_folded);
        let key: EquityKey =
            (hand.players().iter().filter_map(get_live_cards).collect(), board.len());
        self.equity_cache.take_if(|(cached_key, _)| *cached_key != key);
        let (_, equities) = self.equity_cache.get_or_insert_with(|| {
            let equities = (key.0.len() > 1).then(|| compute_equities(&key.0, board).ok());
            (key, equities.flatten().unwrap_or_default())
        });
        let mut equities = equities.iter().copied();
        let players = hand.players().iter().map(|player| PlayerState {
            stack: player.stack,
            bet: player.bet,
            has_folded: player.has_folded,
            holding: (get_live_cards(player).filter(|_| !board.is_empty()))
                .map(|cards| HandName::new(cards, board).to_string()),
            equity: get_live_cards(player).and_then(|_| equities.next()),
        });
        self.steps.push(Step {
            event,
            board: board.to_vec(),
            pot: hand.compute_total_pot(),
            players: players.collect(),
            next_decision: next_move.map(|next_move| describe_decision(hand, next_move)),
        });
    }
}
