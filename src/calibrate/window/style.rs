//! The window's colours and fonts.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Color32, Context, FontData, FontFamily, Frame, Shadow, Theme, vec2};

pub(super) const GOOD: Color32 = Color32::from_rgb(110, 214, 140);
pub(super) const BAD: Color32 = Color32::from_rgb(255, 122, 112);
pub(super) const SELECTED: Color32 = Color32::from_rgb(255, 214, 64);
pub(super) const ZONE: Color32 = Color32::from_rgb(96, 205, 255);
pub(super) const GUIDE: Color32 = Color32::from_rgb(255, 160, 230);
pub(super) const MASK: Color32 = Color32::from_rgb(255, 0, 220);
pub(super) const CAPTION_BACKGROUND: Color32 = Color32::from_black_alpha(215);

pub(super) fn apply_style(context: &Context) {
    let inter = FontData::from_static(include_bytes!("../../../assets/fonts/Inter-Medium.otf"));
    let first =
        InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Highest };
    context.add_font(FontInsert::new("Inter", inter, vec![first]));
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        // With software rendering, every animation step would redraw the whole window.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.visuals.text_cursor.blink = false;
        style.visuals.popup_shadow = Shadow::NONE;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.text_styles.insert(egui::TextStyle::Small, egui::FontId::proportional(11.5));
    });
}

pub(super) fn create_backdrop_frame() -> Frame {
    Frame::NONE.fill(Color32::from_gray(10))
}
