// The page of someone who is in the meeting.

import { h } from "../core/view.js";
import { brand, button, notice, themeButton } from "../parts/controls.js";
import { advice } from "./advice.js";
import { NO_CAMERA } from "./devices.js";
import { ownWordsPanel, votePanel } from "./own-words.js";
import { callTile, levelMeter, ownTile } from "./tiles.js";

/** @import { Visit } from "./visit.js" */

/** The tab's title is all that someone in another call sees of this page. @param {Visit} visit */
export function tabTitle(visit) {
  const [tone, state] = describe(visit);
  const warns = tone === "live" && visit.seat.meeting.terms.kind === "beside_call";
  const asks = visit.meeting.chair.question ? "Vote · " : "";
  return `${asks}${warns ? "● Listening, even if your call is muted" : state} · hearhear`;
}

/** @param {string} roomName @param {Visit} visit @param {() => void} repaint */
export function stage(roomName, visit, repaint) {
  const { devices, mesh, seat, meeting } = visit;
  const [tone, state] = describe(visit);
  return [
    h(
      "header",
      { class: "toolbar" },
      brand(),
      h("h1", { dir: "auto" }, roomName),
      h("span", { class: `pill ${tone}`, role: "status" }, state),
      meeting.seat.get(seat.name)?.recorded && h("span", { class: "pill" }, "Recorded"),
      h("div", { class: "tools" }, themeButton()),
    ),
    h(
      "main",
      { class: mesh ? "stage remote" : "stage", key: "stage" },
      h("div", { class: "stack notices" }, notices(visit)),
      h(
        "section",
        { class: "tiles", "aria-label": "Video" },
        (mesh || devices.camera) && ownTile(devices, seat.name),
        mesh && [...mesh.calls].map(callTile),
      ),
      h("div", { class: "stack" }, votePanel(visit), ownWordsPanel(visit, repaint)),
    ),
    h("footer", { class: "dock" }, levelMeter(), controls(visit)),
  ];
}

/** @param {Visit} visit */
function describe({ uplink, devices, meeting }) {
  if (uplink.state === "connecting") return ["", "Connecting"];
  if (uplink.state !== "connected" || !devices.microphone) return ["trouble", "Not heard"];
  if (devices.muted) return ["", "Muted"];
  return meeting.chair.on_record ? ["live", "Listening"] : ["trouble", "Off the record"];
}

/** @param {Visit} visit */
function notices({ uplink: { state }, devices, meeting, seat }) {
  const { microphone, camera } = devices.problems;
  const isSilent = meeting.health.get(`microphone:${seat.name}`)?.state === "broken";
  const own = meeting.seat.get(seat.name);
  const picture = meeting.health.get(`camera:${seat.name}`);
  const beside = [
    h("b", {}, "Muting in your call does not mute you here."),
    " Use the Mute button below as well.",
  ];
  return [
    (state === "connecting" || state === "blocked") && !navigator.onLine && advice("offline"),
    state === "blocked" && navigator.onLine && advice(state),
    state === "reconnecting" && advice(state),
    own?.connection === "lost" &&
      own.reason &&
      notice("info", `The facilitator is told: “${own.reason}”`),
    devices.camera && picture && picture.state !== "ok" && notice("info", picture.message),
    microphone &&
      advice(
        microphone,
        button("Try again", () => devices.open()),
      ),
    camera && camera !== "cameraMissing" && advice(camera),
    isSilent && !devices.muted && meeting.chair.on_record && advice("silent"),
    !meeting.chair.on_record &&
      notice("info", "The meeting is off the record. Nothing is analysed or kept."),
    seat.meeting.terms.kind === "beside_call" && notice("info", beside),
  ];
}

/** @param {Visit} visit */
function controls(visit) {
  const { devices } = visit;
  const { muted, camera } = devices;
  const switchCamera = () => devices.open({ camera: camera ? NO_CAMERA : devices.lastCamera });
  const hasCamera =
    devices.mayUseCamera && devices.available.some(({ kind }) => kind === "videoinput");
  return [
    button(muted ? "Unmute" : "Mute", () => devices.mute(!muted), {
      icon: muted ? "microphone-off" : "microphone",
      class: muted ? "large danger" : "large",
    }),
    hasCamera &&
      button(camera ? "Stop camera" : "Start camera", switchCamera, {
        icon: camera ? "camera" : "camera-off",
        class: "large",
      }),
    button("Leave", () => visit.leave(), { icon: "leave", class: "large", key: "leave" }),
  ];
}
