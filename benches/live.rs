//! Performance targets of the live HUD, measured on the binary under Xvfb and openbox.

mod measure;
#[cfg(target_os = "linux")]
#[path = "../tests/live/rig/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod rig;
#[cfg(target_os = "linux")]
#[path = "../tests/live/screenshots.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod screenshots;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    under_xvfb::run().exit_code()
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("The live benchmark needs Xvfb, so it runs on Linux only.");
}

#[cfg(target_os = "linux")]
mod under_xvfb {
    use std::collections::HashMap;
    use std::io::Write;
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use desktop::{Desktop, Method, get_bgrx_bytes};
    use railbird::Frame;
    use railbird::demo::{Game, Histories};
    use serde_json::{Value, json};

    use crate::measure::{Targets, measure_minimums, measure_ms};
    use crate::rig::{Client, Display, Hud};
    use crate::screenshots::{self, Screenshot};
    use testkit::{ChildProcess, wait_until};

    const TITLE_STAKES: &str = "No Limit Hold'em 50/100 Play Money";
    /// A directory that the HUD finds without configuration.
    const HISTORY_DIRECTORY: &str = ".wine/drive_c/users/me/AppData/Local/PokerStars/HandHistory";
    const DEFAULT_SIZE: (u32, u32) = (1090, 900);
    const CHANGE_COUNT: usize = 60;
    /// An overlay that has not been redrawn for this long is complete.
    const REDRAW_QUIET_PERIOD: Duration = Duration::from_millis(150);

    /// The name, the table count and the table size of each scenario.
    const SCENARIOS: [(&str, usize, (u32, u32)); 5] = [
        ("one", 1, DEFAULT_SIZE),
        ("four", 4, DEFAULT_SIZE),
        ("twelve", 12, DEFAULT_SIZE),
        ("1080p", 1, (1920, 1080)),
        ("4k", 1, (3840, 2160)),
    ];

    /// Runs the scenarios that the arguments name, including `capture` and `history`. The default
    /// is all.
    pub fn run() -> Targets {
        let selected: Vec<_> =
            std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
        let names: Vec<_> =
            SCENARIOS.iter().map(|row| row.0).chain(["capture", "history"]).collect();
        assert!(
            selected.iter().all(|argument| names.contains(&argument.as_str())),
            "expected any of {names:?}"
        );
        let is_selected =
            |name: &str| selected.is_empty() || selected.iter().any(|argument| argument == name);
        let mut targets = Targets::default();
        if is_selected("capture") {
            measure_capture(&mut targets);
        }
        if is_selected("history") {
            measure_history_latency(&mut targets);
        }
        println!("{HEADINGS}");
        let rows = SCENARIOS.into_iter().filter(|row| is_selected(row.0));
        let results: Vec<_> = rows.map(|row| (row, measure_scenario(row.1, row.2))).collect();

        println!();
        let first = results
            .first()
            .filter(|(row, _)| *row == SCENARIOS[0])
            .map(|(_, measurements)| measurements);
        for &((name, tables, size), ref measurements) in &results {
            let mut at_most = |metric: &str, value, limit| {
                targets.check_at_most(&format!("{name}: {metric}"), value, limit);
            };
            at_most("idle CPU, % of a core", measurements.idle_cpu, 0.3 * tables as f64);
            match name {
                "one" => {
                    at_most("change to overlay, 95%, ms", measurements.p95_latency, 35.0);
                    at_most(
                        "the same during an animation",
                        measurements.p95_animated_latency,
                        100.0,
                    );
                    at_most("peak memory, MB", measurements.peak_memory_mb, 100.0);
                    continue;
                }
                "twelve" => at_most("CPU in play, % of a core", measurements.playing_cpu, 10.0),
                "4k" => at_most("change to overlay, 95%, ms", measurements.p95_latency, 60.0),
                _ => {}
            }
            let Some(first) = first else { continue };
            let pixels = f64::from(size.0 * size.1) / f64::from(DEFAULT_SIZE.0 * DEFAULT_SIZE.1);
            if tables == 1 {
                at_most(
                    "latency, times the first",
                    measurements.median_latency / first.median_latency,
                    pixels,
                );
            }
            let growth = pixels * tables as f64;
            at_most(
                "CPU in play, times the first",
                measurements.playing_cpu / first.playing_cpu,
                growth,
            );
            at_most(
                "memory, times the first",
                measurements.peak_memory_mb / first.peak_memory_mb,
                growth,
            );
        }
        targets
    }

