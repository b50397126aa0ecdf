//! Headless Chromium or Firefox, driven over WebDriver. Each action waits for its CSS selector.

use std::cell::RefCell;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};
use testkit::retry_until_ok;

use crate::process::{Service, create_client};
use crate::server::read_response;

const CHROMIUM_FLAGS: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

const PHONE_SIZE: [u32; 2] = [390, 844];
/// A second tap within this time is half of a double tap, which the pages ignore.
const DOUBLE_TAP_INTERVAL: Duration = Duration::from_millis(600);

#[derive(Clone, Copy)]
pub enum Screen {
    /// 390 by 844, with touch.
    Phone,
    /// 1280 by 900, with a mouse.
    Desktop,
}

pub struct Browser {
    session: String,
    _driver: Service,
    is_firefox: bool,
    /// The selector of the last click, and its time.
    last_click: RefCell<(String, Instant)>,
    /// Contains the profile and the downloads.
    pub directory: tempfile::TempDir,
}

impl Browser {
    /// Without chromedriver on PATH, reports the test as skipped and returns `None`.
    pub fn start(screen: Screen) -> Option<Self> {
        Self::start_with_flags(screen, &[])
    }

    pub fn start_with_flags(screen: Screen, extra_flags: &[&str]) -> Option<Self> {
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").stderr(Stdio::null());
        let Ok(driver) = Service::start(&mut command, "successfully on port ") else {
            testkit::report_skipped_test("chromedriver is not on PATH");
            return None;
        };
        let directory = tempfile::tempdir().unwrap();
        let profile = format!("--user-data-dir={}", directory.path().join("profile").display());
        // Chromium does not start as root with its sandbox on.
        #[cfg(unix)]
        let is_root =
            std::os::unix::fs::MetadataExt::uid(&directory.path().metadata().unwrap()) == 0;
        #[cfg(not(unix))]
        let is_root = false;
        let mut flags =
            [&CHROMIUM_FLAGS[..], extra_flags, &[&profile, "--window-size=1280,900"]].concat();
        flags.extend(is_root.then_some("--no-sandbox"));
        let mut options =
            json!({"args": flags, "prefs": {"download.default_directory": directory.path()}});
        if let Screen::Phone = screen {
            let [width, height] = PHONE_SIZE;
            options["mobileEmulation"] =
                json!({"deviceMetrics": {"width": width, "height": height, "pixelRatio": 1}});
        }
        Some(Self::create_session(driver, json!({"goog:chromeOptions": options}), directory))
    }

