//! The plate of a seat: its stack or a word, the placeholder of an empty seat, or nothing.

use crate::observation::{Plate, Stack};
use crate::profile::SeatRegions;
use crate::recognition::table_image::{TEXT_STRIDE, TableImage};
use crate::recognition::template_text::TextPatch;
use crate::scored::Scored;
use crate::trace::Trace;
use poker::printed::PrintedAmount;
use vision::text::{RecognisedText, TextLine};
use vision::{Patch, Plane, Point, Rect, Result, ZoneCache, straight_edges};

/// Units per pixel when the placeholders of empty seats are matched.
const MARK_STRIDE: f32 = 4.0;
/// The maximum offset of a placeholder from the plate's centre, in units.
const MARK_TOLERANCE: f32 = 14.0;
/// The fraction of the text's contrast at which it is binarised.
const BOX_LEVEL: f32 = 0.45;
/// The offset of a stack that has lost two digits, as a multiple of the tolerance.
const MAX_OFFSET_FACTOR: f32 = 4.0;
/// The widest gap within an amount, in digit heights: between digits, and between groups of them.
const MAX_GAPS: [f32; 2] = [0.5, 0.9];
/// The confidence from which a line is accepted as a word without being spelled as an amount.
const MIN_WORD_CONFIDENCE: f32 = 0.75;

/// Reads plates with templates, and caches each until its pixels change.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlateReader {
    stacks: ZoneCache<Plate>,
    empty_seats: ZoneCache<Plate>,
}

impl PlateReader {
    pub fn read(&mut self, image: TableImage, regions: &SeatRegions) -> Result<Plate> {
        let (centre, mut uncertain, mut is_blank) = (regions.plate, Plate::Unknown, true);
        for middle in image.iter_stack_centres(regions) {
            let read = |patch: &Patch| {
                Ok(read_stack(image, patch, middle, image.skin.plate.max_off_centre)?.0)
            };
            match self.stacks.get_or_read(
                image.viewport,
                get_stack_zone(image, middle),
                TEXT_STRIDE,
                read,
            )? {
                plate if plate.has_known_text() => return Ok(plate),
                Plate::Bare => {}
                Plate::Unknown => is_blank = false,
                plate => (uncertain, is_blank) = (plate, false),
            }
        }
        let size = image.skin.plate.size;
        let zone = Rect::from_centre(centre, 0.82 * size.x, 1.3 * size.y)
            .inflate(MARK_TOLERANCE, MARK_TOLERANCE);
        Ok(
            match self.empty_seats.get_or_read(
                image.viewport,
                zone,
                MARK_STRIDE / 2.0,
                |patch| read_empty_seat(image, patch, centre),
            )? {
                marked @ Plate::Marked(_) => marked,
                _ if !is_blank => uncertain,
                // A generated skin does not know all of its table's background.
                Plate::Bare if image.felt_edge.is_none() && !image.skin.empty_seat.may_be_blank => {
                    Plate::Unknown
                }
                // A plate hides the felt's edge, so a bare seat must show that edge.
                Plate::Bare
                    if !image.felt_edge.is_visible_in(
                        image.viewport,
                        image.get_plate_area(centre).union(image.get_hole_cards_area(centre)),
                    ) =>
                {
                    Plate::Unknown
                }
                vacant => vacant,
            },
        )
    }
}

/// The plate and the measured centre of the stack near `middle`, if it is a number or a known word.
pub(crate) fn find_stack(image: TableImage, middle: Point) -> Result<Option<(Plate, Point)>> {
    let patch = image.viewport.extract_patch(get_stack_zone(image, middle), TEXT_STRIDE)?;
    let (plate, found) = read_stack(image, &patch, middle, image.skin.fonts.stacks.digit_height)?;
    let is_number = matches!(plate, Plate::Taken { stack: Stack::Digits | Stack::Truncated, .. });
    Ok((plate.has_known_text() || is_number).then_some((plate, found)))
}

/// The union of the seat's stack zones.
pub(crate) fn get_stack_area(image: TableImage, regions: &SeatRegions) -> Rect {
    let zones = image.iter_stack_centres(regions).map(|centre| get_stack_zone(image, centre));
    zones.reduce(Rect::union).unwrap_or_default()
}

fn get_stack_zone(image: TableImage, middle: Point) -> Rect {
    Rect::from_centre(middle, image.skin.plate.stack_size.x, image.skin.plate.stack_size.y)
}

/// The central part of a stack, in which every amount has ink.
pub(crate) fn get_core_area(middle: Point, digit_height: f32) -> Rect {
    Rect::from_centre(middle, 1.6 * digit_height, 0.6 * digit_height)
}

