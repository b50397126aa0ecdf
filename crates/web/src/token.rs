//! The secret that authorises requests, and the file that stores it.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use subtle::ConstantTimeEq;
use support::files::{AtomicFile, write_private};

const FILE_NAME: &str = "access-token";
/// A secret is a 128-bit number in hexadecimal.
const SECRET_LENGTH: usize = 32;

/// The operating system's random number generator failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot generate an access token: {0}")]
pub struct TokenError(#[from] getrandom::Error);

/// A page's access token. Clones share their single-use tokens.
#[derive(Clone)]
pub struct AccessToken {
    secret: String,
    single_use_secrets: Arc<Mutex<Vec<String>>>,
}

impl AccessToken {
    /// Reads the token stored in `directory`. A file that is missing, malformed or accessible to
    /// other users is replaced by a new token. If it cannot be written, or `directory` is `None`,
    /// the token is valid for this process only.
    pub fn load_or_create(directory: Option<&Path>) -> Result<Self, TokenError> {
        let mut secret = generate_secret()?;
        if let Some(path) = directory.map(|directory| directory.join(FILE_NAME)) {
            match read_secret(&path).map_or_else(|| store_secret(&path, &secret), Ok) {
                Ok(stored_secret) => secret = stored_secret,
                Err(error) => log::warn!(
                    "Cannot write {}: {error}. The page's address is valid for this run only.",
                    path.display()
                ),
            }
        }
        Ok(Self { secret, single_use_secrets: Arc::default() })
    }

    /// Returns the URL that signs a browser in. `origin` is a scheme, a host and a port.
    pub fn format_url(&self, origin: &str) -> String {
        format_url(origin, &self.secret)
    }

    /// Returns a URL that is valid for one request. Pass this one to a browser on a command line,
    /// since other users can read the arguments of a process.
    pub fn create_single_use_url(&self, origin: &str) -> Result<String, TokenError> {
        let secret = generate_secret()?;
        let url = format_url(origin, &secret);
        self.single_use_secrets.lock().unwrap_or_else(PoisonError::into_inner).push(secret);
        Ok(url)
    }

    pub(super) fn secret(&self) -> &str {
        &self.secret
    }

    pub(super) fn is_secret(&self, candidate: &str) -> bool {
        is_equal_in_constant_time(candidate, &self.secret)
    }

    /// Invalidates the single-use token `candidate`. Returns whether it was valid.
    pub(super) fn redeem_single_use_token(&self, candidate: &str) -> bool {
        let mut secrets = self.single_use_secrets.lock().unwrap_or_else(PoisonError::into_inner);
        let index = secrets.iter().position(|secret| is_equal_in_constant_time(candidate, secret));
        index.map(|index| secrets.swap_remove(index)).is_some()
    }
}

fn format_url(origin: &str, secret: &str) -> String {
    format!("{origin}/?token={secret}")
}

fn is_equal_in_constant_time(left: &str, right: &str) -> bool {
    left.as_bytes().ct_eq(right.as_bytes()).into()
}

fn generate_secret() -> Result<String, TokenError> {
    let mut bytes = [0; SECRET_LENGTH / 2];
    getrandom::fill(&mut bytes)?;
    Ok(format!("{:0SECRET_LENGTH$x}", u128::from_ne_bytes(bytes)))
}

fn read_secret(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o077 != 0 {
        return None;
    }
    let mut text = String::new();
    let byte_limit = metadata.len().min(2 * SECRET_LENGTH as u64);
    std::fs::File::open(path).ok()?.take(byte_limit).read_to_string(&mut text).ok()?;
    let secret = text.trim();
    (secret.len() == SECRET_LENGTH && secret.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| secret.into())
}

/// Returns the secret that the file contains afterwards, which is that of another process if it
/// created the file first.
fn store_secret(path: &Path, secret: &str) -> io::Result<String> {
    let mut file = AtomicFile::create_private(path)?;
    file.write_all(secret.as_bytes())?;
    if file.commit_new().is_err() {
        if let Some(existing_secret) = read_secret(path) {
            return Ok(existing_secret);
        }
        write_private(path, secret)?;
    }
    Ok(secret.into())
}
