//! An Xvfb server with its window manager and compositor, and queries of its screen.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use image::{Rgba, RgbaImage};
use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::shape::{ConnectionExt as _, SK};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ColormapAlloc, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux,
    ImageFormat, MapState, PropMode, Rectangle, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{Client, spawn_process};
use testkit::{ChildProcess, retry_until_ok, wait_until};

pub struct Display {
    pub connection: RustConnection,
    pub name: String,
    root: Window,
    compositor: Option<ChildProcess>,
    window_manager: Option<ChildProcess>,
    pub server: ChildProcess,
    home: TempDir,
}

/// An overlay window that is on the screen.
#[derive(Clone, Debug)]
pub struct Overlay {
    pub id: Window,
    pub position: (i32, i32),
    pub size: (u32, u32),
    /// The rectangles of its bounding shape, relative to the window.
    pub shape_rectangles: Vec<Rectangle>,
}

impl Overlay {
    /// Iterates over the pixels of its bounding shape, relative to the window.
    pub fn iter_points(&self) -> impl Iterator<Item = (u32, u32)> {
        let span = |start: i16, length: u16| start as u32..start as u32 + u32::from(length);
        self.shape_rectangles.iter().flat_map(move |part| {
            span(part.y, part.height)
                .flat_map(move |y| span(part.x, part.width).map(move |x| (x, y)))
        })
    }
}

impl Display {
    /// A new display has this marker file, so that the first-start warning is not shown.
    pub const WARNING_MARKER: &str = ".local/share/railbird/rules-warning-shown";

    /// Starts a server with openbox.
    pub fn start(width: u32, height: u32) -> Self {
        let mut display = Self::start_unmanaged(width, height);
        display.window_manager = Some(display.spawn_quietly(&["openbox", "--sm-disable"]));
        // openbox announces itself before it is ready, and ignores a window that is mapped meanwhile.
        let probe = Client::create_unmapped(&display, "probe", &RgbaImage::new(1, 1));
        wait_until("openbox to manage a window", || probe.try_map());
        display
    }