    fn measure_capture(targets: &mut Targets) {
        let display = Display::start(1200, 1000);
        let still =
            screenshots::render_practice_screenshots(DEFAULT_SIZE.0, DEFAULT_SIZE.1).swap_remove(0);
        let client = Client::open(&display, TITLE_STAKES, &still.image, (20, 40));
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("DISPLAY", &display.name) };
        let mut desktop = Desktop::connect().unwrap();
        let window = desktop
            .list_windows()
            .unwrap()
            .into_iter()
            .find(|window| window.id.0 == u64::from(client.id));
        let window = window.unwrap();
        let mut capture = desktop.open_capture(window.id, Method::Native).unwrap();
        let portable = xcap::Window::all().unwrap().swap_remove(0);
        let (mut frame, mut image) = (None, None);
        let mut grab = || frame = Some(capture.grab(&window, frame.take()).unwrap());
        let mut grab_portably = || image = portable.capture_image().ok();
        let [native, baseline] = measure_minimums(
            10,
            [&mut || measure_median_time(&mut grab), &mut || {
                measure_median_time(&mut grab_portably)
            }],
        );

        let extract_rgb = |frame: &Frame| -> Vec<u8> {
            get_bgrx_bytes(frame).chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect()
        };
        let portable_frame =
            Frame::from_rgba(DEFAULT_SIZE.0, DEFAULT_SIZE.1, image.unwrap().into_raw()).unwrap();
        assert!(
            extract_rgb(&frame.unwrap()) == extract_rgb(&portable_frame),
            "the two capture methods differ"
        );
        println!("capture of 1090x900: xcap {baseline:.2} ms, Composite and SHM {native:.2} ms");
        targets.check_at_least("capture: times faster than xcap", baseline / native, 10.0);
    }

    /// Measures the time from appending a hand to a history file until the overlay is redrawn.
    fn measure_history_latency(targets: &mut Targets) {
        let mut fixture = BenchFixture::open(1, DEFAULT_SIZE);
        let path = fixture.display.resolve_path(HISTORY_DIRECTORY).join("Bench 0.txt");
        let mut file = std::fs::File::options().append(true).open(path).unwrap();
        let records = Game::new(1).filter_map(|step| step.record()).skip(1);
        let times = (2..22).zip(records).map(|(hands, mut record)| {
            record.table.name = "Bench 0".into();
            // Spread the writes evenly over the follower's poll interval.
            sleep(REDRAW_QUIET_PERIOD + Duration::from_millis(hands * 137 % 500));
            fixture.display.drain_damaged_windows();
            let started = Instant::now();
            write!(file, "\n\n\n{record}").unwrap();
            fixture
                .hud
                .wait_for_report(&fixture.tables[0].client, &json!({"sitting": {"hands": hands}}));
            wait_until("the overlay to be drawn", || {
                !fixture.display.drain_damaged_windows().is_empty()
            });
            to_milliseconds(started.elapsed())
        });
        let slowest = compute_percentile(times.collect(), 100);
        targets.check_at_most("a saved hand to overlay, slowest of 20, ms", slowest, 1000.0);
        fixture.hud.interrupt();
    }

    fn measure_median_time(mut work: impl FnMut()) -> f64 {
        compute_percentile((0..21).map(|_| measure_ms(&mut work)).collect(), 50)
    }

    const HEADINGS: &str = "
                   change to overlay, ms                   CPU, % of a core            memory
