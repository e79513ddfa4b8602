// Files that are dropped or chosen, with their folders, in the batches in which they are sent.

import { folderOf } from "./format.js";

const LITTER = /(^|\/)(\.|~\$|(__MACOSX|Thumbs\.db|desktop\.ini|node_modules)($|\/))/i;

export async function droppedFiles(transfer) {
  // The items are gone after the first await.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? inside(entry, `${entry.name}/`) : chosenFiles([item.getAsFile()]);
  });
  return (await Promise.all(found)).flat();
}

export const chosenFiles = (files) =>
  [...files].map((file) => ({ file, name: file.webkitRelativePath || file.name })).filter(({ name }) => !LITTER.test(name));

async function inside(folder, prefix) {
  const reader = folder.createReader();
  const files = [];
  // A folder is read a hundred entries at a time.
  for (let entries; (entries = await new Promise((...outcomes) => reader.readEntries(...outcomes))).length; ) {
    for (const entry of entries.filter(({ name }) => !LITTER.test(name))) {
      const name = prefix + entry.name;
      if (entry.isDirectory) files.push(...(await inside(entry, `${name}/`)));
      else files.push({ file: await new Promise((...outcomes) => entry.file(...outcomes)), name });
    }
  }
  return files;
}

/** A folder's files travel together, so that the server sees which belong to one lecture. The small go first. */
export function inBatches(files, { upload_bytes: bytes, upload_files: most }) {
  const batches = [];
  for (const folder of Map.groupBy(files, ({ name }) => folderOf(name)).values()) {
    let batch = null;
    for (const each of folder.sort((a, b) => a.name.localeCompare(b.name))) {
      // The form's own headers take some of the limit.
      if (!batch || batch.length === most || sizeOf([...batch, each]) > 0.99 * bytes) batches.push((batch = []));
      batch.push(each);
    }
  }
  return batches.sort((a, b) => sizeOf(a) - sizeOf(b));
}

export const sizeOf = (files) => files.reduce((sum, { file }) => sum + file.size, 0);
