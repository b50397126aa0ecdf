//! The amounts within the ring: the pot, the chips in the middle, and the bets. Lengths are in table units.

use super::felt::Felt;
use super::ring::Ring;
use super::seats;
use super::text_image::{Phrase, TextImage};
use crate::observation::{Label, Pot};
use crate::profile::Vocabulary;
use crate::recognition::table_image::measure_fraction;
use poker::Amount;
use poker::printed::PrintedAmount;
use vision::recogniser::Character;
use vision::text::rows::is_above;
use vision::{Point, Rect, Result};

/// Where the pot's label can be, from the ring's centre, in its radii.
const POT_ZONE: Rect = Rect::new(-0.12, -1.4, 0.12, 0.15);
/// How far it may be from the axis, in digit heights, to have lost no digit.
const MAX_OFF_AXIS: f32 = 0.3;
/// The least and the most width of a caption in a script that does not read, in digit heights.
const MIN_CAPTION: f32 = 1.8;
const MAX_CAPTION: f32 = 7.0;
/// Where the label of the chips in the middle can be, and those of side pots.
pub(crate) const PILE: Rect = Rect::new(-95.0, -70.0, 95.0, 92.0);
const SIDE_POTS: Rect = Rect::new(-400.0, -25.0, 400.0, 92.0);
/// Where gathered antes can lie too, in some clients.
const ANTES: Rect = Rect::new(-12.0, -150.0, 12.0, 150.0);
/// How far out a bet's label can be, where 1 is at the seats.
const MAX_DEPTH: f32 = 1.0;
/// A label that may be something else is further out than this, or has less than these shares of the
/// height and the contrast of the pot's.
const USUAL_DEPTH: f32 = 0.86;
const USUAL_HEIGHT: f32 = 0.78;
const USUAL_CONTRAST: f32 = 0.6;
/// The most of those that are tried in the pot's sum.
const MAX_OPTIONAL_LABELS: usize = 6;
/// The widest gap between a label and its chips, and the most that chips reach from it.
const CHIP_GAP: f32 = 22.0;
const CHIP_REACH: f32 = 190.0;
const CHIP_STEP: f32 = 3.0;
/// Half the width of a stack of chips.
const CHIP_RADIUS: f32 = 16.0;

/// The pot's label.
#[derive(Clone, Debug)]
pub(crate) struct PotText {
    /// With its caption.
    pub area: Rect,
    pub amount: Phrase,
}

pub(crate) struct Amounts {
    pub pot: Pot,
    pub pot_text: Option<PotText>,
    pub piles: Vec<Label>,
    pub bets: Vec<Label>,
    /// What the piles and bets were read from.
    pub label_texts: Vec<Phrase>,
}

/// The text before the amount with which `phrase` ends, and that amount.
fn captioned(phrase: &Phrase) -> Option<(String, Phrase)> {
    let amount = phrase.amount_at_end()?;
    Some((phrase.part(0..amount.start).text(), phrase.part(amount)))
}

/// `phrase` with the one just left of it, where a wide gap after the colon parted a caption from its amount.
fn with_caption(phrase: &Phrase, phrases: &[Phrase]) -> Phrase {
    let height = phrase.height();
    let is_before = |other: &&Phrase| {
        (0.0..1.6 * height).contains(&(phrase.area.left - other.area.right))
            && (other.area.centre().y - phrase.area.centre().y).abs() < 0.4 * height
    };
    let mut joined = phrase.clone();
    if let Some(caption) =
        phrases.iter().find(is_before).filter(|_| phrase.whole_amount().is_some())
    {
        let colon = caption.characters.last().map(|last| Character { value: ':', ..*last });
        joined.characters.splice(0..0, caption.characters.iter().copied().chain(colon));
        joined.area.left = caption.area.left;
    }
    joined
}

/// An amount above the board with what stands left of it, if the two are centred. The recogniser gives nothing
/// for a script that it does not know.
fn with_unread_caption(mut line: Phrase, image: &TextImage, centre: Point) -> Phrase {
    let (area, height) = (line.area, line.height());
    let left = 2.0 * centre.x - area.right;
    let contrast = |from: f32| {
        let position =
            image.patch.to_pixels(Rect { left: from, right: from + 0.8 * height, ..area });
        image.grey.max_in(position)
            - image.grey.iter_row_ranges(position).flatten().min().copied().unwrap_or(0)
    };
    if line.whole_amount().is_some()
        && area.bottom < centre.y + PILE.top
        && (MIN_CAPTION..MAX_CAPTION).contains(&((area.left - left) / height))
        && contrast(left).min(contrast(left.midpoint(area.left))) > line.contrast / 3
    {
        let colon = Character { value: ':', probability: 1.0, x: left };
        line.characters.insert(0, colon);
        line.area.left = left;
    }
    line
}

