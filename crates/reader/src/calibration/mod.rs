//! Generates an ordinary profile from a network reading, or improves a generated one.
//!
//! A table in a known layout gets a skin that extends the known skin. Any other table gets a skin and a
//! layout of its own family. A draft is accepted only if the templates then read more of the frame, and
//! agree with the networks.

mod draft;
mod glyphs;
mod layout;
mod skin;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use draft::Draft;
use glyphs::LearnedTemplates;
use skin::{SkinWriter, UnreadParts};

use crate::detection::generic::TableRecognition;
use crate::detection::location::FeltMatch;
use crate::detection::{DetectionSummary, summarise_detections};
use crate::layers::{ConfigError, Layer};
use crate::network_reading::NetworkReading;
use crate::profile::{
    Files, GENERATED_NAME_PREFIX, Kind, Pins, Profiles, TemplateFile, VERSION_FILE,
};
use crate::reader::{ReadError, Reader};
use crate::reading::Reading;
use vision::Frame;

/// What a frame adds to the user's profiles.
#[derive(Clone, Debug)]
pub struct Adaptation {
    /// The skin that reads the frame once the files are saved.
    pub name: String,
    pub is_new: bool,
    /// How many fields the templates left unread before; `None` if no profile fitted.
    pub unread_before: Option<usize>,
    pub unread_after: usize,
    /// In the order in which to save them. Empty if the frame adds nothing.
    pub files: Vec<DraftFile>,
}

#[derive(Clone, Debug)]
pub struct DraftFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum AdaptError {
    #[error("no profile could be made: the detector {0}")]
    NoTable(Box<DetectionSummary>),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("OpenCV failed: {0}")]
    Vision(String),
}

impl From<vision::Error> for AdaptError {
    fn from(error: vision::Error) -> Self {
        Self::Vision(error.message)
    }
}

/// The result of running the networks on one frame.
#[derive(Clone, Debug, Default)]
pub struct Calibration {
    /// `None` if no profile reads the frame, and none could be generated.
    pub adaptation: Option<Adaptation>,
    /// What the templates read once the adaptation's files are saved.
    pub template_reading: Option<Reading>,
    /// `None` if the networks were not needed, or found no table.
    pub network_reading: Option<Arc<NetworkReading>>,
    /// Whether `network_reading` has a field that the templates alone did not read.
    pub has_added_fields: bool,
}

/// Computes the files to save in `user_directory` so that the templates read `frame`. It takes up to a
/// second, saves nothing, and never names a file that the user wrote or edited.
pub fn generate_profile(
    frame: &Frame,
    user_directory: &Path,
    pins: &Pins,
) -> Result<Adaptation, AdaptError> {
    if let Some(adaptation) = calibrate_frame(frame, "", user_directory, pins, &[])?.adaptation {
        return Ok(adaptation);
    }
    let reader = load_reader(&Files::new(Some(user_directory), &[]), pins, &[])?;
    Err(AdaptError::NoTable(Box::new(summarise_detections(frame, &reader.profiles))))
}

