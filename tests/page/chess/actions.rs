//! Browser actions and waits for the chess tab.

use std::fs;

use serde_json::json;

use crate::browser::Browser;
use testkit::retry_until_ok;

impl Browser {
    pub(super) fn tap_squares(&self, squares: [&str; 2]) {
        squares.iter().for_each(|square| self.click(&format!(".square[name={square}]")));
    }

    pub(super) fn upload_bytes(&self, container: &str, photo: &[u8]) {
        let file = tempfile::Builder::new().suffix(".bmp").tempfile_in(&self.directory).unwrap();
        let path = file.keep().unwrap().1;
        fs::write(&path, photo).unwrap();
        self.upload_photo(container, &path);
    }

    #[track_caller]
    pub(super) fn wait_for_moves(&self, expected: &str) {
        retry_until_ok("the move list", || match self.get_texts("#chess-moves button").join(" ") {
            listed if listed == expected => Ok(()),
            listed => Err(format!("the moves are {listed}; {:?}", self.get_texts(".message"))),
        });
    }

    /// Waits until the label of White's side is in the lower or else the upper half of the photo.
    #[track_caller]
    pub(super) fn wait_for_white(&self, is_below: bool) {
        let body = "const label = document.querySelector('#chess-photo text');
            return label && label.getAttribute('y') > label.ownerSVGElement.viewBox.baseVal.height / 2";
        retry_until_ok("the label of White's side", || match self.run_script(body, json!([])) {
            found if found == is_below => Ok(()),
            _ => Err(format!("White is not marked there; {:?}", self.get_texts(".message"))),
        });
    }

    /// Waits for a message with `text`, which must be on screen together with the headline and the
    /// `next` control.
    #[track_caller]
    pub(super) fn wait_for_message(&self, text: &str, next: &str) {
        self.wait_for("#chess-messages", text);
        self.wait_until_in_view(&["#chess-headline", "#chess-messages .message", next]);
    }

    #[track_caller]
    pub(super) fn wait_for_no_message(&self) {
        retry_until_ok("the messages to disappear", || {
            match self.get_texts("#chess-messages .message") {
                texts if texts.is_empty() => Ok(()),
                texts => Err(format!("the messages are {texts:?}")),
            }
        });
    }

    /// Clicks `link`, and returns the downloaded PGN.
    #[track_caller]
    pub(super) fn download_pgn(&self, link: &str) -> String {
        self.click(link);
        retry_until_ok("the download", || {
            let mut files =
                self.directory.path().read_dir().unwrap().map(|file| file.unwrap().path());
            let path =
                files.find(|path| path.extension().is_some_and(|extension| extension == "pgn"));
            let path = path.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0));
            let path = path.ok_or("nothing was downloaded")?;
            let pgn = fs::read_to_string(&path).unwrap();
            fs::remove_file(path).unwrap();
            Ok::<_, &str>(pgn)
        })
    }
}
