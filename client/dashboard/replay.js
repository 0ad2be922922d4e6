// A kept meeting's sound, and the meeting as it stood at the playhead.

import { patiently } from "../core/api.js";
import { Meeting } from "../core/meeting.js";
import { byId } from "../core/view.js";
import { attempt } from "../parts/dialogs.js";
import { layOut } from "./board.js";
import { Fetched } from "./fetched.js";
import { livePage } from "./live.js";
import { Player } from "./player.js";
import { playerPanel, screenPanel } from "./player-panels.js";
import { followTranscript } from "./transcript.js";

/** @import { Playback } from "../core/types.js" */
/** @import { Board } from "./board.js" */

const LEAD_IN_SECONDS = 0.3;
const LOAD_MS = 120_000;

export class Replay {
  /** @type {Player | undefined} */ #player;
  /** @type {Fetched<Rewinder>} */ #rewinder;
  #fetch;

  /** Playback's events are many, so they are fetched on demand. @param {Board} board */
  constructor({ api, info, repaint }) {
    const path = `/meetings/${info.id}/playback`;
    this.#rewinder = new Fetched(repaint);
    /** @type {(moments: boolean) => Promise<Playback>} */
    this.#fetch = async (moments) => {
      const playback = await api.request("GET", `${path}?moments=${moments}`, undefined, LOAD_MS);
      this.#player ??= new Player(playback, api.base + path, repaint);
      this.#player.playback = playback;
      repaint();
      return playback;
    };
    attempt(patiently(() => this.#fetch(false)));
  }

  get hasSound() {
    return Boolean(this.#player?.playback.has_sound);
  }

  get heardAt() {
    return this.#player?.isPlaying ? this.#player.time : undefined;
  }

  playFrom = (/** @type {number} */ time) => {
    const player = this.#player;
    if (!player) return;
    const { highlights } = player.playback;
    player.onlyHighlights &&= highlights.some(([from, to]) => from <= time && time < to);
    player.playFrom(time - LEAD_IN_SECONDS);
  };

  hear = (/** @type {{start: number, end: number}} */ { start, end }) => {
    if (this.#player) this.#player.onlyHighlights = false;
    this.#player?.playFrom(start, end);
  };

  pause() {
    this.#player?.pause();
  }

  reloadSound() {
    this.#player?.reload();
  }

  /** Call it after drawing. */
  driveCamera() {
    const camera = byId("camera");
    if (camera instanceof HTMLVideoElement) this.#player?.drive(camera);
  }

  /** @param {Board} ended */
  page(ended) {
    const load = async () => new Rewinder((await this.#fetch(true)).moments);
    const [rewinder, player] = [this.#rewinder.at(ended.meeting.seq, load), this.#player];
    if (!rewinder || !player) return null;
    const playFrom = (/** @type {number} */ time) => {
      followTranscript();
      this.playFrom(time);
    };
    const whole = { ...ended, now: player.playback.seconds, playFrom };
    const board = layOut(rewinder.at(player.time), { ...whole, now: player.time });
    const [controls, screen] = [playerPanel(player, whole), screenPanel(player, board)];
    return livePage(board, { player: controls, screen, whole });
  }
}

class Rewinder {
  #meeting = new Meeting();
  #applied = 0;
  #moments;

  /** @param {Playback["moments"]} moments */
  constructor(moments) {
    this.#moments = moments;
  }

  /** @param {number} time */
  at(time) {
    if (this.#moments[this.#applied - 1]?.[0] > time) {
      this.#meeting = new Meeting();
      this.#applied = 0;
    }
    while (this.#moments[this.#applied]?.[0] <= time) {
      this.#meeting.apply(this.#moments[this.#applied++][1]);
    }
    return this.#meeting;
  }
}
