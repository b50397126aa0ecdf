//! The validated result for one table in one frame.

use crate::geometry::TableGeometry;
use crate::validation::Confidence;
use poker::{FieldId, Table};

/// What one frame shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The table. A field that could not be read with confidence is unread.
    pub table: Table,
    /// The confidence in each recognised field.
    pub confidence: Confidence,
    /// The position of the table and its seats in the frame.
    pub geometry: TableGeometry,
}

impl Reading {
    /// The number of unread fields among those that are recognised from pixels.
    pub fn unread_count(&self) -> usize {
        self.iter_unread_flags().filter(|&is_unread| is_unread).count()
    }

    /// Whether the seat count and every recognised field are read.
    pub fn is_complete(&self) -> bool {
        !self.table.has_unknown_seat_count && self.unread_count() == 0
    }

    /// One flag for each recognised field, in the order of [`FieldId::iter_recognised`].
    pub(crate) fn iter_unread_flags(&self) -> impl Iterator<Item = bool> {
        FieldId::iter_recognised(self.table.seats.len())
            .map(|id| self.table.get_field(id).is_unread())
    }

    /// Whether the seat counts differ, or a field is read in both with different values.
    pub(crate) fn contradicts(&self, reference: &Self) -> bool {
        let has_conflict = |id: FieldId| {
            let values = self.table.get_field(id).read().zip(reference.table.get_field(id).read());
            values.is_some_and(|(left, right)| left != right)
        };
        self.table.seats.len() != reference.table.seats.len()
            || FieldId::iter_recognised(self.table.seats.len()).any(has_conflict)
    }
}
