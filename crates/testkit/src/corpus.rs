//! Locates the third-party screenshots and reference values, which are not in this repository.

use std::io::Write;
use std::path::PathBuf;

/// Returns the directory in `RAILBIRD_CORPUS`. If it is unset, reports the calling test as skipped.
pub fn find_corpus() -> Option<PathBuf> {
    let directory = std::env::var_os("RAILBIRD_CORPUS").map(PathBuf::from);
    match &directory {
        Some(directory) => {
            assert!(
                directory.is_dir(),
                "RAILBIRD_CORPUS is not a directory: {}",
                directory.display()
            )
        }
        None => report_skipped_test("RAILBIRD_CORPUS is not set"),
    }
    directory
}

/// Reports that the calling test is skipped because of `reason`. Panics in CI.
pub fn report_skipped_test(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "no test may be skipped in CI: {reason}");
    // The test harness would capture `eprintln!`.
    let test_name = std::thread::current().name().unwrap_or_default().to_owned();
    let _ = writeln!(std::io::stderr(), "skipped {test_name}: {reason}");
}
