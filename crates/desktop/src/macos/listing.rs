//! Lists the windows of the window server.

use std::time::{Duration, Instant};

use objc2::rc::autoreleasepool;
use objc2_core_foundation::{
    CFArray, CFDictionary, CFNumber, CFRetained, CFString, CFType, CGRect, ConcreteType,
};
use objc2_core_graphics::{
    CGRectMakeWithDictionaryRepresentation, CGWindowID, CGWindowListCopyWindowInfo,
    CGWindowListOption, kCGNormalWindowLevel, kCGNullWindowID, kCGWindowAlpha, kCGWindowBounds,
    kCGWindowLayer, kCGWindowName, kCGWindowNumber, kCGWindowOwnerName, kCGWindowOwnerPID,
};

use super::system::OVERLAY_LEVEL;
use crate::{Bounds, DesktopError, DesktopWindow, Presence, ProgramIdentity, WindowId};

/// The list of all windows has hundreds of entries, so it is cached unless the visible ones change.
const CACHE_LIFETIME: Duration = Duration::from_secs(1);

type Description = CFDictionary<CFString, CFType>;

#[derive(Default)]
pub(super) struct WindowLister {
    hidden_windows: Vec<DesktopWindow>,
    /// The time at which `hidden_windows` was listed, and the windows that were visible then.
    listed: Option<(Instant, Vec<WindowId>)>,
}

impl WindowLister {
    /// The visible windows come first, front to back. macOS gives no order for the others.
    pub fn list_windows(&mut self) -> Result<Vec<DesktopWindow>, DesktopError> {
        let mut windows = list_visible_windows()?;
        let visible_ids: Vec<_> = windows.iter().map(|window| window.id).collect();
        if !self.listed.as_ref().is_some_and(|(listed_at, ids)| {
            listed_at.elapsed() < CACHE_LIFETIME && *ids == visible_ids
        }) {
            // No public interface distinguishes a minimised window from one on another Space.
            self.hidden_windows =
                query_windows(CGWindowListOption::OptionAll, Presence::Minimised)?;
            self.hidden_windows
                .retain(|window| !window.title.is_empty() && !visible_ids.contains(&window.id));
            self.listed = Some((Instant::now(), visible_ids));
        }
        windows.extend_from_slice(&self.hidden_windows);
        Ok(windows)
    }
}

/// The size in points of a window that is on the screen.
pub(super) fn get_visible_size(window: CGWindowID) -> Result<(u32, u32), DesktopError> {
    let listed =
        list_visible_windows()?.into_iter().find(|listed| listed.id.0 == u64::from(window));
    listed.map(|listed| listed.bounds.size()).ok_or(DesktopError::WindowGone)
}

fn list_visible_windows() -> Result<Vec<DesktopWindow>, DesktopError> {
    query_windows(CGWindowListOption::OptionOnScreenOnly, Presence::Shown)
}

fn query_windows(
    options: CGWindowListOption,
    presence: Presence,
) -> Result<Vec<DesktopWindow>, DesktopError> {
    autoreleasepool(|_| {
        let options = options | CGWindowListOption::ExcludeDesktopElements;
        let list = CGWindowListCopyWindowInfo(options, kCGNullWindowID)
            .ok_or(DesktopError::DisplayLost)?;
        // SAFETY: it is documented as an array of dictionaries with strings for keys.
        let list = unsafe { CFRetained::cast_unchecked::<CFArray<Description>>(list) };
        Ok(list.iter().filter_map(|description| describe_window(&description, presence)).collect())
    })
}

fn describe_window(description: &Description, presence: Presence) -> Option<DesktopWindow> {
    // SAFETY: the keys are constants of the system.
    let [level, alpha, id, process, owner_name, name, area] = unsafe {
        [
            kCGWindowLayer,
            kCGWindowAlpha,
            kCGWindowNumber,
            kCGWindowOwnerPID,
            kCGWindowOwnerName,
            kCGWindowName,
            kCGWindowBounds,
        ]
    };
    let number = |key| get_value::<CFNumber>(description, key);
    // Windows at higher levels occlude the overlay itself. Some, such as the Dock's, are
    // transparent and as large as the screen, and would seem to occlude every table.
    let below_overlay = (kCGNormalWindowLevel..OVERLAY_LEVEL).contains(&number(level)?.as_i32()?);
    if !below_overlay || number(alpha)?.as_f64()? == 0.0 {
        return None;
    }
    let bounds =
        parse_bounds(&*get_value(description, area)?).filter(|bounds| bounds.area() > 0)?;
    Some(DesktopWindow {
        id: WindowId(number(id)?.as_i64()?.try_into().ok()?),
        title: get_value::<CFString>(description, name)
            .map(|title| title.to_string())
            .unwrap_or_default(),
        process_id: number(process).and_then(|process| process.as_i64()?.try_into().ok()),
        program: ProgramIdentity {
            process_name: get_value::<CFString>(description, owner_name)
                .map(|name| name.to_string()),
            window_classes: Vec::new(),
        },
        // The height of another program's title bar is unknown, and the reader tolerates one.
        bounds,
        outer: bounds,
        presence,
    })
}

fn get_value<T: ConcreteType>(description: &Description, key: &CFString) -> Option<CFRetained<T>> {
    description.get(key)?.downcast().ok()
}

fn parse_bounds(area: &CFDictionary) -> Option<Bounds> {
    let mut rect = CGRect::ZERO;
    // SAFETY: the dictionary is the system's own form of a rectangle, and the pointer is to a local.
    unsafe { CGRectMakeWithDictionaryRepresentation(Some(area), &mut rect) }.then(|| Bounds {
        x: rect.origin.x.round() as i32,
        y: rect.origin.y.round() as i32,
        width: rect.size.width.round() as u32,
        height: rect.size.height.round() as u32,
    })
}
