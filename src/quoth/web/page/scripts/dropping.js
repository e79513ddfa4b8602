// Files that are dropped or chosen, in the groups in which they are sent.

const LITTER = /^(\.|~\$|(__MACOSX|Thumbs\.db|desktop\.ini|node_modules)$)/i;

/** Uploads have no folders, so week1/talk.mp4 in a dropped folder becomes "week1 - talk.mp4". */
export async function droppedFiles(transfer) {
  // The items are gone after the first await.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? inside(entry, "") : chosenFiles([item.getAsFile()]);
  });
  return (await Promise.all(found)).flat();
}

export const chosenFiles = (files) => [...files].map((file) => ({ file, name: file.name }));

async function inside(folder, prefix) {
  const reader = folder.createReader();
  const files = [];
  // A folder is read a hundred entries at a time.
  for (let entries; (entries = await new Promise((...outcomes) => reader.readEntries(...outcomes))).length; ) {
    for (const entry of entries.filter(({ name }) => !LITTER.test(name))) {
      const name = prefix + entry.name;
      if (entry.isDirectory) files.push(...(await inside(entry, `${name} - `)));
      else files.push({ file: await new Promise((...outcomes) => entry.file(...outcomes)), name });
    }
  }
  return files;
}

/** Files named after one another, such as talk.mp4 and talk.en.vtt, travel together. The small go first. */
export function inGroups(files) {
  const stemOf = ({ name }) => name.toLowerCase().replace(/[^.]*$/, "");
  const stems = files.map(stemOf).sort((a, b) => a.length - b.length);
  const groups = Map.groupBy(files, (file) => stems.find((stem) => stemOf(file).startsWith(stem)));
  return [...groups.values()].sort((a, b) => sizeOf(a) - sizeOf(b));
}

export const sizeOf = (files) => files.reduce((sum, { file }) => sum + file.size, 0);
