// Takes a person from their invite link into the meeting, and back in after a reload.

import { Api, linkValues, Refusal } from "../core/api.js";
import { byId, draw, h, oncePerFrame } from "../core/view.js";
import { button, placard } from "../parts/controls.js";
import { Devices } from "./devices.js";
import { lobby } from "./lobby.js";
import { stage, tabTitle } from "./stage.js";
import { Visit } from "./visit.js";

/** @import { Child } from "../core/view.js" */
/** @import { RoomInfo, SeatInfo } from "../core/types.js" */
/** @import { Consent } from "./lobby.js" */

const METER_MS = 80;
const NAME_KEY = "hearhear.name";

const link = linkValues();
const roomId = link.get("room") ?? "none";
const invitee = new Api(link.get("token") ?? "none", roomId);
// This tab's seat, for a reload; and this browser's, for coming back after closing the tab.
const tabKey = `hearhear.seat ${roomId}`;
const seatKey = (/** @type {string} */ name) => `${tabKey} ${name.trim().toLowerCase()}`;

/** @type {() => Child} */
let page = () => null;
const repaint = oncePerFrame(() => draw(byId("page"), page()));

/** @param {() => Child} next */
function show(next) {
  page = next;
  repaint();
}

/** @param {Api} api @param {string} path */
function get(api, path) {
  return api.getPatiently(path, () => show(() => placard("Waiting for the server")));
}

/** @returns {Promise<{token: string, seat: SeatInfo, choice: Devices["choice"], muted: boolean} | null>} */
async function seatBeforeReload() {
  const saved = JSON.parse(sessionStorage.getItem(tabKey) ?? "null");
  const seat = saved && (await get(new Api(saved.token, roomId), "/seat").catch(() => null));
  return seat && !seat.meeting.ended ? { ...saved, seat } : null;
}

/** @type {(room: RoomInfo, devices: Devices) => Promise<{token: string, seat: SeatInfo}>} */
function askToJoin(room, devices) {
  return new Promise((resolve) => {
    const form = { name: localStorage.getItem(NAME_KEY) ?? "", refusal: "", isBusy: false, join };
    show(() => lobby(room, devices, form));

    /** @param {Consent} consent */
    async function join(consent) {
      form.isBusy = true;
      repaint();
      try {
        const earlier_token = localStorage.getItem(seatKey(consent.name)) ?? "";
        const seat = await invitee.request("POST", "/seats", {
          ...consent,
          terms: room.terms,
          earlier_token,
        });
        localStorage.setItem(NAME_KEY, seat.name);
        localStorage.setItem(seatKey(consent.name), seat.token);
        resolve({ token: seat.token, seat });
      } catch (error) {
        Object.assign(form, { refusal: /** @type {Error} */ (error).message, isBusy: false });
        repaint();
      }
    }
  });
}

/** @param {RoomInfo} room @param {Devices} devices @param {{token: string, seat: SeatInfo}} taken */
async function attend(room, devices, { token, seat }) {
  const remember = () =>
    sessionStorage.setItem(
      tabKey,
      JSON.stringify({ token, choice: devices.choice, muted: devices.muted }),
    );
  remember();
  devices.addEventListener("change", remember);
  // A hidden tab is not repainted, and its title is then all that can be seen.
  const visit = new Visit(roomId, token, seat, devices, () => {
    if (page === inMeeting) document.title = tabTitle(visit);
    repaint();
  });
  const inMeeting = () => stage(room.name, visit, repaint);
  show(inMeeting);
  navigator.wakeLock?.request().catch(() => {}); // a phone that locks stops sending
  const { title, text } = await visit.run();
  devices.removeEventListener("change", remember);
  sessionStorage.removeItem(tabKey);
  await devices.close();
  document.title = `${title} · hearhear`;
  show(() =>
    placard(
      title,
      h("p", {}, text),
      button("Join again", () => location.reload()),
    ),
  );
}

async function start() {
  const earlier = await seatBeforeReload();
  /** @type {RoomInfo} */
  const room = await get(earlier ? new Api(earlier.token, roomId) : invitee, "");
  document.title = `${room.name} · hearhear`;
  const devices = new Devices(room.terms);
  devices.addEventListener("change", repaint);
  devices.mute(earlier?.muted ?? false);
  devices.open(earlier?.choice);
  setInterval(() => byId("level")?.setAttribute("value", String(devices.level)), METER_MS);
  await attend(room, devices, earlier ?? (await askToJoin(room, devices)));
}

start().catch((error) => {
  if (!(error instanceof Refusal)) throw error;
  show(() => placard("This invite does not work", h("p", {}, error.message)));
});
