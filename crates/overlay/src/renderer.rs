//! Renders a view to a scene.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::auto_layout::{LayoutInputs, PanelLayout};
use super::notice::{self, Notice};
use super::scene::{Handle, Scene};
use super::sprite::{PanelId, Sprite};
use super::view::OverlayView;
use super::{custom_layout, main_panel, popup, seat_panel, site_rule, theme, toolbar};
use drawing::Fonts;

/// It exceeds the number of distinct table sizes and seat counts that are open at one time.
const LAYOUT_CACHE_CAPACITY: usize = 32;

/// Renders views. One renderer serves any number of tables.
#[derive(Default)]
pub struct OverlayRenderer {
    fonts: Fonts,
    /// Most recently used first. Computing a layout takes far longer than drawing it.
    layout_cache: RefCell<VecDeque<(LayoutInputs, PanelLayout)>>,
}

impl OverlayRenderer {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn render_view(&self, view: &OverlayView) -> Scene {
        self.render_view_incrementally(view, &OverlayView::default(), Scene::default())
    }

    /// Renders `view`, and reuses the unchanged seat panels of `previous_scene`, which must have
    /// been rendered from `previous_view`.
    pub fn render_view_incrementally(
        &self,
        view: &OverlayView,
        previous_view: &OverlayView,
        previous_scene: Scene,
    ) -> Scene {
        let mut scene = Scene { layout: self.compute_layout(view), ..Scene::default() };
        let main_panel = self.draw_main_panel(view, &scene.layout);
        let seat_panels = self.draw_seat_panels(view, &scene.layout, previous_view, previous_scene);
        scene.sprites = main_panel.into_iter().chain(seat_panels).collect();
        let prompt = view.seat_prompt.map(|prompt| prompt.draw(&self.fonts, &view.inputs));
        let prompt = prompt.unwrap_or_default();
        let prompt_bounds = || prompt.iter().map(|(_, sprite)| sprite.get_bounds());
        if let Some(rule) = &view.site_rule {
            let reserved = scene.layout.iter_slots().map(|slot| slot.rect).chain(prompt_bounds());
            scene.sprites.extend(site_rule::draw_site_rule(
                &self.fonts,
                rule,
                &view.inputs,
                reserved,
            ));
        }
        self.add_notice(view, &mut scene);
        for (answer, sprite) in prompt {
            scene.seat_buttons.extend(answer.map(|answer| (answer, sprite.get_bounds())));
            scene.sprites.push(sprite);
        }
        match view.toolbar {
            Some(_) => self.add_handles(view, &mut scene),
            None => self.add_popup(view, &mut scene),
        }
        scene
    }

    /// Draws `notice` for a window of its own, at `zoom` pixels per design unit.
    pub fn draw_notice(&self, notice: &Notice, zoom: f32) -> Option<tiny_skia::Pixmap> {
        notice::draw_standalone_notice(&self.fonts, notice, zoom).map(|sprite| sprite.pixmap)
    }

    fn compute_layout(&self, view: &OverlayView) -> PanelLayout {
        if view.seat_panels.is_empty() && view.main_panel.is_none() {
            return PanelLayout::default();
        }
        let mut cache = self.layout_cache.borrow_mut();
        let index = cache.iter().position(|(inputs, _)| *inputs == view.inputs);
        let (inputs, layout) = index
            .and_then(|index| cache.remove(index))
            .unwrap_or_else(|| (view.inputs.clone(), view.inputs.compute_layout()));
        cache.push_front((inputs, layout.clone()));
        cache.truncate(LAYOUT_CACHE_CAPACITY);
        custom_layout::apply_arrangement(layout, &view.inputs, &view.arrangement)
    }

    fn draw_main_panel(&self, view: &OverlayView, layout: &PanelLayout) -> Option<Sprite> {
        let sprite = main_panel::draw_main_panel(
            &self.fonts,
            (view.main_panel.as_ref()?, &view.inputs.main_panel_items),
            if view.is_hero_turn { &theme::HERO_TURN } else { &theme::QUIET },
            layout.main_panel?,
            view.inputs.geometry.centre,
            view.toolbar.is_some(),
        )?;
        Some(Sprite { panel_id: Some(PanelId::Main), ..sprite })
    }