    /// Starts a server without a window manager.
    pub fn start_unmanaged(width: u32, height: u32) -> Self {
        let screen = format!("{width}x{height}x24");
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &screen]);
        let mut server = spawn_process(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.trim().is_empty(), "Xvfb did not start");
        let name = format!(":{}", number.trim());
        let (connection, screen) = x11rb::connect(Some(&name)).unwrap();
        let root = connection.setup().roots[screen].root;
        let home = tempfile::tempdir().unwrap();
        support::files::write_new(&home.path().join(Self::WARNING_MARKER), "").unwrap();
        Self { connection, name, root, compositor: None, window_manager: None, server, home }
    }

    pub fn is_managed(&self) -> bool {
        self.window_manager.is_some()
    }

    /// Resolves `name` against the home directory of the programs on this display.
    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Returns the session bus address of its programs. No bus runs unless a test starts one.
    pub fn get_bus_address(&self) -> String {
        format!("unix:path={}", self.resolve_path("bus").display())
    }

    /// Creates a command that is isolated from the developer's desktop and config.
    pub fn create_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.name).env("XAUTHORITY", self.resolve_path("authority"));
        command.env("HOME", self.home.path()).env("XDG_CONFIG_HOME", self.resolve_path(".config"));
        command.env("DBUS_SESSION_BUS_ADDRESS", self.get_bus_address());
        command.env("XDG_RUNTIME_DIR", self.home.path()).env_remove("XDG_DATA_HOME");
        for name in [
            "WAYLAND_DISPLAY",
            "XDG_SESSION_TYPE",
            "XDG_CACHE_HOME",
            "XDG_STATE_HOME",
            "RAILBIRD_LOG",
        ] {
            command.env_remove(name);
        }
        command
    }

    fn spawn_quietly(&self, arguments: &[&str]) -> ChildProcess {
        let mut command = self.create_command(arguments[0]);
        spawn_process(command.args(&arguments[1..]).stdout(Stdio::null()).stderr(Stdio::null()))
    }

    pub fn set_compositor(&mut self, running: bool) {
        let picom = ["picom", "--backend", "xrender", "--config", "/dev/null"];
        self.compositor = running.then(|| self.spawn_quietly(&picom));
        let selection = self.intern_atom("_NET_WM_CM_S0");
        wait_until("picom to start or stop", || {
            let owner = self.connection.get_selection_owner(selection).unwrap().reply().unwrap();
            (owner.owner != x11rb::NONE) == running
        });
    }

    pub fn run_xdotool(&self, command_line: &str) {
        let mut xdotool =
            spawn_process(self.create_command("xdotool").args(command_line.split(' ')));
        assert!(xdotool.wait_for_exit().success(), "xdotool {command_line}");
    }

    pub fn intern_atom(&self, name: &str) -> Atom {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    /// Sets the `Xft.dpi` resource, as a desktop's display settings do.
    pub fn set_dpi(&self, dpi: u32) {
        let (name, text) = (AtomEnum::RESOURCE_MANAGER, format!("Xft.dpi:\t{dpi}\n"));
        let (mode, kind) = (PropMode::REPLACE, AtomEnum::STRING);
        let change = self.connection.change_property8(mode, self.root, name, kind, text.as_bytes());
        change.unwrap().check().unwrap();
    }

    /// Counts the server resources of `process`, over all its connections.
    pub fn count_resources(&self, process: &ChildProcess) -> u32 {
        let all_clients = ClientIdSpec { client: 0, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let clients =
            self.connection.res_query_client_ids(&[all_clients]).unwrap().reply().unwrap();
        (clients.ids.iter().filter(|client| client.value == [process.id()]))
            .filter_map(|client_id| {
                self.connection
                    .res_query_client_resources(client_id.spec.client)
                    .unwrap()
                    .reply()
                    .ok()
            })
            .flat_map(|resources| resources.types)
            .map(|resource_type| resource_type.count)
            .sum()
    }

    pub fn query_focus(&self) -> Window {
        self.connection.get_input_focus().unwrap().reply().unwrap().focus
    }

    /// Runs `action` while an opaque override-redirect window occludes all of `client`.
    pub fn with_occluding_overlay(&self, client: &Client, action: impl FnOnce()) {
        let connection = &self.connection;
        let depths = &connection.setup().roots[0].allowed_depths;
        let visual = depths.iter().find(|depth| depth.depth == 32).unwrap().visuals[0].visual_id;
        let (id, colormap) = (connection.generate_id().unwrap(), connection.generate_id().unwrap());
        connection.create_colormap(ColormapAlloc::NONE, colormap, self.root, visual).unwrap();
        let attributes =
            CreateWindowAux::new().override_redirect(1).colormap(colormap).border_pixel(0);
        let (attributes, class) =
            (attributes.background_pixel(0xff80_2080), WindowClass::INPUT_OUTPUT);
        connection
            .create_window(32, id, self.root, 0, 0, 1, 1, 0, class, visual, &attributes)
            .unwrap();
        let ((x, y), (width, height)) = (client.query_position(), client.query_size());
        let geometry = ConfigureWindowAux::new().x(x).y(y).width(width).height(height);
        connection.configure_window(id, &geometry).unwrap();
        connection.map_window(id).unwrap().check().unwrap();
        action();
        connection.destroy_window(id).unwrap().check().unwrap();
    }

    /// Lists the overlay windows, including unmapped ones.
    pub fn list_overlay_windows(&self) -> Vec<Window> {
        let is_overlay = |&window: &Window| {
            let (name, any) = (AtomEnum::WM_NAME, AtomEnum::ANY);
            let title = self.connection.get_property(false, window, name, any, 0, 64).unwrap();
            title.reply().is_ok_and(|title| title.value == b"Railbird overlay")
        };
        let windows = self.connection.query_tree(self.root).unwrap().reply().unwrap().children;
        windows.into_iter().filter(is_overlay).collect()
    }

    pub fn list_visible_overlays(&self) -> Vec<Overlay> {
        let describe_overlay = |id| {
            let attributes = self.connection.get_window_attributes(id).ok()?.reply().ok()?;
            let geometry = self.connection.get_geometry(id).ok()?.reply().ok()?;
            let shape =
                self.connection.shape_get_rectangles(id, SK::BOUNDING).ok()?.reply().ok()?;
            // A new overlay is one pixel wide and off screen until its first image is presented.
            (attributes.map_state == MapState::VIEWABLE && geometry.width > 1).then_some(Overlay {
                id,
                position: (geometry.x.into(), geometry.y.into()),
                size: (geometry.width.into(), geometry.height.into()),
                shape_rectangles: shape.rectangles,
            })
        };
        self.list_overlay_windows().into_iter().filter_map(describe_overlay).collect()
    }

    /// Waits for an overlay with the same position and size as `client`.
    #[track_caller]
    pub fn wait_for_overlay(&self, client: &Client) -> Overlay {
        retry_until_ok("an overlay over the table", || {
            let (overlays, geometry) =
                (self.list_visible_overlays(), (client.query_position(), client.query_size()));
            let over = overlays.iter().find(|overlay| (overlay.position, overlay.size) == geometry);
            over.cloned().ok_or((
                geometry,
                overlays.iter().map(|overlay| overlay.position).collect::<Vec<_>>(),
            ))
        })
    }

    /// Captures the screen within the bounds of `overlay`.
    pub fn capture_screen(&self, overlay: &Overlay) -> RgbaImage {
        self.capture_pixels(self.root, overlay.position, overlay.size)
    }

    /// Captures the overlay window itself, with premultiplied alpha.
    pub fn capture_overlay(&self, overlay: &Overlay) -> RgbaImage {
        self.capture_pixels(overlay.id, (0, 0), overlay.size)
    }

    /// Captures the overlay of `client` once two captures in succession are equal and not blank.
    #[track_caller]
    pub fn capture_settled_overlay(&self, client: &Client) -> RgbaImage {
        let mut previous = None;
        retry_until_ok("the overlay to settle", || {
            std::thread::sleep(std::time::Duration::from_millis(500));
            let overlay = self.wait_for_overlay(client);
            let contents = self.capture_overlay(&overlay);
            let mut image = RgbaImage::new(overlay.size.0, overlay.size.1);
            overlay.iter_points().for_each(|point| image[point] = contents[point]);
            let is_blank = image.pixels().all(|pixel| pixel.0[..3] == [0; 3]);
            previous
                .replace(image.clone())
                .filter(|previous| !is_blank && *previous == image)
                .ok_or(())
        })
    }

    /// Clicks at `point`, which is relative to `client`.
    pub fn click_at(&self, client: &Client, (x, y): (i32, i32)) {
        let (left, top) = client.query_position();
        self.run_xdotool(&format!("mousemove {} {} click 1", left + x, top + y));
    }

    fn capture_pixels(
        &self,
        window: Window,
        (x, y): (i32, i32),
        (width, height): (u32, u32),
    ) -> RgbaImage {
        let (format, x, y) = (ImageFormat::Z_PIXMAP, x as i16, y as i16);
        let image =
            self.connection.get_image(format, window, x, y, width as u16, height as u16, !0);
        let mut image =
            RgbaImage::from_raw(width, height, image.unwrap().reply().unwrap().data).unwrap();
        image.pixels_mut().for_each(|Rgba(pixel)| pixel.swap(0, 2));
        image
    }

    /// Subscribes [`Self::drain_damaged_windows`] to the damage events of `overlay`.
    pub fn watch_damage(&self, overlay: &Overlay) {
        self.connection.damage_query_version(1, 1).unwrap().reply().unwrap();
        let (damage, level) = (self.connection.generate_id().unwrap(), ReportLevel::RAW_RECTANGLES);
        self.connection.damage_create(damage, overlay.id, level).unwrap().check().unwrap();
        self.drain_damaged_windows();
    }

    /// Returns the watched overlays that were redrawn since the last call.
    pub fn drain_damaged_windows(&self) -> Vec<Window> {
        let events = std::iter::from_fn(|| self.connection.poll_for_event().unwrap());
        let damaged = |event| match event {
            Event::DamageNotify(event) => Some(event.drawable),
            _ => None,
        };
        events.filter_map(damaged).collect()
    }
}
