// Follows a room from meeting to meeting, or one meeting that the link names.

import { Refusal, reportVisibility, sleep } from "../core/api.js";
import { Meeting } from "../core/meeting.js";
import { attempt, commandsTo } from "../parts/dialogs.js";

/** @import { Api } from "../core/api.js" */
/** @import * as T from "../core/types.js" */

/**
 * @typedef {object} Shown
 * @property {T.MeetingStatus} info
 * @property {Meeting} meeting
 * @property {boolean} isLive
 * @property {number} origin When its clock started, by this device's.
 */

const POLL_MS = 1000;
const ESTIMATE_MS = 10_000; // how long a corrected caption's new estimates are watched for

export class Follower {
  /** @type {T.RoomInfo | undefined} */ room;
  /** @type {Shown | undefined} */ shown;
  isAway = false;
  /** @type {Promise<unknown>} */ #queue = Promise.resolve();
  #changed;
  #estimatesDueBy = 0;

  /** @param {Api} api @param {() => void} changed */
  constructor(api, changed) {
    this.api = api;
    this.#changed = changed;
    // Someone else may have reviewed it meanwhile.
    addEventListener("focus", () => this.shown?.info.ended && attempt(this.#catchUp(this.shown)));
  }

  /**
   * Throws if the link is refused.
   * @param {(room: T.RoomInfo) => string | null} only Gives a meeting's id, to stay with that one.
   */
  async run(only) {
    for (;;) {
      const room = await this.#get("");
      const id = only(room) ?? room.meeting?.id;
      const isNew = id && id !== this.shown?.info.id;
      if (isNew) await this.#open(id);
      this.room = room;
      this.#changed();
      if (this.shown?.isLive) await this.#listen(this.shown);
      if (this.shown) await this.#check(this.shown);
      if (this.shown && Date.now() < this.#estimatesDueBy) await attempt(this.#catchUp(this.shown));
      await sleep(POLL_MS);
    }
  }

  /**
   * Requests go in the order given, so that a copy of the minutes has what was typed just before.
   * @template Answer @param {() => Promise<Answer>} request
   */
  inTurn(request) {
    const answer = this.#queue.then(request);
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /** @param {T.Command} command */
  tell(command) {
    const { shown } = this;
    return this.inTurn(async () => {
      if (!shown || !(await commandsTo(this.api, shown.info.id)(command))) return false;
      if (shown.isLive) return true;
      await attempt(this.#catchUp(shown)); // it has no socket
      if (command.type === "reword") this.#estimatesDueBy = Date.now() + ESTIMATE_MS;
      return true;
    });
  }

  /** @param {string} path */
  async #get(path) {
    const answer = await this.api.getPatiently(path, () => this.#noteAway(true));
    this.#noteAway(false);
    return answer;
  }

  /** @param {boolean} isAway */
  #noteAway(isAway) {
    if (isAway !== this.isAway) this.#changed();
    this.isAway = isAway;
  }

  /** @param {string} id */
  async #open(id) {
    /** @type {T.MeetingStatus} */
    const info = await this.#get(`/meetings/${id}`);
    const origin = Date.now() / 1000 - info.clock;
    const shown = { info, meeting: new Meeting(), isLive: !info.ended, origin };
    await this.#catchUp(shown);
    this.shown = shown;
  }

  /** @param {Shown} shown */
  async #catchUp({ info, meeting }) {
    const path = `/meetings/${info.id}/events?gaze=latest&after=${meeting.seq}`;
    const events = await this.#get(path);
    const known = meeting.seq; // a later request may have overtaken this one
    for (const event of events) if (event.seq > known) meeting.apply(event);
    this.#changed();
  }

  /** Returns when the meeting has ended. @param {Shown} shown */
  async #listen(shown) {
    const { info, meeting } = shown;
    await this.api.listen("/events", {
      opened: (send) => {
        reportVisibility(send);
        this.#noteAway(false);
        return { meeting: info.id, after: meeting.seq };
      },
      message: (event) => {
        meeting.apply(event);
        this.#changed();
      },
      dropped: () => {
        meeting.forgetProvisional();
        this.#noteAway(true);
      },
    });
    shown.isLive = false;
    info.clock = Date.now() / 1000 - shown.origin;
    this.#changed();
  }

  /**
   * A page must not go on showing what has been erased, or what its link no longer opens. Starting
   * afresh also stops the sound, closes any dialog, and says why if the page is refused.
   * @param {Shown} shown
   */
  async #check(shown) {
    // It was erased as it ended, and only this page has it.
    if (!shown.info.terms.retention_days) return;
    try {
      const info = await this.api.request("GET", `/meetings/${shown.info.id}`);
      if (info.people < shown.info.people) location.reload();
      shown.info = info;
      this.#changed();
    } catch (error) {
      if (error instanceof Refusal) location.reload();
    }
  }
}