/// The centres of the labels that name a pot.
pub(super) fn find_pot_centres(phrases: &[Phrase], words: &Vocabulary) -> Vec<Point> {
    let lines = phrases.iter().map(|phrase| with_caption(phrase, phrases));
    let is_pot =
        |line: &Phrase| captioned(line).is_some_and(|(caption, _)| words.is_pot_caption(&caption));
    lines.filter(is_pot).map(|line| line.area.centre()).collect()
}

/// `taken` are the places of cards, whose pips and ranks are no amounts.
pub(super) fn read(
    image: &TextImage,
    ring: &Ring,
    felt: Felt,
    words: &Vocabulary,
    taken: &[Rect],
    has_all_in: bool,
) -> Result<Amounts> {
    let (pot, pot_text) = pot(image, ring, words)?;
    let (usual_height, usual_contrast) = pot_text.as_ref().map_or((ring.digit_height, 0), |pot| {
        (pot.amount.height().min(ring.digit_height), pot.amount.contrast)
    });
    let (mut clear, mut uncertain) = (Vec::new(), Vec::new());
    for phrase in &image.phrases {
        let Some(text) = phrase.amount_within().map(|words| phrase.part(words)) else { continue };
        let (centre, depth) = (text.area.centre(), ring.depth(text.area.centre()));
        let is_other = pot_text.iter().any(|pot| pot.area.overlaps(text.area))
            || ring.texts().any(|plate| plate.area().contains(centre))
            || taken.iter().any(|cards| cards.contains(centre));
        if depth > MAX_DEPTH || is_other || text.height() > 1.5 * ring.digit_height {
            continue;
        }
        let Some(amount) = image.amount(&text)? else { continue };
        let letters = phrase.text().chars().filter(|sign| sign.is_alphabetic()).count();
        let own_letters = text.text().chars().filter(|sign| sign.is_alphabetic()).count();
        let is_captioned = letters > own_letters + 2 && !words.is_pot_caption(&phrase.text());
        let is_usual = depth <= USUAL_DEPTH
            && !is_captioned
            && text.height() >= USUAL_HEIGHT * usual_height
            && f32::from(text.contrast) >= USUAL_CONTRAST * f32::from(usual_contrast)
            // Chips have their value on them, dark on white.
            && !text.is_dark
            && text.characters.len() > 1
            && !ring.seats.iter().any(|seat| seats::extent(seat, ring).contains(centre));
        let label = Label {
            amount,
            area: text.area,
            chips: chips_beside(image, felt, text.area, centre.x - ring.centre.x),
            may_be_pile: words.is_pot_caption(&phrase.text()),
        };
        log::debug!(
            "label {:?} at {centre:?}, chips {:?}, usual {is_usual}",
            text.text(),
            label.chips
        );
        if is_usual { &mut clear } else { &mut uncertain }.push((label, text));
    }
    if let Pot::Shown(pot) | Pot::Unconfirmed(pot) = pot {
        let is_in_unit =
            |(label, _): &(Label, Phrase)| label.amount.value.unit == pot.amount.value.unit;
        clear.retain(is_in_unit);
        uncertain.retain(is_in_unit);
        clear.extend(find_unique_subset_sum(pot.amount.value, &clear, uncertain));
    }
    let (labels, label_texts): (Vec<Label>, _) = clear.into_iter().unzip();
    let is_pile = |label: &Label| PILE.translate(ring.centre).contains(label.area.centre());
    let (piles, mut bets): (Vec<Label>, Vec<Label>) = labels.into_iter().partition(is_pile);
    for bet in &mut bets {
        let position = bet.area.centre() - ring.centre;
        // Chips in the middle stand above their label, and those of a bet mostly beside it.
        bet.may_be_pile |= match piles.is_empty() {
            true => ANTES.contains(position) && bet.chips == bet.area.centre(),
            false => has_all_in && SIDE_POTS.contains(position),
        };
    }
    Ok(Amounts { pot, pot_text, piles, bets, label_texts })
}

