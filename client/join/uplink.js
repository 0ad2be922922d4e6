// Sends the person's microphone and camera to the server, and reconnects whenever that stops.

import { RETRY_MS, Refusal, sleep } from "../core/api.js";

/** @import { Api } from "../core/api.js" */
/** @import { Seat, SeatInfo } from "../core/types.js" */
/** @import { Devices } from "./devices.js" */

const GATHER_MS = 1000; // the server needs only the first candidates, and learns the rest itself
const CONNECT_MS = 12_000;
const WOBBLE_MS = 3000; // a connection often mends by itself within this
const LOST_MS = 500; // after a gap in the network, the server hears them again within this
const CHECK_MS = 100;
// Enough for the face model, at a quarter of the pixels for the server to decode.
const VIDEO = { scaleResolutionDownBy: 2, maxFramerate: 12, maxBitrate: 300_000 };

export class Uplink {
  /** @type {"connecting" | "connected" | "reconnecting" | "blocked"} */
  state = "connecting";
  /** @type {RTCRtpSender[]} */ #senders = [];
  /** @type {MediaStreamTrack | undefined} */ #sound;
  /** @type {MediaStreamTrack | null} */ #source = null;
  #onRecord = true;
  #lostAt = Number.POSITIVE_INFINITY;
  #api;
  #seat;
  #devices;

  /** @param {Api} api @param {SeatInfo} seat @param {Devices} devices */
  constructor(api, seat, devices) {
    this.#api = api;
    this.#seat = seat;
    this.#devices = devices;
  }

  /** Until `signal` aborts. It throws if the server refuses. @param {AbortSignal} signal @param {() => void} changed */
  async run(signal, changed) {
    this.#devices.addEventListener("change", () => this.#attach(), { signal });
    signal.addEventListener("abort", () => this.#sound?.stop());
    let wasConnected = false;
    while (!signal.aborted) {
      const peer = new RTCPeerConnection({
        iceServers: this.#seat.ice_servers,
        bundlePolicy: "max-bundle",
      });
      const hangUp = () => peer.close();
      signal.addEventListener("abort", hangUp);
      try {
        await this.#negotiate(peer);
        if ((await within(CONNECT_MS, () => !isPending(peer))) && isUp(peer)) {
          wasConnected = true;
          this.state = "connected";
          changed();
          await this.#whileHeard(peer);
        }
        this.state = wasConnected ? "reconnecting" : "blocked";
      } catch (error) {
        if (error instanceof Refusal) throw error;
        this.state = "reconnecting";
      } finally {
        signal.removeEventListener("abort", hangUp);
        hangUp();
      }
      changed();
      if (!this.#isLost) await sleep(RETRY_MS);
      this.#lostAt = Number.POSITIVE_INFINITY;
    }
  }

  /**
   * A room whose process died hangs up on nobody, and browsers take many seconds to notice.
   * @param {Seat["connection"]} connection As the server sees it.
   */
  noteConnection(connection) {
    const now = performance.now();
    this.#lostAt = connection === "lost" ? Math.min(this.#lostAt, now) : Number.POSITIVE_INFINITY;
  }

  /** With no microphone, nothing is sent for the server to hear. */
  get #isLost() {
    return Boolean(this.#sound) && performance.now() - this.#lostAt > LOST_MS;
  }

  /** @param {RTCPeerConnection} peer */
  async #whileHeard(peer) {
    this.#lostAt = Number.POSITIVE_INFINITY;
    const isOver = () => this.#isLost || peer.signalingState === "closed";
    do await within(Infinity, () => isOver() || !isUp(peer));
    while ((await within(WOBBLE_MS, () => isOver() || isUp(peer))) && !isOver());
  }

  /** Off the record, the server is sent silence and no picture. @param {boolean} onRecord */
  setOnRecord(onRecord) {
    this.#onRecord = onRecord;
    this.#attach();
  }

  /** @param {RTCPeerConnection} peer */
  async #negotiate(peer) {
    this.#senders = [peer.addTransceiver("audio", { direction: "sendonly" }).sender];
    if (!this.#seat.meeting.terms.words_only) {
      const video = peer.addTransceiver("video", { direction: "sendonly", sendEncodings: [VIDEO] });
      this.#senders.push(video.sender);
    }
    this.#attach();
    await peer.setLocalDescription();
    await within(GATHER_MS, () => peer.iceGatheringState === "complete");
    if (peer.signalingState === "closed") return; // they left, and an offer would seat them again
    const { muted, camera } = this.#devices;
    const offer = { sdp: peer.localDescription?.sdp, muted, camera: Boolean(camera) };
    const { sdp } = await this.#api.request("PUT", "/media", offer);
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
    Promise.allSettled(this.#senders.map((sender, at) => sender.replaceTrack(tracks[at])));
  }
}

/** @param {RTCPeerConnection} peer */
function isPending({ connectionState }) {
  return connectionState === "new" || connectionState === "connecting";
}

/** A server that hangs up closes the transport, which not every browser shows as a new state. @param {RTCPeerConnection} peer */
function isUp(peer) {
  return (
    peer.connectionState === "connected" && peer.getSenders()[0]?.transport?.state === "connected"
  );
}

/** @param {number} ms @param {() => boolean} holds */
async function within(ms, holds) {
  const deadline = performance.now() + ms;
  while (!holds() && performance.now() < deadline) await sleep(CHECK_MS);
  return holds();
}
