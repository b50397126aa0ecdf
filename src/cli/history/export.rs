//! `railbird export`: writes the stored hands in the formats of other programs.

use std::io;
use std::path::PathBuf;

use history::export::{ExportError, ExportFormat, export_hands};
use support::console::{Failure, print_line};
use support::files::AtomicFile;

use super::options::{DatabaseArgs, Filters, check_output_path, create_progress_bar, format_count};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(long, ignore_case = true)]
    format: Format,
    /// The file to write. For PHH, NAME.phhs holds many hands and NAME.phh one
    #[arg(long, value_name = "PATH")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    database: DatabaseArgs,
    #[command(flatten)]
    filters: Filters,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The open format that pokerkit reads
    Phh,
    /// A row for each player in each hand
    Csv,
    /// The hand histories as the client wrote them
    Text,
}

pub(crate) fn run(args: &Args) -> Result<(), Failure> {
    let filter = args.filters.to_filter()?;
    let store = args.database.open()?;
    let ids = store.find_hand_ids(&filter).map_err(Failure::input)?;
    check_output_path(&args.output, store.path(), args.force)?;
    let output = args.output.display();
    let has_phh_extension =
        args.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("phh"));
    let format = match args.format {
        Format::Phh if has_phh_extension => ExportFormat::Phh,
        Format::Phh => ExportFormat::Phhs,
        Format::Csv => ExportFormat::Csv,
        Format::Text => ExportFormat::Text,
    };
    if format == ExportFormat::Phh && ids.len() != 1 {
        let count = ids.len();
        let message =
            format!("{output} can hold one hand, but there are {count}; end its name in .phhs");
        return Err(Failure::usage(message));
    }

    let to_failure = |error: io::Error| Failure::input(format!("cannot write {output}: {error}"));
    let mut file = AtomicFile::create(&args.output).map_err(to_failure)?;
    let bar = create_progress_bar(ids.len() as u64);
    let hand_count = export_hands(&store, &ids, format, &mut file, |count| bar.set_position(count))
        .map_err(|error| match error {
            ExportError::Io(error) => to_failure(error),
            ExportError::Store(error) => Failure::input(error),
        })?;
    if args.force { file.commit() } else { file.commit_new() }.map_err(to_failure)?;
    drop(bar);
    print_line(format!("Wrote {} to {output}.", format_count(hand_count, "hand")))
}
