//! The total pot.

use super::table_image::TableImage;
use super::template_text::{TextPatch, parse_amount};
use crate::observation::{Label, Pot};
use vision::{Patch, Result};

/// Reads "Pot: 1,550" with templates. The caption can be any word.
pub(super) fn read_pot(image: TableImage, patch: &Patch) -> Result<Pot> {
    let keys = &image.skin.labels;
    let text_patch = TextPatch::new(patch, &image.skin.pot_font, None, image.trace)?;
    let lines = text_patch.find_lines(keys.min_contrast)?;
    let middle = patch.to_pixels(keys.pot).centre();
    let Some(line) =
        lines.into_iter().find(|line| line.area.inflate(0.0, line.area.height()).contains(middle))
    else {
        let is_bare = image.is_felt(patch.sample_grid(
            keys.pot.inflate(-0.3 * keys.pot.width(), -4.0),
            16,
            3,
        ));
        return Ok(if is_bare && image.is_visible(keys.pot) { Pot::Absent } else { Pot::Unknown });
    };
    let amount_part = match keys.caption_width {
        Some(width) => line.skip_caption_of_width(width * patch.scale),
        None => line.skip_caption(),
    };
    let Some(text) = amount_part.map(|line| text_patch.spell(line)) else {
        return Ok(Pot::Unknown);
    };
    let off_centre = (line.area.left.midpoint(text.area().right) - middle.x) / patch.scale;
    log::debug!(
        "pot {:?} off centre by {off_centre} at {:?}",
        text.to_plain_string(),
        patch.to_units(text.area())
    );
    let amount = parse_amount(&text).filter(|_| off_centre.abs() <= keys.max_off_centre);
    let Some(amount) = amount else { return Ok(Pot::Unknown) };
    let label = Label::new(amount, patch.to_units(line.area));
    let is_truncated =
        text_patch.is_truncated(line, text.area(), off_centre.abs() > keys.max_off_centre / 2.0);
    Ok(if is_truncated { Pot::Unconfirmed(label) } else { Pot::Shown(label) })
}
