// The Now view: the state of the HUD, the checks of `railbird doctor`, and what is read at each table.

import { getJson, postJson } from "../api.js";
import { html } from "../dom.js";
import { formatNumber } from "../format.js";
import { refreshView } from "../router.js";
import { createButton, createCards, createPanel, createTable, formatSentence } from "../widgets.js";

/**
 * @typedef {{subject: string, health: "good" | "limited" | "broken", finding: string, advice: string | null}} Finding
 * @typedef {{state: string | null, stack: number | null, bet: number | null, position: string | null, cards: string[] | null}} Seat
 * @typedef {{seats: Seat[], unread: string[]} & Record<string, unknown>} TableReading As `railbird read --json` prints it.
 * @typedef {{is_drawing: boolean, summary: string, remedy: string | null}} HudState
 * @typedef {object} WindowReport
 * @property {string} id
 * @property {string} name
 * @property {[number, number]} size
 * @property {string} verdict
 * @property {boolean} is_table
 * @property {boolean} can_capture
 * @property {string | null} site_rule
 * @property {HudState | null} hud Null if no HUD is running.
 * @property {TableReading | null} table
 * @property {string | null} picture A JPEG in Base64.
 * @typedef {object} NowReport
 * @property {boolean | null} is_hud_running
 * @property {HudState | null} hud What keeps the running HUD from drawing at any table.
 * @property {Finding[]} findings
 * @property {string | null} display_error
 * @property {string | null} advice
 * @property {WindowReport[]} windows
 */

/** The spelling of this key in the API. */
const IMAGE_KEY = "picture";
const HEALTH_LABELS = { good: "OK", limited: "Note", broken: "Problem" };
const TABLE_FIELD_LABELS = { hero_cards: "Your cards", board: "Board", pot: "Pot", to_call: "To call", hero_turn: "Your turn", hero_seat: "Your seat", dealer: "Button seat" };
const SEAT_FIELD_LABELS = { position: "Position", state: "State", stack: "Stack", bet: "Bet", cards: "Cards" };

/**
 * @param {AbortSignal} unmountSignal
 * @returns {import("../router.js").View}
 */
export function createNowView(unmountSignal) {
  const status = html("span", { class: "muted", role: "status" });
  const controls = html("div", { class: "row" }, status, createButton("Refresh", refreshView, { id: "refresh", class: "primary" }));
  const body = html("div", { class: "stack output" });
  unmountSignal.addEventListener("abort", () => revokeImageUrls(body));
  // The user may have opened or moved a table while the page was in the background.
  addEventListener("focus", refreshView, { signal: unmountSignal });

  /** @type {import("../router.js").View["update"]} */
  async function update(params, signal) {
    status.textContent = "Checking…";
    /** @type {NowReport} */
    const report = await getJson("now", params, signal).finally(() => signal.aborted || status.replaceChildren());
    status.textContent = `As of ${new Date().toLocaleTimeString()}`;
    const tables = report.windows.filter((windowReport) => windowReport.is_table || windowReport[IMAGE_KEY] !== null);
    const otherWindows = report.windows.filter((windowReport) => !tables.includes(windowReport));
    revokeImageUrls(body);
    body.replaceChildren(...renderAdvice(report), ...tables.map(renderWindow), renderFindings(report.findings));
    if (otherWindows.length > 0) body.append(renderOtherWindows(otherWindows));
  }

  return { element: html("div", { class: "stack now" }, html("div", { class: "row spread" }, html("h1", {}, "Now"), controls), body), update };
}

/** @param {HTMLElement} container */
function revokeImageUrls(container) {
  container.querySelectorAll("img").forEach((image) => URL.revokeObjectURL(image.src));
}

/**
 * Renders a panel for each reason why the HUD draws nothing.
 * @param {NowReport} report
 */
function renderAdvice({ is_hud_running, hud, display_error, advice }) {
  /** @type {(heading: string, lines: string[]) => HTMLElement} */
  const renderReason = (heading, lines) =>
    html("section", { class: "panel advice" }, html("h2", {}, heading), ...lines.map((line) => html("p", {}, ...renderInlineCode(line.trim()))));
  if (display_error !== null) return [renderReason("Railbird cannot see your windows", [formatSentence(display_error)])];
  const reasons = [];
  if (is_hud_running === false) reasons.push(renderReason("The HUD is not running", ["Start `railbird` to see the HUD at your tables."]));
  if (hud !== null) reasons.push(renderReason(hud.summary, [hud.remedy ?? ""]));
  if (advice !== null) reasons.push(renderReason("No table was found", [...advice.split("\n"), "To try Railbird on a practice table, run `railbird demo`."]));
  return reasons;
}

/**
 * Renders the text between backticks as `code` elements.
 * @param {string} text
 */
function renderInlineCode(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}

