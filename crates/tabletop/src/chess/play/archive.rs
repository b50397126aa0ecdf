//! The archive of earlier games: a directory of PGN files.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

/// The archive's name within the data directory.
pub(super) const DIRECTORY_NAME: &str = "games";
/// The PGN of the longest possible game is far smaller.
const MAX_FILE_BYTES: u64 = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct GameArchive(pub(super) PathBuf);

impl GameArchive {
    /// Lists the file names, newest game first.
    fn list_names(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let files = entries.flatten().filter(|entry| entry.path().is_file());
        let mut names: Vec<_> =
            files.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| name.to_ascii_lowercase().ends_with(".pgn"));
        // Sort by the numbers in DATE-N, so that a day's tenth game precedes its ninth.
        names.sort_by_cached_key(|name| {
            let numbers = name.split(['-', '.']).map_while(|part| part.parse::<u32>().ok());
            (Reverse(numbers.collect::<Vec<_>>()), name.clone())
        });
        Ok(names)
    }

    /// Reads the file `name`, which must be one of [`Self::list_names`].
    pub fn read_game(&self, name: &str) -> io::Result<Vec<u8>> {
        if !self.list_names()?.iter().any(|listed| listed == name) {
            return Err(io::Error::new(ErrorKind::NotFound, "there is no such game"));
        }
        self.read_file(name)
    }

    /// Reads every file, and yields its contents with its name.
    pub fn read_all_games(
        &self,
    ) -> io::Result<impl Iterator<Item = (io::Result<Vec<u8>>, String)>> {
        Ok(self.list_names()?.into_iter().map(|name| (self.read_file(&name), name)))
    }

    fn read_file(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        File::open(self.0.join(name))?.take(MAX_FILE_BYTES + 1).read_to_end(&mut file)?;
        if file.len() as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other("the file is larger than the limit of 1 MB"));
        }
        Ok(file)
    }
}
