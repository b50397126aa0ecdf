//! The desktop as a source of frames.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::filter::{Admission, Selection};
use super::source::{Source, Target};
use super::title::TableTitle;
use crate::config::Settings;
use crate::config::sites::{Site, SiteMode};
use desktop::{Bounds, Capture, Desktop, DesktopError, DesktopWindow, Presence, Region, WindowId};
use vision::Frame;

/// When a capture starts, the occluded parts of a window may hold the pixels of the window in
/// front. The client gets this time to repaint them before the first frame is taken.
const REPAINT_DELAY: Duration = Duration::from_millis(150);

/// The limit and the polling interval of [`Screen::wait_for_frame`].
const FRAME_TIMEOUT: Duration = Duration::from_secs(2);
const FRAME_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Captures the selected windows, or else `capture.region`, where the modes allow that.
pub(crate) struct Screen {
    desktop: Desktop,
    settings: Settings,
    selection: Selection,
    region: Option<Region>,
    /// The latest listing, front to back.
    windows: Option<Vec<DesktopWindow>>,
    /// The parsed title of each of `windows`.
    titles: Vec<Arc<TableTitle>>,
    /// The targets that may be captured.
    capturable_ids: Vec<WindowId>,
    /// Each open capture, with the end of its [`REPAINT_DELAY`].
    captures: HashMap<WindowId, (Capture, Instant)>,
}

impl Screen {
    /// The identifier of the target for `capture.region`.
    pub const REGION: WindowId = WindowId(0);

    pub fn connect(settings: &Settings, selection: Selection) -> Result<Self, DesktopError> {
        let region_bounds = selection.get_region(&settings.capture);
        Ok(Self {
            desktop: Desktop::connect()?,
            settings: settings.clone(),
            selection,
            region: region_bounds.map(|bounds| Region::new(bounds, settings.capture.method)),
            windows: None,
            titles: Vec::new(),
            capturable_ids: Vec::new(),
            captures: HashMap::new(),
        })
    }

    /// Iterates over the windows of the latest listing, front to back.
    pub fn iter_windows(&self) -> impl Iterator<Item = (&DesktopWindow, &Arc<TableTitle>)> {
        self.windows.iter().flatten().zip(&self.titles)
    }

    /// Names the system interface that captures a window, where there are several.
    pub fn describe_capture_route(&self, id: WindowId) -> Option<String> {
        self.captures.get(&id).and_then(|(capture, _)| capture.describe_route())
    }

    /// Blocks until the target has a frame. Returns `None` after a timeout, or at once if the
    /// target may not be captured.
    pub fn wait_for_frame(&mut self, id: WindowId) -> Result<Option<Frame>, DesktopError> {
        let deadline = Instant::now() + FRAME_TIMEOUT;
        while self.capturable_ids.contains(&id) && Instant::now() < deadline {
            if let Some(frame) = self.frame(id, &mut None)? {
                return Ok(Some(frame));
            }
            std::thread::sleep(FRAME_POLL_INTERVAL);
        }
        Ok(None)
    }

    /// Returns the earlier result if the window's title and program are unchanged.
    fn parse_title(&self, window: &DesktopWindow) -> Arc<TableTitle> {
        let mut earlier_windows = self.iter_windows();
        let unchanged = earlier_windows.find(|(earlier, _)| {
            earlier.title == window.title && earlier.program == window.program
        });
        let format = &self.settings.capture.title;
        let parse = || TableTitle::parse(&window.title, &window.program, format).into();
        unchanged.map_or_else(parse, |(_, title)| title.clone())
    }

    fn select_targets(&self) -> Vec<Target> {
        if let Some(bounds) = self.selection.get_region(&self.settings.capture) {
            return vec![self.build_region_target(bounds)];
        }
        let build_target =
            |(depth, (window, title)): (usize, (&DesktopWindow, &Arc<TableTitle>))| {
                let admission =
                    self.selection.admit_window(window, title, &self.settings.capture).ok()?;
                Some(Target {
                    id: window.id,
                    title: title.clone(),
                    mode: self.settings.resolve_mode(title.site),
                    site_restriction: self.describe_restriction(title.site),
                    is_named_by_user: admission == Admission::NamedByUser,
                    bounds: window.bounds,
                    presence: window.presence,
                    occlusions: self.list_occlusions(window.bounds, depth),
                })
            };
        self.iter_windows().enumerate().filter_map(build_target).collect()
    }

