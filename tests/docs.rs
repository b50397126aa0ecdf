//! Checks that the manual matches the product.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Collects the dotted names of the keys that hold a value. Array indices are omitted.
fn collect_leaf_keys(prefix: &str, value: &toml::Value, keys: &mut Vec<String>) {
    match value {
        toml::Value::Table(table) => table
            .iter()
            .for_each(|(key, value)| collect_leaf_keys(&format!("{prefix}.{key}"), value, keys)),
        toml::Value::Array(items) if items.iter().any(toml::Value::is_table) => {
            items.iter().for_each(|item| collect_leaf_keys(prefix, item, keys))
        }
        _ => keys.push(prefix[1..].to_owned()),
    }
}

#[test]
fn the_reference_names_every_built_in_key() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let reference = fs::read_to_string(root.join("docs/adapting/reference.md")).unwrap();
    let profiles = ["skins", "layouts", "decks"]
        .into_iter()
        .flat_map(|directory| root.join("config").join(directory).read_dir().unwrap());
    let mut keys = Vec::new();
    let others = ["config/railbird.toml", "config/words.toml"].map(|file| root.join(file));
    for path in profiles.map(|entry| entry.unwrap().path()).chain(others) {
        collect_leaf_keys(
            "",
            &toml::from_str(&fs::read_to_string(path).unwrap()).unwrap(),
            &mut keys,
        );
    }
    assert!(keys.len() > 100);
    let is_named = |key: &String| {
        let name = key.rsplit('.').next().unwrap();
        [format!("`{key}`"), format!("`{name}`"), format!(" {name} = ")]
            .iter()
            .any(|form| reference.contains(form))
    };
    keys.retain(|key| !is_named(key));
    assert_eq!(keys, Vec::<String>::new());
}

fn collect_pages(directory: &Path, pages: &mut Vec<PathBuf>) {
    for path in directory.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            collect_pages(&path, pages);
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
}

/// Whether `page` has a heading to which GitHub gives this anchor.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    let to_anchor = |heading: &str| {
        let mut name = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        name.retain(|character| character.is_alphanumeric() || "-_".contains(character));
        name
    };
    let text = fs::read_to_string(page).unwrap();
    text.lines().any(|line| line.starts_with('#') && to_anchor(line) == anchor)
}

#[test]
fn every_relative_link_resolves() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = vec![root.join("README.md")];
    for directory in ["docs", "assets", "templates"] {
        collect_pages(&root.join(directory), &mut pages);
    }
    // The pattern excludes absolute URLs, which contain a colon.
    let link = Regex::new(r"\]\(([^):]+)\)").unwrap();
    let (mut link_count, mut broken) = (0, Vec::new());
    for page in &pages {
        let text = fs::read_to_string(page).unwrap();
        for found in link.captures_iter(&text) {
            let (file, anchor) = found[1].split_once('#').unwrap_or((&found[1], ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || has_anchor(&target, anchor)) {
                broken.push(format!("{}: {}", page.display(), &found[1]));
            }
            link_count += 1;
        }
    }
    assert!(link_count > 30);
    assert_eq!(broken, Vec::<String>::new());
}
