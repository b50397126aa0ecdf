//! The data directory: the current game, its photos, and the PGN files of earlier games.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::archive::{self, GameArchive};
use super::record::GameRecord;
use support::files;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum GameStoreError {
    #[error("cannot read the stored game {}: {cause}. The file will be kept, as game-aside-1.json or the next free number", path.display())]
    Load { path: PathBuf, cause: io::Error },
    #[error("cannot store the game in {}: {cause}. Download its PGN, or start the server with another --data", directory.display())]
    Save { directory: PathBuf, cause: io::Error },
}

#[derive(Debug)]
pub(crate) struct GameStore {
    directory: PathBuf,
    /// The game file as last read or written. Different contents are damaged, newer or another server's.
    last_contents: Vec<u8>,
    /// The ids of the photos that this file references.
    photos: Vec<u64>,
}

impl GameStore {
    pub fn new(directory: PathBuf) -> Self {
        Self { directory, last_contents: Vec::new(), photos: Vec::new() }
    }

    fn get_game_path(&self) -> PathBuf {
        self.directory.join("game.json")
    }

    fn get_photo_path(&self, id: u64) -> PathBuf {
        self.directory.join("photos").join(id.to_string())
    }

    fn read_game_file(&self) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.get_game_path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    /// Loads the stored game, or returns a new one if there is none.
    pub fn load(&mut self) -> Result<GameRecord, GameStoreError> {
        self.read().map_err(|cause| GameStoreError::Load { path: self.get_game_path(), cause })
    }

    fn read(&mut self) -> io::Result<GameRecord> {
        let Some(json) = self.read_game_file()? else { return Ok(GameRecord::default()) };
        if serde_json::from_slice::<Versioned<()>>(&json)?.version > VERSION {
            return Err(io::Error::other("it is from a newer Railbird"));
        }
        let mut record = serde_json::from_slice::<Versioned<GameRecord>>(&json)?.content;
        record.promotion.take_if(|ply| *ply >= record.game.moves().len());
        for photo in record.photos_mut() {
            // A missing photo must not prevent loading the moves. It fails later, when it is decoded.
            photo.file = fs::read(self.get_photo_path(photo.id)).unwrap_or_default().into();
            self.photos.push(photo.id);
        }
        self.last_contents = json;
        Ok(record)
    }

    pub fn save(&mut self, record: &GameRecord) -> Result<(), GameStoreError> {
        self.write(record.clone()).map_err(|cause| self.to_save_error(cause))
    }

    /// Writes the photos before the game file, so that a crash never leaves a reference to a
    /// missing photo.
    fn write(&mut self, mut record: GameRecord) -> io::Result<()> {
        let mut photos = Vec::new();
        for photo in record.photos_mut() {
            if !photo.file.is_empty() && !self.get_photo_path(photo.id).exists() {
                files::write_atomically(&self.get_photo_path(photo.id), &photo.file)?;
            }
            photos.push(photo.id);
        }
        if let Some(foreign) = self.read_game_file()?.filter(|json| *json != self.last_contents) {
            self.create_numbered_file("game-aside", "json", &foreign)?;
            self.photos.clear();
        }
        let json = serde_json::to_vec_pretty(&Versioned { version: VERSION, content: record })?;
        files::write_atomically(&self.get_game_path(), &json)?;
        self.last_contents = json;
        for &unused in self.photos.iter().filter(|id| !photos.contains(id)) {
            let _ = fs::remove_file(self.get_photo_path(unused));
        }
        self.photos = photos;
        Ok(())
    }

    /// Adds the game's PGN to the archive, and returns its path.
    pub fn archive(&self, record: &GameRecord) -> Result<PathBuf, GameStoreError> {
        let stem = format!("{}/{}", archive::DIRECTORY_NAME, record.format_date("-"));
        self.create_numbered_file(&stem, "pgn", record.to_pgn().as_bytes())
            .map_err(|cause| self.to_save_error(cause))
    }

    pub fn open_archive(&self) -> GameArchive {
        GameArchive(self.directory.join(archive::DIRECTORY_NAME))
    }

    fn create_numbered_file(
        &self,
        stem: &str,
        extension: &str,
        contents: &[u8],
    ) -> io::Result<PathBuf> {
        let mut number = 0;
        loop {
            number += 1;
            let path = self.directory.join(format!("{stem}-{number}.{extension}"));
            if path.symlink_metadata().is_err() {
                return files::write_new(&path, contents).map(|()| path);
            }
        }
    }

    fn to_save_error(&self, cause: io::Error) -> GameStoreError {
        GameStoreError::Save { directory: self.directory.clone(), cause }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::game::ChessGame;
    use crate::chess::play::record::PhotoFile;

    #[test]
    fn saved_game_reloads_with_its_photo_and_unused_photos_are_deleted() {
        let directory = tempfile::tempdir().unwrap();
        let game = ChessGame::from_san("e4 e5 Nf3 Nf6 Be2 Be7 O-O");
        for file in ["first", "second"] {
            let mut store = GameStore::new(directory.path().into());
            store.load().unwrap();
            let empty = Some(PhotoFile::new(file.as_bytes()));
            store.save(&GameRecord { game: game.clone(), empty, ..GameRecord::default() }).unwrap();
        }
        let record = GameStore::new(directory.path().into()).load().unwrap();
        assert_eq!(record.game.moves(), game.moves());
        assert_eq!(&*record.empty.unwrap().file, b"second");
        assert_eq!(directory.path().join("photos").read_dir().unwrap().count(), 1);
        assert_eq!(directory.path().read_dir().unwrap().count(), 2);
    }

    /// Users have files in this format, so this fixture must never change.
    #[test]
    fn version_1_file_round_trips() {
        let stored = serde_json::json!({
            "version": 1, "revision": 9, "begun": [2026, 1, 31],
            "opponent": {"plays_white": false, "level": 3},
            "moves": ["e2e4", "c7c5", "g1f3"], "doubtful": [1], "promotion": null, "reply": "d7d6",
            "outcome": "white_wins", "empty": 11,
            "start": {"photo": 12, "corners": [[0.5, 9.0], [9.0, 9.0], [9.0, 0.0], [0.0, 0.0]], "ply": 0},
            "latest": {"photo": 13, "corners": [[1.0, 9.0], [9.0, 9.0], [9.0, 0.0], [0.0, 0.0]], "ply": 3},
        });
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("game.json"), stored.to_string()).unwrap();
        let content = GameStore::new(directory.path().into()).load().unwrap();
        assert!(content.to_pgn().ends_with("1. e4 c5 {doubtful} 2. Nf3 1-0\n"));
        assert_eq!(serde_json::json!(Versioned { version: 1, content }), stored);
    }

    #[test]
    fn unreadable_game_file_is_preserved() {
        let directory = tempfile::tempdir().unwrap();
        let read = |name: &str| fs::read_to_string(directory.path().join(name)).unwrap();
        let files = [
            (r#"{"version": 2, "anything": []}"#, "newer Railbird"),
            (r#"{"version": 1, "revision": 3, "moves": ["e2e5"]}"#, "not a legal move"),
            (r#"{"version": 1, "revi"#, "EOF"),
        ];
        for (number, (text, cause)) in (1..).zip(files) {
            fs::write(directory.path().join("game.json"), text).unwrap();
            let mut store = GameStore::new(directory.path().into());
            assert!(store.load().unwrap_err().to_string().contains(cause), "{text}");
            assert_eq!(read("game.json"), text);
            store.save(&GameRecord::default()).unwrap();
            assert_eq!(read(&format!("game-aside-{number}.json")), text);
        }
    }
}
