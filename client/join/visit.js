// One person's stay in a meeting, from taking their seat until they leave or are sent away.

import { Api, RETRY_MS, Refusal, sleep } from "../core/api.js";
import { Meeting } from "../core/meeting.js";
import { commandsTo } from "../parts/dialogs.js";
import { Mesh } from "./mesh.js";
import { Uplink } from "./uplink.js";

/** @import { SeatInfo } from "../core/types.js" */
/** @import { Devices } from "./devices.js" */

/** @typedef {{title: string, text: string}} Farewell */

const ENDED = { title: "The meeting has ended", text: "Your microphone and camera are off." };
const LEFT = { title: "You have left", text: "Your microphone and camera are off." };
const REMOVED = {
  title: "You are no longer in this meeting",
  text: "The facilitator removed you, you joined from another tab, or the meeting is over.",
};

export class Visit {
  meeting = new Meeting();
  #over = new AbortController();
  #api;
  #changed;

  /** @param {string} room @param {string} token @param {SeatInfo} seat @param {Devices} devices @param {() => void} changed */
  constructor(room, token, seat, devices, changed) {
    this.#api = new Api(token, room);
    this.#changed = changed;
    this.seat = seat;
    this.devices = devices;
    this.tell = commandsTo(this.#api);
    this.uplink = new Uplink(this.#api, seat, devices);
    this.mesh =
      seat.meeting.terms.kind === "remote" ? new Mesh(seat.ice_servers, devices, changed) : null;
  }

  /** @returns {Promise<Farewell>} */
  async run() {
    const { signal } = this.#over;
    this.devices.addEventListener("change", () => this.#reportDevices(), { signal });
    this.mesh?.run(this.#api, signal).catch(() => {}); // the events socket is refused too, and says why
    const sending = this.uplink
      .run(signal, () => this.#reportDevices())
      .then(
        () => LEFT,
        (error) => ({ title: "You are not in the meeting", text: error.message }),
      );
    // A duplicated tab has the same seat, and the two would hang up on each other for ever.
    const hold = () => /** @type {Promise<Farewell>} */ (new Promise(() => {}));
    // A token may begin with a hyphen, and a lock's name may not.
    const displaced = navigator.locks
      .request(`seat ${this.#api.token}`, { steal: true }, hold)
      .catch(() => REMOVED);
    try {
      return await Promise.race([sending, displaced, this.#listen(signal)]);
    } finally {
      this.#over.abort();
    }
  }

  leave() {
    this.#api
      .request("POST", "/commands", { type: "leave", speaker: this.seat.name })
      .catch(() => {});
    this.#over.abort();
  }

  /** @param {AbortSignal} signal */
  async #listen(signal) {
    const listener = {
      opened: () => this.meeting.forgetProvisional(),
      message: (/** @type {any} */ event) => {
        this.meeting.apply(event);
        if (event.type === "chair") this.uplink.setOnRecord(event.on_record);
        if (event.type === "seat") {
          this.uplink.noteConnection(event.connection);
          this.#reportDevices();
        }
        this.#changed();
      },
    };
    for (;;) {
      try {
        await this.#api.listen("/events", listener, signal);
        return signal.aborted ? LEFT : ENDED;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      // A socket can be turned away for other reasons, and nobody should be told this wrongly.
      if (!(await this.#api.getPatiently("/seat").catch(() => null))) return REMOVED;
      await sleep(RETRY_MS);
    }
  }

  /** Whenever the server's idea of them is out of date. Muting itself never waits for this. */
  #reportDevices() {
    const known = this.meeting.seat.get(this.seat.name);
    const { muted } = this.devices;
    const camera = Boolean(this.devices.camera) && !this.seat.meeting.terms.words_only;
    if (known && (known.muted !== muted || known.camera !== camera)) {
      const command = { type: "devices", speaker: this.seat.name, muted, camera };
      this.#api.request("POST", "/commands", command).catch(() => {}); // reconnecting reports again
    }
    this.#changed();
  }
}
