// The queue of files to import. It is stored in IndexedDB, so an import continues after a reload,
// and its report remains available. A Web Lock keeps two tabs from running the same job.

import { postJson, uploadFile } from "./api.js";
import { mergeParams } from "./url-state.js";
import { formatSentence } from "./widgets.js";

/**
 * @typedef {{file: string, line: number | null, cause: string}} ImportProblem
 *
 * @typedef {object} ImportSummary As `railbird import --json` prints it.
 * @property {number} files
 * @property {number} imported
 * @property {number} [observed]
 * @property {number} [replaced]
 * @property {number} [rejected]
 * @property {number} duplicates
 * @property {Record<string, number>} skipped
 * @property {ImportProblem[]} problems
 * @property {number | null} [import_id]
 *
 * @typedef {{fileName: string | null, bytes?: ArrayBuffer, error?: string}} ImportJob
 *   `fileName` is null for the client's directories. `error` says why a file has no `bytes`.
 * @typedef {{summary: ImportSummary} | {error: string}} ImportResult
 * @typedef {{pendingCount: number, results: ImportResult[]}} ImportProgress
 */

const LOCK_NAME = "import";
const MAX_UPLOAD_MEGABYTES = Number(document.documentElement.dataset.uploadMegabytes);
/** Keys in sessionStorage. A tab that has started no import shows no report of an earlier one. */
const HAS_REPORT_KEY = "has-import-report";
const IMPORT_ID_KEY = "import-id";

/** Dispatches `change` whenever {@link importProgress} changes, and `complete` after the last job. */
export const importEvents = new EventTarget();
/** @type {ImportProgress} */
export const importProgress = { pendingCount: 0, results: [] };

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function awaitRequest(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

/**
 * Runs `operation` in a transaction, and resolves to its result once that has committed.
 * @template Result
 * @param {(jobs: IDBObjectStore, results: IDBObjectStore) => Result} operation
 * @returns {Promise<Awaited<Result>>}
 */
async function runTransaction(operation) {
  if (!database) {
    const request = indexedDB.open("imports");
    request.addEventListener("upgradeneeded", () => {
      for (const name of ["jobs", "results"]) request.result.createObjectStore(name, { autoIncrement: true });
    });
    database = awaitRequest(request);
  }
  const transaction = (await database).transaction(["jobs", "results"], "readwrite", { durability: "relaxed" });
  const commit = new Promise((resolve, reject) => {
    transaction.addEventListener("complete", resolve);
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
  return (await Promise.all([operation(transaction.objectStore("jobs"), transaction.objectStore("results")), commit]))[0];
}

async function loadProgress() {
  const [pendingCount, results] = await runTransaction((jobStore, resultStore) =>
    Promise.all([awaitRequest(jobStore.count()), awaitRequest(resultStore.getAll())]),
  );
  if (pendingCount > 0) sessionStorage.setItem(HAS_REPORT_KEY, "1");
  Object.assign(importProgress, { pendingCount, results: sessionStorage.getItem(HAS_REPORT_KEY) ? results : [] });
  importEvents.dispatchEvent(new Event("change"));
}

/** Runs the jobs that a reload interrupted. */
export async function resumeImports() {
  await loadProgress();
  if (importProgress.pendingCount > 0) await runPendingJobs();
}

/** Discards the last import's report. */
export function clearImportReport() {
  sessionStorage.removeItem(HAS_REPORT_KEY);
  return loadProgress();
}

/** @param {(File | null)[]} sources Null stands for the client's directories. */
export async function enqueueImports(sources) {
  await navigator.locks.request(LOCK_NAME, async () => {
    const error = "the page was closed before this file was read; drop it again";
    const keys = await runTransaction(async (jobs, results) => {
      if ((await awaitRequest(jobs.count())) === 0) {
        results.clear();
        sessionStorage.removeItem(IMPORT_ID_KEY);
      }
      return Promise.all(sources.map((file) => awaitRequest(jobs.add({ fileName: file?.name ?? null, error }))));
    });
    await loadProgress();
    for (const [index, file] of sources.entries()) {
      if (file === null) continue;
      const job = await readFile(file);
      await runTransaction((jobs) => jobs.put(job, keys[index])).catch((cause) =>
        runTransaction((jobs) => jobs.put({ fileName: file.name, error: `the browser cannot store it: ${cause}` }, keys[index])),
      );
    }
  });
  await runPendingJobs();
}

/**
 * @param {File} file
 * @returns {Promise<ImportJob>}
 */
async function readFile(file) {
  const fileName = file.name;
  if (file.size > MAX_UPLOAD_MEGABYTES * 1e6) {
    return { fileName, error: `it is larger than ${MAX_UPLOAD_MEGABYTES} MB; import it with “railbird import”` };
  }
  // Browsers refuse to read a file that was modified after it was selected, as during play.
  const bytes = await file.arrayBuffer().catch(() => null);
  return bytes ? { fileName, bytes } : { fileName, error: "it has changed since you chose it, or cannot be read; drop it again" };
}

async function runPendingJobs() {
  while (await navigator.locks.request(LOCK_NAME, runNextJob)) importEvents.dispatchEvent(new Event("change"));
  await loadProgress();
  importEvents.dispatchEvent(new Event("complete"));
}

/** Returns false if the queue is empty. */
async function runNextJob() {
  const cursor = await runTransaction((jobs) => awaitRequest(jobs.openCursor()));
  if (cursor === null) return false;
  /** @type {ImportResult} */
  const result = await sendJob(cursor.value).then((summary) => ({ summary }), (error) => ({ error: formatSentence(error) }));
  await runTransaction((jobs, results) => {
    jobs.delete(cursor.key);
    results.add(result);
  });
  importProgress.pendingCount = Math.max(0, importProgress.pendingCount - 1);
  importProgress.results.push(result);
  return true;
}

/**
 * @param {ImportJob} job
 * @returns {Promise<ImportSummary>}
 */
async function sendJob({ fileName, bytes, error = "" }) {
  if (fileName === null) return postJson("import-folders", {});
  /** @param {string} cause */
  const createFailureSummary = (cause) =>
    ({ files: 0, imported: 0, duplicates: 0, skipped: { unreadable: 1 }, problems: [{ file: fileName, line: null, cause }] });
  if (!bytes) return createFailureSummary(error);
  // All files of one drop share an import ID, so that they are undone together.
  const params = mergeParams({ name: fileName, import_id: sessionStorage.getItem(IMPORT_ID_KEY) });
  /** @type {ImportSummary} */
  const summary = await uploadFile("POST", `import?${params}`, bytes).catch((cause) => createFailureSummary(cause.message));
  if (summary.import_id) sessionStorage.setItem(IMPORT_ID_KEY, String(summary.import_id));
  return summary;
}
