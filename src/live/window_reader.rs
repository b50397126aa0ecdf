//! Reads one window's frames, and keeps the latest for table detection while its reading is
//! incomplete.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::detection_schedule::{DetectionSchedule, Gap};
use super::snapshot::Unavailable;
use super::thumbnail::Thumbnail;
use crate::opponents::NameImages;
use poker::Table;
use reader::names::{NameCutter, NameImage};
use reader::profile::Profiles;
use reader::{NetworkReading, ReadError, Reader, TableGeometry};
use vision::Frame;

/// What the HUD needs of a reading.
#[derive(PartialEq)]
pub(super) struct TableReading {
    pub table: Table,
    pub geometry: TableGeometry,
}

/// Reads the frames of one target.
pub(super) trait FrameReader {
    fn read_frame(
        &mut self,
        frame: &Frame,
        network_reading: Option<Arc<NetworkReading>>,
    ) -> ReadResult;
}

impl FrameReader for Reader {
    fn read_frame(
        &mut self,
        frame: &Frame,
        network_reading: Option<Arc<NetworkReading>>,
    ) -> ReadResult {
        self.set_network_reading(network_reading);
        self.read(frame)
            .map(|reading| TableReading { table: reading.table, geometry: reading.geometry })
    }
}

#[cfg(test)]
impl<F: FnMut(&Frame) -> ReadResult> FrameReader for F {
    fn read_frame(&mut self, frame: &Frame, _: Option<Arc<NetworkReading>>) -> ReadResult {
        self(frame)
    }
}

pub(super) type ReadResult = Result<TableReading, ReadError>;

/// How every target is read.
pub(super) struct ReaderFactory {
    pub new_reader: Box<dyn Fn() -> Box<dyn FrameReader>>,
}

impl ReaderFactory {
    pub fn new(profiles: Arc<Profiles>) -> Self {
        let new_reader =
            move || -> Box<dyn FrameReader> { Box::new(Reader::new(profiles.clone())) };
        Self { new_reader: Box::new(new_reader) }
    }
}

pub(super) struct WindowReader {
    factory: Rc<ReaderFactory>,
    reader: Box<dyn FrameReader>,
    /// The result of the last table detection, which fills unread fields whose pixels are unchanged.
    network_reading: Option<Arc<NetworkReading>>,
    /// Whether `incomplete` has not been read with `network_reading` yet.
    has_new_network_reading: bool,
    /// Whether `reader` has older profiles than `factory`. It stays in use while its readings are
    /// complete, because it has located the table.
    is_outdated: bool,
    /// The latest frame, if its reading has gaps.
    incomplete: Option<Frame>,
    pub schedule: DetectionSchedule,
    /// Its readings keep disagreeing with the histories, which counts as a gap.
    pub is_distrusted: bool,
    cutter: NameCutter,
    /// The name images of the latest frame that showed a table.
    names: Vec<Option<Arc<NameImage>>>,
}

impl WindowReader {
    pub fn new(factory: Rc<ReaderFactory>) -> Self {
        Self {
            reader: (factory.new_reader)(),
            factory,
            network_reading: None,
            has_new_network_reading: false,
            is_outdated: false,
            incomplete: None,
            schedule: DetectionSchedule::default(),
            is_distrusted: false,
            cutter: NameCutter::default(),
            names: Vec::new(),
        }
    }

    pub fn set_network_reading(&mut self, network_reading: Option<Arc<NetworkReading>>) {
        self.has_new_network_reading = network_reading.is_some();
        self.network_reading = network_reading;
    }

    pub fn names(&self) -> &NameImages {
        &self.names
    }

    /// Reads with the profiles of `factory` from the next gap on.
    pub fn use_factory(&mut self, factory: Rc<ReaderFactory>) {
        (self.factory, self.is_outdated) = (factory, true);
        self.schedule.clear();
    }

    pub fn incomplete_frame(&self) -> Option<&Frame> {
        self.incomplete.as_ref()
    }

    /// Forgets the latest frame, which the window may no longer show.
    pub fn clear(&mut self) {
        self.incomplete = None;
        self.schedule.clear();
    }

    /// Reads `frame` or, if there is none, the latest frame again after new profiles or a network
    /// reading have arrived. A frame that is no longer needed is left in `spare`.
    pub fn read(
        &mut self,
        frame: Option<Frame>,
        spare: &mut Option<Frame>,
        now: Instant,
    ) -> Result<Option<ReadResult>, Unavailable> {
        let can_read_more = std::mem::take(&mut self.has_new_network_reading) || self.is_outdated;
        let Some(frame) = frame.or_else(|| self.incomplete.take_if(|_| can_read_more)) else {
            return Ok(None);
        };
        let mut reading = self.read_guarded(&frame)?;
        if self.is_outdated && !self.find_gaps(&reading).is_empty() {
            self.recreate_reader();
            reading = self.read_guarded(&frame)?;
        }
        if let Ok(reading) = &reading {
            self.names = self.cutter.cut(&frame, &reading.geometry);
        }
        let gaps = self.find_gaps(&reading);
        if gaps.is_empty() {
            self.schedule.observe_complete();
            (self.incomplete, *spare) = (None, Some(frame));
        } else {
            self.schedule.observe(gaps, Thumbnail::from_frame(&frame), now);
            *spare = self.incomplete.replace(frame);
        }
        Ok(Some(reading))
    }

    fn read_guarded(&mut self, frame: &Frame) -> Result<ReadResult, Unavailable> {
        catch_unwind(AssertUnwindSafe(|| {
            self.reader.read_frame(frame, self.network_reading.clone())
        }))
        .map_err(|_| {
            self.recreate_reader();
            Unavailable::ReaderFailed
        })
    }

    fn recreate_reader(&mut self) {
        self.reader = (self.factory.new_reader)();
        self.is_outdated = false;
    }

    fn find_gaps(&self, reading: &ReadResult) -> BTreeSet<Gap> {
        match reading {
            Ok(reading) => {
                let mut gaps = Gap::find_in_table(&reading.table);
                gaps.extend(self.is_distrusted.then_some(Gap::Agreement));
                gaps
            }
            Err(ReadError::NoTable) => [Gap::Table].into(),
            Err(_) => BTreeSet::new(),
        }
    }
}
