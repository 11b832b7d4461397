// The client of the server's JSON API.

/** @import { Conflict } from "./types.js" */

const TOKEN = "tracelock-token";
const AUTHOR = "tracelock-author";

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server did not answer.
   * @param {{error?: string, code?: string, conflicts?: Conflict[]}} body
   */
  constructor(status, body) {
    super(body.error ?? `The server answered with status ${status}.`);
    this.status = status;
    this.code = body.code;
    this.conflicts = body.conflicts ?? [];
  }
}

/** @param {unknown} error @param {...string} codes @returns {error is ApiError & {code: string}} */
export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code ?? "");

/** Takes the token out of the address, where it would get into bookmarks and shared links. */
export function adoptToken() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token) return false;
  sessionStorage.setItem(TOKEN, decodeURIComponent(token));
  history.replaceState(null, "", location.pathname);
  return true;
}

export const declaredAuthor = () => localStorage.getItem(AUTHOR) ?? "";

/** @param {string} author */
export const declareAuthor = (author) => localStorage.setItem(AUTHOR, author);

/** @param {string} path @param {RequestInit} options */
async function request(path, options) {
  const headers = new Headers(options.headers);
  const token = sessionStorage.getItem(TOKEN);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(`/api/${path}`, { ...options, headers }).catch(() => {
    throw new ApiError(0, { error: "The server does not answer. Check that `tracelock serve` is still running." });
  });
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => ({})));
  return response.json();
}

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export const get = (path, query, signal) => request(query ? `${path}?${new URLSearchParams(query)}` : path, { signal });

/** @param {string} path @param {unknown} body @returns {Promise<any>} */
export function post(path, body) {
  const headers = new Headers({ "Content-Type": "application/json", "X-RR-Request": "1" });
  if (declaredAuthor()) headers.set("X-RR-Author", encodeURIComponent(declaredAuthor()));
  return request(path, { method: "POST", headers, body: JSON.stringify(body) });
}
