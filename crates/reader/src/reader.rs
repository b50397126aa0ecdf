//! The pipeline from a frame to a reading, which `read`, `check` and the live HUD share.

use std::sync::Arc;

use crate::detection::generic::TableRecognition;
use crate::detection::location::TableLocation;
use crate::detection::profile_fit;
use crate::geometry::TableGeometry;
use crate::network_reading::NetworkReading;
use crate::observation::{Observation, Plate, SeatObservation};
use crate::profile::{Layout, Profiles};
use crate::reading::Reading;
use crate::recognition::RegionReader;
use crate::recognition::table_image::TableImage;
use crate::trace::Trace;
use crate::validation::validate_observation;
use vision::{Frame, Rect};

const MAX_TABLE_COUNT: usize = 24;
/// The approximate height of a table's window, in table units.
const TABLE_HEIGHT: f32 = 900.0;

/// Why a frame gave no reading.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// The frame shows no table.
    #[error("no poker table found in the image")]
    NoTable,
    /// OpenCV failed, which a lack of memory can cause.
    #[error("OpenCV failed: {0}")]
    Vision(String),
}

impl From<vision::Error> for ReadError {
    fn from(error: vision::Error) -> Self {
        Self::Vision(error.message)
    }
}

/// Reads frames. Keep one for each window: it caches the table's location and the unchanged regions.
#[derive(Clone, Debug)]
pub struct Reader {
    pub(crate) profiles: Arc<Profiles>,
    pub(crate) located: Option<LocatedTable>,
    network_reading: Option<Arc<NetworkReading>>,
}

/// A table to which a profile has been fitted.
#[derive(Clone, Debug)]
pub(crate) struct LocatedTable {
    pub location: TableLocation,
    pub layout: Layout,
    pub geometry: TableGeometry,
    regions: RegionReader,
    /// In the last frame. A change may mean that the location is wrong.
    unreadable_plate_count: usize,
    /// Whether most seats showed neither a plate, nor a placeholder, nor the background.
    is_mostly_unknown: bool,
    last_dealer: Option<usize>,
}

impl Reader {
    pub fn new(profiles: Arc<Profiles>) -> Self {
        Self { profiles, located: None, network_reading: None }
    }

    /// Locates the table in `frame` and reads it with templates. It runs no network: a field on which the
    /// templates fail comes from the stored [`NetworkReading`], if the pixels of its region are unchanged.
    pub fn read(&mut self, frame: &Frame) -> Result<Reading, ReadError> {
        let by_templates = self.observe_with_templates(frame)?;
        let by_templates = by_templates.zip(self.located.as_ref().map(|table| &table.geometry));
        let by_network = self.network_reading.as_deref();
        let by_network = by_network.and_then(|stored| Some((stored.observe(frame)?, stored)));
        Ok(match (by_templates, by_network) {
            (Some((observation, geometry)), Some((fallback, stored)))
                if stored.has_seats_of(geometry) =>
            {
                self.validate_with_fallback(observation, fallback, geometry)
            }
            (_, Some((observation, stored))) => self.validate(&observation, stored.geometry()),
            (Some((observation, geometry)), None) => self.validate(&observation, geometry),
            (None, None) => return Err(ReadError::NoTable),
        })
    }

    /// Like [`Self::read`], but runs the networks if the reading is incomplete and no part of the profile is
    /// pinned. That takes up to a second.
    pub fn read_with_networks(&mut self, frame: &Frame) -> Result<Reading, ReadError> {
        self.network_reading = None;
        let reading = self.read(frame);
        if self.profiles.is_theme_pinned || reading.as_ref().is_ok_and(Reading::is_complete) {
            return reading;
        }
        self.run_networks(frame, "")?;
        self.read(frame)
    }

    /// Reads every table in `frame`, in rows from the top left. Each table that is read is erased before the
    /// next search.
    pub fn read_all_tables(&self, frame: &Frame) -> Result<Vec<Reading>, ReadError> {
        let mut readings: Vec<Reading> = Vec::new();
        let mut remaining = Some(frame.clone());
        while let Some(frame) = remaining.filter(|_| readings.len() < MAX_TABLE_COUNT) {
            let reading = match Self::new(self.profiles.clone()).read_with_networks(&frame) {
                Err(ReadError::NoTable) if !readings.is_empty() => break,
                reading => reading?,
            };
            let area = reading.geometry.plates.iter().copied().reduce(Rect::union);
            remaining = area.and_then(|area| erase_area(&frame, area));
            readings.push(reading);
        }
        let row_height = readings
            .iter()
            .map(|reading| TABLE_HEIGHT * reading.geometry.scale)
            .fold(1.0, f32::max);
        let top = readings.iter().map(|reading| reading.geometry.centre.y).fold(f32::MAX, f32::min);
        readings.sort_by_key(|reading| {
            let centre = reading.geometry.centre;
            (((centre.y - top) / row_height).round() as u32, centre.x as i32)
        });
        Ok(readings)
    }

    /// Stores a result that another thread has computed for an earlier frame of the same window.
    pub fn set_network_reading(&mut self, network_reading: Option<Arc<NetworkReading>>) {
        self.network_reading = network_reading;
    }

    /// Discards the cached fields, but not the table's location.
    pub fn clear_field_cache(&mut self) {
        if let Some(located) = &mut self.located {
            located.regions = RegionReader::default();
        }
    }

