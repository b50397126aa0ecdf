//! The window's state, and the commands that change it. It draws nothing.

use std::collections::BTreeSet;

use egui::{Context, pos2, vec2};

use super::draft::Draft;
use super::focus::Focus;
use super::frame_panel::FramePanel;
use super::frame_view;
use super::frames::Frames;
use super::jobs::{ReadJob, Readings, SharedFrame, ThemeDetectionJob, ThemeDetectionResult};
use super::results::Results;
use super::scoreboard::Scoreboard;
use super::transform::Transform;
use super::worker::Worker;
use reader::detection::DetectionSummary;
use reader::inspect::{Inspection, ManualPlacement};
use reader::layers::ConfigError;
use reader::profile::Kind;
use reader::profile::library::ProfileId;
use vision::{Frame, Point};

/// The default settings ignore windows with this title, so the HUD never takes it for a table.
pub(super) const TITLE: &str = "Railbird calibrate";
/// The skin, layout and deck to show until others are detected or chosen.
const DEFAULT_PROFILES: [&str; 3] = ["default", "6-max", "classic"];
/// The initial placement of a table that was not found: the window size in table units, and the
/// table's centre as a fraction of that size.
const FALLBACK_WINDOW_SIZE: egui::Vec2 = vec2(1450.0, 1000.0);
const FALLBACK_CENTRE: egui::Vec2 = vec2(0.5, 0.45);
/// The initial outlines of a board card and a hole card, in table units.
const DEFAULT_CARDS: [Transform; 2] = [
    Transform { origin: pos2(-229.0, -95.0), scale: 87.0 },
    Transform { origin: pos2(-88.0, 180.0), scale: 87.0 },
];

pub(super) enum Dialog {
    NewTheme {
        name: String,
        /// Whether to start a new skin, a new layout and a new deck.
        parts: [bool; 3],
    },
    Close,
}

impl Dialog {
    pub fn new_theme() -> Self {
        Self::NewTheme { name: String::new(), parts: [true, true, false] }
    }

    pub fn heading(&self) -> &'static str {
        match self {
            Self::NewTheme { .. } => "A new theme",
            Self::Close => "Save your changes?",
        }
    }
}

/// The state of theme detection for the displayed frame.
pub(super) enum ThemeDetection {
    NotStarted,
    Running(ThemeDetectionJob),
    /// It generated no profile. The summary lists what was detected.
    Summary(DetectionSummary),
    Ended,
}

pub(super) struct Editor {
    pub draft: Draft,
    pub frames: Frames,
    pub reader: Worker<ReadJob, Readings>,
    theme_detector: Worker<ThemeDetectionJob, ThemeDetectionResult>,
    pub theme_detection: ThemeDetection,
    /// The captions of the frames for which a profile was generated automatically. That happens
    /// once per frame, so that it can be undone.
    offered_frame_captions: BTreeSet<String>,
    pub scoreboard: Scoreboard,
    /// The profiles that are edited, in the order of [`Kind::ALL`].
    pub chosen: [ProfileId; 3],
    /// Whether each new frame selects the skin and layout that are detected in it.
    pub follows_detection: bool,
    /// Incremented when the table must be detected again, which invalidates running jobs.
    generation: usize,
    awaits_detection: bool,
    /// Where the table was last found, or was placed in the previous frame.
    last_placement: Option<Transform>,
    pub cards: [Transform; 2],
    pub focus: Focus,
    pub frame_panel: FramePanel,
    pub results: Results,
    pub dialog: Option<Dialog>,
    /// The status bar's message about the last command, until the next change.
    pub notice: Option<Result<String, String>>,
    pub is_closed: bool,
}

impl Editor {
    pub fn new(draft: Draft, frames: Frames, context: &Context) -> Self {
        let (home, detector_home) = (draft.home.clone(), draft.home.clone());
        Self {
            scoreboard: Scoreboard::new(&frames.files, home.clone(), context),
            reader: Worker::new(context, move |job: &ReadJob| job.run(&home)),
            theme_detector: Worker::new(context, move |job: &ThemeDetectionJob| {
                job.run(&detector_home)
            }),
            theme_detection: ThemeDetection::NotStarted,
            offered_frame_captions: BTreeSet::new(),
            draft,
            frames,
            chosen: Kind::ALL.map(get_default_profile),
            follows_detection: true,
            generation: 0,
            awaits_detection: true,
            last_placement: None,
            cards: DEFAULT_CARDS,
            focus: Focus {
                tab: Kind::Skin,
                selected: None,
                needs_scroll: false,
                wants_eyedropper: false,
            },
            frame_panel: FramePanel::default(),
            results: Results::default(),
            dialog: None,
            notice: None,
            is_closed: false,
        }
    }

