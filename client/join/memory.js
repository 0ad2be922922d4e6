// What this browser remembers of a room, so that its person can come back as themselves.

/** @import { Devices } from "./devices.js" */
/** @import { Consent } from "./lobby.js" */

/** @typedef {{token: string, choice: Devices["choice"], muted: boolean}} Tab */

const NAME = "hearhear.name";

export class Memory {
  #room;

  /** @param {string} room */
  constructor(room) {
    this.#room = room;
  }

  /** It is stored before it is first sent, so a lost reply does not lose the seat. */
  get key() {
    const entry = `hearhear.key ${this.#room}`;
    const fresh = crypto.getRandomValues(new Uint32Array(6)).join("-").padEnd(24, "-");
    const key = localStorage.getItem(entry) ?? fresh;
    localStorage.setItem(entry, key);
    return key;
  }

  /** Consent is to one meeting, so in any other only the name is kept. @param {string | undefined} meeting @returns {Consent} */
  consentIn(meeting) {
    const saved = JSON.parse(localStorage.getItem(`hearhear.consent ${this.#room}`) ?? "null");
    if (saved && saved.meeting === meeting) return saved.consent;
    const name = localStorage.getItem(NAME) ?? "";
    return { name, recording: false, training: false, vote_only: false };
  }

  /** @param {string} meeting @param {Consent} consent */
  noteConsent(meeting, consent) {
    localStorage.setItem(NAME, consent.name);
    localStorage.setItem(`hearhear.consent ${this.#room}`, JSON.stringify({ meeting, consent }));
  }

  /** This tab's seat, for a reload. @returns {Tab | null} */
  get tab() {
    return JSON.parse(sessionStorage.getItem(`hearhear.seat ${this.#room}`) ?? "null");
  }

  set tab(tab) {
    sessionStorage.setItem(`hearhear.seat ${this.#room}`, JSON.stringify(tab));
  }
}
