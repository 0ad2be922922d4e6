// The server's HTTP routes and sockets. Paths are relative, so that a proxy may add a prefix.

import { _, retold } from "./language.js";

export const RETRY_MS = 1000;
const REQUEST_MS = 15_000;
const HEARTBEAT_MS = 10_000; // a browser notices a dead connection only when it sends
const ENDED = 1000;
const REFUSED = 1008;
const TOO_MANY = 429;

/** The server answered, and said no. Trying again would not help. */
export class Refusal extends Error {
  status = 0;
  /** The `Hearhear-Reason` header, if any: see `refusal` in web/access.py. */
  reason = "";
}

/** What to throw for an answer that is not a success. @param {Response} response */
export async function refusalOf(response) {
  const { status, headers } = response;
  if (status >= 500) return new Error(_("The server had a problem. Try again shortly."));
  const why = isJson(response) ? explain((await response.json()).detail) : await response.text();
  if (status === TOO_MANY) return new Error(why);
  return Object.assign(new Refusal(why), { status, reason: headers.get("Hearhear-Reason") ?? "" });
}

/** The values after the `#` of this page's link. A new link in the same tab starts afresh. */
export function linkValues() {
  addEventListener("hashchange", () => location.reload());
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Retries a request while the server is unreachable.
 * @template Answer @param {() => Promise<Answer>} request @param {() => void} [onAway]
 */
export async function patiently(request, onAway) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      onAway?.();
      await sleep(RETRY_MS);
    }
  }
}

/**
 * Tells an open events socket whenever nobody can see this page, to spare the server its partial
 * captions. @param {(message: object) => void} send
 */
export function reportVisibility(send) {
  const report = () => send({ hidden: document.hidden });
  document.onvisibilitychange = report;
  queueMicrotask(report); // after the subscription
}

export class Api {
  /** @param {string} token @param {string} [room] Paths are then within that room. */
  constructor(token, room) {
    this.token = token;
    this.base = room === undefined ? "api" : `api/rooms/${encodeURIComponent(room)}`;
  }

  /** @type {(method: string, path: string, body?: object, ms?: number) => Promise<any>} */
  async request(method, path, body, ms = REQUEST_MS) {
    let response;
    try {
      response = await fetch(this.base + path, {
        method,
        headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(ms),
      });
    } catch (cause) {
      throw new Error(_("The server cannot be reached. Check your connection."), { cause });
    }
    if (!response.ok) throw await refusalOf(response);
    if (response.status === 204) return null;
    return isJson(response) ? response.json() : response.blob();
  }

  /**
   * It uses XMLHttpRequest, because `fetch` reports no upload progress.
   * @param {string} path @param {string} name @param {Blob} file @param {AbortSignal} signal
   * @param {(bytes: number) => void} onProgress
   */
  async upload(path, name, file, signal, onProgress) {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("PUT", this.base + path);
    request.setRequestHeader("Authorization", `Bearer ${this.token}`);
    request.setRequestHeader("Hearhear-Name", encodeURIComponent(name));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    signal.addEventListener("abort", () => request.abort());
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(file);
    });
    if (request.response?.detail) throw new Refusal(explain(request.response.detail));
    if (request.status === 413)
      throw new Refusal(_("The server, or its proxy, takes no file so large."));
    if (request.status !== 204) throw new Error(_("The upload failed. Check your connection."));
  }

  /** @param {string} path @param {() => void} [onAway] */
  getPatiently(path, onAway) {
    return patiently(() => this.request("GET", path), onAway);
  }

  /** @param {string} path */
  socketUrl(path) {
    return new URL(this.base + path, location.href).href.replace("http", "ws");
  }

  /**
   * Keeps a socket open until the meeting ends or `signal` aborts. Throws if it is turned away.
   * @param {string} path
   * @param {object} listener
   * @param {(send: (message: object) => void) => object | void} listener.opened
   *   Gives more fields for the subscription.
   * @param {(message: any) => void} listener.message
   * @param {() => void} [listener.dropped]
   * @param {AbortSignal} [signal]
   */
  async listen(path, listener, signal) {
    while (!signal?.aborted) {
      const socket = new WebSocket(this.socketUrl(path));
      const send = (/** @type {object | undefined} */ message) => {
        if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message) ?? "");
      };
      socket.onopen = () => send({ token: this.token, ...listener.opened(send) });
      socket.onmessage = ({ data }) => listener.message(JSON.parse(data));
      const heartbeat = setInterval(send, HEARTBEAT_MS);
      const done = new AbortController();
      /** @type {Partial<CloseEvent>} */
      const { code, reason } = await new Promise((resolve) => {
        socket.onclose = resolve;
        addEventListener("online", () => resolve({}), { signal: done.signal });
        signal?.addEventListener("abort", () => resolve({ code: ENDED }), { signal: done.signal });
      });
      done.abort();
      clearInterval(heartbeat);
      socket.close();
      if (code === ENDED) return;
      if (code === REFUSED) throw new Refusal(retold(reason ?? ""));
      listener.dropped?.();
      await sleep(RETRY_MS);
    }
  }
}

/** @param {Response} response */
function isJson(response) {
  return response.headers.get("Content-Type") === "application/json";
}

/** @param {string | {loc: string[], msg: string}[]} detail */
function explain(detail) {
  if (typeof detail === "string") return retold(detail);
  const [{ loc, msg }] = detail;
  const problem = msg.replace("Value error, ", "");
  return _("Check the {field}: {problem}.", { field: loc[1] ?? "request", problem });
}
