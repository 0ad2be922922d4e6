// The person's microphone and camera. Opening them sends nothing anywhere.

import { tabSound } from "./tab-sound.js";

/** @import { SeatKind, Terms } from "../core/types.js" */
/** @import { Problem } from "./advice.js" */

export const NO_CAMERA = "none";

const PICTURE = { width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 24 } };
const QUIETEST_DECIBELS = -60;

/** It fires `change` whenever a track, a problem or the list of devices does. */
export class Devices extends EventTarget {
  /** @type {MediaStreamTrack | null} */ microphone = null;
  /** @type {MediaStreamTrack | null} */ camera = null;
  /** @type {MediaStream | null} */ preview = null;
  /** @type {MediaDeviceInfo[]} */ available = [];
  /** @type {{microphone?: Problem, camera?: Problem}} */ problems = {};
  choice = { microphone: "", camera: "" };
  lastCamera = "";
  muted = false;
  /** @type {SeatKind} */ kind = "person";
  /** Whether an unplugged microphone muted them. Its fallback may hear the whole room. */
  wasUnplugged = false;
  #plugged = "";
  /** @type {AnalyserNode | undefined} */ #analyser;
  /** @type {Promise<unknown>} */ #queue = Promise.resolve();
  #sound;
  #roomShowsCameras;

  /** @param {Terms} terms */
  constructor({ kind, words_only }) {
    super();
    this.#roomShowsCameras = kind === "remote" || !words_only;
    // At one table the server compares microphones, so browsers must not adjust their levels.
    const adjusts = kind !== "in_person";
    this.#sound = {
      autoGainControl: adjusts,
      noiseSuppression: adjusts,
      echoCancellation: adjusts,
    };
    navigator.mediaDevices?.addEventListener("devicechange", async () => {
      await this.#list();
      // Some systems silently switch the track to another microphone, instead of ending it.
      if (this.microphone && this.#plugged && this.#identity !== this.#plugged) this.#unplugged();
    });
  }

  get mayUseCamera() {
    return this.#roomShowsCameras && this.kind === "person";
  }

  /** "Default" is listed with the name and group of whichever microphone it now stands for. */
  get #identity() {
    const id = this.microphone?.getSettings().deviceId;
    const own = this.available.find((each) => each.kind === "audioinput" && each.deviceId === id);
    return own ? `${own.groupId} ${own.label}` : "";
  }

  /** From 0 to 1. */
  get level() {
    if (!this.#analyser || this.muted) return 0;
    const samples = new Float32Array(this.#analyser.fftSize);
    this.#analyser.getFloatTimeDomainData(samples);
    return Math.max(
      0,
      1 - (20 * Math.log10(Math.max(...samples.map(Math.abs)))) / QUIETEST_DECIBELS,
    );
  }

  /** Opens what is chosen and not yet open. @param {Partial<Devices["choice"]>} [changes] */
  open(changes = {}) {
    return this.#inTurn(async () => {
      if (this.camera) this.lastCamera = this.choice.camera;
      Object.assign(this.choice, changes);
      for (const kind of /** @type {const} */ (["microphone", "camera"])) {
        if (kind in changes) this.#adopt(kind, null);
      }
      const wantsCamera = this.mayUseCamera && this.choice.camera !== NO_CAMERA;
      this.problems = {};
      if (!isSecureContext) this.problems.microphone = "insecure";
      else if (!navigator.mediaDevices || !window.RTCPeerConnection)
        this.problems.microphone = "unsupported";
      else if (this.kind === "call") await this.#shareTab();
      else {
        // Together they need one prompt. If that fails, asking apart shows which is at fault.
        if (wantsCamera && !this.camera && !this.microphone)
          await this.#ask(true, true).catch(() => {});
        if (!this.microphone)
          await this.#ask(true, false).catch((e) => this.#fail("microphone", e));
        if (wantsCamera && !this.camera)
          await this.#ask(false, true).catch((e) => this.#fail("camera", e));
      }
      await this.#list();
      this.#plugged = this.#identity;
    });
  }

  /** A tab can be shared only from a click. @param {SeatKind} kind */
  listenAs(kind) {
    this.kind = kind;
    this.dispatchEvent(new Event("change"));
    this.close();
    if (kind !== "call") return this.open();
    return this.#inTurn(async () => {
      this.problems = { microphone: "tabNeeded" };
      this.dispatchEvent(new Event("change"));
    });
  }

  dismissCameraProblem() {
    delete this.problems.camera;
    this.choice.camera = NO_CAMERA; // or choosing a microphone would ask for it again
    this.dispatchEvent(new Event("change"));
  }

  /** @param {boolean} muted */
  mute(muted) {
    this.muted = muted;
    this.wasUnplugged &&= muted;
    if (this.microphone) this.microphone.enabled = !muted;
    this.dispatchEvent(new Event("change"));
  }

  close() {
    return this.#inTurn(async () => {
      this.#adopt("microphone", null);
      this.#adopt("camera", null);
    });
  }

  async #shareTab() {
    const found = this.microphone ?? (await tabSound());
    if (typeof found === "string") this.problems.microphone = found;
    else if (found !== this.microphone) this.#adopt("microphone", found);
  }

  #unplugged() {
    if (this.kind === "call") return void this.listenAs("call");
    this.#plugged = "";
    this.wasUnplugged = true;
    this.mute(true);
    this.open({ microphone: "" });
  }

  /** Two prompts at once would leave a track open that nothing can stop. @param {() => Promise<void>} work */
  #inTurn(work) {
    this.#queue = this.#queue.then(work, work);
    return this.#queue;
  }

  /** @param {boolean} audio @param {boolean} video */
  async #ask(audio, video) {
    const exactly = (/** @type {string} */ id) => (id ? { deviceId: { exact: id } } : {});
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: audio && { ...this.#sound, ...exactly(this.choice.microphone) },
      video: video && { ...PICTURE, ...exactly(this.choice.camera) },
    });
    for (const track of stream.getTracks())
      this.#adopt(track.kind === "audio" ? "microphone" : "camera", track);
  }

  /** @param {"microphone" | "camera"} kind @param {MediaStreamTrack | null} track */
  #adopt(kind, track) {
    this[kind]?.stop();
    this[kind] = track;
    track?.addEventListener("ended", () =>
      kind === "camera" ? this.open({ camera: NO_CAMERA }) : this.#unplugged(),
    );
    if (kind === "camera") this.preview = track && new MediaStream([track]);
    else this.#meter(track);
    this.mute(this.muted);
  }

  /** @param {MediaStreamTrack | null} track */
  #meter(track) {
    /** @type {AudioContext | undefined} */ (this.#analyser?.context)?.close();
    this.#analyser = undefined;
    if (!track) return;
    const context = new AudioContext();
    this.#analyser = context.createAnalyser();
    context.createMediaStreamSource(new MediaStream([track])).connect(this.#analyser);
    addEventListener("click", () => context.state === "suspended" && context.resume(), {
      once: true,
    });
  }

  /** @param {"microphone" | "camera"} kind @param {Error} error */
  #fail(kind, { name }) {
    this.lastCamera = this.choice[kind] = ""; // trying again takes whichever there is
    if (["NotAllowedError", "SecurityError"].includes(name)) this.problems[kind] = `${kind}Denied`;
    else if (["NotFoundError", "OverconstrainedError"].includes(name))
      this.problems[kind] = `${kind}Missing`;
    else this.problems[kind] = `${kind}Busy`;
  }

  async #list() {
    this.available = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    this.dispatchEvent(new Event("change"));
  }
}
