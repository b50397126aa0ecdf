//! Reads one line of text in any common font, with a small neural network.
//!
//! `training/README.md` describes the model and the crops that it expects.

use std::sync::OnceLock;

use image::imageops::{self, FilterType};
use image::{GrayImage, ImageBuffer, Luma};
use opencv::core::StsBadArg;

use crate::network::{Network, to_inference_error};
use crate::spellings::{BLANK, LineScores};
use crate::{Error, Plane, Result};

const MODEL: &[u8] = include_bytes!("../models/text_recogniser.onnx");
/// The characters of the classes after [`BLANK`].
const ALPHABET: &str = include_str!("../models/alphabet.txt");

// These four must match training/synthesis/lines.py and training/networks/text.py.
const HEIGHT: usize = 24;
const WIDTH_STEP: usize = 4;
const FRAME_WIDTH: usize = 2;
/// In grey levels. It keeps the noise of a uniform image from being amplified to full contrast.
const MIN_DEVIATION: f32 = 4.0;

/// About 400 characters. It bounds the memory that a very wide image needs after scaling.
const MAX_WIDTH: usize = 4096;

/// One character of a line. Spaces are characters, and U+FFFD stands for partly occluded ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    pub value: char,
    /// From 0 to 1. It is also low when a character next to this one may have been missed.
    pub probability: f32,
    /// Its centre, in the image's pixels.
    pub x: f32,
}

/// The loaded text recognition model.
pub struct Recogniser {
    network: Network,
    alphabet: Vec<char>,
}

impl Recogniser {
    /// Returns the process-wide instance. The first call loads the embedded model.
    pub fn shared() -> Result<&'static Self> {
        static SHARED: OnceLock<Recogniser> = OnceLock::new();
        match SHARED.get() {
            Some(recogniser) => Ok(recogniser),
            None => Self::new().map(|recogniser| SHARED.get_or_init(|| recogniser)),
        }
    }

    fn new() -> Result<Self> {
        let alphabet = ALPHABET.trim_end_matches('\n').chars().collect();
        Ok(Self { network: Network::load(MODEL)?, alphabet })
    }

    /// Reads bright text on a darker background from row-major grey pixels of any scale and contrast.
    /// Capitals should take 45 to 75% of `height`. An image without text gives no characters.
    ///
    /// Fails if `pixels.len()` is not `width * height`, or if `width` exceeds 170 times `height`.
    pub fn recognise_text(
        &self,
        pixels: &[u8],
        width: usize,
        height: usize,
    ) -> Result<Vec<Character>> {
        Ok(self.run_network(pixels, width, height)?.1)
    }

    /// Reads a line, and also returns the scores that give the likelihood of any other spelling.
    pub fn score_line(&self, line: &Plane) -> Result<(LineScores<'_>, Vec<Character>)> {
        self.run_network(line.pixels(), line.width(), line.height())
    }

    /// Whether `character` is in the alphabet.
    pub fn is_in_alphabet(character: char) -> bool {
        character != '\n' && ALPHABET.contains(character)
    }

    fn run_network(
        &self,
        pixels: &[u8],
        width: usize,
        height: usize,
    ) -> Result<(LineScores<'_>, Vec<Character>)> {
        let to_error = |cause: String| {
            Error::new(StsBadArg, format!("invalid line of {width}x{height} pixels: {cause}"))
        };
        if width.checked_mul(height) != Some(pixels.len()) {
            return Err(to_error(format!("the buffer has {} bytes", pixels.len())));
        }
        if pixels.is_empty() {
            return Ok((LineScores::new(Vec::new(), &self.alphabet), Vec::new()));
        }
        let line = scale_line(pixels, width, height)
            .ok_or_else(|| to_error(format!("its scaled width exceeds {MAX_WIDTH}")))?;
        let input = normalise_line(&line);
        let ([_, class_count], probabilities) =
            self.network.run([1, HEIGHT, input.len() / HEIGHT], input)?;
        if class_count != self.alphabet.len() + 1 {
            let cause = format!("{class_count} classes for {} characters", self.alphabet.len());
            return Err(to_inference_error(cause));
        }
        let frame_width = FRAME_WIDTH as f32 * width as f32 / line.width() as f32;
        let scores = LineScores::new(probabilities, &self.alphabet);
        let mut characters = decode_greedily(&scores.frames().collect::<Vec<_>>(), &self.alphabet);
        for character in &mut characters {
            character.x = (character.x * frame_width).min(width as f32);
        }
        Ok((scores, characters))
    }
}

