// The commands that the server has not yet acknowledged. They are retried one at a time, so that no
// outage loses a vote or an Unmute. It does no I/O and reads no clock.

/** @import { Meeting } from "../core/meeting.js" */
/** @import * as T from "../core/types.js" */

/**
 * @typedef {object} Ballot
 * @property {string} vote
 * @property {number | null} choice
 * @property {"sending" | "taken" | "counted" | "refused"} state It is counted once the vote shows it.
 * @property {string} why It was refused.
 * @property {boolean} mayHaveArrived On an earlier try, whatever a later one is told.
 */

const PAUSE_MS = 900; // for a command's effect to come back, and between tries

export class Outbox {
  /** @type {Ballot | null} The latest that they tapped. */ ballot = null;
  /** @type {Ballot | null} */ #sentBallot = null;
  #isBusy = false;
  #notBefore = 0;
  #speaker;

  /** @param {string} speaker */
  constructor(speaker) {
    this.#speaker = speaker;
  }

  /** @param {string} vote @param {number | null} choice */
  cast(vote, choice) {
    this.ballot = { vote, choice, state: "sending", why: "", mayHaveArrived: false };
    this.hurry();
  }

  get isSending() {
    return this.ballot?.state === "sending" || this.ballot?.state === "taken";
  }

  /** Something new has been asked for. */
  hurry() {
    this.#notBefore = 0;
  }

  /**
   * The command to send now, if any. Call it only while the server is reachable, since a request
   * made during an outage can arrive long after a later one.
   * @param {Meeting} meeting @param {{muted: boolean, hasCamera: boolean}} devices
   * @param {number} now @returns {T.Command | null}
   */
  next(meeting, { muted, hasCamera }, now) {
    this.#follow(meeting);
    if (this.#isBusy || now < this.#notBefore) return null;
    const speaker = this.#speaker;
    const seat = meeting.seat.get(speaker);
    this.#sentBallot = this.isSending ? this.ballot : null;
    this.#isBusy = true;
    if (this.#sentBallot) {
      const { vote, choice } = this.#sentBallot;
      return { type: "ballot", speaker, vote, choice };
    }
    if (seat && !seat.vote_only && (seat.muted !== muted || seat.camera !== hasCamera))
      return { type: "devices", speaker, muted, camera: hasCamera };
    this.#isBusy = false;
    return null;
  }

  /** @param {"taken" | "failed" | "refused"} outcome @param {string} why @param {number} now */
  settle(outcome, why, now) {
    const sent = this.#sentBallot;
    if (sent && outcome !== "refused") sent.mayHaveArrived = true;
    if (sent && sent.state !== "counted" && outcome !== "failed")
      Object.assign(sent, { state: outcome, why });
    const hasNewer = this.ballot !== sent && this.ballot?.state === "sending";
    this.#notBefore = hasNewer ? 0 : now + PAUSE_MS;
    this.#isBusy = false;
  }

  /** @param {Meeting} meeting */
  #follow(meeting) {
    const poll = this.ballot && meeting.poll.get(this.ballot.vote);
    if (!this.ballot || !poll) return;
    const { state, choice } = this.ballot;
    const isShown = poll.voted && (poll.secret || poll.choice === choice);
    if (state === "taken" && (isShown || poll.closed !== null)) this.ballot.state = "counted";
    // A server that restarts loses an open vote's secret ballots.
    if (state === "counted" && poll.secret && poll.closed === null && !poll.voted)
      this.ballot.state = "sending";
  }
}
