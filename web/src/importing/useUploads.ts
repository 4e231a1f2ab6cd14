import { useEffect, useRef, useState } from "preact/hooks";
import { api, upload } from "../api/client";
import type { Project } from "../api/types";
import type { Placed } from "./folders";

export interface Staged extends Placed {
  sent: number;
  /** Set once the server has the whole file. */
  id?: number;
  error?: unknown;
}

/** The browser takes a file that it cannot read for a server that it cannot reach. */
export const unreadable = new Error("The file cannot be read.");

/** Uploads files one after another, and takes those that were never imported off the server again. */
export function useUploads(project: Project) {
  const staged = useRef(new Set<Staged>()).current;
  const queue = useRef(Promise.resolve());
  const [, setRevision] = useState(0);
  const changed = () => setRevision((n) => n + 1);

  const discard = ({ id }: Staged) => {
    // The server clears away what this misses.
    if (id !== undefined) api("DELETE /projects/{project}/uploads/{upload}", { project: project.id, upload: id }, { keepalive: true }).catch(() => undefined);
  };
  const send = async (item: Staged) => {
    if (!staged.has(item)) return;
    const progress = (bytes: number) => {
      item.sent = bytes;
      changed();
    };
    try {
      item.id = (await upload(project.id, new File([item.file], item.path), progress)).id;
      if (!staged.has(item)) discard(item);
    } catch (error) {
      item.error = await item.file.slice(0, 1).arrayBuffer().then(() => error, () => unreadable);
    }
    changed();
  };
  const enqueue = (item: Staged) => {
    queue.current = queue.current.then(() => send(item));
  };
  const forget = (items: Staged[]) => {
    items.forEach((item) => staged.delete(item));
    changed();
  };
  const remove = (items: Staged[]) => {
    items.forEach(discard);
    forget(items);
  };
  const add = (files: Placed[]) => {
    // A file that is given again takes its own place: two equal text files would make two records.
    const identity = ({ path, file }: Placed) => [file.size, file.lastModified, path].join();
    const [given, paths] = [new Set(files.map(identity)), new Set(files.map(({ path }) => path))];
    remove([...staged].filter((item) => (item.error ? paths.has(item.path) : given.has(identity(item)))));
    for (const file of files) {
      const item = { ...file, sent: 0 };
      staged.add(item);
      enqueue(item);
    }
  };
  const retry = (items: Staged[]) => {
    items.forEach((item) => enqueue(Object.assign(item, { sent: 0, error: undefined })));
    changed();
  };
  useEffect(() => () => remove([...staged]), []);
  return { staged: [...staged], add, retry, remove, forget };
}

export type Uploads = ReturnType<typeof useUploads>;
