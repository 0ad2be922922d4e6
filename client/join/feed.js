// Brings a seat's events, by websocket or else by plain HTTP. An iPhone opens no websocket to a
// certificate that it does not trust, and some proxies pass none on.

import { RETRY_MS, Refusal, refusalOf, reportVisibility, sleep } from "../core/api.js";

/** @import { Api } from "../core/api.js" */

/** @typedef {(api: Api, hear: (text: string) => void, signal: AbortSignal) => Promise<void>} Carrier */

const SILENT_MS = 4000; // reconnecting is quicker than waiting for TCP to recover
const MOST_SILENT_MS = 10_000;

/**
 * Until `signal` aborts. It throws if the seat is refused.
 * @param {Api} api @param {{connect: () => void, receive: (event: any) => void}} listener
 * @param {AbortSignal} signal
 */
export async function follow(api, listener, signal) {
  let [carrier, other] = [socket, stream];
  let patience = SILENT_MS;
  while (!signal.aborted) {
    const attempt = new AbortController();
    const giveUp = () => attempt.abort();
    signal.addEventListener("abort", giveUp, { signal: attempt.signal });
    addEventListener("online", giveUp, { signal: attempt.signal });
    let watchdog = setTimeout(giveUp, patience);
    let hasWorked = false;
    const hear = (/** @type {string} */ text) => {
      hasWorked = true;
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, SILENT_MS);
      listener.receive(JSON.parse(text));
    };
    listener.connect();
    try {
      await carrier(api, hear, attempt.signal);
    } catch (error) {
      if (error instanceof Refusal && error.reason) throw error;
    }
    // The timeout is reset only after a success, so a slow server is not retried for ever.
    if (hasWorked) patience = SILENT_MS;
    else if (attempt.signal.aborted && carrier === stream)
      patience = Math.min(patience + RETRY_MS, MOST_SILENT_MS);
    clearTimeout(watchdog);
    giveUp();
    if (!hasWorked) [carrier, other] = [other, carrier];
    await sleep((RETRY_MS / 2) * Math.random()); // so that a room does not return all at once
  }
}

/** @type {Carrier} */
function socket(api, hear, signal) {
  const opened = new WebSocket(api.socketUrl("/events"));
  const send = (/** @type {object} */ message) => {
    if (opened.readyState === WebSocket.OPEN) opened.send(JSON.stringify(message));
  };
  opened.onopen = () => {
    send({ token: api.token, pulse: true });
    reportVisibility(send);
  };
  opened.onmessage = ({ data }) => hear(data);
  return new Promise((resolve) => {
    opened.onclose = () => resolve();
    signal.addEventListener("abort", () => resolve(opened.close()));
  });
}

/** `EventSource` cannot send a token, except in the URL. @type {Carrier} */
async function stream(api, hear, signal) {
  const headers = { Authorization: `Bearer ${api.token}` };
  const response = await fetch(`${api.base}/seat/events`, { headers, signal });
  if (!response.ok || !response.body) throw await refusalOf(response);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const events = (unfinished + part.value).split("\n\n");
    unfinished = events.pop() ?? "";
    for (const event of events) hear(event.slice("data: ".length));
  }
}
