//! A connection to the X server, and the events that it sends.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use x11rb::connection::Connection;
use x11rb::cookie::Cookie;
use x11rb::errors::{ConnectError, ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::damage::Damage;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, GetPropertyReply,
    Window,
};
use x11rb::protocol::{ErrorKind, Event};
use x11rb::rust_connection::RustConnection;

use crate::DesktopError;

x11rb::atom_manager! {
    pub(super) Atoms: AtomCookies {
        _GTK_FRAME_EXTENTS,
        _NET_CLIENT_LIST,
        _NET_CURRENT_DESKTOP,
        _NET_FRAME_EXTENTS,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_OPAQUE_REGION,
        _NET_WM_PID,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_WINDOW_OPACITY,
    }
}

pub(super) struct Server {
    pub connection: RustConnection,
    pub screen: usize,
    pub root: Window,
    pub atoms: Atoms,
    compositor_selection: Atom,
    windows_changed: Cell<bool>,
    /// An event has been handled since the previous wait.
    had_event: Cell<bool>,
    damaged: RefCell<HashSet<Damage>>,
    /// The captured windows that are still open. A new window may reuse a closed one's identifier.
    pub open_windows: RefCell<HashSet<Window>>,
}

impl Server {
    pub fn connect() -> Result<Self, DesktopError> {
        let (connection, screen) = x11rb::connect(None).map_err(map_connect_error)?;
        let selection = format!("_NET_WM_CM_S{screen}");
        let compositor_selection =
            connection.intern_atom(false, selection.as_bytes())?.reply()?.atom;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self {
            root: connection.setup().roots[screen].root,
            connection,
            screen,
            atoms,
            compositor_selection,
            windows_changed: Cell::new(false),
            had_event: Cell::new(false),
            damaged: RefCell::default(),
            open_windows: RefCell::default(),
        })
    }

    /// Subscribes to the events of a window and, if it is the root, of its children.
    pub fn subscribe_to_events(&self, window: Window) -> Result<(), DesktopError> {
        let mut events = EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY;
        if window == self.root {
            events |= EventMask::SUBSTRUCTURE_NOTIFY;
        }
        let attributes = ChangeWindowAttributesAux::new().event_mask(events);
        self.connection.change_window_attributes(window, &attributes)?.ignore_error();
        Ok(())
    }

    /// Requests a property without waiting for the reply.
    pub fn request_property(
        &self,
        window: Window,
        name: Atom,
    ) -> Result<PropertyCookie<'_>, DesktopError> {
        const MAX_WORDS: u32 = 4096;
        Ok(self.connection.get_property(false, window, name, AtomEnum::ANY, 0, MAX_WORDS)?)
    }

    pub fn has_compositor(&self) -> Result<bool, DesktopError> {
        let selection = self.connection.get_selection_owner(self.compositor_selection)?.reply()?;
        Ok(selection.owner != x11rb::NONE)
    }

    /// Whether any window was opened, closed, moved or renamed since the previous call.
    pub fn take_windows_changed(&self) -> Result<bool, DesktopError> {
        self.read_events()?;
        Ok(self.windows_changed.take())
    }

    /// Whether `damage` has reported a redraw since the previous call.
    pub fn take_damaged(&self, damage: Damage) -> Result<bool, DesktopError> {
        self.read_events()?;
        Ok(self.damaged.borrow_mut().remove(&damage))
    }

    /// Like [`Self::take_damaged`], but it reads no events and clears nothing.
    pub fn is_damaged(&self, damage: Damage) -> bool {
        self.damaged.borrow().contains(&damage)
    }

    /// Returns at once if an event has arrived since the previous call, even if it has been handled.
    pub fn wait_for_event(&self, timeout: Duration) -> Result<(), DesktopError> {
        self.connection.flush()?;
        self.read_events()?;
        if !self.had_event.get() {
            let timeout = Timespec::try_from(timeout).map_err(DesktopError::failed)?;
            // A signal only ends the wait early, and the next read reports a lost connection.
            let _ =
                poll(&mut [PollFd::new(self.connection.stream(), PollFlags::IN)], Some(&timeout));
            self.read_events()?;
        }
        self.had_event.set(false);
        Ok(())
    }

    /// Handles the events that have arrived, without waiting for more.
    pub fn read_events(&self) -> Result<(), DesktopError> {
        while let Some(event) = self.connection.poll_for_event()? {
            self.had_event.set(true);
            match event {
                Event::DamageNotify(event) => _ = self.damaged.borrow_mut().insert(event.damage),
                Event::DestroyNotify(event) => {
                    self.open_windows.borrow_mut().remove(&event.window);
                    self.windows_changed.set(true);
                }
                Event::PropertyNotify(event) if !self.affects_listing(event.atom) => {}
                // These are the errors of requests about windows that have since closed.
                Event::Error(_) => {}
                _ => self.windows_changed.set(true),
            }
        }
        Ok(())
    }

    fn affects_listing(&self, property: Atom) -> bool {
        let atoms = &self.atoms;
        [
            atoms._GTK_FRAME_EXTENTS,
            atoms._NET_CLIENT_LIST,
            atoms._NET_CURRENT_DESKTOP,
            atoms._NET_FRAME_EXTENTS,
            atoms._NET_WM_DESKTOP,
            atoms._NET_WM_NAME,
            atoms._NET_WM_OPAQUE_REGION,
            atoms._NET_WM_PID,
            atoms._NET_WM_STATE,
            atoms._NET_WM_WINDOW_OPACITY,
            AtomEnum::WM_CLASS.into(),
            AtomEnum::WM_NAME.into(),
        ]
        .contains(&property)
    }
}

pub(super) type PropertyCookie<'server> = Cookie<'server, RustConnection, GetPropertyReply>;

pub(super) fn read_numbers(property: PropertyCookie<'_>) -> Result<Vec<u32>, DesktopError> {
    Ok(property.reply()?.value32().into_iter().flatten().collect())
}

pub(super) fn is_wayland_session() -> bool {
    std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
}

fn map_connect_error(error: ConnectError) -> DesktopError {
    let name = std::env::var("DISPLAY").unwrap_or_default();
    let cause = match name.as_str() {
        "" => "DISPLAY is not set".into(),
        _ => format!("cannot connect to DISPLAY={name} ({error})"),
    };
    let advice = match is_wayland_session() {
        true => "On Wayland the HUD needs XWayland, so install or enable that",
        false => "Start the HUD in your desktop session; `railbird read` needs no display",
    };
    DesktopError::NoDisplay(format!("{cause}. {advice}"))
}

impl From<ConnectionError> for DesktopError {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::IoError(_) => Self::DisplayLost,
            _ => Self::failed(error),
        }
    }
}

impl From<ReplyError> for DesktopError {
    fn from(error: ReplyError) -> Self {
        ReplyOrIdError::from(error).into()
    }
}

impl From<ReplyOrIdError> for DesktopError {
    fn from(error: ReplyOrIdError) -> Self {
        use ErrorKind::{Drawable, Match, Pixmap, Window};
        match error {
            ReplyOrIdError::ConnectionError(error) => error.into(),
            ReplyOrIdError::X11Error(error)
                if matches!(error.error_kind, Drawable | Match | Pixmap | Window) =>
            {
                Self::WindowGone
            }
            _ => Self::failed(error),
        }
    }
}
