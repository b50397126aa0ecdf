//! A full disk and oversized inputs, through the real binary.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

/// Runs `script` in bash, with the binary as `$0`.
fn run_script(directory: &Path, script: &str) -> Output {
    let mut command = Command::new("bash");
    command.args(["-c", script, env!("CARGO_BIN_EXE_railbird")]).current_dir(directory);
    for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
        command.env(variable, directory.join("home"));
    }
    command.output().unwrap()
}

fn assert_failure(output: &Output, expected_status: i32, expected_cause: &str) {
    let text = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(expected_status), "{text}");
    assert!(text.contains(expected_cause), "{text}");
}

#[test]
fn a_failed_write_keeps_the_previous_output_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("result.txt");
    fs::write(&path, "previous result").unwrap();
    // The file size limit makes a write fail after 1 KiB, as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" completions bash --output"#;

    let output = run_script(directory.path(), &format!("{script} result.txt --force"));
    assert_failure(&output, 1, "cannot write the result: result.txt");
    assert_eq!(fs::read_to_string(&path).unwrap(), "previous result");

    let output = run_script(directory.path(), &format!("{script} new.txt"));
    assert_failure(&output, 1, "cannot write the result: new.txt");
    assert_eq!(directory.path().read_dir().unwrap().count(), 1, "a partial file remains");
}

#[test]
fn a_report_of_failed_inputs_is_still_written() {
    let directory = tempfile::tempdir().unwrap();
    let output = run_script(directory.path(), r#""$0" read --json missing.png --output out.json"#);
    assert_eq!(output.status.code(), Some(1));
    assert!(fs::read_to_string(directory.path().join("out.json")).unwrap().contains("missing.png"));
}

#[test]
fn an_image_with_an_oversized_side_is_refused_before_decoding() {
    let directory = tempfile::tempdir().unwrap();
    for (width, height) in [(1, 60_000_000), (60_000_000, 1), (16_385, 100)] {
        // An 8-bit PNG header with no pixel data: decoding it would give another error.
        let mut header = [u32::to_be_bytes(width), u32::to_be_bytes(height)].concat();
        header.extend([8, 0, 0, 0, 0]);
        let mut file = fs::File::create(directory.path().join("long.png")).unwrap();
        file.write_all(b"\x89PNG\r\n\x1a\n").unwrap();
        for (kind, data) in [(b"IHDR", header), (b"IDAT", vec![0; 8])] {
            let chunk = [&kind[..], &data].concat();
            let length = u32::try_from(data.len()).unwrap().to_be_bytes();
            let checksum = crc32fast::hash(&chunk).to_be_bytes();
            file.write_all(&[&length[..], &chunk, &checksum].concat()).unwrap();
        }
        let output = run_script(directory.path(), r#""$0" read long.png"#);
        assert_failure(&output, 1, &format!("the image is {width}x{height}; the limit is"));
    }
}

#[test]
fn an_endless_input_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let output = run_script(directory.path(), r#""$0" read /dev/zero"#);
    assert_failure(&output, 1, "not a complete PNG");

    let script = r#""$0" read <(printf '\x89PNG\r\n\x1a\n'; cat /dev/zero)"#;
    assert_failure(&run_script(directory.path(), script), 1, "larger than the limit of 300 MB");
}
