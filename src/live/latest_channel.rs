//! A channel with a capacity of one, in which a new value replaces an unreceived one.

use crossbeam_channel::{Receiver, Sender, TrySendError};

/// Never blocks.
pub(super) struct LatestSender<T> {
    sender: Sender<T>,
    /// Used to discard the unreceived value.
    receiver: Receiver<T>,
}

pub(super) fn create_channel<T>() -> (LatestSender<T>, Receiver<T>) {
    let (sender, receiver) = crossbeam_channel::bounded(1);
    (LatestSender { sender, receiver: receiver.clone() }, receiver)
}

impl<T> LatestSender<T> {
    pub fn send(&self, mut value: T) {
        while let Err(TrySendError::Full(unsent)) = self.sender.try_send(value) {
            let _ = self.receiver.try_recv();
            value = unsent;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn receiver_gets_only_the_latest_value() {
        let (sender, receiver) = create_channel();
        (1..=3).for_each(|value| sender.send(value));
        drop(sender);
        assert_eq!(receiver.iter().collect::<Vec<_>>(), [3]);
    }
}