tables  size       median  95%   95% animated  all at once idle   playing  animated    MB";

    struct Measurements {
        /// Milliseconds from a change of one table until its overlay is complete.
        median_latency: f64,
        p95_latency: f64,
        p95_animated_latency: f64,
        /// Percent of one core with unchanged tables. `playing_cpu` is with two changes a second
        /// per table.
        idle_cpu: f64,
        playing_cpu: f64,
        peak_memory_mb: f64,
    }

    fn measure_scenario(tables: usize, size: (u32, u32)) -> Measurements {
        let mut fixture = BenchFixture::open(tables, size);
        let mut latencies = |animated| -> Vec<f64> {
            (0..CHANGE_COUNT)
                .map(|index| fixture.measure_change_latency(&[index % tables], animated))
                .collect()
        };
        let (still, p95_animated_latency) =
            (latencies(false), compute_percentile(latencies(true), 95));
        let (median_latency, p95_latency) =
            (compute_percentile(still.clone(), 50), compute_percentile(still, 95));
        let all: Vec<_> = (0..tables).collect();
        let simultaneous_latency = compute_percentile(
            (0..9).map(|_| fixture.measure_change_latency(&all, false)).collect(),
            50,
        );
        let idle_cpu = fixture.measure_cpu_load(|_, _| ());
        let playing_cpu = fixture
            .measure_cpu_load(|table, tick| _ = (tick % 15 == 0).then(|| table.show_next_hand()));
        let animated = fixture.measure_cpu_load(|table, _| table.repaint());
        let peak_memory_mb = read_peak_memory(&fixture.hud.process);
        fixture.hud.interrupt();
        let size = format!("{}x{}", size.0, size.1);
        println!(
            "{tables:<8}{size:<11}{median_latency:<8.0}{p95_latency:<6.0}{p95_animated_latency:<14.0}\
             {simultaneous_latency:<12.0}{idle_cpu:<7.2}{playing_cpu:<9.1}{animated:<12.1}{peak_memory_mb:.0}"
        );
        Measurements {
            median_latency,
            p95_latency,
            p95_animated_latency,
            idle_cpu,
            playing_cpu,
            peak_memory_mb,
        }
    }

    /// Tiled table windows with a running HUD and statistics at every seat.
    struct BenchFixture {
        hud: Hud,
        tables: Vec<TableWindow>,
        screenshots: Vec<Screenshot>,
        change_count: u64,
        display: Display,
    }

    struct TableWindow {
        client: Client,
        /// One per screenshot.
        pixmaps: Vec<u32>,
        screenshot_index: usize,
        overlay: u32,
    }

    impl TableWindow {
        fn show_next_hand(&mut self) {
            self.screenshot_index = (self.screenshot_index + 1) % self.pixmaps.len();
            self.repaint();
        }

        /// Repaints the whole window with the same image, as an animation does.
        fn repaint(&self) {
            self.client.show_pixmap(self.pixmaps[self.screenshot_index]);
        }
    }

    impl BenchFixture {
        fn open(tables: usize, (width, height): (u32, u32)) -> Self {
            let (cell_width, cell_height, columns) = (width + 20, height + 50, tables.min(4));
            let display = Display::start(
                cell_width * columns as u32,
                cell_height * tables.div_ceil(4) as u32,
            );
            let screenshots = screenshots::render_practice_screenshots(width, height);
            let titles = save_histories(&display, tables);
            let hud = Hud::start(&display, "");
            let open = |index: usize| {
                let corner =
                    (cell_width as usize * (index % 4), cell_height as usize * (index / 4));
                let client = Client::open(
                    &display,
                    &titles[index],
                    &screenshots[0].image,
                    (corner.0 as i32, corner.1 as i32),
                );
                hud.wait_for_report(&client, &build_expected_report(&screenshots[0]));
                let overlay = display.wait_for_overlay(&client);
                display.watch_damage(&overlay);
                let pixmaps =
                    screenshots.iter().map(|still| client.upload_pixmap(&still.image)).collect();
                TableWindow { client, pixmaps, screenshot_index: 0, overlay: overlay.id }
            };
            let tables = (0..tables).map(open).collect();
            Self { hud, tables, screenshots, change_count: 0, display }
        }

        /// Shows the next hand at the tables in `indices`. Returns the milliseconds until the last
        /// overlay redraw, which includes the odds.
        fn measure_change_latency(&mut self, indices: &[usize], animated: bool) -> f64 {
            if animated {
                indices.iter().for_each(|&index| self.tables[index].repaint());
            }
            // Spread the changes evenly over the HUD's ticks and an animation's frame interval.
            self.change_count += 1;
            sleep(Duration::from_micros(self.change_count * 20_600 % 33_333));
            self.display.drain_damaged_windows();
            let started = Instant::now();
            indices.iter().for_each(|&index| self.tables[index].show_next_hand());
            let mut drawn = HashMap::new();
            let changed = || indices.iter().map(|&index| &self.tables[index]);
            let finished =
                |at: Option<&Instant>| at.is_some_and(|at| at.elapsed() > REDRAW_QUIET_PERIOD);
            while !changed().all(|table| finished(drawn.get(&table.overlay))) {
                assert!(started.elapsed() < Duration::from_secs(20), "{}", self.hud.log());
                sleep(Duration::from_millis(1));
                drawn.extend(
                    self.display.drain_damaged_windows().into_iter().map(|id| (id, Instant::now())),
                );
            }
            for table in changed() {
                self.hud.wait_for_report(
                    &table.client,
                    &build_expected_report(&self.screenshots[table.screenshot_index]),
                );
            }
            to_milliseconds(*drawn.values().max().unwrap() - started)
        }

        /// Returns the HUD's CPU load in percent of one core, while `update_table` runs at 30 Hz
        /// per table.
        fn measure_cpu_load(&mut self, update_table: impl Fn(&mut TableWindow, u64)) -> f64 {
            let (before, started) = (read_cpu_time(&self.hud.process), Instant::now());
            for tick in 1..=180 {
                (tick..)
                    .zip(&mut self.tables)
                    .for_each(|(table_tick, table)| update_table(table, table_tick));
                sleep((Duration::from_secs(tick) / 30).saturating_sub(started.elapsed()));
            }
            100.0 * (read_cpu_time(&self.hud.process) - before).div_duration_f64(started.elapsed())
        }
    }

    /// Writes past sessions and one current hand per table. Returns the table titles.
    fn save_histories(display: &Display, tables: usize) -> Vec<String> {
        let directory = display.resolve_path(HISTORY_DIRECTORY);
        std::fs::create_dir_all(&directory).unwrap();
        Histories::new(&directory).write_past(1, 6).unwrap();
        let first = Game::new(1).find_map(|step| step.record()).unwrap();
        let save = |index: usize| {
            let (mut record, name) = (first.clone(), format!("Bench {index}"));
            (record.id, record.table.name) = (first.id + index as u64, name.clone());
            std::fs::write(directory.join(format!("{name}.txt")), record.to_string()).unwrap();
            format!("{name} - {TITLE_STAKES} - Logged In as You")
        };
        (0..tables).map(save).collect()
    }

    /// Expects only what identifies the screenshot and proves that the overlay is complete.
    fn build_expected_report(still: &Screenshot) -> Value {
        let seat = |seat: &Value| match seat["state"] == "empty" {
            true => json!({}),
            false => json!({"stats": {}}),
        };
        let seats: Vec<_> = still.expected["seats"].as_array().unwrap().iter().map(seat).collect();
        json!({"hero_cards": still.expected["hero_cards"], "equity": {}, "seats": seats})
    }

    fn read_cpu_time(process: &ChildProcess) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", process.id())).unwrap();
        let nanoseconds = threads.map(|thread| {
            let schedstat =
                std::fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap();
            schedstat.split(' ').next().unwrap().parse::<u64>().unwrap()
        });
        Duration::from_nanos(nanoseconds.sum())
    }

    /// Returns the peak resident set size in MB, including shared libraries and shared memory.
    fn read_peak_memory(process: &ChildProcess) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
    }

    fn to_milliseconds(time: Duration) -> f64 {
        time.as_secs_f64() * 1e3
    }

    fn compute_percentile(mut values: Vec<f64>, percent: usize) -> f64 {
        values.sort_by(f64::total_cmp);
        values[(values.len() * percent).div_ceil(100) - 1]
    }
}
