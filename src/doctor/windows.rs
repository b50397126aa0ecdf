//! Examines windows with the same selection and reader as the HUD.

use std::collections::BTreeSet;

use super::finding::hide_home_directory;
use crate::config::Config;
use crate::config::settings::Mode;
use crate::opponents::{HistorySource, load_distrusted_profiles};
use crate::selection::{Screen, Selection, Source, TableTitle, Target};
use crate::table_summary::summarise_table;
use desktop::{Bounds, DesktopError, DesktopWindow, Presence, WindowId};
use history::HandStore;
use reader::ReadError;
use reader::calibration::{AdaptError, generate_profile};
use vision::Frame;

const NO_TABLE_ADVICE: &str = "\
    No table is being read. Open a Hold'em table and keep it on this workspace.
If your table is not recognised by its title: use `railbird run --window ID`, or add a pattern to `titles` under [capture].
If its image shows no table: wait until a hand is being played, and make the window larger.";

const DISTRUSTED_VERDICT: &str = "a table whose values are withheld, because its profile disagrees with \
    your hand histories; adjust it with `railbird calibrate`";

/// The findings for all windows of the desktop.
pub(crate) struct DesktopFindings {
    /// The finding for `capture.region`, which is read instead of any window.
    pub region: Option<WindowFinding>,
    /// Front to back.
    pub windows: Vec<WindowFinding>,
}

pub(crate) struct WindowFinding {
    pub id: WindowId,
    /// The title without the user's name.
    pub name: String,
    pub size: (u32, u32),
    pub verdict: String,
    /// Whether the HUD would show an overlay on it.
    pub is_table: bool,
    /// Whether its profile disagrees with the hand histories, so that no value may be shown.
    pub is_distrusted: bool,
    /// One line with the rule of the site that the window belongs to.
    pub site_rule: Option<String>,
    /// Whether [`examine_window`] would capture it.
    pub can_capture: bool,
    /// The captured frame, if it shows a table or the user named the window.
    pub frame: Option<Frame>,
}

impl DesktopFindings {
    /// Returns what the user can do if no table was found.
    pub fn get_advice(&self) -> Option<&'static str> {
        let has_table = self.region.iter().chain(&self.windows).any(|window| window.is_table);
        (!has_table).then_some(NO_TABLE_ADVICE)
    }
}

/// Lists all windows, and captures only those that `selection` admits.
pub(super) fn examine_desktop(
    config: &Config,
    selection: &Selection,
    source: &HistorySource,
) -> Result<DesktopFindings, DesktopError> {
    let mut examiner = WindowExaminer::connect(config, selection, source)?;
    let region = examiner.find_target(Screen::REGION).map(|target| {
        let mut finding = create_finding(target.id, &target.title, target.bounds, config);
        examiner.examine_target(&target, &mut finding);
        finding
    });
    // Untitled and one-pixel windows are menus and invisible helper windows.
    let windows: Vec<_> = (examiner.screen.iter_windows())
        .filter(|(window, _)| !window.title.is_empty() && window.bounds.area() > 1)
        .map(|(window, title)| (window.clone(), title.clone()))
        .collect();
    let list = windows.iter().map(|(window, title)| examiner.examine_window(window, title));
    Ok(DesktopFindings { region, windows: list.collect() })
}

/// Captures one window at the user's request, unless the mode or its site's rule forbids that.
pub(crate) fn examine_window(
    config: &Config,
    id: WindowId,
    source: &HistorySource,
) -> Result<WindowFinding, DesktopError> {
    let findings = examine_desktop(config, &Selection::WindowId(id), source)?;
    findings.windows.into_iter().find(|finding| finding.id == id).ok_or(DesktopError::WindowGone)
}

fn create_finding(
    id: WindowId,
    title: &TableTitle,
    bounds: Bounds,
    config: &Config,
) -> WindowFinding {
    WindowFinding {
        id,
        name: hide_home_directory(title.public_name.clone()),
        size: bounds.size(),
        verdict: String::new(),
        is_table: false,
        is_distrusted: false,
        site_rule: title.site.map(|site| config.settings.sites.describe_rule(site)),
        can_capture: false,
        frame: None,
    }
}

struct WindowExaminer<'config> {
    config: &'config Config,
    selection: &'config Selection,
    screen: Screen,
    targets: Vec<Target>,
    distrusted_profiles: BTreeSet<String>,
}

