//! The commands' output: a result or an error, and the annotated photo.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::qwirkle::annotate::{self, BoardAnnotation};
use support::console::{Failure, print_json, print_line};
use support::{files, marked_png};

/// The error of a command.
#[derive(Serialize)]
pub(super) struct QwirkleCommandError {
    /// The file that caused the error, or `None` for a usage error.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    error: String,
}

impl QwirkleCommandError {
    pub fn from_file(path: &Path, cause: impl Display) -> Self {
        Self { file: Some(path.display().to_string()), error: cause.to_string() }
    }

    pub fn from_usage_error(cause: impl Display) -> Self {
        Self { file: None, error: cause.to_string() }
    }
}

/// Prints `outcome`. With `as_json`, an error is also printed to standard output.
pub(super) fn print_outcome<T: Serialize>(
    outcome: Result<T, QwirkleCommandError>,
    as_json: bool,
    as_text: impl FnOnce(&T) -> String,
) -> Result<(), Failure> {
    match outcome {
        Ok(result) if as_json => print_json(&result),
        Ok(result) => print_line(as_text(&result)),
        Err(failure) => {
            if as_json {
                // The command's error determines the exit status, even if standard output is closed.
                let _ = print_json(&failure);
            }
            Err(match failure.file {
                Some(file) => Failure::input(format!("{file}: {}", failure.error)),
                None => Failure::usage(failure.error),
            })
        }
    }
}

/// The path of the annotated image, if one was requested. It is never one of the input photos.
pub(super) struct AnnotationFile(Option<PathBuf>);

impl AnnotationFile {
    pub fn from_path(out: Option<&Path>, photos: &[&Path]) -> Result<Self, QwirkleCommandError> {
        let Some(out) = out else { return Ok(Self(None)) };
        // If saving created the directory `new`, the path `new/../photo.png` could overwrite a photo.
        if !Path::new(".").join(out).parent().is_some_and(Path::is_dir) {
            return Err(QwirkleCommandError::from_file(
                out,
                "cannot write the image: its folder does not exist",
            ));
        }
        if photos.iter().any(|photo| files::is_same_file(out, photo)) {
            return Err(QwirkleCommandError::from_usage_error(
                "--annotate would overwrite the photo; give it another name",
            ));
        }
        if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(QwirkleCommandError::from_usage_error(
                "--annotate writes a PNG, so its name must end in .png",
            ));
        }
        Ok(Self(Some(out.into())))
    }

    pub fn save_annotation(&self, annotation: &BoardAnnotation) -> Result<(), QwirkleCommandError> {
        let Some(out) = &self.0 else { return Ok(()) };
        let write = || -> Result<(), Box<dyn std::error::Error>> {
            let rendered = image::DynamicImage::from(annotate::render_annotation(annotation)?);
            Ok(marked_png::save_image(out, &rendered.into_rgba8())?)
        };
        write().map_err(|error| {
            QwirkleCommandError::from_file(out, format!("cannot write the image: {error}"))
        })
    }
}
