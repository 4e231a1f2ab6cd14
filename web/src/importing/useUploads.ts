import { useEffect, useRef, useState } from "preact/hooks";
import { api, upload } from "../api/client";
import type { Project } from "../api/types";

export interface Staged {
  file: File;
  sent: number;
  /** Set once the server has the whole file. */
  id?: number;
  error?: unknown;
}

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
      item.id = (await upload(project.id, item.file, progress)).id;
      if (!staged.has(item)) discard(item);
    } catch (error) {
      item.error = error;
    }
    changed();
  };
  const enqueue = (item: Staged) => {
    queue.current = queue.current.then(() => send(item));
  };
  const add = (files: File[]) => {
    for (const file of files) {
      const item = { file, sent: 0 };
      staged.add(item);
      enqueue(item);
    }
    changed();
  };
  const retry = (items: Staged[]) => {
    items.forEach((item) => enqueue(Object.assign(item, { sent: 0, error: undefined })));
    changed();
  };
  const forget = (items: Staged[]) => {
    items.forEach((item) => staged.delete(item));
    changed();
  };
  const remove = (items: Staged[]) => {
    items.forEach(discard);
    forget(items);
  };
  useEffect(() => () => remove([...staged]), []);
  return { staged: [...staged], add, retry, remove, forget };
}