    fn draw_seat_panels(
        &self,
        view: &OverlayView,
        layout: &PanelLayout,
        previous_view: &OverlayView,
        mut previous_scene: Scene,
    ) -> Vec<Sprite> {
        let fills_slot = view.toolbar.is_some();
        let can_reuse =
            previous_view.inputs == view.inputs && previous_view.toolbar.is_some() == fills_slot;
        let seats =
            view.seat_panels.iter().zip(&layout.seat_panels).zip(&view.inputs.geometry.plates);
        let sprites = seats.enumerate().filter_map(|(seat, ((content, placement), &plate))| {
            let panel_id = Some(PanelId::Seat(seat));
            let is_unchanged = can_reuse
                && previous_view.seat_panels.get(seat) == Some(content)
                && previous_scene.layout.seat_panels.get(seat) == Some(placement);
            let is_reusable = |sprite: &Sprite| is_unchanged && sprite.panel_id == panel_id;
            if let Some(index) = previous_scene.sprites.iter().position(is_reusable) {
                return Some(previous_scene.sprites.swap_remove(index));
            }
            let items = &view.inputs.seat_panel_items;
            let sprite = seat_panel::draw_seat_panel(
                &self.fonts,
                content,
                items,
                (*placement)?,
                plate,
                fills_slot,
            )?;
            Some(Sprite { panel_id, ..sprite })
        });
        sprites.collect()
    }

    /// Adds the notice, and removes the sprites that it overlaps.
    fn add_notice(&self, view: &OverlayView, scene: &mut Scene) {
        let LayoutInputs { geometry, client, .. } = &view.inputs;
        if let Some(notice) = &view.notice
            && let Some(sprite) =
                notice::draw_notice(&self.fonts, notice, geometry, client, &scene.sprites)
        {
            scene.sprites.retain(|existing| !existing.get_bounds().overlaps(sprite.get_bounds()));
            scene.sprites.push(sprite);
        }
    }

    fn add_popup(&self, view: &OverlayView, scene: &mut Scene) {
        for sprite in &scene.sprites {
            if let Some(PanelId::Seat(seat)) = sprite.panel_id
                && view.seat_panels[seat].stats.is_some()
            {
                scene.popup_targets.push((seat, sprite.get_bounds()));
            }
        }
        let target = scene.popup_targets.iter().find(|&&(seat, _)| Some(seat) == view.popup_seat);
        scene.sprites.extend(target.and_then(|&(seat, rect)| {
            let content = &view.seat_panels[seat];
            popup::draw_popup(
                &self.fonts,
                (content.stats.as_ref()?, content.is_hero),
                &view.inputs,
                rect,
            )
        }));
    }

    /// The toolbar is drawn first, so that a panel dropped on it can still be dragged away.
    fn add_handles(&self, view: &OverlayView, scene: &mut Scene) {
        let geometry = &view.inputs.geometry;
        let sprites = std::mem::take(&mut scene.sprites);
        let draw_toolbar = |content| {
            toolbar::draw_toolbar(&self.fonts, content, geometry, view.main_panel.is_some())
        };
        if let Some((sprite, buttons)) = view.toolbar.as_ref().and_then(draw_toolbar) {
            scene.sprites.push(sprite);
            let handles = buttons.into_iter().map(|(button, rect)| (Handle::Button(button), rect));
            scene.handles.extend(handles);
        }
        for sprite in sprites {
            let panel_id = sprite.panel_id;
            let rect = sprite.get_bounds();
            scene.sprites.push(sprite);
            if let Some(panel_id) = panel_id
                && let Some((border, grip)) =
                    toolbar::draw_selection_border(&self.fonts, rect, geometry)
            {
                scene.sprites.push(border);
                scene
                    .handles
                    .extend([(Handle::Body(panel_id), rect), (Handle::Grip(panel_id), grip)]);
            }
        }
    }
}