/// Scales the image to [`HEIGHT`]. Returns `None` if its width would exceed [`MAX_WIDTH`].
fn scale_line(pixels: &[u8], width: usize, height: usize) -> Option<GrayImage> {
    let new_width = (width as f64 * HEIGHT as f64 / height as f64).round().max(1.0);
    let (width, height) = (width.try_into().ok()?, height.try_into().ok()?);
    let image = ImageBuffer::<Luma<u8>, _>::from_raw(width, height, pixels)?;
    (new_width <= MAX_WIDTH as f64)
        .then(|| imageops::resize(&image, new_width as u32, HEIGHT as u32, FilterType::Triangle))
}

/// Returns levels with mean 0 and deviation 1, with the last column repeated up to a multiple of [`WIDTH_STEP`].
fn normalise_line(line: &GrayImage) -> Vec<f32> {
    let width = line.width() as usize;
    let padded = width.next_multiple_of(WIDTH_STEP);
    let levels: Vec<f32> = line
        .chunks_exact(width)
        .flat_map(|row| (0..padded).map(move |x| f32::from(row[x.min(width - 1)])))
        .collect();
    let count = levels.len() as f32;
    let mean = levels.iter().sum::<f32>() / count;
    let variance = levels.iter().map(|level| (level - mean).powi(2)).sum::<f32>() / count;
    let deviation = variance.sqrt().max(MIN_DEVIATION);
    levels.iter().map(|level| (level - mean) / deviation).collect()
}

