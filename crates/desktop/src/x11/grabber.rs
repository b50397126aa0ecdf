//! Capture through Composite and shared memory.
//!
//! A redirected window is drawn into its own pixmap, so overlapping windows do not appear in a
//! capture. The Damage extension reports when that pixmap is redrawn.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use memmap2::{Mmap, MmapOptions};
use x11rb::connection::Connection;
use x11rb::errors::ConnectionError;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::damage::{ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, Pixmap, Window};

use super::server::Server;
use crate::{DesktopError, backend};
use vision::Frame;

pub(super) const XCAP_ADVICE: &str = "set method = \"xcap\" under [capture]";

/// Shared memory segments for frames. A segment is reused for any window once its frame is dropped.
pub(super) type Segments = Rc<RefCell<Vec<Segment>>>;

pub(super) struct Segment {
    id: Seg,
    memory: Arc<Mmap>,
}

impl Segment {
    fn create(server: &Server, byte_count: usize) -> Result<Self, DesktopError> {
        let id = server.connection.generate_id()?;
        let size = u32::try_from(byte_count).map_err(DesktopError::failed)?;
        let file = server.connection.shm_create_segment(id, size, false)?.reply()?.shm_fd;
        // SAFETY: only the server writes to the segment, and only while we await `shm_get_image`,
        // which we send only while no frame refers to the memory.
        let memory = unsafe { MmapOptions::new().len(byte_count).map(&file) };
        Ok(Self { id, memory: memory.map_err(DesktopError::failed)?.into() })
    }

    fn is_available_for(&mut self, byte_count: usize) -> bool {
        Arc::get_mut(&mut self.memory).is_some_and(|memory| memory.len() >= byte_count)
    }
}

pub struct Grabber {
    server: Rc<Server>,
    segments: Segments,
    window: Window,
    /// `None` on a server without the extension.
    damage: Option<Damage>,
}

impl Grabber {
    pub(super) fn open(
        server: Rc<Server>,
        segments: Segments,
        window: Window,
    ) -> Result<Self, DesktopError> {
        let connection = &server.connection;
        server.subscribe_to_events(window)?;
        // Both extensions are optional, because xcap works without them.
        if let Some(version) = ignore_unsupported(connection.composite_query_version(0, 4))? {
            version.reply()?;
            connection.composite_redirect_window(window, Redirect::AUTOMATIC)?.check()?;
        }
        let mut damage = None;
        if let Some(version) = ignore_unsupported(connection.damage_query_version(1, 1))? {
            version.reply()?;
            let id = *damage.insert(connection.generate_id()?);
            connection.damage_create(id, window, ReportLevel::NON_EMPTY)?.check()?;
        }
        server.open_windows.borrow_mut().insert(window);
        Ok(Self { server, segments, window, damage })
    }

    /// A named pixmap keeps its size even if the window is resized meanwhile.
    fn copy_pixmap(&self, pixmap: Pixmap) -> Result<Frame, DesktopError> {
        let connection = &self.server.connection;
        let (window, pixmap_geometry) =
            (connection.get_geometry(self.window)?, connection.get_geometry(pixmap)?);
        let (border, pixmap_geometry) = (window.reply()?.border_width, pixmap_geometry.reply()?);
        if !matches!(pixmap_geometry.depth, 24 | 32) {
            return Err(DesktopError::Failed(format!(
                "the window has {}-bit colour",
                pixmap_geometry.depth
            )));
        }
        let subtract_borders = |length: u16| length.saturating_sub(border.saturating_mul(2));
        let (width, height) =
            (subtract_borders(pixmap_geometry.width), subtract_borders(pixmap_geometry.height));
        let byte_count = 4 * usize::from(width) * usize::from(height);

        let mut segments = self.segments.borrow_mut();
        let free_index =
            segments.iter_mut().position(|segment| segment.is_available_for(byte_count));
        let segment = match free_index {
            Some(index) => segments.swap_remove(index),
            None => Segment::create(&self.server, byte_count)?,
        };
        for unused in segments.extract_if(.., |segment| segment.is_available_for(0)) {
            connection.shm_detach(unused.id)?;
        }
        let (id, memory) = (segment.id, segment.memory.clone());
        segments.push(segment);
        let (corner, format) = (border as i16, ImageFormat::Z_PIXMAP.into());
        connection
            .shm_get_image(pixmap, corner, corner, width, height, !0, format, id, 0)?
            .reply()?;
        Frame::from_shared(width.into(), height.into(), memory).map_err(DesktopError::failed)
    }

    fn grab_pixmap(&self) -> Result<Frame, DesktopError> {
        let connection = &self.server.connection;
        let pixmap = connection.generate_id()?;
        connection.composite_name_window_pixmap(self.window, pixmap)?.ignore_error();
        let frame = self.copy_pixmap(pixmap);
        connection.free_pixmap(pixmap)?.ignore_error();
        connection.flush()?;
        frame
    }
}

impl backend::Grabber for Grabber {
    fn may_have_changed(&mut self) -> Result<bool, DesktopError> {
        let Some(damage) = self.damage else { return Ok(true) };
        let is_damaged = self.server.take_damaged(damage)?;
        if !self.server.open_windows.borrow().contains(&self.window) {
            return Err(DesktopError::WindowGone);
        }
        if is_damaged {
            // Wait for the reply, so that later drawing is reported even if xcap does the capture.
            self.server
                .connection
                .damage_subtract(damage, x11rb::NONE, x11rb::NONE)?
                .ignore_error();
            self.server.connection.get_input_focus()?.reply()?;
        }
        Ok(is_damaged)
    }

    fn is_still(&self) -> bool {
        self.damage.is_some_and(|damage| !self.server.is_damaged(damage))
            && self.server.open_windows.borrow().contains(&self.window)
    }

    fn grab(&mut self, _spare: Vec<u8>) -> Result<Frame, DesktopError> {
        self.grab_pixmap().map_err(|error| match error {
            DesktopError::Failed(cause) => {
                DesktopError::Failed(format!("cannot capture the window ({cause}); {XCAP_ADVICE}"))
            }
            error => error,
        })
    }
}

impl Drop for Grabber {
    /// Errors are ignored: if the window or the display is gone, there is nothing to release.
    fn drop(&mut self) {
        let connection = &self.server.connection;
        self.server.open_windows.borrow_mut().remove(&self.window);
        let _ = connection.composite_unredirect_window(self.window, Redirect::AUTOMATIC);
        if let Some(damage) = self.damage {
            let _ = connection.damage_destroy(damage).map(|request| request.check());
            let _ = self.server.take_damaged(damage);
        }
        let _ = connection.flush();
    }
}

fn ignore_unsupported<T>(
    request: Result<T, ConnectionError>,
) -> Result<Option<T>, ConnectionError> {
    match request {
        Err(ConnectionError::UnsupportedExtension) => Ok(None),
        request => request.map(Some),
    }
}
