//! Splits a file into the texts of its hands, in bounded memory.

use std::borrow::Cow;
use std::io::{self, Read};
use std::sync::LazyLock;

use encoding_rs::{UTF_8, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::memmem::Finder;

/// The maximum distance between two headers. The rest of the file is not read beyond it.
pub(crate) const MAX_GAP_BYTES: usize = 1 << 20;
/// The length of the prefix of a line that decides whether it is a header.
const MAX_HEADER_BYTES: usize = 512;
const READ_BYTES: u64 = 1 << 16;
const HAND_KIND_PREFIXES: [&str; 4] = ["", "Zoom ", "Home Game ", "Home "];
/// Mail programs and forums substitute these for spaces.
const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

static SITE_NAME_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new("PokerStars"));

/// The text from one header to the next, or the text before the first header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandText {
    /// The number of its first line, from 1.
    pub line: usize,
    /// The number of bytes before it. UTF-16 counts after transcoding to UTF-8.
    pub offset: u64,
    /// The text, which may be truncated or followed by unrelated lines.
    pub text: String,
    /// No header followed within the limit, so the rest of the file is not read.
    pub is_too_long: bool,
}

/// An iterator over the [`HandText`]s of a reader.
pub struct Splitter<R> {
    reader: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    /// The index in `buffer` of the next text.
    start: usize,
    line: usize,
    offset: u64,
    is_at_end: bool,
}

impl<R: Read> Splitter<R> {
    /// Accepts UTF-8, Windows-1252, and UTF-16 with a byte order mark.
    pub fn new(reader: R) -> Self {
        let reader =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self { reader, buffer: Vec::new(), start: 0, line: 1, offset: 0, is_at_end: false }
    }

    /// Reads up to the next header, and returns the distance to it. The result exceeds
    /// [`MAX_GAP_BYTES`] if no header is found within that limit.
    fn read_to_next_header(&mut self) -> io::Result<usize> {
        let mut search_start = 1;
        loop {
            let rest = &self.buffer[self.start..];
            // A header near the end of the buffer may be incomplete until the next read.
            let margin = if self.is_at_end { 0 } else { MAX_HEADER_BYTES };
            let search_end = rest.len().saturating_sub(margin);
            let header_index = SITE_NAME_FINDER
                .find_iter(rest.get(search_start..).unwrap_or_default())
                .map(|index| search_start + index)
                .take_while(|&index| index < search_end)
                .find(|&index| is_header(&rest[index..rest.len().min(index + MAX_HEADER_BYTES)]));
            match header_index {
                Some(index) => return Ok(index),
                None if self.is_at_end || search_end > MAX_GAP_BYTES => return Ok(rest.len()),
                None => search_start = search_start.max(search_end),
            }
            self.buffer.drain(..std::mem::take(&mut self.start));
            self.is_at_end =
                self.reader.by_ref().take(READ_BYTES).read_to_end(&mut self.buffer)? == 0;
        }
    }
}

impl<R: Read> Iterator for Splitter<R> {
    type Item = io::Result<HandText>;

    fn next(&mut self) -> Option<Self::Item> {
        let length = match self.read_to_next_header() {
            Ok(0) => return None,
            Ok(length) => length,
            Err(error) => return Some(Err(error)),
        };
        let bytes = &self.buffer[self.start..][..length];
        let is_too_long = length > MAX_GAP_BYTES;
        let text = decode_text(bytes).into_owned();
        let hand = HandText { line: self.line, offset: self.offset, text, is_too_long };
        self.line += count_lines(bytes);
        self.offset += length as u64;
        self.start += length;
        if is_too_long {
            self.start = self.buffer.len();
            self.is_at_end = true;
        }
        Some(Ok(hand))
    }
}

/// Parses `PokerStars Hand #NUMBER:`. Returns the number and the remaining text.
pub(crate) fn parse_hand_number(text: &str) -> Option<(u64, &str)> {
    let text = text.strip_prefix("PokerStars ")?;
    let text = HAND_KIND_PREFIXES.iter().find_map(|prefix| {
        let text = text.strip_prefix(prefix)?;
        text.strip_prefix("Hand #").or(text.strip_prefix("Game #"))
    })?;
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    // SQLite's integers are signed.
    let number: i64 = digits.parse().ok()?;
    Some((number.cast_unsigned(), rest.strip_prefix(':')?))
}

/// A header can start in mid-line after a truncated hand. That requires excluding chat, which ends
/// in a quotation mark, and a player's name before an action, which is in lower case.
fn is_header(bytes: &[u8]) -> bool {
    let line = &bytes[..memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())];
    parse_hand_number(&decode_text(line)).is_some_and(|(_, rest)| {
        let rest = rest.trim_ascii();
        !rest.starts_with(|first: char| first.is_ascii_lowercase()) && !rest.ends_with('"')
    })
}

/// Detects the encoding for each hand, since a concatenated file can mix UTF-8 with the
/// Windows-1252 of old clients.
fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    // An error without a length is a UTF-8 sequence that the end of the input truncates.
    let is_utf8 = !str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some());
    let (text, _) = if is_utf8 { UTF_8 } else { WINDOWS_1252 }.decode_without_bom_handling(bytes);
    match memchr::memchr2(0xA0, 0xAF, bytes) {
        // Every encoding of a no-break space ends in one of these bytes.
        Some(_) => text.replace(NO_BREAK_SPACES, " ").into(),
        None => text,
    }
}

/// Counts LF, or CR if there is no LF.
pub(crate) fn count_lines(bytes: &[u8]) -> usize {
    match memchr::memchr_iter(b'\n', bytes).count() {
        0 => memchr::memchr_iter(b'\r', bytes).count(),
        count => count,
    }
}
