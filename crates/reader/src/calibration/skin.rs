//! The skin of an adapted profile. Lengths are in table units.

use toml_edit::{Array, InlineTable};

use super::draft::{self, Draft, encode_number};
use super::glyphs::{LearnedTemplates, Sample};
use crate::detection::generic::text_image::Phrase;
use crate::detection::generic::turn::Button;
use crate::detection::generic::{Findings, amounts, felt};
use crate::detection::location::measure_felt_colour;
use crate::observation::{HoleObservation, Plate, Stack};
use crate::profile::skin::Edge;
use crate::profile::{Font, Profiles, Skin, TemplateLabel};
use crate::recognition::table_image::RING_OFFSET;
use poker::Table;
use vision::{Point, Rect, Result, Viewport, compute_median};

/// A plate's size, and that of its stack's zone, in digit heights.
const PLATE_SIZE: Point = Point::new(9.0, 4.2);
const STACK_SIZE: Point = Point::new(9.5, 1.78);
/// How far a stack or the pot's label may be off centre, in digit heights.
const MAX_OFF_CENTRE: f32 = 0.3;
/// The room around the pot's label for a longer amount, in digit heights.
const POT_ROOM: Point = Point::new(4.0, 0.43);
/// Where the label of the chips in the middle is looked for until one has been seen, from the ring's centre,
/// and the room around one that has.
const USUAL_PILE: Rect = Rect::new(-135.0, 30.0, 135.0, 100.0);
const PILE_ROOM: Point = Point::new(110.0, 14.0);
/// The share of a label's contrast from which ink counts, and of a lit plate's below which one is dim.
const INK_SHARE: f32 = 0.45;
const DIM_SHARE: f32 = 0.72;
/// The least contrast of a stack, on a dim plate.
const MIN_CONTRAST: i64 = 22;
/// The felt's size in the ring's radii. It only bounds the search for the dealer button.
const FELT_SIZE: f32 = 2.2;
/// How much further right and down a larger window can put the action buttons.
const WINDOW_GROWTH: Point = Point::new(900.0, 500.0);
/// How far their size may be off, and the share of one that has its colour. A glossy one has little.
const BUTTON_TOLERANCE: f64 = 0.3;
const BUTTON_FILL: [f64; 2] = [0.45, 1.0];
/// How well the button's own picture must match, and an empty seat's.
const MIN_MATCH: f64 = 0.85;

/// Which parts of a look the profile so far does not read.
#[derive(Clone, Copy)]
pub(super) struct UnreadParts {
    plates: bool,
    amounts: bool,
    cards: bool,
    dealer: bool,
    turn: bool,
}

impl UnreadParts {
    pub fn from_table(table: Option<&Table>) -> Self {
        let any_seat =
            |test: fn(&poker::Seat) -> bool| table.is_none_or(|table| table.seats.iter().any(test));
        let is_unread = |test: fn(&Table) -> bool| table.is_none_or(test);
        Self {
            plates: any_seat(|seat| seat.stack.is_unread() || seat.state.is_unread()),
            amounts: any_seat(|seat| seat.bet.is_unread())
                || is_unread(|table| table.pot.is_unread()),
            cards: any_seat(|seat| seat.cards.is_unread())
                || is_unread(|table| table.board.is_unread()),
            dealer: is_unread(|table| table.dealer.is_unread()),
            turn: is_unread(|table| table.hero_turn.is_unread()),
        }
    }
}

/// Writes what the survey found into a skin.
pub(super) struct SkinWriter<'frame> {
    pub draft: Draft,
    pub learned: LearnedTemplates<'frame>,
    pub name: &'frame str,
    pub findings: &'frame Findings,
    /// What the survey read. Nothing is learned from the rest.
    pub table: &'frame Table,
    pub viewport: Viewport<'frame>,
    pub profiles: &'frame Profiles,
    /// The skin that found the table, whose places hold. Without one, all are written.
    pub base_skin: Option<&'frame Skin>,
    /// Whether the layout is the survey's own, so that nothing of a built-in client's holds.
    pub has_own_layout: bool,
}

