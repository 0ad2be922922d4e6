// Where a person stands in the meeting: who hears them, and whether they are captioned, recorded
// and on the record. It claims only what the server or another browser has just confirmed.
// It does no I/O and reads no clock. Times are in milliseconds.

import { Meeting } from "../core/meeting.js";

/** @import * as T from "../core/types.js" */

/**
 * @typedef {object} Senses What this browser can tell by itself.
 * @property {boolean} muted
 * @property {boolean} hasMicrophone
 * @property {boolean} hasCamera One that the server is meant to get.
 * @property {Line} line
 * @property {Peer[]} peers Everyone else in a remote room.
 * @property {boolean} isOutsideCall It is a remote room, and they have not been let into its call.
 *
 * @typedef {object} Line The WebRTC connection to the server.
 * @property {"dialling" | "blocked" | "up" | "down"} phase
 * @property {number} upAt When it came up.
 * @property {boolean} isStalled It is up, and the browser puts no sound on it.
 * @property {number} reportedAt When the server last reported receiving sound on it.
 *
 * @typedef {{name: string, heardAt: number}} Peer When they last said that they hear this person.
 *
 * @typedef {"connecting" | "blocked" | "dropped" | "restarting" | "unconfirmed" | "no microphone"
 *   | "stalled" | "unmuting" | "silent"} Fault
 *
 * @typedef {object} Status Null is not known.
 * @property {boolean} isInTouch
 * @property {boolean} muted
 * @property {boolean | null} onRecord
 * @property {boolean | null} captioned
 * @property {"sound" | "camera" | "nothing" | null} recorded
 * @property {string[]} heardBy
 * @property {string[]} unheardBy
 * @property {Fault | null} fault
 * @property {boolean} isShutOut They have been outside the call for too long to be just arriving.
 */

// Each allows for some delay, and keeps the page within 3 s of the truth.
const TRUSTED_MS = 2400; // pulses come every second or sooner, and reports every 1.5 s
const RECEIPT_TRUSTED_MS = 2000;
const FRESH_MS = 750; // the server notices silence after 2 s, so an older pulse proves nothing

const NOTICED_MS = 2000; // how long a loss has gone on by the time that it is known
const LEAST_TOLD_MS = 1000;
const ARRIVING_MS = 3000;
const REDIAL_MS = 1000; // after a short outage, the old connection recovers within this

export class Standing {
  meeting = new Meeting();
  hasEnded = false;
  /** @type {{from: number, until: number} | null} The latest speech that the server missed. */
  missed = null;
  /** @type {Meeting | null} */ #arriving = null;
  /** @type {number | null} */ #missedFrom = null;
  /** @type {Status | null} */ #last = null;
  #pulseAt = Number.NEGATIVE_INFINITY;
  #doubtedAt = Number.POSITIVE_INFINITY;
  #hasBeenUp = false;
  #seat;

