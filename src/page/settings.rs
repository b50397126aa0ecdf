//! The routes that read and change `railbird.toml`.

use std::sync::PoisonError;

use axum::Json;
use axum::http::StatusCode;
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::{Value, json};
use toml_edit::DocumentMut;

use super::context::{Context, JsonResult, PageContext, PageRouter, run_short_job};
use super::setting_change::{SettingChange, list_arranged_values};
use crate::config::{self, ConfigLocation, Settings};
use reader::layers::{self, ConfigError, Layer, document};
use reader::profile::library::Library;
use reader::profile::{Files, Profiles};
use web::{ApiError, JsonBody};

/// The latest change, as the merged settings before and after it.
#[derive(Default)]
pub(super) struct SettingsUndo {
    revision: u64,
    documents: Option<(DocumentMut, DocumentMut)>,
}

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new()
        .route("/api/settings", get(get_settings).post(change_setting))
        .route("/api/undo-setting", post(undo_change))
}

async fn get_settings(context: Context) -> JsonResult {
    run_short_job(move || describe_settings(get_home(&context)?).map(Json)).await
}

async fn change_setting(context: Context, JsonBody(change): JsonBody<SettingChange>) -> JsonResult {
    run_short_job(move || {
        let mut undo = context.settings_undo.lock().unwrap_or_else(PoisonError::into_inner);
        let home = get_home(&context)?;
        let user_layer = read_user_layer(home)?;
        let before = merge_with_defaults(&user_layer)?;
        let mut after = before.clone();
        change.apply_to(&mut after)?;
        let (new_layer, settings) = patch_and_validate(home, &user_layer, &before, &after)?;
        check_shortcut_is_unique(&change.key, &settings)?;
        write_layer(&new_layer)?;
        *undo = SettingsUndo { revision: undo.revision + 1, documents: Some((before, after)) };
        let mut response = describe_settings(home)?;
        response["revision"] = undo.revision.into();
        Ok(Json(response))
    })
    .await
}

#[derive(Deserialize)]
struct UndoRequest {
    revision: u64,
}

/// Restores the values that the latest change replaced, and keeps any other edits to the file.
async fn undo_change(context: Context, JsonBody(request): JsonBody<UndoRequest>) -> JsonResult {
    run_short_job(move || {
        let mut undo = context.settings_undo.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((before, after)) =
            undo.documents.as_ref().filter(|_| undo.revision == request.revision)
        else {
            let message = "that change cannot be undone, because the settings have changed again";
            return Err(ApiError::new(StatusCode::CONFLICT, message));
        };
        let home = get_home(&context)?;
        write_layer(&patch_and_validate(home, &read_user_layer(home)?, after, before)?.0)?;
        undo.documents = None;
        describe_settings(home).map(Json)
    })
    .await
}

fn get_home(context: &PageContext) -> Result<&ConfigLocation, ApiError> {
    let message = "there is no home folder; start Railbird with --config to change settings";
    context.options.home.as_ref().ok_or(ApiError::input(message))
}

/// Without a settings file, returns the built-in one, whose comments document every setting.
fn read_user_layer(home: &ConfigLocation) -> Result<Layer, ApiError> {
    let create_layer =
        || Layer { path: home.settings_path.clone(), ..config::get_built_in_settings() };
    Ok(home.read_settings().map_err(map_config_error)?.unwrap_or_else(create_layer))
}

fn merge_with_defaults(user_layer: &Layer) -> Result<DocumentMut, ApiError> {
    document::merge_documents([&config::get_built_in_settings(), user_layer])
        .map_err(map_config_error)
}

/// Writes the differences between `before` and `after` into a copy of `user_layer`. Fails unless
/// the result would load.
fn patch_and_validate(
    home: &ConfigLocation,
    user_layer: &Layer,
    before: &DocumentMut,
    after: &DocumentMut,
) -> Result<(Layer, Settings), ApiError> {
    let map_error =
        |error: ConfigError| ApiError::input(format!("the change was not saved: {error}"));
    let layer = document::apply_differences(user_layer, before, after).map_err(map_config_error)?;
    let settings: Settings =
        layers::merge_layers(&[&config::get_built_in_settings(), &layer]).map_err(map_error)?;
    Profiles::load(&Files::new(Some(&home.directory), &[]), &settings.profile, &layer)
        .map_err(map_error)?;
    Ok((layer, settings))
}

/// Checks `changed_key` only, so that an existing conflict does not block other changes.
fn check_shortcut_is_unique(changed_key: &str, settings: &Settings) -> Result<(), ApiError> {
    let actions = [
        ("keys.hide", "hides the HUD", &settings.keys.hide),
        ("keys.arrange", "arranges the HUD", &settings.keys.arrange),
        ("keys.quit", "quits Railbird", &settings.keys.quit),
    ];
    let Some((_, _, changed_shortcut)) = actions.iter().find(|(key, ..)| *key == changed_key)
    else {
        return Ok(());
    };
    match actions
        .iter()
        .find(|(key, _, shortcut)| *key != changed_key && shortcut.conflicts_with(changed_shortcut))
    {
        Some((_, action, _)) => {
            Err(ApiError::input(format!("that shortcut already {action}; choose another one")))
        }
        None => Ok(()),
    }
}

fn write_layer(layer: &Layer) -> Result<(), ApiError> {
    support::files::write_atomically(&layer.path, &layer.text)
        .map_err(|error| ApiError::input(format!("cannot write {}: {error}", layer.path.display())))
}

fn describe_settings(home: &ConfigLocation) -> Result<Value, ApiError> {
    config::read_settings(Some(home)).map_err(map_config_error)?;
    let text = merge_with_defaults(&read_user_layer(home)?)?.to_string();
    let values: Value = toml::from_str(&text).map_err(ApiError::internal)?;
    let library = Library::open(&home.directory).map_err(map_config_error)?;
    Ok(json!({
        "file": home.settings_path.display().to_string(),
        "arranged": list_arranged_values(&values),
        "values": values,
        "profiles": Vec::from_iter(library.ids().into_iter().map(ToString::to_string)),
    }))
}

fn map_config_error(error: ConfigError) -> ApiError {
    ApiError::input(format!("the settings file is invalid; correct it in a text editor: {error}"))
}
