//! Arranging the overlay with the pointer.

use std::fs;

use railbird::demo::Histories;
use serde_json::json;

use crate::rig::{Client, Component, Display, Hud};
use crate::{TITLE, screenshots};
use testkit::{retry_until_ok, wait_until};

const SETTINGS: &str = "# My own words.\n[overlay]\nseat_tags = false # For now.\n";

/// A display with one table window.
struct ArrangingFixture {
    client: Client,
    display: Display,
}

impl ArrangingFixture {
    fn new() -> Self {
        let display = Display::start(1200, 900);
        let client = Client::open(
            &display,
            TITLE,
            &screenshots::get_practice_screenshots()[0].image,
            (60, 50),
        );
        Self { client, display }
    }

    fn start_hud(&self, arguments: &[&str], settings: &str) -> Hud {
        let hud = Hud::spawn(&mut Hud::create_command(&self.display, arguments, settings));
        hud.wait_for_log("your turn");
        hud
    }

    fn read_settings(&self) -> String {
        fs::read_to_string(self.display.resolve_path(".config/railbird/railbird.toml")).unwrap()
    }

    /// Reads `overlay.arranged.6-max.KEY` from the settings file.
    fn read_arrangement_key(&self, key: &str) -> Option<toml::Value> {
        let settings: toml::Value = toml::from_str(&self.read_settings()).unwrap();
        settings.get("overlay")?.get("arranged")?.get("6-max")?.get(key).cloned()
    }

    fn find_components(&self) -> Vec<Component> {
        self.display.wait_for_overlay(&self.client).find_components()
    }

    /// Identifies the toolbar as the component in the middle of the felt.
    fn find_toolbar_and_panels(&self) -> (Component, Vec<Component>) {
        let (width, height) = self.client.query_size();
        retry_until_ok("the toolbar", || {
            let mut pieces = self.find_components();
            let middle = (width as i32 / 2, height as i32 * 2 / 5);
            let toolbar = pieces.iter().position(|piece| piece.contains(middle)).ok_or(())?;
            Ok::<_, ()>((pieces.remove(toolbar), pieces))
        })
    }

    fn find_main_panel(&self) -> Component {
        self.find_toolbar_and_panels().1.into_iter().max_by_key(Component::area).unwrap()
    }

    /// `from` and `to` are relative to the table window.
    fn drag(&self, from: (i32, i32), to: (i32, i32)) {
        let (left, top) = self.client.query_position();
        let [from, to] = [from, to].map(|(x, y)| format!("mousemove {} {}", left + x, top + y));
        self.display.run_xdotool(&format!("{from} mousedown 1 {to} mouseup 1"));
    }

    /// `x` and `y` are in design units, in which the toolbar is 400 wide.
    fn click_toolbar(&self, (x, y): (i32, i32)) {
        let (toolbar, _) = self.find_toolbar_and_panels();
        let in_pixels = |units| units * toolbar.width() / 400;
        let point = (toolbar.left + in_pixels(x), toolbar.top + in_pixels(y));
        self.drag(point, point);
    }

    #[track_caller]
    fn assert_click_passes(&self, point: (i32, i32)) {
        self.drag(point, point);
        let click =
            retry_until_ok("the click to reach the table", || self.client.poll_click().ok_or(()));
        assert_eq!(click, (point.0 as u32, point.1 as u32));
    }
}

const DONE_BUTTON: (i32, i32) = (368, 17);
const RESET_BUTTON: (i32, i32) = (314, 17);
const EQUITY_BUTTON: (i32, i32) = (62, 55);

fn is_near(left_point: (i32, i32), right_point: (i32, i32)) -> bool {
    left_point.0.abs_diff(right_point.0).max(left_point.1.abs_diff(right_point.1)) <= 2
}

