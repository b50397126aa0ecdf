//! The results of checking the system.

/// One finding about the system, for `railbird doctor`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// What was checked, in a word or two: `display`, `compositor`, `permissions`.
    pub subject: &'static str,
    /// The result.
    pub health: Health,
    /// What was found and, for a fault, what the user can do.
    pub finding: String,
}

/// The result of a check. The HUD logs every result but `Good` at its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// No fault was found.
    Good,
    /// The HUD works, with a limit that the user should know.
    Limited,
    /// The HUD cannot work until the user acts.
    Broken,
}
