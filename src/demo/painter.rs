//! Renders a step in a theme.
//!
//! Its units are the pixels of a 1090x900 window, counted from the centre of the felt. The action
//! buttons alone are counted from the window's bottom right corner.

use tiny_skia::Pixmap;

use super::backdrop;
use super::seating::SeatLayout;
use super::step::Step;
use super::theme::DemoTheme;
use drawing::{Align, Canvas, Fonts, PaintColour, TextStyle, Typeface};
use overlay::{format_rank, suits};
use poker::{Amount, Card, Field, Rank, Seat, SeatState};
use vision::{Frame, FrameError, Point, Rect};

/// The smallest window that holds the whole table.
const MIN_EXTENT: Point = Point::new(1090.0, 754.0);
const CARD: Rect = Rect::new(0.0, 0.0, 68.0, 96.0);
const AMOUNT_SIZE: f32 = 16.0;

impl Step {
    /// Renders the step as a window of `width` by `height` shows it, in the default theme.
    pub fn render_frame(&self, width: u32, height: u32) -> Result<Frame, FrameError> {
        self.render_themed_frame(&DemoTheme::default(), width, height)
    }

    /// Renders the step in `theme`.
    pub fn render_themed_frame(
        &self,
        theme: &DemoTheme,
        width: u32,
        height: u32,
    ) -> Result<Frame, FrameError> {
        Frame::from_rgba(width, height, self.render_themed_image(theme, width, height).into_raw())
    }

    /// Like [`Self::render_frame`], as an RGBA image. It is empty if the size cannot be drawn.
    pub fn render_image(&self, width: u32, height: u32) -> image::RgbaImage {
        self.render_themed_image(&DemoTheme::default(), width, height)
    }

    /// Renders the step in `theme`, as an RGBA image.
    pub fn render_themed_image(
        &self,
        theme: &DemoTheme,
        width: u32,
        height: u32,
    ) -> image::RgbaImage {
        paint_step(self, theme, (width, height))
            .and_then(|pixmap| image::RgbaImage::from_raw(width, height, pixmap.take()))
            .unwrap_or_default()
    }
}

/// Returns `None` if `size` is empty or too large to allocate.
pub(super) fn paint_step(step: &Step, theme: &DemoTheme, size: (u32, u32)) -> Option<Pixmap> {
    let fonts = Fonts::new();
    let corner = Point::new(size.0 as f32, size.1 as f32);
    let zoom = (corner.x / MIN_EXTENT.x).min(corner.y / MIN_EXTENT.y);
    let mut painter = Painter { canvas: Canvas::new(&fonts, size, zoom)?, theme, step };
    painter.draw_backdrop(corner * (1.0 / zoom));
    painter.canvas.origin = corner * 0.5 - Point::new(0.0, 51.0 * zoom);
    painter.draw_felt();
    painter.draw_board_and_pot();
    painter.draw_seats();
    painter.canvas.origin = corner;
    painter.draw_action_buttons();
    Some(painter.canvas.into_pixmap())
}

struct Painter<'a> {
    canvas: Canvas<'a>,
    theme: &'a DemoTheme,
    step: &'a Step,
}