    /// The region takes its title from the window at its centre. It obeys the strictest site among
    /// that window and those in front of it.
    fn build_region_target(&self, bounds: Bounds) -> Target {
        let centre_x = bounds.x + bounds.width as i32 / 2;
        let centre_y = bounds.y + bounds.height as i32 / 2;
        let centre = Bounds::new(centre_x, centre_y, 1, 1);
        let depth = self.iter_windows().position(|(window, _)| overlaps(window, centre));
        let title = depth.map(|depth| TableTitle::clone(&self.titles[depth])).unwrap_or_default();
        let site = (self.iter_windows().take(depth.map_or(usize::MAX, |depth| depth + 1)))
            .filter_map(|(window, title)| title.site.filter(|_| overlaps(window, bounds)))
            .max_by_key(|site| self.settings.sites.get_mode(site));
        Target {
            id: Self::REGION,
            title: TableTitle { public_name: "screen region".into(), ..title }.into(),
            mode: self.settings.resolve_mode(site),
            site_restriction: self.describe_restriction(site),
            is_named_by_user: true,
            bounds,
            presence: Presence::Shown,
            occlusions: self.list_occlusions(bounds, depth.unwrap_or(0)),
        }
    }

    fn describe_restriction(&self, site: Option<&Site>) -> Option<String> {
        let sites = &self.settings.sites;
        site.filter(|site| sites.get_mode(site) != SiteMode::Full)
            .map(|site| sites.describe_rule(site))
    }

    /// Lists the parts of `bounds` that the first `depth` windows hide.
    fn list_occlusions(&self, bounds: Bounds, depth: usize) -> Vec<Bounds> {
        (self.windows.iter().flatten().take(depth))
            .filter(|window| window.presence == Presence::Shown)
            .filter_map(|window| window.outer.intersection(bounds))
            .collect()
    }

    fn capture_window(
        &mut self,
        id: WindowId,
        spare_frame: &mut Option<Frame>,
    ) -> Result<Option<Frame>, DesktopError> {
        let window = self.windows.iter().flatten().find(|window| window.id == id);
        let window = window.ok_or(DesktopError::WindowGone)?;
        let (capture, repainted_at) = match self.captures.entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let capture = self.desktop.open_capture(id, self.settings.capture.method)?;
                entry.insert((capture, Instant::now() + REPAINT_DELAY))
            }
        };
        if Instant::now() < *repainted_at || !capture.may_have_changed()? {
            return Ok(None);
        }
        capture.grab(window, spare_frame.take()).map(Some)
    }
}

impl Source for Screen {
    fn poll_targets(&mut self) -> Result<Option<Vec<Target>>, DesktopError> {
        let windows = self.desktop.list_windows()?;
        if self.windows.as_ref() == Some(&windows) {
            return Ok(None);
        }
        self.titles = windows.iter().map(|window| self.parse_title(window)).collect();
        self.windows = Some(windows);
        let targets = self.select_targets();
        self.capturable_ids = (targets.iter())
            .filter(|target| target.allows_capture() && target.presence == Presence::Shown)
            .map(|target| target.id)
            .collect();
        self.captures.retain(|id, _| self.capturable_ids.contains(id));
        if self.capturable_ids.is_empty() {
            self.region.iter_mut().for_each(Region::reset);
        }
        Ok(Some(targets))
    }

    fn frame(
        &mut self,
        id: WindowId,
        spare_frame: &mut Option<Frame>,
    ) -> Result<Option<Frame>, DesktopError> {
        if !self.capturable_ids.contains(&id) {
            return Ok(None);
        }
        let frame = match &mut self.region {
            Some(region) => region.grab(&self.desktop, self.windows.as_deref().unwrap_or_default()),
            None => self.capture_window(id, spare_frame),
        };
        if frame == Err(DesktopError::WindowGone) {
            // A new window may reuse the number, in which case the listing does not change.
            self.captures.remove(&id);
            self.region.iter_mut().for_each(Region::reset);
        }
        frame
    }

    fn is_still(&self, id: WindowId) -> bool {
        self.captures.get(&id).is_some_and(|(capture, _)| capture.is_still())
    }

    fn wait_for_change(&mut self, timeout: Duration) -> Result<(), DesktopError> {
        self.desktop.wait_for_change(timeout)
    }
}

fn overlaps(window: &DesktopWindow, bounds: Bounds) -> bool {
    window.presence == Presence::Shown && window.outer.intersection(bounds).is_some()
}
