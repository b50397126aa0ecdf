//! Finds the directories in which the PokerStars client saves hand histories.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use glob::Pattern;

use crate::files::find_history_files;

/// Relative to the local application data directory. `*` matches a region such as `.EU`.
const HISTORY_PATTERN: &str = "PokerStars*/HandHistory";
/// The local application data directory in a Wine prefix, in new and old versions of Wine.
const WINE_DATA_PATTERNS: [&str; 2] =
    ["drive_c/users/*/AppData/Local", "drive_c/users/*/Local Settings/Application Data"];
/// Relative to the home directory: the prefixes of Wine, winetricks, Lutris, PlayOnLinux and Bottles.
const WINE_PREFIX_PATTERNS: [&str; 6] = [
    ".wine*",
    ".local/share/wineprefixes/*",
    "Games/*",
    ".PlayOnLinux/wineprefix/*",
    ".local/share/bottles/bottles/*",
    ".var/app/com.usebottles.bottles/data/bottles/bottles/*",
];

/// Instructions for enabling hand histories in the client.
pub const SAVING_INSTRUCTIONS: &str = "in the client, turn on Settings > Playing History > Hand History > \
                               Save My Hand History, and choose English";

/// Returns the `HandHistory` directory of each installed client.
pub fn find_client_directories() -> Vec<PathBuf> {
    let Some(user) = directories::BaseDirs::new() else { return Vec::new() };
    let wine_prefix = std::env::var_os("WINEPREFIX").map(PathBuf::from);
    search_directories(user.data_local_dir(), user.home_dir(), wine_prefix.as_deref())
}

/// Returns the most recently modified history in `directories`, with its modification time.
pub fn find_newest_file(directories: &[PathBuf]) -> Option<(PathBuf, SystemTime)> {
    let files = directories.iter().flat_map(|directory| find_history_files(directory)).flatten();
    let (path, state) = files.max_by_key(|(_, state)| state.modified)?;
    Some((path, state.to_modification_time()))
}

fn search_directories(local_data: &Path, home: &Path, wine_prefix: Option<&Path>) -> Vec<PathBuf> {
    let prefixes = WINE_PREFIX_PATTERNS.iter().flat_map(|pattern| glob_directories(home, pattern));
    let prefixes = prefixes.chain(wine_prefix.map(PathBuf::from));
    let under_wine = prefixes
        .flat_map(|prefix| WINE_DATA_PATTERNS.map(|pattern| glob_directories(&prefix, pattern)))
        .flatten();
    let data = under_wine.chain([local_data.into()]);
    let found = data.flat_map(|data| glob_directories(&data, HISTORY_PATTERN));
    // Wine links the old data directory to the new one.
    let mut directories: Vec<_> =
        found.filter_map(|directory| directory.canonicalize().ok()).collect();
    directories.sort();
    directories.dedup();
    directories
}

/// Returns the directories below `base` that match `pattern`.
fn glob_directories(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = Path::new(&Pattern::escape(&base.to_string_lossy())).join(pattern);
    let found = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten();
    found.filter(|path| path.is_dir()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_client_is_found_once() {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().canonicalize().unwrap().join("a [b]");
        let expected = [
            ".wine/drive_c/users/me/AppData/Local/PokerStars.FR/HandHistory",
            "Local/PokerStars/HandHistory",
            "Local/PokerStars.EU/HandHistory",
            "own/drive_c/users/me/Local Settings/Application Data/PokerStars/HandHistory",
        ]
        .map(|directory| home.join(directory));
        for directory in expected.iter().chain([&home.join("Local/PokerStars.ES/TournSummary")]) {
            std::fs::create_dir_all(directory).unwrap();
        }
        let with_prefix =
            |prefix| search_directories(&home.join("Local"), &home, Some(&home.join(prefix)));
        assert_eq!(with_prefix("own"), expected);
        assert_eq!(with_prefix(".wine"), expected[..3]);
    }
}