impl Painter<'_> {
    fn create_text_style(&self, size: f32, rgb: u32) -> TextStyle {
        TextStyle::new(self.theme.font, size, PaintColour::from_hex(rgb)).with_align(Align::Centre)
    }

    /// Draws centred text in the theme's font.
    fn draw_text(&mut self, text: &str, position: Point, size: f32, rgb: u32) {
        self.canvas.draw_text(text, position, self.create_text_style(size, rgb));
    }

    fn draw_rimmed_oval(&mut self, rect: Rect, width: f32, [rim, face]: [u32; 2]) {
        self.canvas.fill_oval(rect, PaintColour::from_hex(rim));
        self.canvas.fill_oval(rect.inflate(-width, -width), PaintColour::from_hex(face));
    }

    fn draw_rimmed_box(&mut self, rect: Rect, radius: f32, width: f32, [rim, face]: [u32; 2]) {
        self.canvas.fill_rounded_rect(rect, radius, PaintColour::from_hex(rim));
        self.canvas.fill_rounded_rect(
            rect.inflate(-width, -width),
            radius - width,
            PaintColour::from_hex(face),
        );
    }

    fn draw_backdrop(&mut self, corner: Point) {
        self.canvas.clear(PaintColour::from_hex(self.theme.backdrop));
        if let Some(seed) = self.theme.backdrop_seed {
            backdrop::draw_backdrop(&mut self.canvas, corner, self.theme.backdrop, seed);
        }
        let style = self.create_text_style(20.0, 0xc6c7cd).with_align(Align::Left);
        self.canvas.draw_text("Practice table", Point::new(16.0, 32.0), style);
    }

    fn draw_felt(&mut self) {
        let felt = self.theme.felt;
        let outline = Rect::from_centre(Point::default(), felt.size.x, felt.size.y);
        match felt.radius {
            Some(radius) => {
                self.draw_rimmed_box(outline, radius, felt.rim_width, [felt.rim, felt.colour])
            }
            None => self.draw_rimmed_oval(outline, felt.rim_width, [felt.rim, felt.colour]),
        }
    }

    fn draw_board_and_pot(&mut self) {
        let table = &self.step.table;
        let board = table.board.clone().read().unwrap_or_default();
        if board.is_empty() {
            let style = self.create_text_style(30.0, self.theme.felt.print).with_tracking(0.12);
            self.canvas.draw_text("PRACTICE TABLE", Point::new(0.0, -22.0), style);
        }
        for (index, card) in board.into_iter().enumerate() {
            self.draw_board_card(card, Point::new(-180.0 + 72.3 * index as f32, -80.0));
        }
        let Some(pot) = table.pot.read().flatten() else { return };
        self.draw_label(&format!("Pot: {pot}"), Point::new(0.0, -94.0));
        let pile = pot.saturating_sub(table.seats.iter().filter_map(|seat| seat.bet.read()).sum());
        if pile > Amount::ZERO {
            self.draw_chip(Point::new(0.0, 27.5));
            self.draw_label(&pile.to_string(), Point::new(0.0, 54.5));
        }
    }

    fn draw_board_card(&mut self, card: Card, corner: Point) {
        if self.theme.deck.has_corner_index {
            self.draw_indexed_card(card, corner);
            self.draw_suit(
                card,
                Rect::from_centre(Point::new(44.0, 71.0), 33.0, 35.0).translate(corner),
            );
        } else {
            let suit = Rect::from_centre(Point::new(17.5, 20.0), 27.0, 29.0);
            self.draw_face_up_card(card, corner, suit, (Point::new(42.0, 90.0), 74.0));
        }
    }

    /// Draws a card with its rank over its suit in the top left corner.
    fn draw_indexed_card(&mut self, card: Card, corner: Point) {
        let suit = Rect::from_centre(Point::new(15.5, 45.0), 15.0, 16.0);
        // A little smaller in a random deck, whose font may be wider.
        let size = if self.theme.deck.has_corner_index { 34.0 } else { 38.0 };
        self.draw_face_up_card(card, corner, suit, (Point::new(15.5, 33.0), size));
    }

    /// `suit` and the rank's baseline are relative to the card's `corner`.
    fn draw_face_up_card(
        &mut self,
        card: Card,
        corner: Point,
        suit: Rect,
        (rank, size): (Point, f32),
    ) {
        let deck = self.theme.deck;
        self.canvas.fill_rounded_rect(
            CARD.translate(corner),
            9.0,
            PaintColour::from_hex(deck.faces[card.suit as usize]),
        );
        self.draw_suit(card, suit.translate(corner));
        let (rank, size, stretch) = match card.rank {
            // Two digits move towards the card's middle.
            Rank::Ten => {
                (rank + Point::new((0.03 * size).copysign(34.0 - rank.x), 0.0), size, 0.66)
            }
            // The tail of the Q must stay on the card.
            Rank::Queen => (rank - Point::new(0.0, 0.1 * size), 0.86 * size, 0.88),
            _ => (rank, size, 0.78),
        };
        let style =
            TextStyle::new(deck.font, size, PaintColour::from_hex(deck.inks[card.suit as usize]));
        let style = style.with_align(Align::Centre).with_stretch(stretch);
        self.canvas.draw_text(&format_rank(card.rank), corner + rank, style);
    }

    fn draw_suit(&mut self, card: Card, rect: Rect) {
        let ink = PaintColour::from_hex(self.theme.deck.inks[card.suit as usize]);
        self.canvas.fill_shape(suits::build_path(card.suit), rect, ink);
    }

    fn draw_seats(&mut self) {
        let table = &self.step.table;
        let count = table.seats.len();
        let seat_layouts = match self.theme.ring {
            Some(ring) => ring.lay_out_seats(count),
            None => (0..count).map(|index| SeatLayout::from_flat_skin(index, count)).collect(),
        };
        for (index, (seat, seat_layout)) in table.seats.iter().zip(seat_layouts).enumerate() {
            self.draw_hole_cards(seat, seat_layout.plate);
            self.draw_plate(index, seat_layout);
            if let Some(amount) = seat.bet.read().filter(|&bet| bet > Amount::ZERO) {
                self.draw_bet(amount, seat_layout);
            }
            if table.dealer == Field::Read(Some(index)) {
                self.draw_dealer_button(seat_layout.button);
            }
        }
    }

    fn draw_dealer_button(&mut self, centre: Point) {
        self.canvas.fill_oval(
            Rect::from_centre(centre, 35.0, 27.0),
            PaintColour::from_hex(self.theme.disc),
        );
        let style = TextStyle::new(Typeface::InterSemiBold, 13.0, PaintColour::from_hex(0x38383c));
        let style = style.with_stretch(1.4).with_align(Align::Centre);
        self.canvas.draw_text("D", centre + Point::new(0.5, 4.0), style);
    }

    /// The plate is drawn later, and hides the cards' lower part.
    fn draw_hole_cards(&mut self, seat: &Seat, plate: Point) {
        if let Field::Read(Some(cards)) = seat.cards {
            for (card, left) in cards.into_iter().zip([-70.0, 1.0]) {
                self.draw_indexed_card(card, plate + Point::new(left, -90.0));
            }
        } else if seat.state == Field::Read(SeatState::InHand) {
            let [border, middle] = self.theme.backs.map(PaintColour::from_hex);
            for left in [-66.0, 1.0] {
                let back = Rect::new(left, -64.0, left + 65.0, 0.0).translate(plate);
                self.canvas.fill_rounded_rect(back, 9.0, border);
                self.canvas.fill_rounded_rect(back.inflate(-4.0, -4.0), 6.0, middle);
            }
        }
    }

    fn draw_plate(&mut self, index: usize, seat_layout: SeatLayout) {
        let (table, plates) = (&self.step.table, self.theme.plates);
        let seat = &table.seats[index];
        let is_hero = table.hero_seat == Field::Read(Some(index));
        let colours = match seat.state.read() {
            Some(SeatState::Empty) => return self.draw_empty_seat(seat_layout.plate),
            Some(SeatState::InHand) if is_hero && table.hero_turn == Field::Read(true) => {
                plates.acting
            }
            Some(SeatState::InHand) => plates.in_hand,
            _ => plates.folded,
        };
        let side = if plates.has_avatar { seat_layout.avatar_side() } else { 0.0 };
        let body =
            Rect::from_centre(seat_layout.plate - Point::new(4.0 * side, 0.0), plates.width, 57.0);
        self.draw_rimmed_box(body, plates.radius, 3.0, [colours.rim, colours.face]);
        let name = self.step.names.get(index).map_or("", String::as_str);
        if plates.has_avatar {
            let avatar = seat_layout.plate + Point::new(71.0 * side, 0.0);
            self.draw_rimmed_oval(
                Rect::from_centre(avatar, 63.0, 63.0),
                3.0,
                [colours.rim, 0x2c2c31],
            );
            self.draw_text(
                &String::from_iter(name.chars().next()),
                avatar + Point::new(0.0, 10.0),
                28.0,
                0x4a4c54,
            );
        }

        let middle = seat_layout.plate - Point::new(21.0 * side, 0.0);
        let (first_line, colour) = match self.step.action {
            Some((actor, word)) if actor == index => (word, plates.action_word),
            _ => (name, colours.name),
        };
        self.draw_text(first_line, middle - Point::new(0.0, 4.0), 16.0, colour);
        let stack = match seat.stack.read().flatten() {
            None => "Sitting Out".to_owned(),
            Some(Amount::ZERO) if seat.state == Field::Read(SeatState::InHand) => {
                "All In".to_owned()
            }
            Some(stack) => stack.to_string(),
        };
        self.draw_text(&stack, middle + Point::new(0.0, 19.0), 18.0, colours.stack);
    }

    fn draw_empty_seat(&mut self, centre: Point) {
        self.draw_rimmed_oval(Rect::from_centre(centre, 88.0, 84.0), 3.0, [0x525254, 0x36373b]);
        for (word, baseline) in [("Empty", -3.0), ("Seat", 14.0)] {
            self.draw_text(word, centre + Point::new(0.0, baseline), 14.0, 0xa8a9ab);
        }
    }

    fn draw_chip(&mut self, centre: Point) {
        self.draw_rimmed_oval(Rect::from_centre(centre, 31.0, 24.0), 3.0, [0xcbcdce, 0x36353c]);
    }

    fn measure_amount_width(&self, text: &str) -> f32 {
        self.canvas.measure_text_width(text, self.create_text_style(AMOUNT_SIZE, 0))
    }

    /// Draws text on a dark pill.
    fn draw_label(&mut self, text: &str, centre: Point) {
        let [pill, ink] = self.theme.labels;
        let outline = Rect::from_centre(centre, self.measure_amount_width(text) + 24.0, 22.0);
        self.canvas.fill_rounded_rect(outline, 10.0, PaintColour::from_hex(pill));
        self.draw_text(text, centre + Point::new(0.0, 6.0), AMOUNT_SIZE, ink);
    }

    fn draw_bet(&mut self, amount: Amount, seat_layout: SeatLayout) {
        let text = amount.to_string();
        let offset = 19.0 + self.measure_amount_width(&text) / 2.0;
        self.draw_label(
            &text,
            seat_layout.chip + Point::new(offset * seat_layout.label_side(), 2.5),
        );
        self.draw_chip(seat_layout.chip);
    }

    fn draw_action_buttons(&mut self) {
        let [face, ink] = self.theme.buttons;
        for (caption, x) in self.step.buttons.into_iter().zip([-452.0, -271.0, -90.0]) {
            let Some((word, amount)) = caption else { continue };
            let outline = Rect::from_centre(Point::new(x, -39.0), 172.0, 66.0);
            self.canvas.fill_rounded_rect(outline, 8.0, PaintColour::from_hex(face));
            self.draw_text(
                word,
                Point::new(x, if amount.is_some() { -43.0 } else { -30.0 }),
                25.0,
                ink,
            );
            if let Some(amount) = amount {
                self.draw_text(&amount.to_string(), Point::new(x, -18.0), 25.0, ink);
            }
        }
    }
}
