//! Edits to a whole seat of the layout: moving it, copying it and mirroring it.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::documents::{self, Documents, KeyPath};
use reader::layers::document::iter_elements;
use reader::profile::Kind;

pub(super) fn seat_key(index: usize) -> KeyPath {
    KeyPath::new(Kind::Layout, "seats").element(index)
}

pub(super) fn count_seats(documents: &Documents) -> usize {
    documents
        .get(&KeyPath::new(Kind::Layout, "seats"))
        .map_or(0, |seats| iter_elements(seats).count())
}

pub(super) fn get_point(documents: &Documents, index: usize, name: &str) -> Option<Pos2> {
    documents.get_numbers::<2>(&seat_key(index).child(name)).map(Pos2::from)
}

fn list_key_names(documents: &Documents, index: usize) -> Vec<String> {
    let table = documents.get(&seat_key(index)).and_then(|seat| seat.as_table_like());
    table.into_iter().flat_map(|table| table.iter()).map(|(name, _)| name.into()).collect()
}

/// Returns the seat whose plate is at `key`.
pub(super) fn find_seat_of_plate(documents: &Documents, key: &KeyPath) -> Option<usize> {
    (0..count_seats(documents)).find(|&index| seat_key(index).child("plate") == *key)
}

/// Lists a seat's points and zones, each as alternating x and y values.
fn list_coordinates(documents: &Documents, index: usize) -> Vec<(KeyPath, Vec<f32>)> {
    let with_numbers =
        |key| documents.get(&key).and_then(documents::parse_number_array).map(|xy| (key, xy));
    documents.find_number_arrays(&seat_key(index)).into_iter().filter_map(with_numbers).collect()
}

/// Returns the bounding box of a seat's points and zones.
pub(super) fn compute_bounds(documents: &Documents, index: usize) -> Rect {
    let mut bounds = Rect::NOTHING;
    for (_, numbers) in list_coordinates(documents, index) {
        numbers.chunks_exact(2).for_each(|xy| bounds.extend_with(pos2(xy[0], xy[1])));
    }
    bounds
}

/// Moves the plate's centre to `to`, and the seat's other points and zones by the same offset.
pub(super) fn move_plate(documents: &mut Documents, index: usize, to: Pos2) {
    let Some(from) = get_point(documents, index, "plate") else { return };
    for (key, mut numbers) in list_coordinates(documents, index) {
        numbers.iter_mut().enumerate().for_each(|(axis, number)| *number += (to - from)[axis % 2]);
        documents.set_numbers(&key, &numbers);
    }
}

/// Returns a seat's zone and the offset of its centre: from the chips for a bet, otherwise from the
/// plate.
fn get_zone_and_offset(documents: &Documents, index: usize, name: &str) -> Option<(Rect, Vec2)> {
    let [left, top, right, bottom] = documents.get_numbers(&seat_key(index).child(name))?;
    let zone = Rect::from_min_max(pos2(left, top), pos2(right, bottom));
    let chips = get_point(documents, index, "chips").filter(|_| name == "bet");
    let anchor = chips.or(get_point(documents, index, "plate"))?;
    Some((zone, zone.center() - anchor))
}

/// Gives every seat's zones the size and the offset of this seat's. Each keeps its side, left or right.
pub(super) fn copy_to_all(documents: &mut Documents, from: usize) {
    for name in list_key_names(documents, from) {
        let Some((source, offset)) = get_zone_and_offset(documents, from, &name) else { continue };
        for to in 0..count_seats(documents) {
            let Some((old, target_offset)) = get_zone_and_offset(documents, to, &name) else {
                continue;
            };
            let centre =
                old.center() - target_offset + vec2(offset.x.copysign(target_offset.x), offset.y);
            let Rect { min, max } = Rect::from_center_size(centre, source.size());
            documents.set_numbers(&seat_key(to).child(&name), &[min.x, min.y, max.x, max.y]);
        }
    }
}

/// Returns the seat that mirrors `index` across the table's vertical axis, unless that is `index`
/// itself.
pub(super) fn find_opposite_seat(documents: &Documents, index: usize) -> Option<usize> {
    let count = count_seats(documents);
    Some(count.checked_sub(index)?).filter(|&other| other != index && other < count)
}

/// Makes the opposite seat this one's mirror image. The axis runs through seat 0.
pub(super) fn mirror_seat(documents: &mut Documents, from: usize) {
    let Some((to, bottom)) =
        find_opposite_seat(documents, from).zip(get_point(documents, 0, "plate"))
    else {
        return;
    };
    let mirror_x = |x: f32| 2.0 * bottom.x - x;
    for name in list_key_names(documents, from) {
        let (source, target) = (seat_key(from).child(&name), seat_key(to).child(&name));
        if let Some([x, y]) = documents.get_numbers(&source) {
            documents.set_numbers(&target, &[mirror_x(x), y]);
        } else if let Some([left, top, right, bottom]) = documents.get_numbers(&source) {
            documents.set_numbers(&target, &[mirror_x(right), top, mirror_x(left), bottom]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply_to_layout(change: fn(&mut Documents, usize)) -> String {
        let layout = "seats = [
            { plate = [1, 300], bet = [10, 0, 20, 9] },
            { plate = [-500, 0], chips = [-300, 0], bet = [-290, -10, -190, 20] },
            { plate = [480, 9], chips = [310, 50], bet = [200, 0, 210, 9] }, # kept
        ]";
        let mut documents = Documents(["", layout, ""].map(|text| text.parse().unwrap()));
        change(&mut documents, 1);
        documents.0[1].to_string()
    }

    #[test]
    fn a_copied_zone_keeps_to_each_seats_own_chips_and_side() {
        let text = apply_to_layout(copy_to_all);
        assert!(text.contains("[1, 300], bet = [11, 290, 111, 320] }"), "{text}");
        assert!(text.contains("[310, 50], bet = [200, 40, 300, 70] }, # kept"), "{text}");
    }

    #[test]
    fn a_mirrored_seat_lies_across_seat_0() {
        let text = apply_to_layout(mirror_seat);
        assert!(text.contains("[502, 0], chips = [302, 0], bet = [192, -10, 292, 20]"), "{text}");
    }
}
