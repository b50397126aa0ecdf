//! Checks the history directories, the database, and the agreement of readings with histories.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::finding::Finding;
use crate::config::Config;
use crate::opponents::{AgreementWindow, HistorySource};
use desktop::Health;
use history::directories::{SAVING_INSTRUCTIONS, find_newest_file};
use history::{HandFilter, HandStore, ReadingComparison, Rejection, Splitter, StoreError};

/// After this many days without a new history, saving may have been turned off.
const MAX_INACTIVE_DAYS: u64 = 2;

/// The depth of the database check.
#[derive(Clone, Copy)]
pub(crate) enum DatabaseCheck {
    /// Open it and count its hands.
    Quick,
    /// Also scan it for corruption, as the HUD does. That takes seconds for a large database.
    Thorough,
}

pub(super) fn check_histories(
    config: &Config,
    source: &HistorySource,
    depth: DatabaseCheck,
) -> Vec<Finding> {
    let mut findings = vec![check_directories(&source.find_directories(config))];
    let limited = |finding: String| Finding::new("database", Health::Limited, finding);
    match &source.database {
        None => findings
            .push(limited("there is no home folder".into()).with_advice("name a file with --db")),
        Some(path) if !path.exists() => {
            let finding = format!("none yet; the HUD creates {}", path.display());
            findings.push(Finding::new("database", Health::Good, finding));
        }
        Some(path) => findings.extend(check_database(path, depth).unwrap_or_else(|error| {
            vec![limited(format!("{error}. The HUD runs without statistics"))]
        })),
    }
    findings
}

fn check_directories(directories: &[PathBuf]) -> Finding {
    let limited = |finding: String| Finding::new("histories", Health::Limited, finding);
    if let Some(missing) = directories.iter().find(|directory| !directory.exists()) {
        return limited(format!("{} does not exist", missing.display()))
            .with_advice("correct `folders` under [histories]");
    }
    let Some((newest, written)) = find_newest_file(directories) else {
        let advice =
            format!("{SAVING_INSTRUCTIONS}. If it is on, name its folder under [histories]");
        return limited("none found, so saving them seems to be off".into()).with_advice(advice);
    };
    let list: Vec<_> =
        directories.iter().map(|directory| directory.display().to_string()).collect();
    let found = format!("in {}", list.join(", "));
    match written.elapsed().unwrap_or_default().as_secs() / (24 * 60 * 60) {
        _ if is_translated(&newest) => {
            limited(format!("{found}, but the newest is not in English"))
                .with_advice(SAVING_INSTRUCTIONS)
        }
        days @ MAX_INACTIVE_DAYS.. => limited(format!("{found}, but none for {days} days"))
            .with_advice(format!("if you have played since, saving is off: {SAVING_INSTRUCTIONS}")),
        _ => Finding::new("histories", Health::Good, found),
    }
}

fn is_translated(path: &Path) -> bool {
    let texts = File::open(path).into_iter().flat_map(Splitter::new);
    let last = texts.map_while(Result::ok).last();
    last.is_some_and(|last| history::parse_hand(&last.text) == Err(Rejection::OtherLanguage))
}

fn check_database(path: &Path, depth: DatabaseCheck) -> Result<Vec<Finding>, StoreError> {
    let store = match depth {
        DatabaseCheck::Quick => HandStore::open(path)?,
        DatabaseCheck::Thorough => HandStore::open_for_writing(path)?,
    };
    let hands = store.count_hands(&HandFilter::default())?;
    let finding = format!("{hands} hand{} in {}", get_plural_suffix(hands), path.display());
    let mut findings = vec![Finding::new("database", Health::Good, finding)];
    let rejected = store.count_rejected_hands()?;
    if !rejected.is_empty() {
        findings.push(describe_rejected_hands(&rejected));
    }
    let mut by_profile = BTreeMap::<_, Vec<_>>::new();
    for comparison in store.list_comparisons()? {
        by_profile.entry(comparison.profile_name.clone()).or_default().push(comparison);
    }
    findings.extend(by_profile.iter().map(|(profile, hands)| describe_agreement(profile, hands)));
    if by_profile.is_empty() {
        let finding = "no hand has been both read and saved yet";
        findings.push(Finding::new("agreement", Health::Good, finding));
    }
    Ok(findings)
}

fn describe_rejected_hands(counts: &BTreeMap<String, u64>) -> Finding {
    let total: u64 = counts.values().sum();
    let kinds = counts.iter().map(|(kind, count)| format!("{count} {}", kind.replace('_', " ")));
    let kinds = Vec::from_iter(kinds).join(", ");
    let finding = format!("{total} rejected hand{} ({kinds})", get_plural_suffix(total));
    Finding::new("rejected", Health::Limited, finding).with_advice(
        "`railbird hands --rejected` lists them. They are kept, and tried again after an upgrade",
    )
}

fn describe_agreement(profile: &str, hands: &[ReadingComparison]) -> Finding {
    let parts = ReadingComparison::PARTS.iter().enumerate().map(|(index, name)| {
        let read = || hands.iter().filter_map(|hand| hand.parts[index]);
        format!("{name} {}/{}", read().filter(|&agrees| agrees).count(), read().count())
    });
    let finding = format!(
        "the profile \"{profile}\" agreed with the histories in {} of {} hand{} ({})",
        hands.iter().filter(|hand| hand.is_consistent()).count(),
        hands.len(),
        get_plural_suffix(hands.len() as u64),
        parts.collect::<Vec<_>>().join(", ")
    );
    let mut trust = AgreementWindow::default();
    hands.iter().for_each(|hand| trust.add_hand(hand.is_consistent()));
    if trust.is_distrusted() {
        Finding::new("agreement", Health::Limited, finding).with_advice(
            "it shows nothing from the screen until hands agree again; `railbird calibrate` shows what is misread",
        )
    } else {
        Finding::new("agreement", Health::Good, finding)
    }
}

fn get_plural_suffix(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}
