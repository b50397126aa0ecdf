//! Exports hands in the formats of other programs.

mod csv;
mod json;
mod phh;

use std::io::{self, BufWriter, Write};

pub use self::csv::CsvWriter;
pub use json::HandReport;
pub use phh::Phh;

use crate::record::HandRecord;
use crate::store::{HandStore, StoreError};

/// The output format of [`export_hands`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// The hand histories as they were imported.
    Text,
    /// A `.phh` file, which holds one hand.
    Phh,
    /// A `.phhs` file, with one TOML table for each hand.
    Phhs,
    /// One row for each player in each hand.
    Csv,
}

/// Why an export failed.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// A hand could not be loaded.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes the stored hands with these `ids` in order, and returns their number. `on_progress`
/// receives the number written so far.
pub fn export_hands(
    store: &HandStore,
    ids: &[u64],
    format: ExportFormat,
    output: impl Write,
    mut on_progress: impl FnMut(u64),
) -> Result<u64, ExportError> {
    let mut output = BufWriter::new(output);
    let mut hand_count = 0;
    let mut write_all = |write_hand: &mut dyn FnMut(u64, &HandRecord, &str) -> io::Result<()>| {
        for &id in ids {
            let Some((record, text)) = store.find_hand(id)? else { continue };
            hand_count += 1;
            write_hand(hand_count, &record, &text)?;
            on_progress(hand_count);
        }
        Ok::<_, ExportError>(())
    };
    match format {
        ExportFormat::Text => {
            write_all(&mut |_, _, text| writeln!(output, "{}\n\n", text.trim_end()))?;
        }
        ExportFormat::Phh => write_all(&mut |_, record, _| write!(output, "{}", Phh(record)))?,
        ExportFormat::Phhs => {
            write_all(&mut |number, record, _| writeln!(output, "[{number}]\n{}", Phh(record)))?;
        }
        ExportFormat::Csv => {
            let mut csv = CsvWriter::new(&mut output)?;
            write_all(&mut |_, record, _| csv.write_hand(record))?;
            csv.finish()?;
        }
    }
    output.flush()?;
    Ok(hand_count)
}