impl<'config> WindowExaminer<'config> {
    fn connect(
        config: &'config Config,
        selection: &'config Selection,
        source: &HistorySource,
    ) -> Result<Self, DesktopError> {
        let mut screen = Screen::connect(&config.settings, selection.clone())?;
        let targets = screen.poll_targets()?.unwrap_or_default();
        // A database error is ignored here, since another finding reports it.
        let store = source
            .database
            .as_ref()
            .filter(|path| path.exists())
            .and_then(|path| HandStore::open(path).ok());
        let distrusted_profiles =
            store.and_then(|store| load_distrusted_profiles(&store).ok()).unwrap_or_default();
        Ok(Self { config, selection, screen, targets, distrusted_profiles })
    }

    fn find_target(&self, id: WindowId) -> Option<Target> {
        self.targets.iter().find(|target| target.id == id).cloned()
    }

    fn examine_window(&mut self, window: &DesktopWindow, title: &TableTitle) -> WindowFinding {
        let settings = &self.config.settings;
        let mut finding = create_finding(window.id, title, window.bounds, self.config);
        finding.can_capture = window.presence == Presence::Shown
            && window.process_id != Some(std::process::id())
            && settings.resolve_mode(title.site).is_some_and(Mode::allows_capture);
        let admission = self.selection.admit_window(window, title, &settings.capture);
        match (self.find_target(window.id), admission) {
            (Some(target), _) => self.examine_target(&target, &mut finding),
            (None, Err(rejection)) => finding.verdict = format!("not a table: {rejection}"),
            (None, Ok(_)) => finding.verdict = "not examined: a region is set".into(),
        }
        finding
    }

    fn examine_target(&mut self, target: &Target, finding: &mut WindowFinding) {
        finding.site_rule = target.site_restriction.clone().or(finding.site_rule.take());
        let (is_table, verdict) = match (target.mode, target.presence) {
            (None, _) => (false, "not read: its site allows no HUD".into()),
            (_, Presence::Minimised) => (false, "not read: it is minimised".into()),
            (_, Presence::Elsewhere) => (false, "not read: it is on another workspace".into()),
            _ if self.config.is_fallback() => (
                true,
                "a table by its title; no picture is taken while the config is invalid".into(),
            ),
            (Some(Mode::Stats), _) => {
                (true, "a table by its title; \"stats\" mode takes no picture".into())
            }
            _ => match self.screen.wait_for_frame(target.id) {
                Ok(Some(frame)) => {
                    let (is_table, verdict) = self.describe_frame(&frame, finding);
                    finding.frame = (is_table || target.is_named_by_user).then_some(frame);
                    (is_table, verdict)
                }
                Ok(None) => (false, "not read: it gave no picture".into()),
                Err(error) => (false, format!("not read: {error}")),
            },
        };
        let route = self.screen.describe_capture_route(target.id);
        let sentences = [
            Some(verdict),
            route.map(|route| format!("Captured by {route}")),
            target.title.describe_other_game(),
        ];
        finding.verdict =
            hide_home_directory(Vec::from_iter(sentences.into_iter().flatten()).join(". "));
        finding.is_table = is_table;
    }

    /// Returns whether the HUD would read `frame`, and the verdict.
    fn describe_frame(&self, frame: &Frame, finding: &mut WindowFinding) -> (bool, String) {
        match self.config.create_reader().read(frame) {
            Ok(reading) if self.distrusted_profiles.contains(&*reading.geometry.skin) => {
                finding.is_distrusted = true;
                (true, DISTRUSTED_VERDICT.into())
            }
            Ok(reading) => {
                let seat_count = match reading.table.seats.len() {
                    0 => "an unknown number of".into(),
                    seat_count => seat_count.to_string(),
                };
                let summary = summarise_table(&reading.table, None);
                (true, format!("a table with {seat_count} seats: {summary}"))
            }
            Err(ReadError::NoTable) => self.describe_unknown_theme(frame),
            Err(error) => (false, format!("not read: {error}")),
        }
    }

    /// Runs table detection on a frame that fits no profile. It saves no profile.
    fn describe_unknown_theme(&self, frame: &Frame) -> (bool, String) {
        let no_table = ReadError::NoTable;
        let Some(home) = self.config.home() else {
            return (false, format!("not a table: {no_table}"));
        };
        match generate_profile(frame, &home.directory, &self.config.settings.profile) {
            Ok(_) if self.config.settings.has_pinned_theme() => (
                false,
                "not read: it shows a table, but not in the theme that [profile] pins".into(),
            ),
            Ok(_) => (
                true,
                "a table in a theme that has no profile yet; the HUD will adapt to it".into(),
            ),
            Err(AdaptError::NoTable(details)) => {
                (false, format!("not a table: {no_table}; {details}"))
            }
            Err(error) => (false, format!("not read: {error}")),
        }
    }
}
