//! Reloads the config whenever one of its files is saved.
//!
//! A file system event only triggers a listing of the files. The listing decides whether anything
//! has changed, so a save by rename, a symbolic link and a directory that is created later need no
//! special cases.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crossbeam_channel::{Receiver, Sender};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Config, ConfigLocation};
use reader::layers::ConfigError;
use reader::profile::Kind;

/// A change is loaded once two listings this far apart are equal, so that a save can finish.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(200);
/// The polling interval if the system refuses a watch.
const FALLBACK_POLL_INTERVAL: Duration = Duration::from_millis(600);
/// The number of directory levels that are listed. It also ends a cycle of symbolic links.
const MAX_DEPTH: u8 = 4;

/// The length and modification time of each file of a config.
type FileListing = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub(crate) struct ConfigWatcher {
    config: Config,
    /// The files at the last reload.
    loaded_files: FileListing,
    /// The files at `listed_at`.
    latest_files: FileListing,
    listed_at: Instant,
    event_sender: Sender<Instant>,
    events: Receiver<Instant>,
    /// `None` if the system refused a watch.
    notifier: Option<RecommendedWatcher>,
}

impl ConfigWatcher {
    pub fn new(config: &Config) -> Self {
        let (event_sender, events) = crossbeam_channel::bounded(1);
        let notifier =
            config.home().and_then(|home| start_notifier(home, event_sender.clone()).ok());
        let files = list_config_files(config.home());
        Self {
            config: config.clone(),
            loaded_files: files.clone(),
            latest_files: files,
            listed_at: Instant::now(),
            event_sender,
            events,
            notifier,
        }
    }

    /// Whether no file has changed since the last reload.
    pub fn is_current(&self) -> bool {
        list_config_files(self.config.home()) == self.loaded_files
    }

    /// Marks the current contents of `paths` as loaded, so that they cause no reload.
    pub fn mark_as_loaded(&mut self, paths: &[PathBuf]) {
        let mut files = list_config_files(self.config.home());
        files.retain(|path, _| paths.contains(path));
        self.latest_files.extend(files.clone());
        self.loaded_files.extend(files);
    }

    /// Returns a channel that delivers a message when [`Self::check_for_changes`] is due.
    pub fn get_wake_channel(&self) -> Receiver<Instant> {
        if self.latest_files != self.loaded_files {
            crossbeam_channel::at(self.listed_at + DEBOUNCE_DELAY)
        } else if self.notifier.is_none() {
            crossbeam_channel::at(self.listed_at + FALLBACK_POLL_INTERVAL)
        } else {
            self.events.clone()
        }
    }

    /// Returns the reloaded config if the files differ from the loaded ones and have been unchanged
    /// since the previous call.
    pub fn check_for_changes(&mut self) -> Option<Result<Config, ConfigError>> {
        let home = self.config.home();
        // Directories may have been created or replaced. Watch first, so that no change is missed.
        self.notifier = home.and_then(|home| start_notifier(home, self.event_sender.clone()).ok());
        let earlier_files = std::mem::replace(&mut self.latest_files, list_config_files(home));
        self.listed_at = Instant::now();
        (self.latest_files == earlier_files && self.latest_files != self.loaded_files).then(|| {
            self.loaded_files = earlier_files;
            self.config.reload()
        })
    }
}

/// Watches each directory on the way to a config file, without recursion: `--config` may name a
/// file in a directory of any size.
fn start_notifier(
    home: &ConfigLocation,
    event_sender: Sender<Instant>,
) -> notify::Result<RecommendedWatcher> {
    let mut paths = BTreeSet::from([home.settings_path.clone()]);
    for root in list_profile_roots(&home.directory) {
        visit_paths(&root, MAX_DEPTH, &mut |path| _ = paths.insert(path.into()));
    }
    let resolve = |path: &PathBuf| [std::path::absolute(path), path.canonicalize()];
    let paths: BTreeSet<_> = paths.iter().flat_map(resolve).flatten().collect();
    let find_parent =
        |path: &Path| path.ancestors().skip(1).find(|path| path.is_dir()).map(PathBuf::from);
    let mut directories: BTreeSet<_> = paths.iter().filter_map(|path| find_parent(path)).collect();
    directories.extend(paths.iter().filter(|path| path.is_dir()).cloned());
    // The parent reports the replacement of the config directory itself.
    directories
        .extend(std::path::absolute(&home.directory).ok().and_then(|path| find_parent(&path)));

    let mut notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_related = |changed: &PathBuf| {
            paths.iter().any(|path| path.starts_with(changed) || changed.starts_with(path))
        };
        let is_irrelevant = event.is_ok_and(|event| {
            event.kind.is_access() || !event.need_rescan() && !event.paths.iter().any(is_related)
        });
        if !is_irrelevant {
            let _ = event_sender.try_send(Instant::now());
        }
    })?;
    for directory in directories {
        notifier.watch(&directory, RecursiveMode::NonRecursive)?;
    }
    Ok(notifier)
}