    /// Firefox at a phone's size, with touch. Without geckodriver, at `GECKODRIVER` or on PATH, it
    /// reports the test as skipped.
    pub fn start_firefox() -> Option<Self> {
        let mut command =
            Command::new(std::env::var_os("GECKODRIVER").unwrap_or("geckodriver".into()));
        command.args(["--port=0", "--websocket-port=0"]).stderr(Stdio::null());
        let Ok(driver) = Service::start(&mut command, "Listening on 127.0.0.1:") else {
            testkit::report_skipped_test("geckodriver is neither at GECKODRIVER nor on PATH");
            return None;
        };
        let directory = tempfile::tempdir().unwrap();
        // Without this style sheet, the toolbar keeps the window wider than a phone.
        let profile = directory.path().join("profile");
        std::fs::create_dir_all(profile.join("chrome")).unwrap();
        let style = ":root { min-width: 0 !important } #navigator-toolbox { display: none }";
        std::fs::write(profile.join("chrome/userChrome.css"), style).unwrap();
        let prefs = json!({
            "toolkit.legacyUserProfileCustomizations.stylesheets": true,
            "ui.primaryPointerCapabilities": 1,
            "ui.allPointerCapabilities": 1,
            "browser.download.folderList": 2,
            "browser.download.dir": directory.path(),
            "browser.download.alwaysOpenPanel": false,
        });
        let options = json!({"args": ["-headless", "-profile", profile], "prefs": prefs});
        let capabilities = json!({"moz:firefoxOptions": options, "acceptInsecureCerts": true});
        let browser = Self::create_session(driver, capabilities, directory);
        let outer_size_script = "return { width: arguments[0] + outerWidth - innerWidth,
            height: arguments[1] + outerHeight - innerHeight }";
        retry_until_ok("the window to resize", || {
            browser.send_command(
                "window/rect",
                browser.run_script(outer_size_script, json!(PHONE_SIZE)),
            )?;
            let size = browser.run_script("return [innerWidth, innerHeight]", json!([]));
            (size == json!(PHONE_SIZE)).then_some(()).ok_or(format!("the page measures {size}"))
        });
        Some(browser)
    }

    fn create_session(driver: Service, capabilities: Value, directory: tempfile::TempDir) -> Self {
        let request = json!({"capabilities": {"alwaysMatch": capabilities}});
        let (status, response) =
            read_response(create_client().post(driver.format_url("/session")).send_json(request));
        assert_eq!(status, 200, "{response}");
        let id = response["value"]["sessionId"].as_str().unwrap();
        let is_firefox = response["value"]["capabilities"]["browserName"] == "firefox";
        let session = driver.format_url(&format!("/session/{id}"));
        let last_click = (String::new(), Instant::now());
        Self { session, _driver: driver, is_firefox, last_click: last_click.into(), directory }
    }

    fn send_command(&self, path: &str, body: Value) -> Result<Value, String> {
        match read_response(
            create_client().post(format!("{}/{path}", self.session)).send_json(body),
        ) {
            (200, mut response) => Ok(response["value"].take()),
            (_, response) => Err(response["value"]["message"].to_string()),
        }
    }

    /// Retries while the element is missing, disabled, covered or being replaced.
    #[track_caller]
    fn send_element_command(&self, selector: &str, action: &str, body: Value) {
        retry_until_ok(selector, || {
            let enabled = format!(":is({selector}):not(:disabled)");
            let element =
                self.send_command("element", json!({"using": "css selector", "value": enabled}))?;
            let id =
                element.as_object().and_then(|element| element.values().next()?.as_str()).unwrap();
            self.send_command(&format!("element/{id}/{action}"), body.clone()).inspect_err(|_| {
                // The toast may occlude an element at the viewport's edge. Scroll, as a user would.
                let script = "arguments[0].scrollIntoView({block: 'center'})";
                _ = self.send_command("execute/sync", json!({"script": script, "args": [element]}));
            })
        });
    }

    pub fn open(&self, url: &str) {
        self.send_command("url", json!({"url": url})).unwrap();
    }

    pub fn reload(&self) {
        self.send_command("refresh", json!({})).unwrap();
    }

    /// The browser's Back button.
    pub fn go_back(&self) {
        self.send_command("back", json!({})).unwrap();
    }

    /// Sets the viewport width in pixels.
    pub fn set_width(&self, width: u32) {
        let size = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size});
        self.send_command("goog/cdp/execute", command).unwrap();
    }

    /// `zone` is an IANA name such as `Asia/Tokyo`.
    pub fn set_time_zone(&self, zone: &str) {
        let command =
            json!({"cmd": "Emulation.setTimezoneOverride", "params": {"timezoneId": zone}});
        self.send_command("goog/cdp/execute", command).unwrap();
    }

    /// Sends keys to the focused element. WebDriver encodes special keys from U+E000.
    pub fn press_keys(&self, keys: &str) {
        let create_key_actions =
            |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions: Vec<_> = keys.chars().flat_map(create_key_actions).collect();
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": actions});
        self.send_command("actions", json!({"actions": [keyboard]})).unwrap();
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let mut last = self.last_click.borrow_mut();
        if last.0 == selector {
            std::thread::sleep(DOUBLE_TAP_INTERVAL.saturating_sub(last.1.elapsed()));
        }
        self.send_element_command(selector, "click", json!({}));
        *last = (selector.into(), Instant::now());
    }

    /// Holds the mouse button down for long enough that a pending request completes meanwhile.
    #[track_caller]
    pub fn click_slowly(&self, selector: &str) {
        self.press_mouse_button(selector, [0.5, 0.5], 600);
    }

    /// Clicks a point given as fractions of the element's width and height.
    #[track_caller]
    pub fn click_at(&self, selector: &str, point: [f64; 2]) {
        self.press_mouse_button(selector, point, 0);
    }

    #[track_caller]
    fn press_mouse_button(&self, selector: &str, [x, y]: [f64; 2], duration_milliseconds: u32) {
        let body = "const [selector, x, y] = arguments, found = document.querySelector(selector);
            found.scrollIntoView({ block: 'center' });
            const box = found.getBoundingClientRect();
            return [box.left + x * box.width, box.top + y * box.height].map(Math.round)";
        let point = self.run_script(body, json!([selector, x, y]));
        let actions = json!([
            {"type": "pointerMove", "x": point[0], "y": point[1]},
            {"type": "pointerDown", "button": 0},
            {"type": "pause", "duration": duration_milliseconds},
            {"type": "pointerUp", "button": 0},
        ]);
        let mouse = json!({"type": "pointer", "id": "mouse", "actions": actions});
        self.send_command("actions", json!({"actions": [mouse]})).unwrap();
    }

    /// `\n` presses Enter.
    #[track_caller]
    pub fn type_text(&self, selector: &str, text: &str) {
        self.send_element_command(selector, "value", json!({"text": text}));
    }

    /// Chooses a file in the photo input within `container`.
    #[track_caller]
    pub fn upload_photo(&self, container: &str, file: &Path) {
        let file = std::path::absolute(file).unwrap();
        self.type_text(&format!("{container} .choose input"), file.to_str().unwrap());
    }

    /// Runs `body` as a function in the page, and returns its result.
    #[track_caller]
    pub fn run_script(&self, body: &str, arguments: Value) -> Value {
        self.send_command("execute/sync", json!({"script": body, "args": arguments})).unwrap()
    }

    /// Returns the text of each visible matching element, without waiting.
    pub fn get_texts(&self, selector: &str) -> Vec<String> {
        let body = "return [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.checkVisibility())
            .map((element) => (element.innerText ?? element.textContent).trim())";
        serde_json::from_value(self.run_script(body, json!([selector]))).unwrap()
    }

    /// Waits until a matching element is displayed and contains `text`, which may be empty.
    #[track_caller]
    pub fn wait_for(&self, selector: &str, text: &str) {
        retry_until_ok(selector, || match self.get_texts(selector) {
            texts if texts.iter().any(|actual| actual.contains(text)) => Ok(()),
            texts => Err(format!(
                "{selector} shows {texts:?}, not {text:?}; the messages are {:?}",
                self.get_texts(".message")
            )),
        });
    }

    /// Waits until each selector has a displayed element, and all of those are wholly on the screen.
    #[track_caller]
    pub fn wait_until_in_view(&self, selectors: &[&str]) {
        let body = "return arguments[0].filter((selector) => {
            const boxes = [...document.querySelectorAll(selector)]
                .filter((element) => element.checkVisibility())
                .map((element) => element.getBoundingClientRect());
            const isOff = (box) => box.top < -1 || box.bottom > innerHeight + 1;
            return !boxes.length || boxes.some(isOff);
        })";
        retry_until_ok("the elements to be in view", || {
            match self.run_script(body, json!([selectors])) {
                hidden_selectors if hidden_selectors == json!([]) => Ok(()),
                hidden_selectors => Err(format!(
                    "{hidden_selectors} is not on the screen; {:?}",
                    self.get_texts(".message")
                )),
            }
        });
    }

    /// Checks that the page fits the screen's width, and in Chromium that no script or policy has failed.
    /// Saves a screenshot if `RAILBIRD_SCREENSHOTS` is set.
    #[track_caller]
    pub fn assert_page_is_healthy(&self, name: &str) {
        if let Some(directory) = std::env::var_os("RAILBIRD_SCREENSHOTS") {
            let screenshot =
                read_response(create_client().get(format!("{}/screenshot", self.session)).call()).1;
            let png =
                base64::prelude::BASE64_STANDARD.decode(screenshot["value"].as_str().unwrap());
            std::fs::create_dir_all(&directory).unwrap();
            std::fs::write(Path::new(&directory).join(format!("{name}.png")), png.unwrap())
                .unwrap();
        }
        // The scroll bar gutter can make the page narrower than the viewport.
        let overflow_script = "const page = document.documentElement; \
            return Math.max(0, page.scrollWidth - page.clientWidth)";
        assert_eq!(
            self.run_script(overflow_script, json!([])),
            0,
            "{name} is wider than the screen"
        );
        if self.is_firefox {
            return;
        }
        let log = self.send_command("se/log", json!({"type": "browser"})).unwrap();
        // Network errors are ignored, since the page handles them.
        let mut errors = log.as_array().unwrap().clone();
        errors.retain(|entry| entry["level"] == "SEVERE" && entry["source"] != "network");
        assert!(errors.is_empty(), "{errors:?}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = create_client().delete(&self.session).call();
    }
}
