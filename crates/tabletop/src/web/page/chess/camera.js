// The live camera, which browsers allow only on localhost or over HTTPS.

import { find, html } from "../dom.js";

/** The session storage key of the active camera's id, so that a reload restarts it. */
const STORAGE_KEY = "chess-camera";

/** @type {Record<string, string>} */
const ERROR_MESSAGES = {
  NotAllowedError: "the browser may not use the camera. Allow it in this site's settings",
  NotFoundError: "no camera was found",
  NotReadableError: "the camera is in use by another program",
};

export const video = find("#chess-video", HTMLVideoElement);
const toggle = find("#chess-camera", HTMLButtonElement);
const choice = find("#chess-cameras", HTMLSelectElement);

/** @type {MediaStream | null} */
let stream = null;
/** Incremented on each start and stop, so that a stream granted after a later stop is discarded. */
let attempt = 0;
/** The error that stopped the camera, or an empty string. */
let error = "";
let onChange = () => {};

export function getCameraState() {
  return { isOn: Boolean(stream), error };
}

export function clearCameraError() {
  error = "";
}

/** Does nothing if the camera is on. */
export function turnCameraOn() {
  if (!stream) startCamera();
}

/** @param {() => void} listener Called when the camera starts, stops or fails. */
export function setUpCamera(listener) {
  onChange = listener;
  toggle.addEventListener("click", () => (stream ? stopCamera() : startCamera()));
  choice.addEventListener("change", () => startCamera(choice.value));
  const stored = sessionStorage.getItem(STORAGE_KEY);
  if (stored !== null) startCamera(stored);
}

/**
 * Captures the current video frame at full resolution.
 * @returns {Promise<Blob>}
 */
export async function captureFrame() {
  const canvas = html("canvas", { width: video.videoWidth, height: video.videoHeight });
  // A browser may pause a video that is off screen, which would give a stale frame.
  if (video.paused) await video.play();
  canvas.getContext("2d")?.drawImage(video, 0, 0);
  const photo = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
  if (!photo) throw new Error("the camera gives no image");
  return photo;
}

/** @param {string} [deviceId] */
async function startCamera(deviceId) {
  stopCamera();
  const thisAttempt = attempt;
  try {
    const device = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
    // Request the uncropped sensor image, as close to full HD as possible.
    const constraints = { ...device, width: 1920, height: 1080, resizeMode: "none" };
    const granted = await navigator.mediaDevices.getUserMedia({ video: constraints });
    if (thisAttempt !== attempt) return granted.getTracks().forEach((track) => track.stop());
    video.srcObject = stream = granted;
    await video.play();
    await watchTrack(granted.getVideoTracks()[0]);
  } catch (failure) {
    if (thisAttempt !== attempt) return;
    const name = failure instanceof Error ? failure.name : String(failure);
    stopCamera(ERROR_MESSAGES[name] ?? `the camera does not start (${name})`);
  }
}

/** @param {MediaStreamTrack} track */
async function watchTrack(track) {
  const { deviceId = "" } = track.getSettings();
  track.addEventListener("ended", () => stopCamera("the camera was disconnected"));
  const devices = await navigator.mediaDevices.enumerateDevices();
  const cameras = devices.filter(({ kind }) => kind === "videoinput");
  choice.replaceChildren(...cameras.map((camera) => new Option(camera.label, camera.deviceId)));
  choice.value = deviceId;
  sessionStorage.setItem(STORAGE_KEY, deviceId);
  renderCamera();
}

function stopCamera(cause = "") {
  error = cause;
  attempt += 1;
  stream?.getTracks().forEach((track) => track.stop());
  video.srcObject = stream = null;
  sessionStorage.removeItem(STORAGE_KEY);
  renderCamera();
}

function renderCamera() {
  video.hidden = !stream;
  choice.hidden = !stream || choice.length < 2;
  toggle.textContent = stream ? "Camera off" : "Use the live camera";
  find("#chess-panel", HTMLElement).classList.toggle("live", Boolean(stream));
  onChange();
}
