// In a remote room each browser calls every other one. The server only passes their signalling on.

import { RETRY_MS, sleep } from "../core/api.js";
import { Call } from "./call.js";

/** @import { Api } from "../core/api.js" */
/** @import { Devices } from "./devices.js" */

/** @typedef {{call: number, description?: RTCSessionDescriptionInit, candidate?: RTCIceCandidateInit}} Signal */

const REDIAL_MS = 2000;

export class Mesh {
  /** @type {Map<string, Call>} */ calls = new Map();
  #hasJoined = false;
  /** @type {(message: object) => void} */ #send = () => {};
  #iceServers;
  #devices;

  /** @param {RTCIceServer[]} iceServers @param {Devices} devices */
  constructor(iceServers, devices) {
    this.#iceServers = iceServers;
    this.#devices = devices;
  }

  /** Whether the server has yet to say who is there. */
  get isOutside() {
    return !this.#hasJoined;
  }

  /** The state that affects the page, for telling whether to repaint. */
  outline() {
    const calls = [...this.calls.values()];
    return calls.map((c) => [c.id, c.peer.connectionState, c.hasCamera, c.isMuted, c.isHeldBack]);
  }

  /** @param {Api} api @param {AbortSignal} signal */
  async run(api, signal) {
    const onEach = (/** @type {(call: Call) => void} */ act) => () => this.calls.forEach(act);
    this.#devices.addEventListener(
      "change",
      onEach((call) => call.attach()),
      { signal },
    );
    addEventListener(
      "click",
      onEach((call) => call.play()),
      { signal },
    );
    // One at a time, so that a candidate never overtakes its description.
    let turn = Promise.resolve();
    const listener = {
      opened: (/** @type {(message: object) => void} */ send) => {
        this.#send = send;
      },
      message: (/** @type {any} */ message) => {
        turn = turn
          .then(() => (signal.aborted ? undefined : this.#handle(message)))
          .catch(console.warn);
      },
    };
    signal.addEventListener("abort", () => this.#hangUpAll());
    // Only the events feed ends the visit, so this keeps reconnecting.
    while (!signal.aborted) {
      await api.listen("/peers", listener, signal).catch(() => {});
      await sleep(RETRY_MS);
    }
  }

  /** @param {{type: string, peers: string[], peer: string, data: Signal}} message */
  async #handle({ type, peers, peer: name, data }) {
    if (type === "left") return this.#hangUp(name);
    if (type === "peers") {
      this.#hasJoined = true;
      this.#hangUpAll();
      return void (await Promise.all(peers.map((each) => this.#dial(each))));
    }
    const isOffer = data.description?.type === "offer";
    const call = isOffer ? this.#begin(name, data.call) : this.calls.get(name);
    if (call?.id !== data.call) return;
    if (data.description) await call.peer.setRemoteDescription(data.description);
    if (isOffer) await this.#describe(name, call);
    if (data.candidate) await call.peer.addIceCandidate(data.candidate);
  }

  /** @param {string} name */
  async #dial(name) {
    const call = this.#begin(name, Math.random());
    for (const kind of ["audio", "video"]) call.peer.addTransceiver(kind);
    const redial = () => this.calls.get(name) === call && this.#dial(name);
    call.peer.addEventListener("connectionstatechange", () => {
      if (call.peer.connectionState === "failed") setTimeout(redial, REDIAL_MS);
    });
    await this.#describe(name, call);
  }

  /** @param {string} name @param {number} id */
  #begin(name, id) {
    this.calls.get(name)?.close();
    const call = new Call(id, this.#iceServers, this.#devices);
    call.peer.onicecandidate = ({ candidate }) =>
      candidate && this.#signal(name, call, { candidate });
    this.calls.set(name, call);
    return call;
  }

  /** @param {string} name @param {Call} call */
  async #describe(name, call) {
    this.#signal(name, call, { description: await call.describe() });
    await call.limitVideo();
  }

  /** @param {string} name @param {Call} call @param {object} data */
  #signal(name, call, data) {
    this.#send({ peer: name, data: { call: call.id, ...data } });
  }

  /** @param {string} name */
  #hangUp(name) {
    this.calls.get(name)?.close();
    this.calls.delete(name);
  }

  #hangUpAll() {
    for (const name of this.calls.keys()) this.#hangUp(name);
  }
}
