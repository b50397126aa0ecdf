//! Splitting and parsing never panic, and every accepted hand conserves chips.

#![no_main]

use history::export::{CsvWriter, Phh};
use history::stats::Stat;
use history::{Record, Splitter, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for text in Splitter::new(bytes).flatten() {
        if let Ok((record, rest)) = parse(&text.text) {
            // The database stores this prefix, so it must parse to the same record.
            let (reparsed, _) = parse(&text.text[..text.text.len() - rest.len()]).unwrap();
            assert_eq!(reparsed, record);
            check_invariants(&record);
        }
    }
});

fn check_invariants(record: &Record) {
    let player_count = record.participants.len();
    if record.participants.iter().all(|player| player.cash_out.is_none()) {
        let nets: i64 = (0..player_count).map(|index| record.net(index)).sum();
        assert_eq!(nets + record.rake.hundredths() as i64, 0);
    }
    assert_eq!(record.positions().len(), player_count);
    for counts in record.counts() {
        assert!(Stat::ALL.into_iter().all(|stat| counts[stat][0] <= counts[stat][1]));
    }
    assert!(!record.to_string().is_empty() && !Phh(record).to_string().is_empty());
    CsvWriter::new(std::io::sink()).unwrap().write_hand(record).unwrap();
}
