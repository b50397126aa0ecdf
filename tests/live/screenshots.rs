//! Screenshots of tables on the hero's turn, each with the JSON that the HUD must report.

use std::sync::LazyLock;

use image::{Rgba, RgbaImage};
use railbird::demo::{Game, Step};
use railbird::{Field, Frame};
use serde_json::{Value, json};

pub struct Screenshot {
    pub image: RgbaImage,
    pub expected: Value,
}

/// Returns screenshots of three different hands at the practice table.
pub fn get_practice_screenshots() -> &'static [Screenshot] {
    static SCREENSHOTS: LazyLock<Vec<Screenshot>> =
        LazyLock::new(|| render_practice_screenshots(960, 720));
    &SCREENSHOTS
}

pub fn render_practice_screenshots(width: u32, height: u32) -> Vec<Screenshot> {
    let mut steps = Game::new(1).filter(|step| step.table.hero_turn == Field::Read(true));
    let mut next_hand = 0;
    let mut render_next_hand = |card_count: usize| {
        let count_board_cards = |step: &Step| step.table.board.as_ref().read().map(Vec::len);
        let step = steps
            .find(|step| step.hand >= next_hand && count_board_cards(step) == Some(card_count))
            .unwrap();
        next_hand = step.hand + 1;
        let table = &step.table;
        let seats = table.seats.iter().map(|seat| json!({"state": seat.state.read()}));
        let expected = json!({
            "seats": Vec::from_iter(seats),
            "hero_turn": true,
            "hero_cards": table.hero_cards().read(),
            "board": table.board.as_ref().read(),
            "pot": table.pot.read(),
            "to_call": table.to_call().read(),
        });
        Screenshot { image: convert_to_rgba(&step.render_frame(width, height).unwrap()), expected }
    };
    vec![render_next_hand(3), render_next_hand(0), render_next_hand(4)]
}

fn convert_to_rgba(frame: &Frame) -> RgbaImage {
    let bytes = desktop::get_bgrx_bytes(frame).to_vec();
    let mut image = RgbaImage::from_raw(frame.width(), frame.height(), bytes).unwrap();
    image.pixels_mut().for_each(|Rgba(pixel)| pixel.swap(0, 2));
    image
}

/// Loads real screenshots in both skins, with their labels, from the directory `corpus`.
pub fn load_corpus_screenshots(corpus: &std::path::Path) -> Vec<Screenshot> {
    let load_screenshot = |(set, file): (&str, &str)| {
        let directory = corpus.join("poker").join(set);
        let labels = std::fs::read(directory.join("labels.json")).unwrap();
        let mut expected = serde_json::from_slice::<Value>(&labels).unwrap()["frames"][file].take();
        expected.as_object_mut().unwrap().remove("note");
        Screenshot { image: convert_to_rgba(&Frame::open(directory.join(file)).unwrap()), expected }
    };
    [("flat", "flat-22.png"), ("default-usd", "mac-19.png"), ("flat", "flat-12.png")]
        .map(load_screenshot)
        .into()
}