    pub(crate) fn network_reading(&self) -> Option<Arc<NetworkReading>> {
        self.network_reading.clone()
    }

    /// Detects and recognises the table in `frame`, which must be the frame that was read last, and stores
    /// the result for [`Self::read`].
    pub(crate) fn run_networks(
        &mut self,
        frame: &Frame,
        window_title: &str,
    ) -> vision::Result<Option<TableRecognition>> {
        let fitted = self.located.as_ref().map(|table| (&table.location, &table.layout));
        let recognition = TableRecognition::detect(frame, &self.profiles, fitted, window_title)?;
        self.network_reading = (recognition.as_ref())
            .map(|recognition| Arc::new(NetworkReading::new(frame, recognition, &self.profiles)));
        Ok(recognition)
    }

    pub(crate) fn validate(&self, observation: &Observation, geometry: &TableGeometry) -> Reading {
        log::debug!("{observation:?}");
        let (table, confidence) = validate_observation(observation, &self.profiles.pins);
        Reading { table, confidence, geometry: geometry.clone() }
    }

    /// The labels on the felt validate only as a set, so they come from one source.
    fn validate_with_fallback(
        &self,
        mut observation: Observation,
        fallback: Observation,
        geometry: &TableGeometry,
    ) -> Reading {
        observation.fill_failed_fields(&fallback);
        let first_reading = self.validate(&observation, geometry);
        observation.wagers = fallback.wagers;
        let second_reading = self.validate(&observation, geometry);
        std::cmp::min_by_key(first_reading, second_reading, Reading::unread_count)
    }

    /// Reads at the cached location, and searches again if the plates suggest that it is stale.
    fn observe_with_templates(&mut self, frame: &Frame) -> vision::Result<Option<Observation>> {
        let profiles = &*self.profiles;
        self.located.take_if(|located| !located.location.is_valid_for(frame, profiles));
        let mut at_cached_location = None;
        if let Some(located) = &mut self.located {
            let previous_count = located.unreadable_plate_count;
            let previous_dealer = located.last_dealer;
            at_cached_location = Some(located.observe(frame, profiles, Trace::default())?);
            // A subset of a larger layout lacks any seat that was blank when it was chosen.
            let may_have_grown = located.last_dealer != previous_dealer && located.layout.is_subset;
            if located.unreadable_plate_count == previous_count && !may_have_grown {
                return Ok(at_cached_location);
            }
        }
        let Some(mut found) = LocatedTable::find(frame, profiles)? else {
            // The table has closed, or its seats have changed, as at a final table.
            self.located.take_if(|table| table.is_mostly_unknown || table.count_legible() == 0);
            return Ok(at_cached_location.filter(|_| self.located.is_some()));
        };
        let observation = found.observe(frame, profiles, Trace::default())?;
        // Only a fit with more legible plates replaces the cached one, so an occlusion cannot remove a seat.
        let is_cache_better = |cached: &LocatedTable| {
            found.count_legible() <= cached.count_legible() && !cached.is_mostly_unknown
        };
        if self.located.as_ref().is_some_and(is_cache_better) {
            return Ok(at_cached_location);
        }
        self.located = Some(found);
        Ok(Some(observation))
    }
}

/// A copy of `frame` that is black within `area`.
fn erase_area(frame: &Frame, area: Rect) -> Option<Frame> {
    let (mut bytes, width) = (frame.bgrx().to_vec(), frame.width() as usize);
    let [left, right] = [area.left, area.right].map(|x| 4 * (x as usize).min(width));
    for row in bytes.chunks_exact_mut(4 * width).take(area.bottom as usize).skip(area.top as usize)
    {
        row[left.min(right)..right].fill(0);
    }
    Frame::from_bgrx(frame.width(), frame.height(), bytes).ok()
}

impl LocatedTable {
    pub fn find(frame: &Frame, profiles: &Profiles) -> vision::Result<Option<Self>> {
        Ok(profile_fit::locate_table(frame, profiles)?
            .map(|(location, layout)| Self::new(location, layout, frame, profiles)))
    }

    pub fn new(
        location: TableLocation,
        layout: Layout,
        frame: &Frame,
        profiles: &Profiles,
    ) -> Self {
        Self {
            geometry: TableGeometry::new(location.to_image(frame, profiles), &layout),
            location,
            layout,
            regions: RegionReader::default(),
            unreadable_plate_count: 0,
            is_mostly_unknown: false,
            last_dealer: None,
        }
    }

    fn count_legible(&self) -> usize {
        self.layout.seats.len() - self.unreadable_plate_count
    }

    pub fn observe(
        &mut self,
        frame: &Frame,
        profiles: &Profiles,
        trace: Trace,
    ) -> vision::Result<Observation> {
        let image = TableImage { trace, ..self.location.to_image(frame, profiles) };
        let observation = self.regions.read_regions(image, &self.layout, &profiles.pins)?;
        let uncertain_seats = || observation.seats.iter().filter(|seat| seat.plate.is_uncertain());
        let is_unknown = |seat: &&SeatObservation| !matches!(seat.plate, Plate::Bare);
        self.unreadable_plate_count = uncertain_seats().count();
        self.is_mostly_unknown =
            2 * uncertain_seats().filter(is_unknown).count() > observation.seats.len();
        self.last_dealer = observation.dealer.map(|dealer| dealer.value).or(self.last_dealer);
        Ok(observation)
    }
}