/// Like [`generate_profile`], as if the `excluded_skins` did not exist. It also returns the
/// readings. `window_title` can confirm that two or three plates are the whole table.
pub fn calibrate_frame(
    frame: &Frame,
    window_title: &str,
    user_directory: &Path,
    pins: &Pins,
    excluded_skins: &[String],
) -> Result<Calibration, AdaptError> {
    let files = Files::new(Some(user_directory), &[]);
    let mut reader = load_reader(&files, pins, excluded_skins)?;
    let before = read_frame(&mut reader, frame)?;
    let unread_before = before.as_ref().map(Reading::unread_count);
    let recognition =
        if unread_before == Some(0) { None } else { reader.run_networks(frame, window_title)? };
    let network_reading = reader.network_reading();
    let recognition = recognition.filter(|recognition| recognition.findings.ring.is_complete);
    let reference = read_frame(&mut reader, frame)?;
    let has_added_fields = reference
        .as_ref()
        .is_some_and(|reading| unread_before.is_none_or(|before| reading.unread_count() < before));
    if let (Some(recognition), Some(reference)) = (&recognition, reference) {
        // A reading with another seat count is not comparable.
        let before = before
            .as_ref()
            .filter(|before| before.table.seats.len() == reference.table.seats.len());
        let source = DraftSource { frame, recognition, reference: &reference, before };
        let drafts = source.write_drafts(&reader.profiles, &files, user_directory)?;
        let drafted = Files { drafts: &drafts.layers, draft_templates: &drafts.templates, ..files };
        // A cropped or oddly shaped table can give coordinates that a profile may not state.
        let after = match load_reader(&drafted, pins, excluded_skins) {
            Ok(mut reader) => read_frame(&mut reader, frame)?,
            Err(error) => {
                log::debug!("the draft is rejected: {error}");
                None
            }
        };
        log::debug!("{:#?} gives {:?}", drafts.layers, after.as_ref().map(|after| &after.table));
        let is_improvement = |after: &Reading| {
            !after.contradicts(&reference)
                && before.is_none_or(|before| {
                    count_gain(before, after, &reference) > 0 && !after.contradicts(before)
                })
        };
        if let Some(after) = after.filter(is_improvement) {
            let adaptation = Adaptation {
                name: drafts.name.clone(),
                is_new: drafts.is_new,
                unread_before,
                unread_after: after.unread_count(),
                files: drafts.into_files(user_directory),
            };
            return Ok(Calibration {
                adaptation: Some(adaptation),
                template_reading: Some(after),
                network_reading,
                has_added_fields,
            });
        }
    }
    let adaptation = before.as_ref().map(|reading| Adaptation {
        name: reading.geometry.skin.clone(),
        is_new: false,
        unread_before,
        unread_after: reading.unread_count(),
        files: Vec::new(),
    });
    Ok(Calibration { adaptation, template_reading: before, network_reading, has_added_fields })
}

impl Calibration {
    /// Whether its profile reads the frame differently from `suspect`, and no less completely.
    pub fn corrects(&self, suspect: &Reading) -> bool {
        self.template_reading.as_ref().is_some_and(|reading| {
            reading.contradicts(suspect) && reading.unread_count() <= suspect.unread_count()
        })
    }
}

fn load_reader(
    files: &Files,
    pins: &Pins,
    excluded_skins: &[String],
) -> Result<Reader, ConfigError> {
    let no_settings = Layer { path: PathBuf::new(), text: String::new() };
    let profiles = Profiles::load(files, &pins.without_theme(), &no_settings)?;
    Ok(Reader::new(Arc::new(profiles.without_skins(excluded_skins))))
}

fn read_frame(reader: &mut Reader, frame: &Frame) -> Result<Option<Reading>, AdaptError> {
    match reader.read(frame) {
        Ok(reading) => Ok(Some(reading)),
        Err(ReadError::NoTable) => Ok(None),
        Err(ReadError::Vision(message)) => Err(AdaptError::Vision(message)),
    }
}

/// How many more fields are read `after` than `before`. A new field counts only if `reference` has it too.
fn count_gain(before: &Reading, after: &Reading, reference: &Reading) -> isize {
    let flags = before
        .iter_unread_flags()
        .zip(after.iter_unread_flags())
        .zip(reference.iter_unread_flags());
    let to_gain = |unread_flags| match unread_flags {
        ((true, false), false) => 1,
        ((false, true), _) => -1,
        _ => 0,
    };
    flags.map(to_gain).sum()
}

struct DraftSource<'frame> {
    frame: &'frame Frame,
    recognition: &'frame TableRecognition,
    /// The validated reading with the networks. Nothing is learned from its unread fields.
    reference: &'frame Reading,
    before: Option<&'frame Reading>,
}

struct Drafts {
    name: String,
    is_new: bool,
    /// The skin comes first, because a layout of a family that no skin has is rejected.
    layers: Vec<Layer>,
    templates: Vec<TemplateFile>,
}

