//! Exits with a one-line message when winit's connection to the X server is lost.
//!
//! The loss surfaces either in Xlib, whose error handler must end the process, or as a panic of
//! winit after a failed request.

use std::ffi::c_int;
use std::panic;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{Display, Xlib};

use crate::DesktopError;

/// Call it on the event loop's thread. Other panics reach the previous panic hook.
pub(crate) fn exit_on_display_loss<T>(event_loop: &EventLoop<T>) -> Result<(), DesktopError> {
    let xlib = Xlib::open().map_err(DesktopError::failed)?;
    // SAFETY: the handler has the signature that Xlib expects, and never returns to it.
    unsafe { (xlib.XSetIOErrorHandler)(Some(handle_io_error)) };
    let handle = event_loop.display_handle().map_err(DesktopError::failed)?;
    let RawDisplayHandle::Xlib(handle) = handle.as_raw() else { return Ok(()) };
    let Some(display) = handle.display else { return Ok(()) };
    let display = AtomicPtr::new(display.cast::<Display>().as_ptr());
    let flush = xlib.XFlush;
    let event_loop_thread = thread::current().id();
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if thread::current().id() == event_loop_thread {
            // SAFETY: winit keeps its display open for as long as the process runs, and this is
            // the thread that uses it. On a broken connection, Xlib calls the handler above.
            unsafe { flush(display.load(Relaxed)) };
        }
        previous_hook(panic);
    }));
    Ok(())
}

extern "C" fn handle_io_error(_: *mut Display) -> c_int {
    log::error!("railbird: {}", DesktopError::DisplayLost);
    std::process::exit(1)
}
