// Sends the person's microphone and camera to the server, and reconnects whenever that stops.

import { RETRY_MS, Refusal, sleep } from "../core/api.js";

/** @import { Api } from "../core/api.js" */
/** @import { SeatInfo } from "../core/types.js" */
/** @import { Devices } from "./devices.js" */
/** @import { Line } from "./standing.js" */

const GATHER_MS = 1000; // the server needs only the first candidates, and learns the rest itself
const ANSWER_MS = 8000;
const CONNECT_MS = 10_000;
const CHECK_MS = 400;
const STALLED_MS = 1200; // a packet goes every 40 ms
const NEVER = Number.NEGATIVE_INFINITY;
// Enough for the face model, at a quarter of the pixels for the server to decode.
const VIDEO = { scaleResolutionDownBy: 2, maxFramerate: 12, maxBitrate: 300_000 };

export class Uplink {
  /** @type {Line} */
  line = { phase: "dialling", upAt: NEVER, isStalled: false, reportedAt: NEVER };
  /** @type {RTCPeerConnection | undefined} */ #peer;
  /** @type {MediaStreamTrack | undefined} */ #sound;
  /** @type {MediaStreamTrack | null} */ #source = null;
  #onRecord = true;
  #api;
  #seat;
  #devices;

  /** @param {Api} api @param {SeatInfo} seat @param {Devices} devices */
  constructor(api, seat, devices) {
    this.#api = api;
    this.#seat = seat;
    this.#devices = devices;
  }

  /** Until `signal` aborts. It throws if the server refuses. @param {AbortSignal} signal */
  async run(signal) {
    this.#devices.addEventListener("change", () => this.#attach(), { signal });
    signal.addEventListener("abort", () => {
      this.#sound?.stop();
      this.#peer?.close();
    });
    while (!signal.aborted) {
      const iceServers = this.#seat.ice_servers;
      const peer = new RTCPeerConnection({ iceServers, bundlePolicy: "max-bundle" });
      this.#peer = peer;
      try {
        await this.#negotiate(peer);
        await within(CONNECT_MS, () => !["new", "connecting"].includes(peer.connectionState));
        if (peer.connectionState === "connected") await this.#watch(peer);
        else this.line.phase = "blocked";
      } catch (error) {
        if (error instanceof Refusal && (error.reason || error.status === 409)) throw error;
      } finally {
        peer.close();
      }
      if (this.line.phase === "up") this.line.phase = "down";
      else await sleep(RETRY_MS);
    }
  }

  redial() {
    if (this.line.phase === "up") this.#peer?.close();
  }

  /** Off the record, the server is sent silence and no picture. @param {boolean} onRecord */
  setOnRecord(onRecord) {
    if (onRecord === this.#onRecord) return;
    this.#onRecord = onRecord;
    this.#attach();
  }

  /**
   * A connection that is only "disconnected" is kept, since it recovers with the network.
   * @param {RTCPeerConnection} peer
   */
  async #watch(peer) {
    const [sender] = peer.getSenders();
    const upAt = performance.now();
    let sent = { packets: 0, at: upAt };
    // A server that hangs up closes the transport, which not every browser shows as a new state.
    const states = () => [peer.connectionState, peer.signalingState, sender.transport?.state];
    while (!states().some((state) => state === "failed" || state === "closed")) {
      const stats = [...(await sender.getStats()).values()];
      const own = stats.find(({ type }) => type === "outbound-rtp");
      const report = stats.find(({ type }) => type === "remote-inbound-rtp");
      const now = performance.now();
      if (own?.packetsSent > sent.packets || peer.connectionState !== "connected")
        sent = { packets: own?.packetsSent ?? 0, at: now };
      const isStalled = now - sent.at > STALLED_MS || Boolean(this.#source?.muted);
      const reportedAt = own && report ? now - (own.timestamp - report.timestamp) : NEVER;
      // It counts as up only once we know whether it carries sound.
      if (sent.packets || isStalled) this.line = { phase: "up", upAt, isStalled, reportedAt };
      await sleep(CHECK_MS);
    }
  }

  /** @param {RTCPeerConnection} peer */
  async #negotiate(peer) {
    peer.addTransceiver("audio", { direction: "sendonly" });
    if (!this.#seat.meeting.terms.words_only && this.#seat.kind === "person")
      peer.addTransceiver("video", { direction: "sendonly", sendEncodings: [VIDEO] });
    this.#attach();
    await peer.setLocalDescription();
    await within(GATHER_MS, () => peer.iceGatheringState === "complete");
    if (peer.signalingState === "closed") return; // they left, and an offer would seat them again
    const { muted, camera } = this.#devices;
    const offer = { sdp: peer.localDescription?.sdp, muted, camera: Boolean(camera) };
    const { sdp } = await this.#api.request("PUT", "/media", offer, ANSWER_MS);
    await peer.setRemoteDescription({ type: "answer", sdp });
  }

  #attach() {
    const { microphone, camera, muted } = this.#devices;
    // A copy, which can go silent while the others in a remote room still hear the original.
    if (microphone !== this.#source) {
      this.#sound?.stop();
      [this.#source, this.#sound] = [microphone, microphone?.clone()];
    }
    if (this.#sound) this.#sound.enabled = this.#onRecord && !muted;
    const tracks = [this.#sound ?? null, this.#onRecord ? camera : null];
    // It fails only on a closed connection, and the next one attaches them again.
    const senders = this.#peer?.getSenders() ?? [];
    Promise.allSettled(senders.map((sender, at) => sender.replaceTrack(tracks[at])));
  }
}

/** @param {number} ms @param {() => boolean} holds */
async function within(ms, holds) {
  const deadline = performance.now() + ms;
  while (!holds() && performance.now() < deadline) await sleep(CHECK_MS / 4);
}