impl DraftSource<'_> {
    fn write_drafts(
        &self,
        profiles: &Profiles,
        files: &Files,
        user_directory: &Path,
    ) -> vision::Result<Drafts> {
        let Self { frame, recognition, reference, before } = *self;
        let get_path = |kind: Kind, name: &str| {
            user_directory.join(kind.directory_name()).join(format!("{name}.toml"))
        };
        let fitted = recognition.location.as_ref().map(|location| (location, &recognition.layout));
        let base_skin = fitted.map(|(location, _)| location.to_image(frame, profiles).skin);
        let generated = base_skin.and_then(|skin| {
            Some((skin.name.clone(), Draft::load_unedited(&get_path(Kind::Skin, &skin.name))?))
        });
        let is_new = generated.is_none();
        let (name, mut draft) = generated.unwrap_or_else(|| {
            let name = find_unused_name(profiles, user_directory);
            let draft = Draft::new(get_path(Kind::Skin, &name));
            (name, draft)
        });
        let mut layout = match fitted {
            None => Some(Draft::new(get_path(Kind::Layout, &name))),
            Some((_, layout)) => layout
                .name
                .as_ref()
                .and_then(|name| Draft::load_unedited(&get_path(Kind::Layout, name))),
        };
        if is_new {
            draft.set("extends", base_skin.map_or("default", |skin| &skin.name));
        }
        if let Some(layout) = &mut layout {
            if base_skin.is_none() {
                draft.set("family", &name);
                layout.set("family", &name);
            }
            layout::write_seats(layout, recognition, reference);
        }
        let mut writer = SkinWriter {
            draft,
            learned: LearnedTemplates::new(files, user_directory.join("templates")),
            name: &name,
            findings: &recognition.findings,
            viewport: recognition.transform.to_viewport(frame),
            profiles,
            base_skin,
            has_own_layout: base_skin
                .is_none_or(|skin| skin.family.starts_with(GENERATED_NAME_PREFIX)),
            table: &reference.table,
        };
        if is_new {
            let felt = fitted.map(|(location, _)| location.match_felt(frame, profiles));
            writer.write_felt(felt.is_some_and(|felt| felt > FeltMatch::Mismatched));
        }
        writer.write_parts(UnreadParts::from_table(
            before.filter(|_| base_skin.is_some()).map(|before| &before.table),
        ))?;
        let SkinWriter { draft, learned, .. } = writer;
        let layers = [Some(draft), layout].iter().flatten().map(Draft::to_layer).collect();
        Ok(Drafts { name: name.clone(), is_new, layers, templates: learned.templates })
    }
}

impl Drafts {
    /// Templates come before the profiles that name them.
    fn into_files(self, user_directory: &Path) -> Vec<DraftFile> {
        let version = user_directory.join("templates").join(VERSION_FILE);
        let version = (!version.exists() && !self.templates.is_empty())
            .then(|| (version, b"version = 1\n".to_vec()));
        let templates = self.templates.into_iter().map(|template| (template.path, template.png));
        let layers = self.layers.into_iter().map(|layer| (layer.path, layer.text.into_bytes()));
        version
            .into_iter()
            .chain(templates)
            .chain(layers)
            .map(|(path, bytes)| DraftFile { path, bytes })
            .collect()
    }
}

/// The first name that no skin, layout or template directory uses.
fn find_unused_name(profiles: &Profiles, user_directory: &Path) -> String {
    let entries = user_directory.join("templates").read_dir().into_iter().flatten().flatten();
    let directories: Vec<String> =
        entries.map(|entry| entry.file_name().to_string_lossy().to_lowercase()).collect();
    let is_unused = |name: &String| {
        profiles.skins.iter().all(|skin| skin.name != *name)
            && !user_directory
                .join(Kind::Skin.directory_name())
                .join(format!("{name}.toml"))
                .exists()
            && profiles.layouts.iter().all(|layout| layout.name.as_ref() != Some(name))
            && directories.iter().all(|directory| !directory.starts_with(&format!("{name}-")))
    };
    (1..)
        .map(|number| format!("{GENERATED_NAME_PREFIX}{number}"))
        .find(is_unused)
        .unwrap_or_default()
}
