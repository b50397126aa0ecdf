//! The binaries are console programs, because a shell waits for the exit status of no others.
//!
//! From Windows 11 24H2, the HUD's manifest stops a double click from opening a console. On earlier
//! versions one opens, and is closed here.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::windows::io::{AsRawHandle, IntoRawHandle};

use windows::Win32::Foundation::HANDLE;
use windows::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
use windows::Win32::System::Console::{
    AllocConsole, FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_OUTPUT_HANDLE,
    SetStdHandle,
};
use windows::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};
use windows::core::HSTRING;

use support::launch::DesktopLaunch;

/// True if no shell shares the console, and standard error is not redirected.
pub(super) fn is_started_by_explorer() -> bool {
    // SAFETY: the list is passed with its length. With no console, the count is 0.
    let process_count = unsafe { GetConsoleProcessList(&mut [0; 2]) };
    process_count < 2 && !is_redirected(&io::stderr())
}

fn is_redirected(stream: &(impl AsRawHandle + IsTerminal)) -> bool {
    // SAFETY: the call accepts any handle.
    let file_type = unsafe { GetFileType(HANDLE(stream.as_raw_handle())) };
    file_type != FILE_TYPE_UNKNOWN && !stream.is_terminal()
}

pub(super) struct ExplorerLaunch;

impl DesktopLaunch for ExplorerLaunch {
    fn open_console(&self) {
        // SAFETY: the call has no arguments, and only fails if there is a console already.
        let _ = unsafe { AllocConsole() };
    }

    fn detach_console(&self, log_file: Option<File>) {
        let is_output_redirected = is_redirected(&io::stdout());
        let log_handle = log_file.map_or(HANDLE::default(), |file| HANDLE(file.into_raw_handle()));
        // SAFETY: the log's handle is never closed, and Rust discards writes to a null handle.
        unsafe {
            let _ = FreeConsole();
            let _ = SetStdHandle(STD_ERROR_HANDLE, log_handle);
            if !is_output_redirected {
                let _ = SetStdHandle(STD_OUTPUT_HANDLE, log_handle);
            }
        }
    }

    fn show_error_dialog(&self, title: &str, text: &str) {
        let [title, text] = [title, text].map(HSTRING::from);
        // SAFETY: both strings outlive the call.
        unsafe { MessageBoxW(None, &text, &title, MB_ICONERROR | MB_SETFOREGROUND) };
    }
}
