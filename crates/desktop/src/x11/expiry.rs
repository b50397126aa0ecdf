//! Makes the X server blank an overlay whose process is stopped or hung.
//!
//! A second connection waits for the server's clock, and then sets an empty region as the window's
//! shape. A renewal destroys that region, so the request fails, and queues a later request.

use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::shape::{ConnectionExt as _, SK};
use x11rb::protocol::xfixes::{ConnectionExt as _, Region};
use x11rb::protocol::xproto::Window;
use x11rb::rust_connection::RustConnection;

use super::server::Server;
use super::sync::ServerClock;
use crate::DesktopError;

/// The time for which the overlay stays visible after a renewal.
const LIFETIME_MS: u64 = 1500;
/// The minimum time between two renewals. Earlier calls are ignored.
const RENEWAL_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Expiry {
    timer_connection: RustConnection,
    clock: ServerClock,
    window: Window,
    /// The region of the latest request, and the time at which it was queued.
    pending_request: Option<(Region, Instant)>,
}

impl Expiry {
    pub fn new(server: &Server, window: Window) -> Result<Self, DesktopError> {
        let (timer_connection, _) = x11rb::connect(None).map_err(DesktopError::failed)?;
        for connection in [&server.connection, &timer_connection] {
            connection.xfixes_query_version(2, 0)?.reply()?;
        }
        Ok(Self {
            clock: ServerClock::find(&timer_connection)?,
            timer_connection,
            window,
            pending_request: None,
        })
    }

    /// Returns true if the overlay had already expired, so that its shape must be set again.
    pub fn renew(&mut self, server: &Server) -> Result<bool, DesktopError> {
        if self.pending_request.is_some_and(|(_, queued_at)| queued_at.elapsed() < RENEWAL_INTERVAL)
        {
            return Ok(false);
        }
        let connection = &server.connection;
        let region = connection.generate_id()?;
        connection.xfixes_create_region(region, &[])?;
        if let Some((previous_region, _)) = self.pending_request.replace((region, Instant::now())) {
            connection.xfixes_destroy_region(previous_region)?;
        }
        let shape = connection.shape_query_extents(self.window)?;
        self.clock.block_until(
            &self.timer_connection,
            self.clock.query_time_ms(connection)? + LIFETIME_MS,
        )?;
        self.timer_connection.xfixes_set_window_shape_region(
            self.window,
            SK::BOUNDING,
            0,
            0,
            region,
        )?;
        self.timer_connection.flush()?;
        // Discard the events of earlier waits, and the errors of their requests.
        while self.timer_connection.poll_for_event()?.is_some() {}
        Ok(shape.reply()?.bounding_shape_extents_width == 0)
    }
}