/// Greedy CTC decoding: a run of frames with the same best class is one character. `x` is in frames.
fn decode_greedily(frames: &[&[f32]], alphabet: &[char]) -> Vec<Character> {
    let best: Vec<usize> = frames
        .iter()
        .map(|frame| (0..frame.len()).max_by(|&left, &right| frame[left].total_cmp(&frame[right])))
        .map(|class| class.unwrap_or(BLANK))
        .collect();
    let mut end = 0;
    let runs: Vec<_> = best
        .chunk_by(|left, right| left == right)
        .map(|run| {
            end += run.len();
            (run[0], end - run.len()..end)
        })
        .filter(|(class, _)| *class != BLANK)
        .collect();
    // The probability that no character lies between the runs `next - 1` and `next`.
    let score_gap = |next: usize| {
        let (before, after) = (next.checked_sub(1).map(|index| &runs[index]), runs.get(next));
        let start = before.map_or(0, |(_, run)| run.end);
        let end = after.map_or(frames.len(), |(_, run)| run.start);
        let mut expected: Vec<usize> = before.into_iter().chain(after).map(|run| run.0).collect();
        expected.push(BLANK);
        expected.dedup();
        let sum_expected = |frame: &&[f32]| expected.iter().map(|&class| frame[class]).sum();
        frames[start..end].iter().map(sum_expected).fold(1.0, f32::min)
    };
    let characters = runs.iter().enumerate().map(|(index, (class, run))| {
        let peak = frames[run.clone()].iter().map(|frame| frame[*class]).fold(0.0, f32::max);
        Character {
            value: alphabet[class - 1],
            probability: peak.min(score_gap(index)).min(score_gap(index + 1)),
            x: (run.start + run.end) as f32 / 2.0,
        }
    });
    characters.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Point, Rect};
    use drawing::{Canvas, Fonts, PaintColour, TextStyle, Typeface};

    /// Draws a line with margins of half an em, calls `overlay` to draw over it, and reads it.
    fn read_line(
        text: &str,
        face: Typeface,
        em: f32,
        overlay: impl Fn(&mut Canvas),
    ) -> Vec<Character> {
        let (fonts, style) =
            (Fonts::new(), TextStyle::new(face, em, PaintColour::from_hex(0xd0d0d0)));
        let (width, height) = ((fonts.measure_width(text, style) + em) as u32, (1.25 * em) as u32);
        let mut canvas = Canvas::new(&fonts, (width, height), 1.0).unwrap();
        canvas.clear(PaintColour::from_hex(0x303030));
        canvas.draw_text(text, Point::new(em / 2.0, (0.95 * em).round()), style);
        overlay(&mut canvas);
        let grey: Vec<u8> = canvas.into_pixmap().pixels().iter().map(|pixel| pixel.red()).collect();
        Recogniser::new().unwrap().recognise_text(&grey, width as usize, height as usize).unwrap()
    }

    fn join_characters(characters: &[Character]) -> String {
        characters.iter().map(|character| character.value).collect()
    }

    #[test]
    fn reads_amounts_ranks_and_words_at_any_size() {
        for line in ["1,550", "1.550", "€12,50", "Pot: $0.25", "98.5 BB", "10", "Q", "Fold"] {
            for face in [Typeface::OpenSans, Typeface::InterSemiBold, Typeface::RobotoSlab] {
                for em in [14.0, 48.0] {
                    assert_eq!(
                        join_characters(&read_line(line, face, em, |_| ())),
                        line,
                        "{face:?} at {em}"
                    );
                }
            }
        }
    }

    #[test]
    fn character_positions_are_in_image_pixels() {
        let (face, em) = (Typeface::OpenSans, 40.0);
        let advance = Fonts::new().measure_width("0", TextStyle::new(face, em, PaintColour::WHITE));
        let characters = read_line("2748", face, em, |_| ());
        assert_eq!(join_characters(&characters), "2748");
        for (index, character) in characters.iter().enumerate() {
            let centre = em / 2.0 + (index as f32 + 0.5) * advance;
            assert!((character.x - centre).abs() < advance / 4.0, "{character:?}");
            assert!(character.probability > 0.9, "{character:?}");
        }
    }

    #[test]
    fn does_not_guess_a_half_occluded_digit() {
        let occlude = |canvas: &mut Canvas| {
            canvas.fill_rounded_rect(
                Rect::new(77.0, 0.0, 120.0, 50.0),
                0.0,
                PaintColour::from_hex(0x606060),
            );
        };
        assert_eq!(
            join_characters(&read_line("258", Typeface::OpenSans, 40.0, occlude)),
            "25\u{fffd}"
        );
    }

    #[test]
    fn an_uncertain_character_lowers_the_probability_of_its_neighbours() {
        let (one, faint_point, blank) = ([0.0, 1.0, 0.0], [0.6, 0.0, 0.4], [1.0, 0.0, 0.0]);
        let actual = decode_greedily(&[&one, &one, &faint_point, &one, &blank, &one], &['1', '.']);
        let actual: Vec<_> = actual
            .iter()
            .map(|character| (character.value, character.probability, character.x))
            .collect();
        assert_eq!(actual, [('1', 0.6, 1.0), ('1', 0.6, 3.5), ('1', 1.0, 5.5)]);
    }

    #[test]
    fn uniform_images_are_empty_and_impossible_sizes_are_errors() {
        let recogniser = Recogniser::new().unwrap();
        for (width, height) in [(0, 0), (0, 9), (9, 0), (1, 1), (1, 5000), (170, 1), (900, 700)] {
            let actual = recogniser.recognise_text(&vec![90; width * height], width, height);
            assert_eq!(actual.unwrap(), [], "{width}x{height}");
        }
        for (width, height) in [(10, 10), (usize::MAX, 2), (1000, 1)] {
            assert!(
                recogniser.recognise_text(&[0; 1000], width, height).is_err(),
                "{width}x{height}"
            );
        }
    }

    #[test]
    fn can_be_shared_between_threads() {
        fn assert_send_and_sync<T: Send + Sync>() {}
        assert_send_and_sync::<Recogniser>();
    }
}