/// Reads the line that is centred within `tolerance` of `middle`. Also returns its measured centre.
fn read_stack(
    image: TableImage,
    patch: &Patch,
    middle: Point,
    tolerance: f32,
) -> Result<(Plate, Point)> {
    let (keys, font) = (&image.skin.plate, &image.skin.stack_font);
    let core = patch.to_pixels(get_core_area(middle, font.keys.digit_height));
    let text_patch = TextPatch::new(patch, font, Some(core), image.trace)?;
    let contrast = text_patch.ink.max_in(core);
    if contrast < keys.min_contrast {
        return Ok((Plate::Bare, middle));
    }
    let lines = text_patch.find_lines((BOX_LEVEL * f32::from(contrast)) as u8)?;
    let Some(line) = lines.into_iter().find(|line| line.area.overlaps(core)) else {
        return Ok((Plate::Unknown, middle));
    };
    let (stack, area) = parse_stack_line(image, &text_patch, line, core.centre());
    let found = patch.point_to_units(area.centre());
    log::debug!("stack at {middle:?}: {stack:?} off centre by {:?}", found - middle);
    let off_centre = (found.x - middle.x).abs();
    let stack = match stack {
        Stack::Amount(_)
            if !image.is_visible(patch.to_units(area).inflate(font.keys.digit_height, 0.0)) =>
        {
            Stack::Illegible
        }
        // Digits this far off centre can belong to another program's box over "Sitting Out".
        Stack::Amount(_) | Stack::Digits if off_centre > MAX_OFFSET_FACTOR * tolerance => {
            Stack::Illegible
        }
        Stack::Amount(_) if off_centre > tolerance && is_long(area) => Stack::Digits,
        Stack::Amount(_) if off_centre > tolerance => Stack::Illegible,
        Stack::Amount(_) if text_patch.is_truncated(line, area, off_centre > tolerance / 2.0) => {
            Stack::Truncated
        }
        Stack::Word(_) | Stack::UnknownWords if off_centre > 2.0 * tolerance => {
            return Ok((Plate::Unknown, middle));
        }
        stack => stack,
    };
    Ok((Plate::Taken { stack, is_lit: contrast >= keys.lit_contrast }, found))
}

/// Whether a line is wider than the one or two glyphs that noise can resemble.
fn is_long(area: Rect) -> bool {
    area.width() > 1.8 * area.height()
}

/// The content of `line` and the area of that content. `middle` is the expected centre.
fn parse_stack_line(
    image: TableImage,
    text_patch: &TextPatch,
    line: TextLine,
    middle: Point,
) -> (Stack, Rect) {
    let keys = &image.skin.plate;
    let word = is_long(line.area).then(|| image.skin.words.find_nearest(line.as_word())).flatten();
    let word = word.and_then(|word| {
        Some(Scored { value: word.label, confidence: word.confidence(keys.word_strictness)? })
    });
    // Spelling a word as digits is slow, and a confident word does not need it.
    if let Some(word) = word.filter(|word| word.confidence >= MIN_WORD_CONFIDENCE) {
        return (Stack::Word(word), line.area);
    }
    let text = text_patch.spell(line);
    log::debug!("spelled {:?}", text.to_plain_string());
    if let Some(value) = parse_before_brackets(&text) {
        return (Stack::Amount(Scored { value, confidence: text.confidence() }), line.area);
    }
    // The plate's border or its avatar can be part of the same line, after a gap.
    let phrase = text
        .split_phrases()
        .into_iter()
        .find(|phrase| phrase.area().inflate(1.0, 1.0).contains(middle));
    let phrase = phrase.filter(|phrase| {
        text.recognised_fraction() > keys.max_digit_share && !may_be_truncated(phrase, &text)
    });
    if let Some((phrase, value)) = phrase.and_then(|phrase| {
        PrintedAmount::parse(&phrase.to_plain_string()).map(|value| (phrase, value))
    }) {
        return (Stack::Amount(Scored { value, confidence: phrase.confidence() }), phrase.area());
    }
    let stack = match word {
        Some(word) => Stack::Word(word),
        None if text.recognised_fraction() <= keys.max_digit_share
            && text.to_plain_string().len() > 3
            && keys.guesses_sitting_out
            && line.has_lowercase_letters() =>
        {
            Stack::UnknownWords
        }
        None if text.recognised_fraction() >= keys.min_digit_share && is_long(line.area) => {
            Stack::Digits
        }
        None => Stack::Illegible,
    };
    (stack, line.area)
}