    pub fn format_title(&self) -> String {
        let mark = if self.draft.collect_unsaved().is_empty() { "" } else { " *" };
        let dialog = self.dialog.as_ref().map(|dialog| format!(" - {}", dialog.heading()));
        format!("{TITLE} - {}{mark}{}", self.frames.caption(), dialog.unwrap_or_default())
    }

    /// Returns the transform from table units to frame pixels.
    pub fn compute_placement(&self) -> Transform {
        let guess = |frame: &Frame| {
            let size = frame_view::get_frame_bounds(frame).size();
            let scale = (size / FALLBACK_WINDOW_SIZE).min_elem();
            Transform { origin: (size * FALLBACK_CENTRE).to_pos2(), scale }
        };
        let known = self.draft.get_placement(self.frames.index).or(self.last_placement);
        known.or(self.frames.frame().as_deref().map(guess)).unwrap_or(Transform::IDENTITY)
    }

    /// Receives a new live frame and the workers' results. Call it at the start of a pass.
    pub fn receive_results(&mut self, context: &Context) {
        if self.frames.poll() {
            self.restart_detection();
        }
        if let Some((job, readings)) = self.reader.poll()
            && job.generation == self.generation
        {
            self.receive_readings(readings, context);
        }
        if let Some((job, result)) = self.theme_detector.poll()
            && matches!(&self.theme_detection, ThemeDetection::Running(pending) if *pending == job)
        {
            self.receive_theme_detection(result);
        }
    }

    /// Submits the pending jobs to the workers. Call it at the end of a pass.
    pub fn request_jobs(&mut self) {
        if let ThemeDetection::Running(job) = &self.theme_detection {
            self.theme_detector.request(job.clone());
        }
        let Some(frame) = self.frames.frame() else { return };
        let (Transform { origin, scale }, [skin, layout, _]) =
            (self.compute_placement(), self.chosen.clone());
        let origin = Point::new(origin.x, origin.y);
        self.reader.request(ReadJob {
            generation: self.generation,
            frame: SharedFrame(frame),
            unsaved: self.draft.collect_unsaved(),
            manual: ManualPlacement { skin: skin.name, layout: layout.name, origin, scale },
        });
    }

    fn receive_readings(&mut self, mut readings: Result<Readings, String>, context: &Context) {
        if let (Ok(readings), true) = (&mut readings, self.awaits_detection) {
            // A live table may appear in a later frame.
            self.awaits_detection = readings.found.is_none() && self.frames.is_live();
            match &readings.found {
                Some(found) => {
                    self.apply_detection(found);
                    readings.shown = Some(found.clone());
                }
                None if matches!(self.theme_detection, ThemeDetection::NotStarted) => {
                    let is_first = self.can_make_profile()
                        && self.offered_frame_captions.insert(self.frames.caption());
                    self.start_theme_detection(is_first);
                }
                None => {}
            }
        }
        let Transform { origin, scale } = self.compute_placement();
        log::debug!("table: {} {} {scale}", origin.x, origin.y);
        self.results.update(readings, context);
    }

    /// Returns what theme detection found, until the user starts to place the table manually. Until
    /// then the handles are at the fallback placement, so their readings are meaningless.
    pub fn get_visible_summary(&self) -> Option<&DetectionSummary> {
        let is_untouched =
            self.focus.selected.is_none() && self.draft.get_placement(self.frames.index).is_none();
        match (&self.theme_detection, &self.results.detection) {
            (ThemeDetection::Summary(summary), Some(None)) if is_untouched => Some(summary),
            _ => None,
        }
    }

    /// Theme detection starts from the saved profiles, so its result would discard unsaved edits.
    pub fn can_make_profile(&self) -> bool {
        self.draft.collect_unsaved().is_empty()
    }

    pub fn start_theme_detection(&mut self, makes_profile: bool) {
        if let Some(frame) = self.frames.frame().map(SharedFrame) {
            self.theme_detection = ThemeDetection::Running(ThemeDetectionJob {
                generation: self.generation,
                frame,
                makes_profile,
            });
            self.theme_detector.allow_repeat();
        }
    }

