//! One line of the report of `doctor`.

use serde::{Serialize, Serializer};

use desktop::{Check, Health};

/// The result of one check. Its text has `~` in place of the home directory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Finding {
    pub subject: &'static str,
    /// In JSON `good`, `limited` or `broken`.
    #[serde(serialize_with = "serialise_health")]
    pub health: Health,
    pub finding: String,
    /// What the user can do, unless `finding` already says so.
    pub advice: Option<String>,
}

impl Finding {
    pub(super) fn new(subject: &'static str, health: Health, finding: impl ToString) -> Self {
        Self { subject, health, finding: hide_home_directory(finding.to_string()), advice: None }
    }

    pub(super) fn with_advice(self, advice: impl ToString) -> Self {
        Self { advice: Some(advice.to_string()), ..self }
    }
}

impl From<Check> for Finding {
    fn from(check: Check) -> Self {
        Self::new(check.subject, check.health, check.finding)
    }
}

fn serialise_health<S: Serializer>(health: &Health, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match health {
        Health::Good => "good",
        Health::Limited => "limited",
        Health::Broken => "broken",
    })
}

/// Replaces the home directory by `~`: it holds the user's name, and reports get posted in public.
pub(super) fn hide_home_directory(text: String) -> String {
    match directories::BaseDirs::new()
        .filter(|directories| directories.home_dir().parent().is_some())
    {
        Some(directories) => text.replace(&*directories.home_dir().to_string_lossy(), "~"),
        None => text,
    }
}
