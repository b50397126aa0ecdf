// Lists the hand-history files in a drop, descending into directories.

/**
 * Must be called during the `drop` event, after which `dataTransfer` is empty.
 * @param {DataTransfer} dataTransfer
 */
export async function listDroppedFiles(dataTransfer) {
  const lists = [...dataTransfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? listHistoryFiles(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(lists)).flat();
}

/**
 * Selects the same files as `railbird import DIRECTORY`.
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function listHistoryFiles(entry) {
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    return /\.txt$/i.test(entry.name) ? [await new Promise((resolve, reject) => fileEntry.file(resolve, reject))] : [];
  }
  if (entry.name === "TournSummary") return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {File[]} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} `readEntries` returns a directory in batches. */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await listHistoryFiles(child)));
  }
}