impl SkinWriter<'_> {
    pub fn write_parts(&mut self, gaps: UnreadParts) -> Result<()> {
        if self.base_skin.is_none() {
            self.unseen_parts();
        }
        if gaps.plates {
            self.plates()?;
        }
        if gaps.amounts {
            self.pot()?;
            if self.table.seats.iter().any(|seat| !seat.bet.is_unread()) {
                self.labels()?;
            }
        }
        if gaps.cards {
            self.cards();
        }
        if gaps.dealer && !self.is_proven() {
            self.dealer_button();
        }
        if gaps.turn && !self.is_proven() {
            self.action_buttons();
        }
        Ok(())
    }

    /// Ties the skin to this felt. Without `keeps_edge`, it asks nothing of the felt's edge or surroundings.
    pub fn write_felt(&mut self, keeps_edge: bool) {
        let ring = &self.findings.ring;
        let is_bare = |spot: &Point| {
            !felt::BOARD.translate(ring.centre).contains(*spot)
                && self
                    .viewport
                    .sample_colour(*spot)
                    .is_some_and(|colour| self.findings.felt.has(colour))
        };
        let own_spots: Vec<Point> = felt::spots(ring.centre, ring.radii)
            .filter(is_bare)
            .step_by(3)
            .map(|spot| Point::new(spot.x.round(), spot.y.round()))
            .collect();
        let spots = self.base_skin.map_or(&own_spots, |skin| &skin.felt.colour_spots);
        let [blue, green, red] =
            measure_felt_colour(self.viewport, spots).unwrap_or(self.findings.felt.0).0;
        self.draft.set(
            "felt.colour",
            Array::from_iter([red, green, blue].map(|level| level.round() as i64)),
        );
        if self.base_skin.is_none() {
            self.draft.set(
                "felt.centre",
                draft::encode_point(ring.centre - Point::new(0.0, RING_OFFSET)),
            );
            self.draft.set("felt.size", draft::encode_point(ring.radii * FELT_SIZE));
            self.draft.set(
                "felt.colour_spots",
                Array::from_iter(own_spots.into_iter().map(draft::encode_point)),
            );
            self.draft.set("felt.shades", Array::from_iter(felt::SHADES.map(encode_number)));
        }
        if !keeps_edge {
            self.draft.set("felt.edge", "none");
            self.draft.set("felt.surroundings", Array::from_iter([InlineTable::new()]));
        }
    }

    /// What holds for any table until its own parts have been seen.
    fn unseen_parts(&mut self) {
        let (draft, ring) = (&mut self.draft, &self.findings.ring);
        let height = ring.digit_height;
        draft.set("plate.size", draft::encode_point(PLATE_SIZE * height));
        draft.set("plate.stacks", Array::from_iter([draft::encode_point(Point::default())]));
        draft.set("plate.stack_size", draft::encode_point(STACK_SIZE * height));
        draft.set("plate.max_off_centre", encode_number(MAX_OFF_CENTRE * height));
        draft.set("plate.min_contrast", MIN_CONTRAST);
        draft.set("plate.guesses_sitting_out", false);
        draft.set("empty_seat.min_match", 1);
        draft.set(
            "cards.board",
            draft::encode_zone(felt::BOARD.inflate(30.0, 40.0).translate(ring.centre)),
        );
        draft.set("cards.board_bare", draft::encode_zone(felt::FLOP.translate(ring.centre)));
        draft.set("cards.backs", Array::new());
        draft.set("labels.pile", draft::encode_point(ring.centre + Point::new(0.0, 20.0)));
        draft.set("labels.pile_label", draft::encode_zone(USUAL_PILE.translate(ring.centre)));
        draft.set("labels.side_pot_labels", draft::encode_zone(USUAL_PILE.translate(ring.centre)));
        draft.set("action_buttons.colours", Array::new());
    }

    /// Whether the table is in a known skin down to its felt's edge. What that misses in one frame is mostly
    /// covered or moving, so it only gains templates and colours, and loses none of its own.
    fn is_proven(&self) -> bool {
        self.base_skin.is_some_and(|skin| skin.felt.edge != Edge::None)
            && !self.draft.has("felt.edge")
    }

    fn directory(&self, part: &str) -> String {
        format!("{}-{part}", self.name)
    }

    /// Names the folder of `part` at `key`, if it has pictures.
    fn set_directory(&mut self, key: &str, part: &str) -> bool {
        let (directory, has_pictures) =
            (self.directory(part), self.learned.has(&self.directory(part)));
        if has_pictures {
            self.draft.set(key, directory);
        }
        has_pictures
    }

    fn samples<'phrase>(
        &self,
        phrases: impl IntoIterator<Item = &'phrase Phrase>,
        font: Option<&Font>,
    ) -> Result<Vec<Option<Sample>>> {
        let Some(font) = font.or(self.profiles.skins.first().map(|skin| &skin.stack_font)) else {
            return Ok(Vec::new());
        };
        phrases.into_iter().map(|phrase| Sample::of(phrase, self.viewport, font)).collect()
    }

    /// Learns the glyphs of `samples` for the font `part`. One that is not `known` gets its keys too.
    fn font(&mut self, part: &str, samples: &[&Sample], known: Option<&Font>, is_dark: bool) {
        let built_in = self
            .profiles
            .skins
            .iter()
            .flat_map(|skin| [&skin.stack_font, &skin.label_font, &skin.pot_font]);
        let error = |font: &&Font| samples.iter().map(|sample| sample.error_in(font)).sum::<f32>();
        let nearest = built_in
            .filter(|font| font.keys.learned.is_none())
            .min_by(|a, b| error(a).total_cmp(&error(b)));
        let (Some(font), Some(height)) =
            (known.or(nearest), compute_median(samples.iter().map(|one| one.digit_height)))
        else {
            return;
        };
        if known.is_none() {
            self.draft.set(&format!("fonts.{part}.glyphs"), &font.keys.glyphs);
            self.draft.set(&format!("fonts.{part}.digit_height"), encode_number(height));
        }
        if is_dark != known.is_some_and(|font| font.keys.is_dark) {
            self.draft.set(&format!("fonts.{part}.dark"), is_dark);
        }
        self.learned.add_glyphs(&self.directory(part), samples, font);
        self.set_directory(&format!("fonts.{part}.learned"), part);
    }

    fn plates(&mut self) -> Result<()> {
        let (ring, known) = (&self.findings.ring, self.base_skin.map(|skin| &skin.stack_font));
        let seats = ring.seats.iter().zip(&self.findings.seats);
        let (texts, seen): (Vec<_>, Vec<_>) =
            seats.filter_map(|(seat, seen)| Some((seat.text.as_ref()?, seen))).unzip();
        let samples = self.samples(texts.iter().map(|text| &text.stack), known)?;
        let (mut amounts, mut lit, mut dim) = (Vec::new(), Vec::new(), Vec::new());
        for ((text, seen), sample) in texts.iter().zip(seen).zip(&samples) {
            match (seen.plate, sample) {
                (Plate::Marked(_), _) if self.has_own_layout => {
                    let caption = self
                        .viewport
                        .resample_patch(text.area().inflate(12.0, 8.0), 1.0)?
                        .to_grey()?;
                    self.learned.add(&self.directory("empty-seats"), "caption", &caption);
                }
                (Plate::Taken { stack, is_lit }, Some(sample)) => {
                    match stack {
                        Stack::Amount(_) => amounts.push(sample),
                        Stack::Word(word) => self.learned.add(
                            &self.directory("words"),
                            &word.value.name(),
                            &sample.word,
                        ),
                        _ => {}
                    }
                    let has_cards =
                        matches!(seen.hole, HoleObservation::FaceUp(_) | HoleObservation::FaceDown);
                    lit.extend(has_cards.then_some(f32::from(sample.contrast)));
                    dim.extend((!is_lit).then_some(f32::from(sample.contrast)));
                }
                _ => {}
            }
        }
        self.font("stacks", &amounts, known, texts.iter().all(|text| text.stack.is_dark));
        self.set_directory("plate.learned_words", "words");
        if self.set_directory("empty_seat.icons", "empty-seats") {
            self.draft.set("empty_seat.icon", draft::encode_point(Point::default()));
            self.draft.set("empty_seat.min_icon_match", MIN_MATCH);
        }
        let brightest_dim = dim.into_iter().reduce(f32::max);
        let threshold = match (compute_median(lit), brightest_dim) {
            (Some(lit), Some(dim)) if dim < lit => Some(lit.midpoint(dim)),
            (Some(lit), None) if self.base_skin.is_none() => Some(DIM_SHARE * lit),
            _ => self.base_skin.is_none().then_some(0.0),
        };
        if let Some(level) = threshold.filter(|_| !self.is_proven()) {
            self.draft.set("plate.lit_contrast", level as i64);
        }
        Ok(())
    }

    /// `font`, if it was fitted to this look and is not just inherited from the default skin.
    fn fitted<'font>(&self, key: &str, font: Option<&'font Font>) -> Option<&'font Font> {
        font.filter(|_| !self.has_own_layout || self.draft.has(&format!("fonts.{key}.glyphs")))
    }

    fn pot(&mut self) -> Result<()> {
        let Some(pot) = self.findings.pot.as_ref().filter(|_| !self.table.pot.is_unread()) else {
            return Ok(());
        };
        let known = self.fitted("pot", self.base_skin.map(|skin| &skin.pot_font));
        let Some(Some(sample)) = self.samples([&pot.amount], known)?.pop() else { return Ok(()) };
        self.font("pot", &[&sample], known, pot.amount.is_dark);
        if known.is_none() {
            let height = sample.digit_height;
            let size = Point::new(
                pot.area.width() + 2.0 * POT_ROOM.x * height,
                (1.0 + 2.0 * POT_ROOM.y) * height,
            );
            self.draft.set(
                "labels.pot",
                draft::encode_zone(Rect::from_centre(pot.area.centre(), size.x, size.y)),
            );
            self.draft.set("labels.max_off_centre", encode_number(MAX_OFF_CENTRE * height));
            self.draft
                .set("labels.caption_width", encode_number(pot.amount.area.left - pot.area.left));
            self.draft.set("labels.min_contrast", (INK_SHARE * f32::from(sample.contrast)) as i64);
        }
        Ok(())
    }

    fn labels(&mut self) -> Result<()> {
        let (labels, known) = (
            &self.findings.labels,
            self.fitted("labels", self.base_skin.map(|skin| &skin.label_font)),
        );
        let is_pile = |label: &&Phrase| {
            amounts::PILE.translate(self.findings.ring.centre).contains(label.area.centre())
        };
        if let Some(pile) = labels.iter().find(is_pile).filter(|_| self.has_own_layout) {
            let zone = draft::encode_zone(pile.area.inflate(PILE_ROOM.x, PILE_ROOM.y));
            self.draft.set("labels.pile_label", zone.clone());
            self.draft.set("labels.side_pot_labels", zone);
        }
        let samples = self.samples(labels, known)?;
        self.font(
            "labels",
            &Vec::from_iter(samples.iter().flatten()),
            known,
            labels.iter().all(|label| label.is_dark),
        );
        Ok(())
    }

    fn cards(&mut self) {
        let (findings, directory) = (self.findings, self.directory("ranks"));
        self.draft.set("cards.by_index", true);
        let rows =
            findings.seats.iter().filter_map(|seat| seat.faces.as_ref()).chain(&findings.board);
        let in_hands =
            self.table.seats.iter().filter_map(|seat| seat.cards.read().flatten()).flatten();
        let read: Vec<_> =
            in_hands.chain(self.table.board.clone().read().unwrap_or_default()).collect();
        for index in rows.flat_map(|row| &row.0) {
            if let Some(card) = index.card().filter(|card| read.contains(&card.value)) {
                self.learned.add(&directory, &card.value.rank.name(), &index.glyph);
            }
        }
        self.set_directory("cards.learned_ranks", "ranks");
        let known = self.base_skin.map_or(&[][..], |skin| &skin.cards.backs);
        let colours = findings.seats.iter().filter_map(|seat| Some(seat.backs?.colour));
        self.draft.set("cards.backs", draft::encode_colour_ranges(known, colours));
    }

    fn dealer_button(&mut self) {
        let (Some(disc), Some(image)) = (self.findings.disc, &self.findings.disc_template) else {
            return;
        };
        let is_first = !self.learned.has(&self.directory("buttons"));
        self.learned.add(&self.directory("buttons"), "button", image);
        self.set_directory("dealer_button.pictures", "buttons");
        let known = self
            .base_skin
            .filter(|_| !is_first)
            .map_or(&[][..], |skin| &skin.dealer_button.colours);
        self.draft.set("dealer_button.colours", draft::encode_colour_ranges(known, [disc.colour]));
        self.draft.set(
            "dealer_button.size",
            draft::encode_point(Point::new(disc.area.width(), disc.area.height())),
        );
        self.draft.set("dealer_button.min_match", MIN_MATCH);
        self.draft.set("dealer_button.min_half_match", 1);
    }

    fn action_buttons(&mut self) {
        let buttons = &self.findings.buttons;
        let has_vivid = buttons.iter().any(Button::is_vivid);
        let Some(row) = buttons.iter().map(|button| button.area).reduce(Rect::union) else {
            return;
        };
        let known = self.base_skin.map_or(&[][..], |skin| &skin.action_buttons.colours);
        self.draft.set(
            "action_buttons.colours",
            draft::encode_colour_ranges(
                known,
                buttons
                    .iter()
                    .filter(|button| button.is_vivid() || !has_vivid)
                    .map(|button| button.colour),
            ),
        );
        if self.has_own_layout {
            let size = Point::new(buttons[0].area.width(), row.height());
            // A third button can stand on either side, and a larger window moves them all.
            let zone = Rect {
                right: row.right + WINDOW_GROWTH.x,
                bottom: row.bottom + WINDOW_GROWTH.y,
                ..row.inflate(1.2 * size.x, 0.25 * size.y)
            };
            self.draft.set("action_buttons.zone", draft::encode_zone(zone));
            self.draft.set("action_buttons.size", draft::encode_point(size));
            self.draft.set("action_buttons.tolerance", BUTTON_TOLERANCE);
            self.draft.set("action_buttons.fill", Array::from_iter(BUTTON_FILL));
            self.draft.set("action_buttons.bare", draft::encode_zone(row.inflate(-10.0, -10.0)));
            self.draft.set(
                "action_buttons.corner",
                draft::encode_point(Point::new(row.right, row.bottom)),
            );
        }
    }
}
