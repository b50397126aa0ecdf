//! A fake poker client: an X11 connection with one window that shows an image.

use image::RgbaImage;
use x11rb::connection::Connection;
use x11rb::properties::{WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::Event;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClipOrdering, ConfigureWindowAux, ConnectionExt as _,
    CreateGCAux, CreateWindowAux, EventMask, ImageFormat, MapState, Pixmap, PropMode, Rectangle,
    Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::Display;
use testkit::wait_until;

/// Dropping it closes the connection, as when a client crashes.
pub struct Client {
    pub id: Window,
    connection: RustConnection,
    root: Window,
    is_managed: bool,
}

impl Client {
    pub fn open(display: &Display, title: &str, image: &RgbaImage, position: (i32, i32)) -> Self {
        let client = Self::create_unmapped(display, title, image);
        let position_hint = Some((WmSizeHintsSpecification::UserSpecified, position.0, position.1));
        let hints = WmSizeHints { position: position_hint, ..WmSizeHints::new() };
        hints.set_normal_hints(&client.connection, client.id).unwrap();
        client.move_to(position);
        wait_until("the window to open", || client.try_map());
        client
    }

    pub(super) fn create_unmapped(display: &Display, title: &str, image: &RgbaImage) -> Self {
        let (connection, screen) = x11rb::connect(Some(&display.name)).unwrap();
        let (root, id) = (connection.setup().roots[screen].root, connection.generate_id().unwrap());
        let events = CreateWindowAux::new().event_mask(EventMask::BUTTON_PRESS);
        let (width, height) = (image.width() as u16, image.height() as u16);
        let class = WindowClass::INPUT_OUTPUT;
        connection.create_window(0, id, root, 0, 0, width, height, 0, class, 0, &events).unwrap();
        let (name, utf8) =
            (display.intern_atom("_NET_WM_NAME"), display.intern_atom("UTF8_STRING"));
        connection.change_property8(PropMode::REPLACE, id, name, utf8, title.as_bytes()).unwrap();
        let client = Self { id, connection, root, is_managed: display.is_managed() };
        client.show(image);
        client
    }

    /// Maps the window. Returns true once it is viewable and, with a window manager, managed.
    pub fn try_map(&self) -> bool {
        let state = self.connection.get_window_attributes(self.id).unwrap().reply().unwrap();
        let name = self.connection.intern_atom(false, b"WM_STATE").unwrap().reply().unwrap().atom;
        let has_wm_state = self.connection.get_property(false, self.id, name, AtomEnum::ANY, 0, 1);
        let has_wm_state = has_wm_state.unwrap().reply().unwrap().format != 0;
        if !has_wm_state {
            self.connection.map_window(self.id).unwrap().check().unwrap();
        }
        state.map_state == MapState::VIEWABLE && has_wm_state == self.is_managed
    }

    /// Shows `image`, and resizes the window to its size.
    pub fn show(&self, image: &RgbaImage) {
        let pixmap = self.upload_pixmap(image);
        self.show_pixmap(pixmap);
        self.resize(image.width(), image.height());
        self.connection.free_pixmap(pixmap).unwrap().check().unwrap();
    }

    pub fn upload_pixmap(&self, image: &RgbaImage) -> Pixmap {
        const ROWS_PER_REQUEST: usize = 64;
        let connection = &self.connection;
        let (width, height) = (image.width() as u16, image.height() as u16);
        let (pixmap, gc) = (connection.generate_id().unwrap(), connection.generate_id().unwrap());
        connection.create_pixmap(24, pixmap, self.root, width, height).unwrap();
        connection.create_gc(gc, pixmap, &CreateGCAux::new()).unwrap();
        let bgrx: Vec<u8> = image.pixels().flat_map(|rgb| [rgb[2], rgb[1], rgb[0], 0]).collect();
        let row_bytes = 4 * usize::from(width);
        for (band, top) in
            bgrx.chunks(ROWS_PER_REQUEST * row_bytes).zip((0..).step_by(ROWS_PER_REQUEST))
        {
            let (format, row_count) = (ImageFormat::Z_PIXMAP, (band.len() / row_bytes) as u16);
            connection
                .put_image(format, pixmap, gc, width, row_count, 0, top, 0, 24, band)
                .unwrap();
        }
        connection.free_gc(gc).unwrap().check().unwrap();
        pixmap
    }

    /// Sets `pixmap` as the window's background, so that the server repaints it atomically.
    pub fn show_pixmap(&self, pixmap: Pixmap) {
        let background = ChangeWindowAttributesAux::new().background_pixmap(pixmap);
        self.connection.change_window_attributes(self.id, &background).unwrap();
        self.connection.clear_area(false, self.id, 0, 0, 0, 0).unwrap().check().unwrap();
    }

    pub fn resize(&self, width: u32, height: u32) {
        let size = ConfigureWindowAux::new().width(width).height(height);
        self.connection.configure_window(self.id, &size).unwrap().check().unwrap();
    }

    pub fn move_to(&self, (x, y): (i32, i32)) {
        let geometry = ConfigureWindowAux::new().x(x).y(y);
        self.connection.configure_window(self.id, &geometry).unwrap().check().unwrap();
    }

    /// Restricts the bounding or input shape to a square of `side` pixels at the top left.
    pub fn restrict_shape(&self, kind: SK, side: u16) {
        let (square, order) =
            ([Rectangle { x: 0, y: 0, width: side, height: side }], ClipOrdering::UNSORTED);
        self.connection
            .shape_rectangles(SO::SET, kind, order, self.id, 0, 0, &square)
            .unwrap()
            .check()
            .unwrap();
    }

    pub fn query_position(&self) -> (i32, i32) {
        let position = self.connection.translate_coordinates(self.id, self.root, 0, 0);
        let position = position.unwrap().reply().unwrap();
        (position.dst_x.into(), position.dst_y.into())
    }

    pub fn query_size(&self) -> (u32, u32) {
        let geometry = self.connection.get_geometry(self.id).unwrap().reply().unwrap();
        (geometry.width.into(), geometry.height.into())
    }

    /// Returns the position of the next queued click, relative to the window.
    pub fn poll_click(&self) -> Option<(u32, u32)> {
        std::iter::from_fn(|| self.connection.poll_for_event().unwrap()).find_map(|event| {
            match event {
                Event::ButtonPress(press) => Some((press.event_x as u32, press.event_y as u32)),
                _ => None,
            }
        })
    }
}