#[test]
fn main_panel_position_size_and_metrics_persist_after_restart() {
    let fixture = ArrangingFixture::new();
    let mut hud = fixture.start_hud(&["run", "--arrange"], SETTINGS);

    let (before, corner) = (fixture.find_main_panel(), (20, 520));
    let (x, y) = before.centre();
    fixture.drag((x, y), (x + corner.0 - before.left, y + corner.1 - before.top));
    wait_until("the panel to move", || is_near(fixture.find_main_panel().top_left(), corner));

    let moved = fixture.find_main_panel();
    let grip = (moved.right - 4, moved.bottom - 4);
    fixture.drag(grip, (grip.0 + moved.width() / 5, grip.1 + moved.height() / 5));
    wait_until("the panel to grow", || fixture.find_main_panel().width() > moved.width() * 11 / 10);
    assert!(is_near(fixture.find_main_panel().top_left(), corner));

    let with_equity = fixture.find_main_panel();
    fixture.click_toolbar(EQUITY_BUTTON);
    wait_until("the equity to go", || fixture.find_main_panel().area() < with_equity.area());
    let metrics = retry_until_ok("the choice saved", || {
        fixture.read_arrangement_key("panel_figures").ok_or(())
    });
    assert!(!metrics.to_string().contains("equity") && metrics.to_string().contains("pot_odds"));
    assert_eq!(
        fixture.client.poll_click(),
        None,
        "the table got a click that was meant for the overlay"
    );
    fixture.assert_click_passes((5, 400));

    fixture.click_toolbar(DONE_BUTTON);
    hud.wait_for_log("clicks pass through again");
    wait_until("the toolbar to go", || fixture.find_components().len() == 1);
    let arranged = fixture.find_components();
    fixture.assert_click_passes(arranged[0].centre());
    assert_eq!(fixture.display.query_focus(), fixture.client.id);
    hud.interrupt();
    assert!(!hud.log().contains("reloaded"), "{}", hud.log());

    let saved = fixture.read_settings();
    assert!(saved.starts_with(SETTINGS), "{saved}");
    let mut hud = fixture.start_hud(&["run"], &saved);
    wait_until("the panel where it was left", || fixture.find_components() == arranged);
    fixture.assert_click_passes(arranged[0].centre());
    hud.interrupt();
}

#[test]
fn seat_panel_is_dragged_and_reset_can_be_undone() {
    let fixture = ArrangingFixture::new();
    let mut hud = fixture.start_hud(&["run", "--arrange"], "");
    let find_panels = || fixture.find_toolbar_and_panels().1;
    let (automatic, destination) = (find_panels(), (100, 620));
    let seat_panel = automatic.iter().min_by_key(|piece| piece.area()).unwrap();
    fixture.drag(seat_panel.centre(), destination);
    let is_moved = || find_panels().iter().any(|piece| is_near(piece.centre(), destination));
    wait_until("the tag to move", is_moved);
    let tags = retry_until_ok("the tag saved", || {
        fixture.read_arrangement_key("tags").ok_or_else(|| fixture.read_settings())
    });
    assert_eq!(tags.as_table().unwrap().len(), 1);

    fixture.click_toolbar(RESET_BUTTON);
    let has_no_tags = || {
        fixture.read_arrangement_key("tags").is_none_or(|tags| tags.as_table().unwrap().is_empty())
    };
    wait_until("the reset", || find_panels() == automatic && has_no_tags());
    fixture.click_toolbar(RESET_BUTTON);
    wait_until("the reset undone", || {
        is_moved() && fixture.read_arrangement_key("tags").as_ref() == Some(&tags)
    });
    hud.interrupt();
}

#[test]
fn invalid_settings_file_is_not_overwritten() {
    let fixture = ArrangingFixture::new();
    let mut hud = fixture.start_hud(&["run", "--arrange"], SETTINGS);
    let broken = "# Half typed.\nmode = 'ba";
    fs::write(fixture.display.resolve_path(".config/railbird/railbird.toml"), broken).unwrap();
    hud.wait_for_log("The last good config stays in use");
    fixture.click_toolbar(EQUITY_BUTTON);
    hud.wait_for_log("The arrangement is not saved: railbird.toml, line 2");
    hud.interrupt();
    assert_eq!(fixture.read_settings(), broken);
}

#[test]
fn hovering_over_seat_panel_opens_popup_and_clicks_pass_through() {
    let fixture = ArrangingFixture::new();
    let directory = fixture.display.resolve_path("histories");
    fs::create_dir(&directory).unwrap();
    Histories::new(&directory).write_past(1, 6).unwrap();
    let mut hud = fixture.start_hud(&["run", "--json"], "histories.folders = ['~/histories']");
    hud.wait_for_report(&fixture.client, &json!({"seats": vec![json!({"stats": {}}); 6]}));
    let find_max_height =
        || fixture.find_components().iter().map(Component::height).max().unwrap_or(0);
    // The pop-up lists a dozen statistics, one per row.
    let is_open = || find_max_height() > 150;
    assert!(!is_open());

    let (left, top) = fixture.client.query_position();
    let point = retry_until_ok("the statistics open", || {
        let point = fixture.find_components().first().ok_or(0)?.centre();
        fixture.display.run_xdotool(&format!("mousemove {} {}", left + point.0, top + point.1));
        is_open().then_some(point).ok_or_else(find_max_height)
    });
    fixture.assert_click_passes(point);
    fixture.display.run_xdotool("mousemove 0 0");
    wait_until("the statistics to close", || !is_open());
    hud.interrupt();
}
