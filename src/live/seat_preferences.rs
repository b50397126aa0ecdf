//! Where the client draws the hero's seat. `stats` mode cannot see that, so it asks the user.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::config::Settings;
use crate::config::preferred_seats::{PreferredSeat, PreferredSeats, SeatLayout};
use crate::opponents::HeroSeating;
use desktop::WindowId;
use overlay::SeatAnswer;
use reader::profile::HeroSeat;

/// A table whose hero seat is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SeatQuestion {
    pub layout: SeatLayout,
    pub window: WindowId,
    pub seating: HeroSeating,
    /// The user has no preferred seat, so the answer applies to this `seating` only.
    pub is_for_one_table: bool,
}

/// The stored and the session's answers. Clones share one state between threads.
#[derive(Clone, Default)]
pub(super) struct SeatPreferences(Arc<Mutex<Answers>>);

#[derive(Default)]
struct Answers {
    /// `profile.hero_seat`, which overrides the others.
    pinned_seat: Option<usize>,
    by_layout: PreferredSeats,
    by_window: HashMap<WindowId, (HeroSeating, usize)>,
}

impl SeatPreferences {
    /// Replaces the answers that `settings` store.
    pub fn load_settings(&self, settings: &Settings) {
        let mut answers = self.lock_answers();
        answers.by_layout = settings.preferred_seats.clone();
        answers.pinned_seat = match settings.profile.hero_seat {
            HeroSeat::At(seat) => Some(seat),
            HeroSeat::Auto | HeroSeat::Observing => None,
        };
    }

    /// Returns the hero's screen seat, counted clockwise from the bottom centre, or else the question to ask.
    pub fn find_hero_seat(
        &self,
        layout: SeatLayout,
        window: WindowId,
        seating: &HeroSeating,
    ) -> Result<usize, SeatQuestion> {
        let answers = self.lock_answers();
        let preference = answers.by_layout.get_seat(layout);
        let answered_seat = match preference {
            Some(PreferredSeat::At(seat)) => Some(seat),
            Some(PreferredSeat::Varies) => {
                (answers.by_window.get(&window)).and_then(|(answered_seating, seat)| {
                    (answered_seating == seating).then_some(*seat)
                })
            }
            None => None,
        };
        let mut seats = answers.pinned_seat.into_iter().chain(answered_seat);
        seats.find(|&seat| seat < layout.seat_count).ok_or_else(|| SeatQuestion {
            layout,
            window,
            seating: seating.clone(),
            is_for_one_table: preference == Some(PreferredSeat::Varies),
        })
    }

    /// Applies `answer` immediately. Returns the preference to save, if it outlasts the table.
    pub fn apply_answer(
        &self,
        question: &SeatQuestion,
        answer: SeatAnswer,
    ) -> Option<PreferredSeat> {
        let mut answers = self.lock_answers();
        let preference = match answer {
            SeatAnswer::Seat(seat) if question.is_for_one_table => {
                answers.by_window.insert(question.window, (question.seating.clone(), seat));
                return None;
            }
            SeatAnswer::Seat(seat) => PreferredSeat::At(seat),
            SeatAnswer::Varies => PreferredSeat::Varies,
        };
        answers.by_layout.set_seat(question.layout, preference);
        Some(preference)
    }

    /// Discards all answers, so that every table asks again.
    pub fn clear_answers(&self) {
        let mut answers = self.lock_answers();
        answers.by_layout = PreferredSeats::default();
        answers.by_window.clear();
    }

    fn lock_answers(&self) -> MutexGuard<'_, Answers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
