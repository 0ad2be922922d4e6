// One call with another browser. Each end keeps telling the other whether it really hears it.

import { sleep } from "../core/api.js";

/** @import { Devices } from "./devices.js" */

/** @typedef {{hears: boolean, hasCamera: boolean, isMuted: boolean}} Receipt */

const RECEIPT_MS = 400;
const QUIET_MS = 600; // even a muted microphone sends a packet every 0.4 s
const MOST_BITS_PER_SECOND = 400_000; // to each of up to seven people

export class Call {
  stream = new MediaStream();
  /** When they last said that they hear this person. */
  heardAt = Number.NEGATIVE_INFINITY;
  hasCamera = false;
  isMuted = false;
  /** Whether the browser holds their sound back until the page is tapped. */
  isHeldBack = false;
  // It is no part of the drawn page, which a tab in the background never repaints.
  #speaker = document.body.appendChild(new Audio());
  #received = { packets: 0, at: Number.NEGATIVE_INFINITY };
  #devices;
  #receipts;

  /** @param {number} id @param {RTCIceServer[]} iceServers @param {Devices} devices */
  constructor(id, iceServers, devices) {
    this.id = id;
    this.#devices = devices;
    this.peer = new RTCPeerConnection({ iceServers, bundlePolicy: "max-bundle" });
    this.peer.ontrack = ({ track }) => {
      if (track.kind === "video") this.stream.addTrack(track);
      else this.#speaker.srcObject = new MediaStream([track]);
    };
    // A late "I hear you" could be untrue by then, so none is retransmitted.
    const unreliable = { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 };
    this.#receipts = this.peer.createDataChannel("receipts", unreliable);
    this.#receipts.onmessage = ({ data }) => this.#note(JSON.parse(data));
    this.#keepReporting();
  }

  /** Gives this end's offer or answer. */
  async describe() {
    for (const transceiver of this.peer.getTransceivers()) transceiver.direction = "sendrecv";
    await this.peer.setLocalDescription();
    this.attach();
    return this.peer.localDescription;
  }

  async limitVideo() {
    const [, video] = this.peer.getSenders();
    const parameters = video.getParameters();
    for (const encoding of parameters.encodings) encoding.maxBitrate = MOST_BITS_PER_SECOND;
    await video.setParameters(parameters);
  }

  attach() {
    const [audio, video] = this.peer.getSenders();
    audio?.replaceTrack(this.#devices.microphone);
    video?.replaceTrack(this.#devices.camera);
  }

  play() {
    if (!this.#speaker.srcObject || !this.#speaker.paused) return;
    this.#speaker.play().then(
      () => Object.assign(this, { isHeldBack: false }),
      ({ name }) => Object.assign(this, { isHeldBack: name === "NotAllowedError" }),
    );
  }

  close() {
    this.peer.close();
    this.#speaker.remove();
  }

  /** @param {Receipt} receipt */
  #note({ hears, hasCamera, isMuted }) {
    this.heardAt = hears ? performance.now() : Number.NEGATIVE_INFINITY;
    this.hasCamera = Boolean(hasCamera);
    this.isMuted = Boolean(isMuted);
  }

  async #keepReporting() {
    while (this.peer.signalingState !== "closed") {
      await sleep(RECEIPT_MS);
      await this.#report().catch(() => {}); // until there is a track, and once it is closed
    }
  }

  async #report() {
    this.play();
    const [receiver] = this.peer.getReceivers();
    const stats = [...(await receiver.getStats()).values()];
    const packets = stats.find(({ type }) => type === "inbound-rtp")?.packetsReceived ?? 0;
    const now = performance.now();
    if (packets > this.#received.packets) this.#received = { packets, at: now };
    const hears = now - this.#received.at < QUIET_MS && !this.#speaker.paused;
    const { camera, muted } = this.#devices;
    if (this.#receipts.readyState !== "open") return;
    this.#receipts.send(JSON.stringify({ hears, hasCamera: Boolean(camera), isMuted: muted }));
  }
}
