// In a remote room each browser calls every other one. The server only passes their signalling on.

/** @import { Api } from "../core/api.js" */
/** @import { Devices } from "./devices.js" */

/**
 * @typedef {{id: number, peer: RTCPeerConnection, stream: MediaStream, hasCamera: boolean,
 *   isMuted: boolean}} Call
 * @typedef {{call: number, description?: RTCSessionDescriptionInit,
 *   candidate?: RTCIceCandidateInit, hasCamera?: boolean, isMuted?: boolean}} Signal
 */

const REDIAL_MS = 2000;
const MOST_BITS_PER_SECOND = 400_000; // to each of up to seven people

export class Mesh {
  /** @type {Map<string, Call>} */ calls = new Map();
  /** @type {(message: object) => void} */ #send = () => {};
  #iceServers;
  #devices;
  #changed;

  /** @param {RTCIceServer[]} iceServers @param {Devices} devices @param {() => void} changed */
  constructor(iceServers, devices, changed) {
    this.#iceServers = iceServers;
    this.#devices = devices;
    this.#changed = changed;
  }

  /** @param {Api} api @param {AbortSignal} signal */
  async run(api, signal) {
    const attachAll = () => {
      for (const [name, call] of this.calls) this.#attach(name, call);
    };
    this.#devices.addEventListener("change", attachAll, { signal });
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
    try {
      await api.listen("/peers", listener, signal);
    } finally {
      for (const name of this.calls.keys()) this.#hangUp(name);
    }
  }

  /** @param {{type: string, peers: string[], peer: string, data: Signal}} message */
  async #handle({ type, peers, peer: name, data }) {
    if (type === "left") return this.#hangUp(name);
    if (type === "peers") {
      for (const each of this.calls.keys()) this.#hangUp(each);
      return void (await Promise.all(peers.map((each) => this.#dial(each))));
    }
    const isOffer = data.description?.type === "offer";
    const call = isOffer ? this.#begin(name, data.call) : this.calls.get(name);
    if (call?.id !== data.call) return;
    if (data.description) await call.peer.setRemoteDescription(data.description);
    if (isOffer) await this.#describe(name, call);
    if (data.candidate) await call.peer.addIceCandidate(data.candidate);
    call.hasCamera = data.hasCamera ?? call.hasCamera;
    call.isMuted = data.isMuted ?? call.isMuted;
    this.#changed();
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
    this.calls.get(name)?.peer.close();
    const peer = new RTCPeerConnection({
      iceServers: this.#iceServers,
      bundlePolicy: "max-bundle",
    });
    const call = { id, peer, stream: new MediaStream(), hasCamera: false, isMuted: false };
    peer.onicecandidate = ({ candidate }) => candidate && this.#signal(name, call, { candidate });
    peer.ontrack = ({ track }) => call.stream.addTrack(track);
    peer.onconnectionstatechange = this.#changed;
    this.calls.set(name, call);
    this.#changed();
    return call;
  }

  /** @param {string} name @param {Call} call */
  async #describe(name, call) {
    for (const transceiver of call.peer.getTransceivers()) transceiver.direction = "sendrecv";
    await call.peer.setLocalDescription();
    this.#signal(name, call, { description: call.peer.localDescription });
    this.#attach(name, call);
    const [, video] = call.peer.getSenders();
    const parameters = video.getParameters();
    for (const encoding of parameters.encodings) encoding.maxBitrate = MOST_BITS_PER_SECOND;
    await video.setParameters(parameters);
  }

  /** @param {string} name @param {Call} call */
  #attach(name, call) {
    const { microphone, camera, muted } = this.#devices;
    const [audio, video] = call.peer.getSenders();
    audio?.replaceTrack(microphone);
    video?.replaceTrack(camera);
    this.#signal(name, call, { hasCamera: Boolean(camera), isMuted: muted });
  }

  /** @param {string} name @param {Call} call @param {object} data */
  #signal(name, call, data) {
    this.#send({ peer: name, data: { call: call.id, ...data } });
  }

  /** @param {string} name */
  #hangUp(name) {
    this.calls.get(name)?.peer.close();
    this.calls.delete(name);
    this.#changed();
  }
}
