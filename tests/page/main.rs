//! `railbird serve` and `railbird-tabletop serve`, used over HTTP and in headless Chromium.
//!
//! With `RAILBIRD_SCREENSHOTS` set to a directory, the browser tests save screenshots there.
#![cfg_attr(not(feature = "tabletop"), allow(dead_code, reason = "the rig serves both pages"))]

mod access;
mod browser;
#[cfg(feature = "tabletop")]
mod chess;
#[cfg(feature = "tabletop")]
mod home_network;
mod process;
#[cfg(feature = "tabletop")]
mod qwirkle;
#[cfg(feature = "tabletop")]
#[path = "../qwirkle_photos/mod.rs"]
mod qwirkle_photos;
mod review;
mod server;
#[cfg(feature = "tabletop")]
mod shell;
