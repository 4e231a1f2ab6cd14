// How the review screen takes a server that is slow, silent or out of reach.
import { ApiError, type Options } from "../api/client";

export const retryMs = 1500;
/** After this long without an answer, the screen says so. */
export const slowMs = 2000;
const hangingMs = 20_000;

/** Gives up on a request that hangs. It then fails as on a cut connection, and can be sent again. */
export const inTime = (): Options => ({ signal: AbortSignal.timeout(hangingMs) });

/** Whether the same request may succeed later. */
export const isTransient = (error: unknown) => error instanceof ApiError && ([0, 401, 429].includes(error.status) || error.status >= 500);
export const isConflict = (error: unknown) => error instanceof ApiError && error.status === 409;