fn pot(image: &TextImage, ring: &Ring, words: &Vocabulary) -> Result<(Pot, Option<PotText>)> {
    let position = POT_ZONE.map_corners(|corner| {
        ring.centre + Point::new(corner.x * ring.radii.x, corner.y * ring.radii.y)
    });
    let lines = image.phrases.iter().map(|phrase| with_caption(phrase, &image.phrases));
    let candidates = lines.filter_map(|line| {
        let line = with_unread_caption(line, image, ring.centre);
        let (caption, amount) = captioned(&line)?;
        let rank = [words.total.is_in(&caption), words.pot.is_in(&caption), true];
        let is_name = ring.texts().any(|plate| plate.area().overlaps(line.area));
        (position.contains(line.area.centre())
            && !is_name
            && amount.area.left - line.area.left >= MIN_CAPTION * line.height())
        .then_some((rank, line, amount))
    });
    let best = candidates.max_by(|a, b| a.0.cmp(&b.0).then(b.1.area.top.total_cmp(&a.1.area.top)));
    if best.as_ref().is_none_or(|(rank, ..)| !rank[0] && !rank[1])
        && let Some(found) = find_pot_below_caption(image, position, words)?
    {
        return Ok(found);
    }
    let Some((rank, line, text)) = best else { return Ok((Pot::Unknown, None)) };
    let pot_text = Some(PotText { area: line.area, amount: text.clone() });
    let Some(amount) = image.amount(&text)? else { return Ok((Pot::Unknown, pot_text)) };
    let label = Label::new(amount, line.area);
    let off_axis = (line.area.centre().x - ring.centre.x).abs() / line.height();
    let is_whole = off_axis <= MAX_OFF_AXIS && !image.is_cut_by_cover(&line, 0.1);
    log::debug!("pot {:?}, {off_axis} off the axis, whole {is_whole}", line.text());
    // A letter straight before the amount may be its first digit.
    let is_apart =
        line.text().strip_suffix(&text.text()).is_some_and(|caption| caption.ends_with([' ', ':']));
    let is_named = (rank[0] || rank[1]) && is_apart;
    Ok((if is_named && is_whole { Pot::Shown(label) } else { Pot::Unconfirmed(label) }, pot_text))
}

/// The amount in `zone` that is centred directly below a pot's caption.
fn find_pot_below_caption(
    image: &TextImage,
    zone: Rect,
    words: &Vocabulary,
) -> Result<Option<(Pot, Option<PotText>)>> {
    let is_caption_of = |caption: &Phrase, amount: &Phrase| {
        is_above(caption.area, amount.area)
            && (caption.area.centre().x - amount.area.centre().x).abs()
                <= MAX_OFF_AXIS * amount.height()
            && words.pot.has(&caption.text())
    };
    let mut phrases = image.phrases.iter().filter(|phrase| zone.contains(phrase.area.centre()));
    let Some(text) =
        phrases.find(|amount| image.phrases.iter().any(|caption| is_caption_of(caption, amount)))
    else {
        return Ok(None);
    };
    let pot_text = PotText { area: text.area, amount: text.clone() };
    Ok(image
        .amount(text)?
        .map(|amount| (Pot::Shown(Label::new(amount, text.area)), Some(pot_text))))
}

/// Those of `uncertain` that the pot's sum lacks, if only one choice of them makes it up.
fn find_unique_subset_sum<T>(
    pot: PrintedAmount,
    clear: &[(Label, T)],
    mut uncertain: Vec<(Label, T)>,
) -> Vec<(Label, T)> {
    uncertain.sort_by(|a, b| b.0.area.height().total_cmp(&a.0.area.height()));
    uncertain.truncate(MAX_OPTIONAL_LABELS);
    let is_chosen = |choice: usize, at: usize| choice >> at & 1 == 1;
    let adds_up = |choice: &usize| {
        let chosen = uncertain.iter().enumerate().filter(|(at, _)| is_chosen(*choice, *at));
        let labels = clear.iter().chain(chosen.map(|(_, label)| label));
        labels.map(|(label, _)| label.amount.value.amount).sum::<Amount>() == pot.amount
    };
    let choices: Vec<usize> = (0..1 << uncertain.len()).filter(adds_up).collect();
    let [choice] = choices[..] else { return Vec::new() };
    let all = uncertain.into_iter().enumerate();
    all.filter(|(at, _)| is_chosen(choice, *at)).map(|(_, label)| label).collect()
}

/// The first of the stacks of chips beside a label, which is the furthest from it and the nearest to its
/// seat. Where the chips are above or below the label, that is its own centre.
fn chips_beside(image: &TextImage, felt: Felt, label: Rect, from_axis: f32) -> Point {
    let reach = |direction: f32| {
        let start = if direction < 0.0 { label.left } else { label.right };
        let (mut last, mut distance) = (0.0, 0.0);
        while distance - last <= CHIP_GAP {
            distance += CHIP_STEP;
            let at = Point::new(start + direction * distance, label.centre().y);
            let column = image.patch.sample_grid(Rect::from_centre(at, 1.0, label.height()), 1, 5);
            // The label's own ground is darker than the felt.
            if measure_fraction(column, |colour| {
                !felt.has(colour) && colour.value() > felt.0.value()
            }) >= 0.4
            {
                last = distance;
            }
            // That is the rail or a card, and no row of chips.
            if distance > CHIP_REACH {
                return None;
            }
        }
        (last >= 1.5 * CHIP_RADIUS).then_some(start + direction * (last - CHIP_RADIUS))
    };
    let outwards = if from_axis < 0.0 { -1.0 } else { 1.0 };
    let x = reach(outwards).or_else(|| reach(-outwards));
    Point::new(x.unwrap_or(label.centre().x), label.centre().y)
}