fn list_config_files(home: Option<&ConfigLocation>) -> FileListing {
    let paths = home.into_iter().flat_map(|home| {
        list_profile_files(&home.directory).into_iter().chain([home.settings_path.clone()])
    });
    let describe_file = |path: PathBuf| {
        let metadata = path.metadata().ok()?;
        Some((path, (metadata.len(), metadata.modified().ok())))
    };
    paths.filter_map(describe_file).collect()
}

/// Lists the profiles, the templates and `words.toml` of a config directory.
pub(crate) fn list_profile_files(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for root in list_profile_roots(directory) {
        visit_paths(&root, MAX_DEPTH, &mut |path| {
            files.extend(path.is_file().then(|| path.into()))
        });
    }
    files
}

fn list_profile_roots(directory: &Path) -> impl Iterator<Item = PathBuf> {
    let names = Kind::ALL.map(Kind::directory_name).into_iter().chain(["templates", "words.toml"]);
    names.map(|name| directory.join(name))
}

/// Visits `path`, which need not exist, and its descendants except for editors' swap files.
fn visit_paths(path: &Path, remaining_depth: u8, visit: &mut impl FnMut(&Path)) {
    visit(path);
    let Some(remaining_depth) = remaining_depth.checked_sub(1) else { return };
    for entry in path.read_dir().into_iter().flatten().flatten() {
        if !entry.file_name().to_string_lossy().starts_with(['.', '#']) {
            visit_paths(&entry.path(), remaining_depth, visit);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    #[cfg(unix)]
    use crate::config::settings::Mode;

    /// Returns the mode of the next reloaded config, checking only when the wake channel says so.
    #[cfg(unix)]
    fn wait_for_reload(watcher: &mut ConfigWatcher) -> Mode {
        loop {
            assert!(watcher.notifier.is_some());
            watcher.get_wake_channel().recv_timeout(Duration::from_secs(20)).unwrap();
            if let Some(config) = watcher.check_for_changes() {
                return config.unwrap().settings.mode;
            }
        }
    }

    #[test]
    fn a_save_is_loaded_once_and_only_after_it_has_finished() {
        let directory = tempfile::tempdir().unwrap();
        let mut watcher = ConfigWatcher::new(&Config::load(&directory).unwrap());
        assert!(watcher.check_for_changes().is_none());
        for text in ["", "mode = 'ba", "mode = 'basic'"] {
            fs::write(directory.path().join("railbird.toml"), text).unwrap();
            assert!(watcher.check_for_changes().is_none(), "{text}");
        }
        assert!(watcher.check_for_changes().unwrap().is_ok());
        assert!(watcher.check_for_changes().is_none());
    }

    #[test]
    fn a_file_marked_as_loaded_neither_causes_nor_suppresses_a_reload() {
        let directory = tempfile::tempdir().unwrap();
        let mut watcher = ConfigWatcher::new(&Config::load(&directory).unwrap());
        for (name, is_edited_by_user) in [("skins/a.toml", false), ("skins/b.toml", true)] {
            let path = directory.path().join(name);
            support::files::write_atomically(&path, "extends = 'flat'").unwrap();
            if is_edited_by_user {
                fs::write(directory.path().join("railbird.toml"), "mode = 'basic'").unwrap();
            }
            watcher.mark_as_loaded(&[path]);
            let reload_count = (0..3).filter_map(|_| watcher.check_for_changes()).count();
            assert_eq!(reload_count, usize::from(is_edited_by_user));
        }
    }

    #[cfg(unix)]
    #[test]
    fn events_arrive_from_a_replaced_directory_and_from_a_links_target() {
        let parent = tempfile::tempdir().unwrap();
        let directory = parent.path().join("railbird");
        let link_target = parent.path().join("dotfiles/settings.toml");
        fs::create_dir(&directory).unwrap();
        let mut watcher = ConfigWatcher::new(&Config::load(&directory).unwrap());

        support::files::write_atomically(&link_target, "mode = 'basic'").unwrap();
        fs::rename(&directory, parent.path().join("old")).unwrap();
        fs::create_dir(&directory).unwrap();
        std::os::unix::fs::symlink(&link_target, directory.join("railbird.toml")).unwrap();
        assert_eq!(wait_for_reload(&mut watcher), Mode::Basic);

        while watcher.events.recv_timeout(DEBOUNCE_DELAY).is_ok() {}
        support::files::write_atomically(&link_target, "mode = 'stats' # edited").unwrap();
        assert_eq!(wait_for_reload(&mut watcher), Mode::Stats);
    }
}