/// The first amount of a text such as `1,500 (30 BB)`. A bracket has no template, so it is spelled
/// `?`.
fn parse_before_brackets(text: &RecognisedText) -> Option<PrintedAmount> {
    let text = text.to_plain_string();
    let (first, second) = text.strip_suffix('?')?.split_once(" ?")?;
    PrintedAmount::parse(second).filter(|_| second.chars().count() > 1)?;
    PrintedAmount::parse(first)
}

/// Whether a glyph next to `phrase` may belong to it: a very close one, or one before a group of
/// three digits, as in `11 889`.
fn may_be_truncated(phrase: &RecognisedText, whole: &RecognisedText) -> bool {
    let (area, text) = (phrase.area(), phrase.to_plain_string());
    let starts_with_group = text.chars().take_while(char::is_ascii_digit).count() == 3;
    let [before, after] =
        [MAX_GAPS[usize::from(starts_with_group)], MAX_GAPS[0]].map(|gap| gap * area.height());
    let is_beside = |glyph: Rect| {
        !area.contains(glyph.centre())
            && glyph.right > area.left - before
            && glyph.left < area.right + after
    };
    whole.glyph_areas().any(is_beside)
}

fn read_empty_seat(image: TableImage, patch: &Patch, centre: Point) -> Result<Plate> {
    if let Some(mark) = find_empty_seat_marks(image, patch)?
        .into_iter()
        .find(|mark| mark.value.distance_to(centre) <= MARK_TOLERANCE)
    {
        return Ok(Plate::Marked(mark.confidence));
    }
    let zone =
        Rect::from_centre(centre, 0.7 * image.skin.plate.size.x, 0.7 * image.skin.plate.size.y);
    // Words can have another colour than stacks, so the label font is used.
    let text_patch = TextPatch::new(patch, &image.skin.label_font, None, Trace::default())?;
    let has_words =
        text_patch.find_lines(image.skin.plate.min_contrast)?.iter().any(|line| is_long(line.area));
    Ok(if !has_words && is_bare(image, patch, &patch.to_grey()?, zone) {
        Plate::Bare
    } else {
        Plate::Unknown
    })
}

/// Whether `zone` shows only the felt and its surroundings, with no occluder of a similar colour.
pub(super) fn is_bare(image: TableImage, patch: &Patch, grey: &Plane, zone: Rect) -> bool {
    image.is_visible(zone)
        && image.is_shaded(patch, zone)
        && image.is_background(patch.sample_grid(zone, 16, 4))
        && !has_upright_edge(image, patch, grey, zone)
}

/// Whether a vertical edge spans the rows of `zone`, anywhere in `patch`. Pop-ups and cards have
/// such edges; the table's own are curved or horizontal.
pub(crate) fn has_upright_edge(image: TableImage, patch: &Patch, grey: &Plane, zone: Rect) -> bool {
    let rows = Rect { left: 0.0, right: grey.width() as f32, ..patch.to_pixels(zone) };
    let (contrast, length) =
        (image.skin.cards.min_contrast / 2, grey.to_index_ranges(rows).1.len() as f32);
    !straight_edges::find_vertical_edges(grey, rows, contrast, length).is_empty()
}

/// The centres of the placeholders in `patch`, best first. Their outline or icon is matched, so the
/// caption can be in any language.
pub(super) fn find_empty_seat_marks(
    image: TableImage,
    patch: &Patch,
) -> Result<Vec<Scored<Point>>> {
    let keys = &image.skin.empty_seat;
    let reduction = (MARK_STRIDE * patch.scale).recip();
    let grey = patch.to_grey()?.resize_by(reduction)?;
    let edges =
        grey.apply_morphological_gradient()?.map(|contrast| contrast.min(keys.edge_contrast));
    let outlines =
        image.skin.empty_seats.iter().map(|mark| (&edges, mark, keys.min_match, Point::default()));
    let icons =
        image.skin.seat_icons.iter().map(|icon| (&grey, icon, keys.min_icon_match, keys.icon));
    let mut marks = Vec::new();
    for (plane, template, min_score, offset) in outlines.chain(icons) {
        for (score, at) in
            plane.match_template(&template.resize_by(MARK_STRIDE.recip())?, min_score)?
        {
            marks.push(Scored::from_score(
                patch.point_to_units(at * reduction.recip()) - offset,
                score,
                min_score,
            ));
        }
    }
    marks.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    log::debug!("marks {:?}", marks.first());
    Ok(marks)
}