  /** @param {{name: string, vote_only: boolean}} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  /** As the server last described it. */
  get seat() {
    return this.meeting.seat.get(this.#seat.name);
  }

  /** Each connection sends all events again, since a restarted server may have fewer. */
  connect() {
    this.#arriving = new Meeting();
  }

  /** @param {Parameters<Meeting["apply"]>[0] | T.Pulse} event @param {number} now */
  receive(event, now) {
    if (event.type !== "pulse") return (this.#arriving ?? this.meeting).apply(event);
    this.meeting = this.#arriving ?? this.meeting;
    this.#arriving = null;
    this.#pulseAt = now;
    this.hasEnded = event.ended;
  }

  /** Call it at least twice a second. @param {Senses} senses @param {number} now */
  update(senses, now) {
    const status = this.#status(senses, now);
    this.#countMissed(status, now);
    const isDoubted = status.isInTouch && senses.line.phase === "up" && !this.#isConnected;
    this.#doubtedAt = isDoubted ? Math.min(this.#doubtedAt, now) : Number.POSITIVE_INFINITY;
    this.#last = status;
    return status;
  }

  /**
   * A room whose process died closes no connection, and browsers take many seconds to notice.
   * @param {Senses} senses @param {number} now
   */
  shouldRedial({ line, hasMicrophone }, now) {
    const doubtedFrom = Math.max(this.#doubtedAt, line.upAt);
    return hasMicrophone && !line.isStalled && now - doubtedFrom > REDIAL_MS;
  }

  get #isConnected() {
    return this.seat?.connection === "connected";
  }

  /** @param {string} id */
  #isBroken(id) {
    return this.meeting.health.get(id)?.state === "broken";
  }

  /** @type {(senses: Senses, now: number) => Status} */
  #status(senses, now) {
    const { muted, line, peers } = senses;
    const isInTouch = now - this.#pulseAt < TRUSTED_MS;
    const onRecord = isInTouch ? this.meeting.chair.on_record : null;
    const isReported = line.phase === "up" && now - line.reportedAt < TRUSTED_MS;
    const fault = isInTouch ? this.#fault(senses, now) : this.#silence(line, isReported);
    const isSpeaking = !muted && senses.hasMicrophone && !this.#seat.vote_only;
    const hears = (/** @type {Peer} */ { heardAt }) =>
      isSpeaking && now - heardAt < RECEIPT_TRUSTED_MS;
    const isUnknown = fault === "unconfirmed" && isSpeaking;
    const captioned = isUnknown ? null : Boolean(isSpeaking && onRecord && !fault);
    this.#hasBeenUp ||= isInTouch && !fault && !muted;
    return {
      isInTouch,
      muted,
      onRecord,
      captioned,
      recorded: this.#recorded(senses, captioned, isInTouch),
      heardBy: peers.filter(hears).map(({ name }) => name),
      unheardBy: peers.filter((peer) => !hears(peer)).map(({ name }) => name),
      fault,
      isShutOut: senses.isOutsideCall && line.phase === "up" && now - line.upAt > ARRIVING_MS,
    };
  }

  /** @type {(line: Line, isReported: boolean) => Fault} */
  #silence(line, isReported) {
    const hasBeenInTouch = Number.isFinite(this.#pulseAt);
    if (isReported && (hasBeenInTouch || line.reportedAt - line.upAt > TRUSTED_MS))
      return "unconfirmed";
    return hasBeenInTouch ? "dropped" : "connecting";
  }

  /** @type {(senses: Senses, now: number) => Fault | null} */
  #fault({ muted, hasMicrophone, line }, now) {
    if (this.#seat.vote_only) return null;
    if (this.#isBroken("room")) return "restarting";
    if (!hasMicrophone) return "no microphone";
    if (line.phase === "blocked") return "blocked";
    const isStalled = line.isStalled || (this.#isConnected && this.seat?.stalled);
    if (line.phase === "up" && isStalled) return muted ? null : "stalled";
    const hasHadTime = now - line.upAt > TRUSTED_MS;
    const isVouchedFor =
      now - line.reportedAt < TRUSTED_MS || (hasHadTime && now - this.#pulseAt < FRESH_MS);
    if (line.phase !== "up" || !this.#isConnected || !(isVouchedFor || muted))
      return this.#hasBeenUp ? "dropped" : "connecting";
    if (muted || !this.meeting.chair.on_record) return null;
    if (this.seat?.muted) return "unmuting";
    return this.#isBroken(`microphone:${this.#seat.name}`) ? "silent" : null;
  }

  /** @type {(senses: Senses, captioned: boolean | null, isInTouch: boolean) => Status["recorded"]} */
  #recorded({ hasCamera, line }, captioned, isInTouch) {
    if (!this.seat?.recorded) return "nothing";
    if (!isInTouch) return captioned === null || hasCamera ? null : "nothing";
    if (this.#isBroken("recording") || !this.meeting.chair.on_record) return "nothing";
    if (captioned) return "sound";
    // Muting does not stop the camera.
    const isSeen = hasCamera && this.seat.camera && this.#isConnected && line.phase === "up";
    return isSeen ? "camera" : "nothing";
  }

  /** @param {Status} status @param {number} now */
  #countMissed({ captioned, muted, fault }, now) {
    const isMeant = !this.#seat.vote_only && !muted && this.meeting.chair.on_record;
    if (isMeant && captioned === false && fault !== "connecting" && fault !== "silent") {
      const wasArriving = this.#last?.captioned !== false;
      this.#missedFrom ??= wasArriving ? now - NOTICED_MS : now;
    } else if (this.#missedFrom !== null) {
      if (now - this.#missedFrom >= LEAST_TOLD_MS)
        this.missed = { from: this.#missedFrom, until: now };
      this.#missedFrom = null;
    }
  }
}
