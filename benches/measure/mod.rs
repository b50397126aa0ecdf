//! Noise-resistant timing for the benchmarks, and the targets that decide their exit status.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

/// Returns the duration of `work`, in milliseconds.
pub fn measure_ms<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    1e3 * start.elapsed().as_secs_f64()
}

/// Returns the minimum of each measurement, such as `&mut || time(work)`, over `rounds`.
///
/// The measurements are interleaved, so that all see the same load, which can only add to a time.
pub fn measure_minimums<const N: usize>(
    rounds: usize,
    mut measurements: [&mut dyn FnMut() -> f64; N],
) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (measure, best) in measurements.iter_mut().zip(&mut best) {
            *best = best.min(measure());
        }
    }
    best
}

/// Prints each value beside its target, and records the misses. NaN is a miss.
#[derive(Default)]
#[must_use = "`main` returns the exit code"]
pub struct Targets {
    missed: Vec<String>,
}

impl Targets {
    pub fn check_at_most(&mut self, name: &str, value: f64, limit: f64) {
        self.report(name, value, format!("at most {limit:.2}"), value <= limit);
    }

    pub fn check_at_least(&mut self, name: &str, value: f64, limit: f64) {
        self.report(name, value, format!("at least {limit:.2}"), value >= limit);
    }

    /// Returns failure if any target was missed.
    pub fn exit_code(self) -> ExitCode {
        if self.missed.is_empty() {
            return ExitCode::SUCCESS;
        }
        eprintln!("missed: {}", self.missed.join("; "));
        ExitCode::FAILURE
    }

    fn report(&mut self, name: &str, value: f64, target: String, is_met: bool) {
        println!("{name:<56}{value:>9.3}   {target}: {}", if is_met { "met" } else { "MISSED" });
        if !is_met {
            self.missed.push(name.trim().to_owned());
        }
    }
}