    fn receive_theme_detection(&mut self, result: Result<ThemeDetectionResult, String>) {
        self.theme_detection = ThemeDetection::Ended;
        match result {
            // The user has started to edit since the job began.
            Ok(ThemeDetectionResult::Profile(_)) if !self.can_make_profile() => {
                self.start_theme_detection(false)
            }
            Ok(ThemeDetectionResult::Profile(adaptation)) => {
                log::debug!("theme detection: profile {}", adaptation.name);
                self.draft.add_files(adaptation.files);
                self.draft.set_placement(self.frames.index, None);
                self.notice = Some(Ok(if self.draft.collect_unsaved().is_empty() {
                    "Theme detection found nothing to add to the profiles.".into()
                } else {
                    format!(
                        "Theme detection made the profile \"{}\". Check it, then save or undo.",
                        adaptation.name
                    )
                }));
                self.follows_detection = true;
                self.restart_detection();
            }
            Ok(ThemeDetectionResult::Summary(summary)) => {
                log::debug!("theme detection: {summary}");
                self.theme_detection = ThemeDetection::Summary(summary);
            }
            Err(error) => self.notice = Some(Err(error)),
        }
    }

    /// Moves the handles to the detected table, and selects its profiles.
    fn apply_detection(&mut self, found: &Inspection) {
        let geometry = &found.reading.geometry;
        let origin = pos2(geometry.centre.x, geometry.centre.y);
        self.last_placement = Some(Transform { origin, scale: geometry.scale });
        if self.follows_detection {
            for (id, name) in self.chosen.iter_mut().zip([Some(&found.skin), found.layout.as_ref()])
            {
                name.into_iter().for_each(|name| id.name.clone_from(name));
            }
            self.choose_deck_of_family();
        }
    }

    /// Selects a deck of the skin's family. The reader does not report the deck, but tries no other
    /// family.
    fn choose_deck_of_family(&mut self) {
        let (library, [skin, _, deck]) = (self.draft.build_library(), &mut self.chosen);
        let family =
            |id| Some(library.merge_ancestors(id).ok()?.get("family")?.as_str()?.to_owned());
        let decks = library.ids().into_iter().filter(|id| id.kind == Kind::Deck);
        let matching = [&*deck].into_iter().chain(decks).find(|id| family(id) == family(skin));
        if let Some(matching) = matching.cloned() {
            *deck = matching;
        }
    }

    /// Discards the reading, and restarts detection.
    pub fn restart_detection(&mut self) {
        (self.generation, self.awaits_detection) = (self.generation + 1, true);
        self.theme_detection = ThemeDetection::NotStarted;
        self.results.clear();
    }

    /// Moves `by` entries through the screenshots or the live tables.
    pub fn step_frame(&mut self, by: isize) {
        let bounds = |frames: &Frames| frames.frame().as_deref().map(frame_view::get_frame_bounds);
        let (old_bounds, placement) = (bounds(&self.frames), self.compute_placement());
        self.frames.step(by);
        self.notice.take_if(|notice| notice.is_ok());
        self.last_placement = (old_bounds == bounds(&self.frames)).then_some(placement);
        self.restart_detection();
    }

    /// Applies `step`, which is undo or redo, and handles profiles that it removes or restores.
    pub fn step_history(&mut self, step: fn(&mut Draft)) {
        let before = self.draft.build_library();
        step(&mut self.draft);
        self.notice = None;
        let after = self.draft.build_library();
        if before.ids() != after.ids() {
            for id in self.chosen.iter_mut().filter(|id| !after.ids().contains(&**id)) {
                (*id, self.follows_detection) = (get_default_profile(id.kind), true);
            }
            self.restart_detection();
        }
    }

    /// Saves the draft. Returns whether it succeeded.
    pub fn save(&mut self) -> bool {
        let notice = self.draft.save().map(|paths| {
            let paths: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
            paths.iter().for_each(|path| log::info!("Saved {path}"));
            format!("Saved {}", paths.join(" and "))
        });
        self.notice.insert(notice.map_err(|error| format!("Not saved: {error}"))).is_ok()
    }

    /// The user may have edited a file or learned glyphs while the window had no focus.
    pub fn reload_files(&mut self) {
        self.notice = to_error_notice(self.draft.refresh());
        self.reader.allow_repeat();
        self.scoreboard.restart();
    }

    pub fn ask_to_close(&mut self) {
        self.is_closed = self.draft.collect_unsaved().is_empty();
        self.dialog = Some(Dialog::Close);
    }
}

fn get_default_profile(kind: Kind) -> ProfileId {
    ProfileId { kind, name: DEFAULT_PROFILES[kind as usize].into() }
}

/// Returns the notice for a command that reports only failure.
pub(super) fn to_error_notice(outcome: Result<(), ConfigError>) -> Option<Result<String, String>> {
    outcome.err().map(|error| Err(error.to_string()))
}
