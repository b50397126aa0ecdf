//! Schedules and caches the name recognition of one seat's plate.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::recognised_name::RecognisedName;
use reader::names::{NameImage, NameLine};
use reader::profile::Profiles;

/// The delay after a recognition. It is longer if the text was unchanged, as while a timer drains.
const RECOGNITION_COOLDOWN: Duration = Duration::from_millis(100);
const UNCHANGED_RECOGNITION_COOLDOWN: Duration = Duration::from_secs(1);
/// A plate alternates between a few images: highlighted, dimmed, and one per action word.
const CACHE_CAPACITY: usize = 32;

/// `None` if the plate shows no name.
type Recognition = Option<Rc<RecognisedName>>;

#[derive(Default)]
pub(super) struct NamePlate {
    image: Option<Arc<NameImage>>,
    /// The fingerprint of `image`, until it is recognised.
    pending_fingerprint: Option<u64>,
    cooldown_end: Option<Instant>,
    latest: Option<Recognition>,
    /// The last visible name, and the number of the hand in which it was visible.
    retained_name: Option<(Rc<RecognisedName>, u64)>,
    /// Keyed by fingerprint, most recent first.
    cache: VecDeque<(u64, Recognition)>,
}

impl NamePlate {
    /// Sets the plate's pixels as of hand `hand_number`.
    pub fn set_image(&mut self, image: Option<&Arc<NameImage>>, hand_number: u64) {
        if image.map(Arc::as_ptr) != self.image.as_ref().map(Arc::as_ptr) {
            self.image = image.cloned();
            self.pending_fingerprint = image.map(|image| image.fingerprint());
            let cached = self
                .cache
                .iter()
                .find(|(fingerprint, _)| Some(*fingerprint) == self.pending_fingerprint);
            if let Some((_, recognition)) = cached {
                (self.latest, self.pending_fingerprint) = (Some(recognition.clone()), None);
            }
        }
        self.update_retained_name(hand_number);
    }

    /// Returns when the image should be recognised, or `None` if it has been.
    pub fn get_due_time(&self, now: Instant) -> Option<Instant> {
        self.pending_fingerprint.map(|_| self.cooldown_end.map_or(now, |end| end.max(now)))
    }

    /// Runs the recogniser, which takes a few milliseconds.
    pub fn recognise_name(&mut self, profiles: &Profiles, hand_number: u64, now: Instant) {
        let Some((image, fingerprint)) = self.image.as_ref().zip(self.pending_fingerprint.take())
        else {
            return;
        };
        let recognition = match catch_unwind(AssertUnwindSafe(|| image.read(profiles))) {
            Ok(NameLine::Name(text)) => Some(Rc::new(RecognisedName::new(text))),
            _ => None,
        };
        let is_same = match (&self.latest, &recognition) {
            (Some(Some(old)), Some(new)) => {
                old.text.get_best_spelling() == new.text.get_best_spelling()
            }
            (old, new) => matches!((old, new), (Some(None), None)),
        };
        self.cooldown_end =
            Some(now + if is_same { UNCHANGED_RECOGNITION_COOLDOWN } else { RECOGNITION_COOLDOWN });
        self.cache.truncate(CACHE_CAPACITY - 1);
        self.cache.push_front((fingerprint, recognition.clone()));
        self.latest = Some(recognition);
        self.update_retained_name(hand_number);
    }

    /// Returns the visible name, or the last one while an action word replaces it.
    pub fn get_name(&self) -> Option<&RecognisedName> {
        self.retained_name.as_ref().map(|(name, _)| &**name)
    }

    /// Lets the next image be recognised without delay.
    pub fn end_cooldown(&mut self) {
        self.cooldown_end = None;
    }

    pub fn clear_retained_name(&mut self) {
        self.retained_name = None;
    }

    /// Discards the cached player matches of all recognised names.
    pub fn clear_matches(&self) {
        let cached = self.cache.iter().filter_map(|(_, recognition)| recognition.as_deref());
        cached.chain(self.get_name()).for_each(RecognisedName::clear_match);
    }

    /// No action word lasts a whole hand, so a name that is hidden for that long is dropped.
    fn update_retained_name(&mut self, hand_number: u64) {
        match &self.latest {
            Some(Some(name)) if self.image.is_some() && self.pending_fingerprint.is_none() => {
                self.retained_name = Some((name.clone(), hand_number));
            }
            _ => {
                _ = self
                    .retained_name
                    .take_if(|(_, last_seen_hand)| hand_number > *last_seen_hand + 1)
            }
        }
    }
}
