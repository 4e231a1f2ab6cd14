/** A file with the folders that it came in, which may say whose it is. */
export interface Placed { file: File; path: string }

export const placed = (file: File): Placed => ({ file, path: file.webkitRelativePath || file.name });

/** A file or folder of a drop could not be opened. */
export class UnreadableDrop extends Error {}

/** The files of a drop, and of its folders. It must be called during the event, after which the browser empties the transfer. */
export async function dropped(transfer: DataTransfer): Promise<Placed[]> {
  const items = [...transfer.items].filter((item) => item.kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const files: Placed[] = [];
  for (const item of items) {
    if (item instanceof File) files.push(placed(item));
    else if (item) await gather(item, files);
  }
  return files;
}

async function gather(entry: FileSystemEntry, files: Placed[]): Promise<void> {
  const path = entry.fullPath.replace(/^\//, "");
  const ask = <T>(call: (answer: (value: T) => void, fail: () => void) => void) => new Promise<T>((resolve, reject) => call(resolve, () => reject(new UnreadableDrop(path))));
  if (entry.isFile) {
    files.push({ file: await ask<File>((answer, fail) => (entry as FileSystemFileEntry).file(answer, fail)), path });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // Chromium lists a hundred at a time.
  for (let some; (some = await ask<FileSystemEntry[]>((answer, fail) => reader.readEntries(answer, fail))).length > 0; ) {
    for (const child of some) await gather(child, files);
  }
}
