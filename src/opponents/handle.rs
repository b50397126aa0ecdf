//! Creates the opponents thread's channel, and the links that share it.

use std::cell::Cell;
use std::time::{Duration, Instant, SystemTime};

use crossbeam_channel::Sender;

use super::link::TableLink;
use super::messages::{LinkId, Message};
use super::source::HistorySource;
use super::worker::Worker;
use crate::config::Config;

/// A window that is listed within this time after the start was already open.
const STARTUP_PERIOD: Duration = Duration::from_secs(1);

/// A handle to the opponents thread, which exits when the handle and all links are dropped.
pub(crate) struct Opponents(Sender<Message>);

impl Opponents {
    /// Returns the handle and the thread's main function, which opens the database.
    pub fn new(source: HistorySource, config: &Config) -> (Self, impl FnOnce() + Send + use<>) {
        let (sender, messages) = crossbeam_channel::unbounded();
        let config = config.clone();
        (Self(sender), move || Worker::run(source, config, &messages))
    }

    /// Switches the thread to `config`. The links of the previous config must have been dropped.
    pub fn create_link_factory(&self, config: &Config) -> LinkFactory {
        let _ = self.0.send(Message::ConfigChanged(config.clone().into()));
        LinkFactory { sender: self.0.clone(), created_at: Instant::now(), next_id: Cell::new(0) }
    }
}

/// Opens the links for one config.
pub(crate) struct LinkFactory {
    sender: Sender<Message>,
    created_at: Instant,
    next_id: Cell<LinkId>,
}

impl LinkFactory {
    pub fn open_link(&self) -> TableLink {
        let id = self.next_id.replace(self.next_id.get() + 1);
        let opened_at = (self.created_at.elapsed() > STARTUP_PERIOD).then(SystemTime::now);
        TableLink::open(id, self.sender.clone(), opened_at)
    }
}
