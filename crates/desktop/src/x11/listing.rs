//! Lists the top-level windows in stacking order, with or without a window manager.

use std::collections::HashMap;

use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, MapState, WindowClass};

use super::server::{Server, read_numbers};
use super::transparency::{ARGB_DEPTH, is_transparent};
use crate::{Bounds, DesktopError, DesktopWindow, Presence, ProgramIdentity, WindowId};

/// The value of `_NET_WM_DESKTOP` for a window that is on all workspaces.
const ALL_WORKSPACES: u32 = u32::MAX;

pub(super) fn list_windows(server: &Server) -> Result<Vec<DesktopWindow>, DesktopError> {
    let connection = &server.connection;
    let workspace =
        read_numbers(server.request_property(server.root, server.atoms._NET_CURRENT_DESKTOP)?)?;
    let mut clients = HashMap::new();
    for client in
        read_numbers(server.request_property(server.root, server.atoms._NET_CLIENT_LIST)?)?
    {
        clients
            .extend(ignore_closed_window(find_top_level(server, client))?.map(|top| (top, client)));
    }
    // A desktop has hundreds of unmapped helper windows, so send all requests before any wait.
    let mut pending_replies = Vec::new();
    for top in connection.query_tree(server.root)?.reply()?.children.into_iter().rev() {
        pending_replies.push((
            top,
            connection.get_window_attributes(top)?,
            connection.get_geometry(top)?,
        ));
    }
    let mut windows = Vec::new();
    for (top, attributes, geometry) in pending_replies {
        let (Ok(attributes), Ok(geometry)) = (attributes.reply(), geometry.reply()) else {
            continue;
        };
        // Overlays, including Railbird's, have an alpha channel and are override-redirect.
        let is_opaque = attributes.map_state == MapState::VIEWABLE
            && attributes.class == WindowClass::INPUT_OUTPUT
            && !(attributes.override_redirect && geometry.depth == ARGB_DEPTH);
        let Some(client) = clients.get(&top).copied().or(is_opaque.then_some(top)) else {
            continue;
        };
        let window =
            ignore_closed_window(describe_window(server, client, workspace.first().copied()))?;
        // Without Composite, Railbird's overlay has no alpha channel, so check its title too.
        if let Some(window) = window.filter(|window| window.title != super::overlay::TITLE)
            && ignore_closed_window(is_transparent(server, client))? == Some(false)
        {
            windows.push(window);
        }
    }
    Ok(windows)
}

/// Finds the root's child that contains `window`: the window manager's frame, if there is one.
fn find_top_level(
    server: &Server,
    mut window: xproto::Window,
) -> Result<xproto::Window, DesktopError> {
    loop {
        match server.connection.query_tree(window)?.reply()?.parent {
            parent if parent == server.root || parent == x11rb::NONE => return Ok(window),
            parent => window = parent,
        }
    }
}

fn describe_window(
    server: &Server,
    client: xproto::Window,
    current_workspace: Option<u32>,
) -> Result<DesktopWindow, DesktopError> {
    let (connection, atoms) = (&server.connection, &server.atoms);
    server.subscribe_to_events(client)?;
    let attributes = connection.get_window_attributes(client)?;
    let geometry = connection.get_geometry(client)?;
    let corner = connection.translate_coordinates(client, server.root, 0, 0)?;
    let title = server.request_property(client, atoms._NET_WM_NAME)?;
    let legacy_title = server.request_property(client, AtomEnum::WM_NAME.into())?;
    let process_id = server.request_property(client, atoms._NET_WM_PID)?;
    let class = server.request_property(client, AtomEnum::WM_CLASS.into())?;
    let state = server.request_property(client, atoms._NET_WM_STATE)?;
    let workspace = server.request_property(client, atoms._NET_WM_DESKTOP)?;
    let frame = server.request_property(client, atoms._NET_FRAME_EXTENTS)?;
    let shadow = server.request_property(client, atoms._GTK_FRAME_EXTENTS)?;

    let is_on_other_workspace = (read_numbers(workspace)?.first().zip(current_workspace))
        .is_some_and(|(&window_workspace, current)| {
            window_workspace != current && window_workspace != ALL_WORKSPACES
        });
    let is_minimised = read_numbers(state)?.contains(&atoms._NET_WM_STATE_HIDDEN);
    // Some window managers keep hidden windows mapped, so their properties take precedence.
    let presence = match attributes.reply()?.map_state {
        _ if is_on_other_workspace => Presence::Elsewhere,
        _ if is_minimised => Presence::Minimised,
        MapState::VIEWABLE => Presence::Shown,
        _ => Presence::Minimised,
    };
    let (corner, geometry) = (corner.reply()?, geometry.reply()?);
    let (x, y) = (corner.dst_x.into(), corner.dst_y.into());
    let bounds = Bounds::new(x, y, geometry.width.into(), geometry.height.into());
    let title = Some(title.reply()?.value).filter(|title| !title.is_empty());
    let process_id = read_numbers(process_id)?.first().copied();
    let window_classes =
        decode_text(class.reply()?.value).split_terminator('\0').map(Into::into).collect();
    Ok(DesktopWindow {
        id: WindowId(client.into()),
        title: decode_text(title.unwrap_or(legacy_title.reply()?.value)),
        process_id,
        program: ProgramIdentity {
            process_name: process_id.and_then(read_process_name),
            window_classes,
        },
        bounds,
        outer: apply_margins(
            apply_margins(bounds, &read_numbers(frame)?, 1),
            &read_numbers(shadow)?,
            -1,
        ),
        presence,
    })
}

/// Wine sets this name to that of the Windows executable.
fn read_process_name(process_id: u32) -> Option<String> {
    let name = std::fs::read(format!("/proc/{process_id}/comm")).ok()?;
    Some(String::from_utf8_lossy(&name).trim_end().into())
}

/// Adds the left, right, top and bottom margins, or subtracts them if `sign` is -1.
fn apply_margins(bounds: Bounds, margins: &[u32], sign: i32) -> Bounds {
    let Ok(margins) = <[u32; 4]>::try_from(margins) else { return bounds };
    let [left, right, top, bottom] = margins.map(|margin| sign * i32::from(margin as u16));
    let width = bounds.width.saturating_add_signed(left + right);
    let height = bounds.height.saturating_add_signed(top + bottom);
    Bounds::new(bounds.x - left, bounds.y - top, width, height)
}

/// Decodes UTF-8, or else Latin-1, which older programs use.
fn decode_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
}

fn ignore_closed_window<T>(result: Result<T, DesktopError>) -> Result<Option<T>, DesktopError> {
    match result {
        Err(DesktopError::WindowGone) => Ok(None),
        result => result.map(Some),
    }
}
