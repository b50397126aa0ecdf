//! The dealer button: a coarse search for blobs of its colours, then template matching on each
//! blob.

use crate::observation::{Plate, SeatObservation};
use crate::profile::Layout;
use crate::recognition::table_image::TableImage;
use crate::scored::Scored;
use poker::FieldId;
use vision::{Patch, Point, Rect, Result, ZoneCache};

/// Units between pixels in the coarse search, and in the fine one.
const COARSE_STRIDE: f32 = 7.0;
const FINE_STRIDE: f32 = 2.5;
/// The fraction of the felt's width and height that is searched.
const SEARCH_FRACTION: Point = Point::new(0.92, 0.98);
/// The minimum and maximum size of a blob, in button sizes. The button can be half occluded, or
/// touch a chip.
const MIN_BLOB_SIZE: Point = Point::new(0.6, 0.3);
const MAX_BLOB_SIZE: f32 = 2.3;
const MAX_BLOBS: usize = 12;
/// The maximum ratio of the button's distances to its seat and to any other seat.
const MAX_DISTANCE_RATIO: f32 = 0.9;
/// The same for an empty seat next to a player. A placeholder is smaller than the plate that is assumed.
const MAX_EMPTY_SEAT_RATIO: f32 = 0.5;

/// Finds the button with templates, and caches each zone until its pixels change.
#[derive(Clone, Debug, Default)]
pub(super) struct DealerButtonReader {
    blobs: ZoneCache<Vec<Rect>>,
    whole: ZoneCache<Option<Scored<Point>>>,
    halves: ZoneCache<Option<Scored<Point>>>,
}

impl DealerButtonReader {
    /// The seat whose plate is nearest to the button; `None` while the button moves between two
    /// seats.
    pub fn find_dealer(
        &mut self,
        image: TableImage,
        layout: &Layout,
        seats: &[SeatObservation],
    ) -> Result<Option<Scored<usize>>> {
        let Some(button) = self.find_button(image, layout)? else { return Ok(None) };
        let mut distances: Vec<_> = layout
            .seats
            .iter()
            .map(|regions| image.get_plate_area(regions.plate).distance_to(button.value))
            .zip(0..)
            .collect();
        distances.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(nearest, seat), (next, next_seat), ..] = distances[..] else { return Ok(None) };
        let is_empty = |seat: usize| matches!(seats[seat].plate, Plate::Marked(_) | Plate::Bare);
        let max_ratio = if is_empty(seat) && !is_empty(next_seat) {
            MAX_EMPTY_SEAT_RATIO
        } else {
            MAX_DISTANCE_RATIO
        };
        Ok((nearest < max_ratio * next).then_some(button.map(|_| seat)))
    }

    fn find_button(&mut self, image: TableImage, layout: &Layout) -> Result<Option<Scored<Point>>> {
        let (felt, keys) = (&image.skin.felt, &image.skin.dealer_button);
        let zone = Rect::from_centre(
            felt.centre,
            SEARCH_FRACTION.x * felt.size.x,
            SEARCH_FRACTION.y * felt.size.y,
        );
        image.trace_region(Some(FieldId::Dealer), zone);
        let blobs = self.blobs.get_or_read(image.viewport, zone, COARSE_STRIDE, |patch| {
            find_blobs(image, patch, layout)
        })?;
        for (cache, fraction, min_score) in
            [(&mut self.whole, 1.0, keys.min_match), (&mut self.halves, 0.5, keys.min_half_match)]
        {
            for &blob in &blobs {
                let found =
                    cache.get_or_read(image.viewport, blob, FINE_STRIDE / 2.0, |patch| {
                        match_button_template(image, patch, fraction, min_score)
                    })?;
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }
}

/// The zones for the fine search, in ascending order of shape error.
fn find_blobs(image: TableImage, patch: &Patch, layout: &Layout) -> Result<Vec<Rect>> {
    let keys = &image.skin.dealer_button;
    let mut mask = patch.mask_by_hsv_ranges(&keys.colours)?;
    for regions in &layout.seats {
        mask.clear(patch.to_pixels(image.get_plate_area(regions.plate)));
        mask.clear(
            patch.to_pixels(regions.backs.unwrap_or(image.get_hole_cards_area(regions.plate))),
        );
    }
    image.trace.record_mask(|| mask.clone());
    let mut blobs = Vec::new();
    for found in mask.find_all_boxes()? {
        let zone = patch.to_units(found);
        let (across, down) = (zone.width() / keys.size.x, zone.height() / keys.size.y);
        if across >= MIN_BLOB_SIZE.x && down >= MIN_BLOB_SIZE.y && across.max(down) <= MAX_BLOB_SIZE
        {
            let shape_error =
                across.ln().abs() + down.ln().abs() + 2.0 * (1.0 - mask.mean_in(found) / 255.0);
            let whole = zone.union(Rect::from_centre(zone.centre(), keys.size.x, keys.size.y));
            blobs.push((shape_error, whole.inflate(1.4 * COARSE_STRIDE, 1.4 * COARSE_STRIDE)));
        }
    }
    blobs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(blobs.into_iter().take(MAX_BLOBS).map(|(_, zone)| zone).collect())
}

/// Matches the top `fraction` of each button template. Returns the best position, or `None` if its
/// score is below `min_score`.
fn match_button_template(
    image: TableImage,
    patch: &Patch,
    fraction: f32,
    min_score: f32,
) -> Result<Option<Scored<Point>>> {
    let reduction = (FINE_STRIDE * patch.scale).recip();
    let grey = patch.to_grey()?.resize_by(reduction)?;
    for template in &image.skin.buttons {
        if let Some(&(score, at)) = grey
            .match_template(&template.resize_by(FINE_STRIDE.recip())?.crop_top(fraction), 0.0)?
            .first()
        {
            log::debug!("button {fraction} at {:?}: {score}", patch.bounds_in_units().centre());
            if score >= min_score {
                return Ok(Some(Scored::from_score(
                    patch.point_to_units(at * reduction.recip()),
                    score,
                    min_score,
                )));
            }
        }
    }
    Ok(None)
}
