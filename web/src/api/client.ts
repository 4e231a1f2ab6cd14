import type { Answer, Input, Route } from "./routes";

/** A fault as the server tells it: in an answer, or as the stored cause of something that failed. */
export interface Cause { code: string; variant?: string; message: string; values?: unknown[] | null }

/** A failed request. The status is 0 when the server could not be reached. */
export class ApiError extends Error {
  constructor(readonly status: number, readonly code: string, message: string, readonly values: unknown[] = [], readonly variant?: string) {
    super(message);
  }
}

export interface Options {
  /** For polling, which must not keep an idle sign-in alive. */
  background?: boolean;
  /** Lets a small request outlive the page. */
  keepalive?: boolean;
  /** Ends the request, which then fails as if the server could not be reached. */
  signal?: AbortSignal;
}

/** Fires "signed-out" when the server answers 401, and "signed-in" when the same user is back. */
export const session = new EventTarget();

const offline = () => new ApiError(0, "offline", "The server cannot be reached.");

function failure(status: number, body: string): ApiError {
  if (status === 401) session.dispatchEvent(new Event("signed-out"));
  try {
    const problem = JSON.parse(body) as ApiError;
    return new ApiError(status, problem.code, problem.message, problem.values, problem.variant);
  } catch {
    // A proxy in front of the server answers in its own way.
    return new ApiError(status, "odd-answer", `The server answered with status ${status}.`, [status]);
  }
}

interface AnyInput { body?: unknown; [parameter: string]: unknown }

/** Parameters that the route's path does not name go into the query. */
function urlOf(route: Route, input: AnyInput): string {
  let path = route.slice(route.indexOf("/"));
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(input)) {
    if (name === "body" || value === undefined) continue;
    const text = `${value as string | number | boolean}`;
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(text));
    else query.set(name, text);
  }
  return `/api${path}?${query}`.replace(/\?$/, "");
}

async function request(route: Route, input: AnyInput, options: Options): Promise<{ headers: Headers; content: Blob }> {
  const { body } = input;
  const headers = new Headers();
  if (options.background) headers.set("X-Background", "1");
  if (body !== undefined) headers.set("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
  let response: Response, content: Blob;
  try {
    response = await fetch(urlOf(route, input), { method: route.split(" ")[0], headers, body: body instanceof Blob ? body : JSON.stringify(body), keepalive: options.keepalive, signal: options.signal });
    content = await response.blob();
  } catch {
    throw offline();
  }
  if (!response.ok) throw failure(response.status, await content.text());
  return { headers: response.headers, content };
}

/** Calls a route below /api. A File is sent as it is, and any other body as JSON. */
export async function api<R extends Route>(route: R, input: Input<R>, options: Options = {}): Promise<Answer<R>> {
  const { content } = await request(route, input, options);
  return (content.size ? JSON.parse(await content.text()) : undefined) as Answer<R>;
}

/** Posts a file as a form. It uses XMLHttpRequest because fetch reports no progress. */
export function upload(project: number, file: File, onProgress: (bytes: number) => void) {
  const route = "POST /projects/{project}/uploads";
  type Receipt = Answer<typeof route>;
  return new Promise<Receipt>((resolve, reject) => {
    const form = new FormData();
    form.append("file", file);
    const xhr = new XMLHttpRequest();
    xhr.upload.onprogress = (event) => onProgress(Math.min(event.loaded, file.size));
    xhr.onerror = () => reject(offline());
    xhr.onload = () => (xhr.status < 300 ? resolve(JSON.parse(xhr.responseText) as Receipt) : reject(failure(xhr.status, xhr.responseText)));
    xhr.open("POST", urlOf(route, { project }));
    xhr.send(form);
  });
}

/** Hands content to the browser as a download. */
export function saveFile(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Saves what a route returns, once all of it has arrived: a refusal or a broken transfer leaves no file. Returns the file's name. */
export async function download<R extends Route>(route: R, input: Input<R>, saved?: (content: Blob) => Promise<void>): Promise<string> {
  const { headers, content } = await request(route, input, {});
  const disposition = headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
  const plain = /filename="?([^"]+)/.exec(disposition)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : (plain ?? "nanashi");
  saveFile(name, content);
  await saved?.(content);
  return name;
}
