//! End-to-end tests of the binary under Xvfb. They need xvfb, openbox, picom, xdotool and dbus.
#![cfg(target_os = "linux")]

mod adapt;
mod arranging;
mod config_safety;
mod controls;
mod database;
mod doctor;
mod faults;
mod history_fixture;
mod metrics;
mod opponents;
mod overlay;
mod recording;
mod reload;
mod rig;
mod screenshots;
mod selection;
mod site_rules;
mod stats_mode;
mod storage;
mod tables;
mod validation;

/// A table title. Its login name, `USER`, must never be logged or recorded.
const TITLE: &str = "Aquila II - No Limit Hold'em 50/100 Play Money - Logged In as SecretSam";
const USER: &str = "SecretSam";
