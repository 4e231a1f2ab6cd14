// An SS-MIX2 storage is read as one file, and may have a million. So it is sent as one zip.
import { type Placed, UnreadableDrop } from "./folders";
import { type Entry, zip } from "./zip";

/** As ssmix2.IsName on the server, which has the last word. */
const storageName = /^[0-9A-Za-z-]+_(-|\d{8})_[A-Z]{3}(-\d\d)?_[0-9A-Za-z-]+_\d{14,17}_[0-9A-Za-z-]+_[012]$/;
const readAtOnce = 200;

const isOfStorage = ({ file }: Placed) => storageName.test(file.name);

/** The folder that was given, or a name for the files of a storage that came without one. */
const rootOf = (placed: Placed) => /^([^/]+)\//.exec(placed.path)?.[1] ?? (isOfStorage(placed) ? "SS-MIX2" : "");

/** Puts a zip in the place of each folder that holds a storage. progress is told how many of their files have been read. */
export async function withStoragesZipped(files: Placed[], progress: (done: number, total: number) => void): Promise<Placed[]> {
  const storages = new Map(files.filter(isOfStorage).map((file) => [rootOf(file), [] as Placed[]]));
  const result: Placed[] = [];
  for (const file of files) (storages.get(rootOf(file)) ?? result).push(file);
  const total = files.length - result.length;
  let done = 0;
  async function* batches(members: Placed[]) {
    for (let i = 0; i < members.length; i += readAtOnce) {
      progress(done, total);
      const batch = await Promise.all(members.slice(i, i + readAtOnce).map(entryOf));
      done += batch.length;
      yield batch;
    }
  }
  for (const [root, members] of storages) {
    // By its size and time, a storage that is given again takes its own place.
    const lastModified = members.reduce((latest, { file }) => Math.max(latest, file.lastModified), 0);
    const path = `${root}.zip`;
    result.push({ path, file: new File([await zip(batches(members))], path, { lastModified }) });
  }
  return result;
}

/** The other files in a storage, such as its images, are only listed as left out, so their content is not sent. */
async function entryOf(placed: Placed): Promise<Entry> {
  try {
    return { path: placed.path, content: isOfStorage(placed) ? new Uint8Array(await placed.file.arrayBuffer()) : new Uint8Array() };
  } catch {
    throw new UnreadableDrop(placed.path);
  }
}
