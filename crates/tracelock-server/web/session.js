// The project as the server last told of it, and the way changes reach the page.

import { Store } from "../../tracelock-report/web/store.js";
import { ApiError, get, post } from "./api.js";
import { message, toast } from "./messages.js";

/** @import { Change, Form, Outcome, State } from "./types.js" */

const RETRY_MS = 2000;

export const store = new Store((name) => get(`parts/${name}`));

export const session = {
  /** @type {State} */
  state: { revision: -1, author: null, problem: null, lock: null, worksheets: [], git: false, assistants: false },
  /** @type {Form[]} */
  forms: [],
  /** Why the server cannot be reached. @type {ApiError | null} */
  lost: null,
  /** Renders the view again. */
  refresh() {},
  /** Renders what surrounds the view again. */
  refreshFrame() {},
};

/** The revision whose parts the store holds. @type {State["revision"] | null} */
let shown = null;
/** @type {Promise<unknown>} */
let saving = Promise.resolve();

/** @param {State["revision"]} revision @param {string} [address] */
function show(revision, address) {
  shown = revision;
  store.reset();
  if (address && address !== location.hash) location.hash = address;
  else session.refresh();
  session.refreshFrame();
}

/** @param {Change} change @param {string} done What to tell the user. @param {string} [address] Where to go then. */
export async function save(change, done, address) {
  const written = post("change", change).then((/** @type {Outcome} */ { revision, notices }) => {
    show(revision, address);
    toast(message(notices.length ? "warn" : "good", done, notices));
  });
  saving = written.catch(() => {});
  await written;
}

/** @param {boolean} waits Until the project differs from what is shown. */
export async function synchronise(waits) {
  try {
    /** @type {State} */
    const state = await get("state", waits ? { after: String(session.state.revision) } : undefined);
    // A save of our own shows its result itself, and may first move to another address.
    await saving;
    const before = JSON.stringify([session.state.problem, session.forms.map((it) => it.creatable)]);
    if (!waits || state.revision !== session.state.revision) session.forms = await get("forms").catch(() => session.forms);
    Object.assign(session, { state, lost: null });
    const after = JSON.stringify([state.problem, session.forms.map((it) => it.creatable)]);
    if (!waits || state.revision !== shown || before !== after) show(state.revision);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    session.lost = error;
  }
  session.refreshFrame();
}

/** Follows the files on disk. A hidden tab rests, since a browser has only six connections for all tabs. */
export async function follow() {
  for (;;) {
    if (session.lost) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    await synchronise(!session.lost);
  }
}
