//! Measures import time against `gzip -6` on the same text and as the database grows, and the
//! response times of the page's views.
//!
//! The hands are the demo's, with players drawn from a pool as large as a busy Zoom game's. An import's
//! time is the CPU time of the real binary. It needs `gzip`, and 3 GB in the temporary directory.

#[cfg(target_os = "linux")]
#[path = "../tests/history/generated.rs"]
mod generated;
mod measure;
#[cfg(target_os = "linux")]
#[expect(dead_code, reason = "the page's tests use the rest of this module")]
#[path = "../tests/page/process.rs"]
mod process;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    on_linux::run().exit_code()
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("The import benchmark reads /proc, so it runs on Linux only.");
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::fs::{self, File};
    use std::io::{BufWriter, Write};
    use std::path::{Path, PathBuf};
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use history::{GameKind, HandRecord, HandStore, HandTime, TableSize};
    use railbird::Config;
    use railbird::demo::Game;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use crate::generated::generate_records;
    use crate::measure::{Targets, measure_minimums, measure_ms};
    use crate::process::{Service, create_client};

    const SEATS: usize = 6;
    const PLAYER_POOL_SIZE: usize = 30_000;
    const HANDS_PER_FILE: usize = 1000;
    /// These exceed gzip's window, so that gzip gains nothing from their repetition.
    const DISTINCT_HAND_COUNT: usize = 2000;
    const HERO: &str = "hero";
    /// Each file is one day's session.
    const SECONDS_PER_HAND: usize = 10;
    const SMALL_HAND_COUNT: usize = 10_000;
    /// Each view's name and request. Hero is the player with the most hands.
    const VIEWS: [(&str, &str); 11] = [
        ("Results", "results"),
        ("Hands", "hands"),
        ("Hands, by result", "hands?sort=net&ascending=1&skip=5000"),
        ("Hands, by opponent", "hands?sort=opponent"),
        ("Hands, searched", "hands?cards=22%2B,A2s%2B&min_pot=5&position=BTN&sort=cards"),
        ("Replayer", "hand?id=200000000037"),
        ("Players", "players"),
        ("Player", "player?name=hero"),
        ("Hands together", "hands?opponent=hero"),
        ("Settings", "settings"),
        ("Now, with no display", "now"),
    ];
    const MEDIUM_HAND_COUNT: usize = 100_000;
    const LARGE_HAND_COUNT: usize = 1_000_000;

    pub fn run() -> Targets {
        let mut targets = Targets::default();
        let directory = tempfile::tempdir().unwrap();
        let files = write_histories(directory.path());
        let medium_files = &files[..MEDIUM_HAND_COUNT / HANDS_PER_FILE];
        let database = directory.path().join("hands.db");
        let mut gzip =
            || measure_cost(Command::new("gzip").args(["-6", "-c"]).args(medium_files)).cpu;
        let [gzip, small] =
            measure_minimums(3, [&mut gzip, &mut || import_files(medium_files, &database).cpu]);
        let large = import_files(&files, &database);
        let to_microseconds_per_hand = |cpu: f64, hands: usize| 1e3 * cpu / hands as f64;
        let [gzip, small] =
            [gzip, small].map(|cpu| to_microseconds_per_hand(cpu, MEDIUM_HAND_COUNT));
        let per_hand = to_microseconds_per_hand(large.cpu, LARGE_HAND_COUNT);
        println!(
            "µs a hand: gzip {gzip:.1}; import {small:.1} at {MEDIUM_HAND_COUNT}, {per_hand:.1} at {LARGE_HAND_COUNT}"
        );
        targets.check_at_most("importing / gzip -6", small / gzip, 3.0);
        targets.check_at_most("time for a hand, a million / 100,000", per_hand / small, 1.5);
        targets.check_at_most("peak memory for a million, MB", large.memory, 200.0);
        let [lookup, read] = time_lookup_and_read(&database);
        println!("ms: looking up a table's players {lookup:.3}, reading its frame {read:.3}");
        targets.check_at_most("looking up / reading", lookup / read, 1.0);

        let with_many = time_views(&database);
        import_files(&files[..SMALL_HAND_COUNT / HANDS_PER_FILE], &database);
        for (((view, _), many), fewest) in VIEWS.iter().zip(with_many).zip(time_views(&database)) {
            let name = format!("{view}, ms at a million ({fewest:.1} at {SMALL_HAND_COUNT})");
            targets.check_at_most(&name, many, (5.0 * fewest).max(300.0));
        }
        targets
    }

    fn generate_name(number: usize) -> String {
        format!("p{:x}", (number as u32).wrapping_mul(2_654_435_761))
    }

    fn write_histories(directory: &Path) -> Vec<PathBuf> {
        let mut hands: Vec<HandRecord> =
            generate_records(1, SEATS).take(DISTINCT_HAND_COUNT).collect();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let write = |first: usize| {
            let path = directory.join(format!("{first:07}.txt"));
            let mut file = BufWriter::new(File::create(&path).unwrap());
            for number in first..first + HANDS_PER_FILE {
                let hand = &mut hands[number % DISTINCT_HAND_COUNT];
                hand.id = 200_000_000_000 + 37 * number as u64;
                let (day, index_in_file) = (number / HANDS_PER_FILE, number % HANDS_PER_FILE);
                let seconds = 1_600_000_000 + 86_400 * day + SECONDS_PER_HAND * index_in_file;
                hand.time = HandTime::from_seconds(seconds as u32);
                // Each seat draws from its own part of the pool, so that no name occurs twice in a hand.
                for (index, player) in hand.participants.iter_mut().enumerate() {
                    player.name = generate_name(
                        SEATS * rng.random_range(0..PLAYER_POOL_SIZE / SEATS) + index,
                    );
                }
                hand.participants[hand.hero.unwrap()].name = HERO.into();
                writeln!(file, "{hand}\n\n").unwrap();
            }
            file.flush().unwrap();
            path
        };
        (0..LARGE_HAND_COUNT).step_by(HANDS_PER_FILE).map(write).collect()
    }

    /// Imports `files` into a new database.
    fn import_files(files: &[PathBuf], database: &Path) -> ProcessCost {
        let _ = fs::remove_file(database);
        let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
        let cost = measure_cost(command.arg("import").arg("--db").arg(database).args(files));
        let stored = HandStore::open(database).unwrap().count_hands(&Default::default()).unwrap();
        assert_eq!(stored as usize, files.len() * HANDS_PER_FILE);
        cost
    }

    /// Returns each view's response time in ms, after all all-ins are evaluated.
    fn time_views(database: &Path) -> [f64; VIEWS.len()] {
        let store = HandStore::open(database).unwrap();
        let mut all_ins = 0;
        let evaluation_time = measure_ms(|| {
            while let done @ 1.. = store.evaluate_all_ins(Duration::MAX).unwrap() {
                all_ins += done;
            }
        });
        println!("ms: evaluating {all_ins} all-ins {evaluation_time:.0}");
        drop(store);
        let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
        command.arg("--config").arg(database.parent().unwrap()).env_remove("DISPLAY");
        command.args(["serve", "--port", "0", "--db"]).arg(database);
        let server = Service::start(&mut command, "http://127.0.0.1:").unwrap();
        VIEWS.map(|(view, path)| {
            let send_request = || {
                let mut answer =
                    create_client().get(server.format_url(&format!("/api/{path}"))).call().unwrap();
                assert_eq!(answer.status(), 200, "{view}");
                answer.body_mut().read_to_vec().unwrap()
            };
            measure_minimums(3, [&mut || measure_ms(send_request)])[0]
        })
    }

    struct ProcessCost {
        /// User and system time, in ms.
        cpu: f64,
        /// The peak resident size, in MB.
        memory: f64,
    }

    fn measure_cost(command: &mut Command) -> ProcessCost {
        let before = read_child_cpu_time();
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        let mut memory = 0.0;
        while child.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            let kib = peak.and_then(|value| value.split_whitespace().next()?.parse::<f64>().ok());
            memory = kib.map_or(memory, |kib| kib * 1024.0 / 1e6);
            std::thread::sleep(Duration::from_millis(50));
        }
        assert!(child.wait().unwrap().success());
        ProcessCost { cpu: read_child_cpu_time() - before, memory }
    }

    /// Returns the children's CPU time in ms, from `cutime` and `cstime`, which count ticks of 10 ms.
    fn read_child_cpu_time() -> f64 {
        let stat = fs::read_to_string("/proc/self/stat").unwrap();
        let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
        fields.skip(13).take(2).map(|ticks| 10.0 * ticks.parse::<f64>().unwrap()).sum()
    }

    /// Returns the ms for looking up a table of uncached players, and for reading a located table.
    fn time_lookup_and_read(database: &Path) -> [f64; 2] {
        let store = HandStore::open(database).unwrap();
        let mut names = (0..PLAYER_POOL_SIZE).map(generate_name);
        let mut look_up = || {
            for name in names.by_ref().take(SEATS) {
                let counts = store
                    .sum_counts(&name, |kind, size| {
                        (kind, size) == (GameKind::PlayMoney, TableSize::Short)
                    })
                    .unwrap();
                assert!(counts.is_some() && store.find_note(&name).unwrap().is_none());
            }
        };
        let frame = Game::new(1).next().unwrap().render_frame(1090, 900).unwrap();
        let mut reader = Config::built_in().unwrap().create_reader();
        let mut read = || {
            reader.clear_field_cache();
            measure_ms(|| reader.read(&frame).unwrap())
        };
        measure_minimums(50, [&mut || measure_ms(&mut look_up), &mut read])
    }
}
