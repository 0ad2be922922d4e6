// Before joining: check the devices, read what happens to one's words, and agree.

import { h, submitted } from "../core/view.js";
import { counted, languageLimits } from "../core/wording.js";
import { brand, button, choice, field, notice, themeButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { advice } from "./advice.js";
import { NO_CAMERA } from "./devices.js";
import { levelMeter, ownTile } from "./tiles.js";

/** @import { RoomInfo, Terms } from "../core/types.js" */
/** @import { IconName } from "../parts/icons.js" */
/** @import { Devices } from "./devices.js" */

/** @typedef {{name: string, recording: boolean, training: boolean}} Consent */

const REMINDERS = {
  in_person: "Keep this device, or your headset, close to you. Nothing is played back.",
  beside_call:
    "Muting in your call does not mute you here. Wear headphones, so that this hears only you.",
  remote: "The others in the meeting will see and hear you.",
};

/**
 * @param {RoomInfo} room @param {Devices} devices
 * @param {{name: string, refusal: string, isBusy: boolean, join: (consent: Consent) => void}} form
 */
export function lobby(room, devices, { name, refusal, isBusy, join }) {
  const onsubmit = submitted((values) =>
    join({
      name: String(values.get("name")),
      recording: values.has("recording"),
      training: values.has("training"),
    }),
  );
  const nameInput = { name: "name", value: name, required: true, maxlength: 80, list: "expected" };
  const isWaiting = !devices.microphone && !devices.problems.microphone;
  return [
    h("header", { class: "toolbar" }, brand(), h("div", { class: "tools" }, themeButton())),
    h(
      "main",
      { class: "lobby", key: "lobby" },
      h("h1", { dir: "auto" }, room.name),
      h("section", { class: "stack", "aria-label": "Your devices" }, deviceCheck(devices)),
      h(
        "form",
        { class: "card stack", onsubmit },
        field(
          "Your name",
          h("input", { ...nameInput, autocomplete: "given-name", pattern: ".*\\S.*" }),
        ),
        h(
          "datalist",
          { id: "expected" },
          room.seating.map((each) => h("option", { value: each })),
        ),
        h("ul", { class: "terms" }, plainTerms(room.terms).map(term)),
        languageLimits(room) && h("small", {}, languageLimits(room)),
        room.terms.recording && extraConsents(room.terms),
        notice("info", REMINDERS[room.terms.kind]),
        refusal && notice("warning", refusal),
        h(
          "button",
          { class: "primary large", disabled: isBusy || !devices.microphone },
          "Agree and join",
        ),
        h(
          "small",
          {},
          isWaiting && "First allow the microphone when your browser asks. ",
          "Nothing is sent until you join.",
        ),
      ),
    ),
  ];
}

/** @param {Devices} devices */
function deviceCheck(devices) {
  const { microphone, camera } = devices.problems;
  const retry = microphone?.startsWith("microphone") && button("Try again", () => devices.open());
  return [
    microphone && advice(microphone, retry),
    devices.mayUseCamera && !microphone && ownTile(devices, ""),
    devices.microphone && [picker("Microphone", "microphone", devices), levelMeter()],
    devices.microphone && devices.mayUseCamera && picker("Camera", "camera", devices),
    !microphone && camera && camera !== "cameraMissing" && advice(camera),
  ].flat();
}

/** @param {string} label @param {"microphone" | "camera"} kind @param {Devices} devices */
function picker(label, kind, devices) {
  const inUse = devices[kind]?.getSettings().deviceId ?? NO_CAMERA;
  const options = devices.available
    .filter((each) => each.kind === (kind === "camera" ? "videoinput" : "audioinput"))
    .map((each, at) => [each.deviceId, each.label || `${label} ${at + 1}`]);
  if (kind === "camera") options.push([NO_CAMERA, "No camera"]);
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    devices.open({ [kind]: target.value });
  const choices = options.map(([value, text]) =>
    h("option", { value, selected: value === inUse }, text),
  );
  return field(label, h("select", { onchange }, choices));
}

/** @type {(terms: Terms) => [IconName, string, string][]} */
function plainTerms({ words_only, recording, retention_days }) {
  const signs = words_only
    ? "Only your words are used: nothing is judged from your voice or face."
    : "It uses your words, how they sound and, if your camera is on, your nods and where your head points, such as towards whom.";
  const media = recording
    ? "No sound or video of yours is kept unless you tick the box below."
    : "No sound or video is kept.";
  const kept = retention_days
    ? `The captions and estimates are kept for ${counted(retention_days, "day")}. ${media}`
    : "Nothing is kept once the meeting ends.";
  return [
    [
      "words",
      "What is analysed",
      `What you say becomes captions, and a computer estimates what you support or oppose. ${signs}`,
    ],
    [
      "eye",
      "Who sees it",
      "The facilitator, the host and whoever runs this server. You see your own, and can correct or strike it. People who answer you are shown what they answered.",
    ],
    ["clock", "How long it is kept", kept],
  ];
}

/** @param {[IconName, string, string]} term */
function term([shape, title, text]) {
  return h("li", {}, icon(shape), h("p", {}, h("b", {}, title), text));
}

/** Training needs the recording, so each box moves the other where it must. @param {Terms} terms */
function extraConsents({ words_only }) {
  const devices = words_only ? "microphone" : "microphone and camera";
  /** @type {(other: string, when: boolean) => (event: {target: HTMLInputElement}) => void} */
  const alsoSets =
    (other, when) =>
    ({ target }) => {
      const box = /** @type {HTMLInputElement} */ (target.form?.elements.namedItem(other));
      if (target.checked === when) box.checked = when;
    };
  return [
    choice(`Keep a recording of my ${devices}`, "Optional. The host can play and save it.", {
      name: "recording",
      onchange: alsoSets("training", false),
    }),
    choice("The host may use that recording, and my votes, to train models", "Optional.", {
      name: "training",
      onchange: alsoSets("recording", true),
    }),
  ];
}
