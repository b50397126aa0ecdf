//! A size-limited cache of rendered images.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

/// The cache is cleared when the total size of its images exceeds `LIMIT`.
pub(super) struct ImageCache<Key, Image: ?Sized, const LIMIT: usize>(Mutex<Entries<Key, Image>>);

struct Entries<Key, Image: ?Sized> {
    by_key: HashMap<Key, Arc<Image>>,
    size: usize,
}

impl<Key: Hash + Eq, Image: ?Sized, const LIMIT: usize> ImageCache<Key, Image, LIMIT> {
    pub fn new() -> Self {
        Self(Mutex::new(Entries { by_key: HashMap::new(), size: 0 }))
    }

    pub fn get(&self, key: &Key) -> Option<Arc<Image>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).by_key.get(key).cloned()
    }

    pub fn insert(&self, key: Key, image: Arc<Image>, size: usize) {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if entries.size > LIMIT {
            *entries = Entries { by_key: HashMap::new(), size: 0 };
        }
        entries.size += size;
        entries.by_key.insert(key, image);
    }
}
