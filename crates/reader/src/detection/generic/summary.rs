//! What the survey saw in a image, for the message and the drawing when it found no table.

use std::fmt;

use super::plates::{self, Content};
use super::table::whole_frame;
use super::{amounts, ring};
use crate::profile::{Profiles, Vocabulary};
use vision::{Frame, Rect};

/// The parts of a table that a picture shows. It prints as what was seen and what was missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DetectionSummary {
    /// Places in the frame's pixels, each with a caption.
    pub marks: Vec<(Rect, String)>,
    lines: usize,
    plates: usize,
    has_pot: bool,
    /// The seats in the ring, and whether those are all.
    ring: Option<(usize, bool)>,
}

/// Searches `frame` for the parts of a table, which takes up to a second.
pub fn summarise_detections(frame: &Frame, profiles: &Profiles) -> DetectionSummary {
    DetectionSummary::from_frame(frame, &profiles.vocabulary).unwrap_or_default()
}

impl DetectionSummary {
    fn from_frame(frame: &Frame, words: &Vocabulary) -> vision::Result<Self> {
        let image = whole_frame(frame)?;
        let (plates, pots) =
            (plates::find(&image.phrases, words), amounts::find_pot_centres(&image.phrases, words));
        let ring = ring::find(&plates, &pots);
        let mut marks = Vec::new();
        for plate in &plates {
            if plate.is_clear() {
                marks.push((plate.area(), format!("plate: {}", plate.stack.text())));
            } else if plate.content == Content::EmptySeat {
                marks.push((plate.area(), "empty seat".into()));
            }
        }
        let on_pot =
            image.phrases.iter().filter(|line| pots.iter().any(|&pot| line.area.contains(pot)));
        marks.extend(on_pot.map(|line| (line.area, "pot".into())));
        let unseen = ring.iter().flat_map(|ring| {
            let seats = ring.seats.iter().filter(|seat| seat.text.is_none());
            seats.map(|seat| {
                Rect::from_centre(seat.centre, 6.0 * ring.digit_height, 3.0 * ring.digit_height)
            })
        });
        marks.extend(unseen.map(|area| (area, "no plate here".into())));
        Ok(Self {
            marks,
            lines: image.phrases.len(),
            plates: plates.iter().filter(|plate| plate.is_clear()).count(),
            has_pot: !pots.is_empty(),
            ring: ring.map(|ring| (ring.seats.len(), ring.is_complete)),
        })
    }
}

impl fmt::Display for DetectionSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |count: usize, noun: &str| match count {
            0 => format!("no {noun}"),
            1 => format!("1 {noun}"),
            _ => format!("{count} {noun}s"),
        };
        let (lines, plates) = (counted(self.lines, "line"), counted(self.plates, "plate"));
        let pot = if self.has_pot { "a pot" } else { "no pot" };
        write!(f, "found {lines} of text, {plates} with a name over an amount, and {pot}; ")?;
        match self.ring {
            Some((seats, true)) => write!(
                f,
                "they make a table of {seats} seats, but templates do not read its stacks; try a larger window"
            ),

            Some((seats, false)) => write!(
                f,
                "{seats} seats stand in a ring, but it has gaps, so the number of seats is not known"
            ),
            None if self.plates < 2 => {
                write!(f, "a table needs two plates and a pot, or three plates")
            }
            None => write!(f, "the plates do not stand in a ring"),
        }
    }
}
