//! The colours, font and shapes of the practice table. Colours are `0xRRGGBB`.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::seating::Ring;
use drawing::{Point, Typeface};

const WHITE: u32 = 0xffffff;
const BLACK: u32 = 0x000000;

/// How the practice table is drawn. The default imitates the flat skin, which has a built-in profile.
#[derive(Clone, Debug)]
pub struct DemoTheme {
    seats: usize,
    pub(super) backdrop: u32,
    /// The seed of a scene that is drawn over the backdrop colour.
    pub(super) backdrop_seed: Option<u64>,
    pub(super) felt: Felt,
    pub(super) plates: Plates,
    pub(super) font: Typeface,
    pub(super) deck: Deck,
    /// The border and the middle of a card's back.
    pub(super) backs: [u32; 2],
    /// The pill behind a bet or the pot, and its text.
    pub(super) labels: [u32; 2],
    /// An action button and its caption.
    pub(super) buttons: [u32; 2],
    /// The dealer button.
    pub(super) disc: u32,
    /// `None` for the seat positions of the flat skin.
    pub(super) ring: Option<Ring>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Felt {
    pub size: Point,
    /// The radius of its corners; `None` for an oval.
    pub radius: Option<f32>,
    pub colour: u32,
    pub rim: u32,
    pub rim_width: f32,
    /// The colour of the text in its centre.
    pub print: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plates {
    pub width: f32,
    pub radius: f32,
    pub has_avatar: bool,
    pub in_hand: PlateColours,
    pub folded: PlateColours,
    pub acting: PlateColours,
    /// The word, such as "Call", that replaces the name for a moment.
    pub action_word: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PlateColours {
    pub rim: u32,
    pub face: u32,
    pub name: u32,
    pub stack: u32,
}

/// The colours are in the order of [`poker::Suit`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Deck {
    pub faces: [u32; 4],
    pub inks: [u32; 4],
    pub font: Typeface,
    /// Whether a board card has its rank over its suit in the corner, instead of a large rank below.
    pub has_corner_index: bool,
}

impl Default for DemoTheme {
    fn default() -> Self {
        let in_hand = PlateColours { rim: 0xc6c7cd, face: 0x2c2c31, name: WHITE, stack: 0xf4f8d4 };
        Self {
            seats: 6,
            backdrop: 0x2c3038,
            backdrop_seed: None,
            felt: Felt {
                size: Point::new(868.0, 454.0),
                radius: None,
                colour: 0x1a6930,
                rim: 0xcbcdce,
                rim_width: 4.5,
                print: 0x3c8250,
            },
            plates: Plates {
                width: 196.0,
                radius: 28.5,
                has_avatar: true,
                in_hand,
                folded: PlateColours {
                    rim: 0x86898b,
                    face: 0x24252a,
                    name: 0x88898c,
                    stack: 0x8d917e,
                },
                acting: PlateColours { rim: 0xeeeeee, face: 0x86878a, ..in_hand },
                action_word: 0x6fc3ee,
            },
            font: Typeface::OpenSans,
            deck: Deck {
                faces: [0x8c8884, 0x11a37b, 0xee6248, 0x7b96c5],
                inks: [WHITE; 4],
                font: Typeface::RobotoSlab,
                has_corner_index: false,
            },
            backs: [0x747880, 0x62646b],
            labels: [0x24262f, WHITE],
            buttons: [0xd5d6d9, 0x38383c],
            disc: 0xcecbcd,
            ring: None,
        }
    }
}

impl DemoTheme {
    /// Generates a theme that no built-in profile describes. The same seed gives the same theme.
    pub fn random(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let seats = rng.random_range(2..=10);
        let ring = Ring {
            half_width: rng.random_range(415.0..438.0),
            top: rng.random_range(-230.0..-215.0),
            bottom: rng.random_range(235.0..275.0),
            squareness: rng.random_range(2.0..3.0),
        };
        let back = generate_colour(rng, 0.5..0.9, 0.5..0.8);
        Self {
            seats,
            backdrop: generate_colour(rng, 0.1..0.7, 0.12..0.6),
            backdrop_seed: rng.random_bool(0.75).then_some(seed),
            felt: Felt::random(rng),
            plates: Plates::random(rng, seats),
            font: choose_typeface(rng),
            deck: Deck::random(rng),
            backs: [interpolate_colour(back, WHITE, rng.random_range(0.2..0.9)), back],
            labels: [
                generate_colour(rng, 0.0..0.6, 0.05..0.2),
                generate_colour(rng, 0.0..0.3, 0.95..1.0),
            ],
            buttons: match rng.random_bool(0.7) {
                true => [generate_colour(rng, 0.6..0.9, 0.4..0.62), WHITE],
                false => [generate_colour(rng, 0.0..0.4, 0.8..0.95), 0x202024],
            },
            disc: if rng.random_bool(0.5) { 0xf2f2f0 } else { 0xf0cf56 },
            ring: Some(ring),
        }
    }

    /// The theme's default seat count. A table of any other size can be drawn too.
    pub fn seats(&self) -> usize {
        self.seats
    }
}

impl Felt {
    fn random(rng: &mut impl Rng) -> Self {
        let cloth = generate_colour(rng, 0.35..0.9, 0.25..0.6);
        Self {
            size: Point::new(rng.random_range(840.0..920.0), rng.random_range(430.0..480.0)),
            radius: rng.random_bool(0.6).then(|| rng.random_range(130.0..240.0)),
            colour: cloth,
            rim: generate_colour(rng, 0.0..0.7, 0.1..0.6),
            rim_width: rng.random_range(3.0..26.0),
            print: interpolate_colour(cloth, WHITE, 0.12),
        }
    }
}

impl Plates {
    fn random(rng: &mut impl Rng, seats: usize) -> Self {
        /// The largest seat count that leaves room for avatars.
        const MAX_SEATS_WITH_AVATARS: usize = 8;
        let is_light = rng.random_bool(0.4);
        let (face, text) = match is_light {
            true => (generate_colour(rng, 0.0..0.25, 0.85..1.0), 0.05..0.25),
            false => (generate_colour(rng, 0.0..0.7, 0.08..0.3), 0.92..1.0),
        };
        let in_hand = PlateColours {
            rim: generate_colour(rng, 0.0..0.6, 0.4..0.9),
            face,
            name: generate_colour(rng, 0.0..0.1, text.clone()),
            stack: generate_colour(rng, 0.0..0.45, text),
        };
        let dimming = rng.random_range(0.35..0.48);
        let dim = |rgb| interpolate_colour(rgb, BLACK, dimming);
        let has_avatar = seats <= MAX_SEATS_WITH_AVATARS && rng.random_bool(0.5);
        Self {
            width: if has_avatar { 196.0 } else { rng.random_range(140.0..170.0) },
            radius: rng.random_range(3.0..28.5),
            has_avatar,
            in_hand,
            folded: PlateColours {
                rim: dim(in_hand.rim),
                face: dim(face),
                name: dim(in_hand.name),
                stack: dim(in_hand.stack),
            },
            acting: PlateColours {
                rim: 0xffd75e,
                face: interpolate_colour(face, WHITE, 0.12),
                ..in_hand
            },
            action_word: if is_light { 0x14508c } else { 0x6fc3ee },
        }
    }
}

impl Deck {
    fn random(rng: &mut impl Rng) -> Self {
        const TWO_COLOURS: [u32; 4] = [0x141414, 0x141414, 0xc81820, 0xc81820];
        const FOUR_COLOURS: [u32; 4] = [0x141414, 0x14842c, 0xc81820, 0x1848c8];
        const SOLID: [u32; 4] = [0x54565a, 0x2c9440, 0xc03430, 0x3060c0];
        let paper = [generate_colour(rng, 0.0..0.05, 0.94..1.0); 4];
        let (faces, inks) = match rng.random_range(0..3) {
            0 => (paper, TWO_COLOURS),
            1 => (paper, FOUR_COLOURS),
            _ => (SOLID, [WHITE; 4]),
        };
        // The J of Open Sans descends below the baseline, into the suit.
        let font = match choose_typeface(rng) {
            Typeface::OpenSans => Typeface::InterSemiBold,
            font => font,
        };
        Self { faces, inks, font, has_corner_index: true }
    }
}

fn choose_typeface(rng: &mut impl Rng) -> Typeface {
    use Typeface::{InterMedium, InterSemiBold, OpenSans, RobotoSlab};
    [InterMedium, InterSemiBold, OpenSans, RobotoSlab][rng.random_range(0..4)]
}

/// Generates a colour of any hue. `saturation` and `value` are within 0..=1.
pub(super) fn generate_colour(
    rng: &mut impl Rng,
    saturation: Range<f32>,
    value: Range<f32>,
) -> u32 {
    let hue: f32 = rng.random_range(0.0..6.0);
    let (saturation, value) = (rng.random_range(saturation), rng.random_range(value));
    let [red, green, blue] = [5.0, 3.0, 1.0].map(|offset| {
        let sector: f32 = (offset + hue) % 6.0;
        (255.0 * value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))) as u8
    });
    u32::from_be_bytes([0, red, green, blue])
}

/// Interpolates linearly from `from` to `to` by `fraction`.
pub(super) fn interpolate_colour(from: u32, to: u32, fraction: f32) -> u32 {
    let (from, to) = (from.to_be_bytes().map(f32::from), to.to_be_bytes().map(f32::from));
    u32::from_be_bytes(std::array::from_fn(|channel| {
        (from[channel] + (to[channel] - from[channel]) * fraction) as u8
    }))
}
