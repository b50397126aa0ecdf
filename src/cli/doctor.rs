//! `railbird doctor`.

use std::path::{Path, PathBuf};

use super::{Failure, print_line};
use crate::config::{Config, ConfigLocation};
use crate::doctor::{self, DatabaseCheck, DesktopFindings, DoctorReport, Finding, WindowFinding};
use crate::opponents::HistorySource;
use crate::selection::Selection;
use desktop::Health;

#[derive(Default, clap::Args)]
pub(super) struct Args {
    /// The database to check instead of the one in your data folder
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

/// Continues after an invalid config, so that one run reports every fault.
pub(super) fn run(args: &Args, config_path: Option<&Path>) -> Result<(), Failure> {
    let (config, config_error) =
        Config::load_or_fall_back(ConfigLocation::find(config_path)).map_err(Failure::usage)?;
    let source = HistorySource::for_user(args.db.clone());
    let DoctorReport { findings, windows } = doctor::run_checks(
        &config,
        config_error.as_ref(),
        &Selection::Settings,
        &source,
        DatabaseCheck::Thorough,
    );
    findings.iter().try_for_each(print_finding)?;
    windows.iter().try_for_each(print_windows)?;
    config_error.map_or(Ok(()), Err).map_err(Failure::usage)?;
    windows.map_err(Failure::input)?;
    match findings.iter().find(|finding| finding.health == Health::Broken) {
        Some(broken) => Err(Failure::input(format!("{}: {}", broken.subject, broken.finding))),
        None => Ok(()),
    }
}

fn print_finding(Finding { subject, health, finding, advice }: &Finding) -> Result<(), Failure> {
    let label = match health {
        Health::Good => "ok",
        Health::Limited => "note",
        Health::Broken => "FAULT",
    };
    print_line(format!("{label:<6}{subject:<13}{finding}"))?;
    advice.iter().try_for_each(|advice| print_line(format!("{:<19}{advice}", "")))
}

fn print_windows(windows: &DesktopFindings) -> Result<(), Failure> {
    print_line("\nWindows, front to back:")?;
    if let Some(region) = &windows.region {
        print_line(format!(
            "  The region under [capture] is read instead of them: {}",
            region.verdict
        ))?;
        region.site_rule.iter().try_for_each(|rule| print_line(format!("  {rule}")))?;
    }
    for WindowFinding { id, name, size: (width, height), verdict, site_rule, .. } in
        &windows.windows
    {
        print_line(format!("  {:<11}{name} ({width}x{height})", id.to_string()))?;
        for line in [verdict].into_iter().chain(site_rule) {
            print_line(format!("  {:<11}{line}", ""))?;
        }
    }
    windows.get_advice().iter().try_for_each(|advice| print_line(format!("\n{advice}")))
}