/** @param {Finding[]} findings */
function renderFindings(findings) {
  const items = findings.map(({ subject, health, finding, advice }) => {
    const description = html("div", {}, html("p", {}, ...renderInlineCode(finding)));
    if (advice !== null) description.append(html("p", { class: "remedy" }, "What to do: ", ...renderInlineCode(advice)));
    return html("li", {}, html("span", { class: `badge ${health}` }, HEALTH_LABELS[health]), html("b", {}, subject), description);
  });
  return createPanel("Checks", html("ul", { class: "findings" }, ...items));
}

/** @param {WindowReport[]} windows */
function renderOtherWindows(windows) {
  const items = windows.map((windowReport) => {
    const title = html("p", {}, windowReport.name, html("span", { class: "hint" }, ` ${windowReport.id}`));
    const description = html("div", {}, title, html("p", { class: "hint" }, ...renderInlineCode(formatSentence(windowReport.verdict))));
    if (windowReport.site_rule !== null) description.append(renderSiteRule(windowReport.site_rule));
    const item = html("li", {}, description);
    if (windowReport.can_capture) item.append(createCaptureButton(windowReport, item));
    return item;
  });
  const explanation = html("p", { class: "muted" }, "Railbird shows an image of these windows only if you ask for it.");
  return createPanel("Other windows", explanation, html("ul", { class: "windows" }, ...items));
}

/**
 * @param {WindowReport} windowReport
 * @param {HTMLElement} container Its children are replaced by the report of the captured window.
 */
function createCaptureButton({ id, name }, container) {
  const captureWindow = async () => container.replaceChildren(renderWindow(await postJson("capture-window", { id })));
  return createButton("Capture this window", captureWindow, { class: "capture", "aria-label": `Capture ${name}` });
}

/** @param {WindowReport} windowReport */
function renderWindow(windowReport) {
  const { id, name, size, verdict, site_rule, hud, table, can_capture, [IMAGE_KEY]: jpegBase64 } = windowReport;
  const container = html("div", { class: "stack" });
  const panel = createPanel(name);
  panel.classList.add("window");
  if (hud !== null) {
    const hudState = html("p", { class: hud.is_drawing ? "hud-state positive" : "hud-state remedy" });
    hudState.append(...renderInlineCode(`${hud.summary}. ${hud.remedy ?? ""}`));
    panel.append(hudState);
  }
  panel.append(html("p", { class: "muted" }, ...renderInlineCode(formatSentence(verdict)), ` Window ${id}, ${size.join(" × ")} pixels.`));
  if (site_rule !== null) panel.append(renderSiteRule(site_rule));
  const columns = html("div", { class: "columns" });
  if (jpegBase64 !== null) columns.append(renderImage(jpegBase64));
  if (table !== null) columns.append(renderReading(table));
  if (columns.hasChildNodes()) panel.append(columns);
  else if (can_capture) panel.append(html("div", {}, createCaptureButton(windowReport, container)));
  container.append(panel);
  return container;
}

/** @param {string} rule It starts with the site's name, whose capitalisation must be kept. */
function renderSiteRule(rule) {
  return html("p", { class: "site-rule" }, `${rule}.`);
}

/** @param {string} jpegBase64 */
function renderImage(jpegBase64) {
  const bytes = Uint8Array.from(atob(jpegBase64), (character) => character.charCodeAt(0));
  const src = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
  const image = html("img", { src, draggable: "false", alt: "The window, with the values that were read outlined in green and the unread ones in red" });
  return html("a", { class: "window-image", href: src, target: "_blank", title: "Open at full size" }, image);
}

/**
 * @param {TableReading} reading
 */
function renderReading(reading) {
  /** @type {(fieldId: string, value: unknown) => Node | string} */
  const renderField = (fieldId, value) => (reading.unread.includes(fieldId) ? html("span", { class: "badge broken" }, "unread") : renderValue(value));
  const tableFields = Object.entries(TABLE_FIELD_LABELS).map(([key, label]) =>
    html("div", {}, html("dt", { class: "hint" }, label), html("dd", {}, renderField(key, reading[key]))),
  );
  const seatColumns = Object.entries(SEAT_FIELD_LABELS).map(([key, heading]) => ({
    heading,
    /** @param {number} seat */
    renderCell: (seat) => renderField(`seats[${seat}].${key}`, reading.seats[seat][/** @type {keyof Seat} */ (key)]),
  }));
  const seatTable = createTable([{ heading: "Seat", renderCell: String }, ...seatColumns], [...reading.seats.keys()]);
  const verdict = reading.unread.length === 0
    ? "Every value in this screenshot was read."
    : "The HUD leaves out the unread values. The usual cause is a moving card or a covered window. If they stay unread, adjust the theme with `railbird calibrate`.";
  const summary = html("p", { class: "verdict" }, ...renderInlineCode(verdict));
  return html("div", { class: "stack" }, summary, html("dl", {}, ...tableFields), reading.seats.length > 0 ? seatTable : "The number of seats is unread.");
}

/** @param {unknown} value */
function renderValue(value) {
  if (Array.isArray(value)) return value.length > 0 ? createCards(value) : "–";
  if (typeof value === "number") return formatNumber(value, Number.isInteger(value) ? 0 : 2);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value === null ? "–" : String(value).replace("_", " ");
}
