//! Reads the X server's clock and blocks a connection on it, through the SYNC extension.

use x11rb::protocol::sync::{
    ConnectionExt, Counter, Int64, TESTTYPE, Trigger, VALUETYPE, Waitcondition,
};
use x11rb::rust_connection::RustConnection;

use crate::DesktopError;

/// The counter `SERVERTIME`, in milliseconds.
#[derive(Clone, Copy)]
pub(super) struct ServerClock(Counter);

impl ServerClock {
    pub fn find(connection: &RustConnection) -> Result<Self, DesktopError> {
        connection.sync_initialize(3, 1)?.reply()?;
        let counters = connection.sync_list_system_counters()?.reply()?.counters;
        let clock = counters
            .iter()
            .find(|counter| counter.name == b"SERVERTIME")
            .map(|counter| Self(counter.counter));
        clock.ok_or_else(|| DesktopError::failed("the X server has no SERVERTIME counter"))
    }

    pub fn query_time_ms(self, connection: &RustConnection) -> Result<u64, DesktopError> {
        let Int64 { hi, lo } = connection.sync_query_counter(self.0)?.reply()?.counter_value;
        Ok(u64::from(hi.cast_unsigned()) << 32 | u64::from(lo))
    }

    /// Makes the server defer the connection's later requests until `time_ms`.
    pub fn block_until(
        self,
        connection: &RustConnection,
        time_ms: u64,
    ) -> Result<(), DesktopError> {
        let trigger = Trigger {
            counter: self.0,
            wait_type: VALUETYPE::ABSOLUTE,
            wait_value: Int64 { hi: (time_ms >> 32) as i32, lo: time_ms as u32 },
            test_type: TESTTYPE::POSITIVE_COMPARISON,
        };
        connection.sync_await_(&[Waitcondition { trigger, event_threshold: Int64::default() }])?;
        Ok(())
    }
}
