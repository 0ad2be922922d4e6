import { grouped } from "../core/meeting.js";
import { h } from "../core/view.js";
import { counted } from "../core/wording.js";
import { button, iconButton } from "../parts/controls.js";
import { confirmFirst } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { arrangeSeats, isAtTheTable } from "./seating.js";

/** @import { Meeting } from "../core/meeting.js" */
/** @import { Seat } from "../core/types.js" */
/** @import { Board } from "./board.js" */

/**
 * @typedef {object} Person
 * @property {string} name
 * @property {Seat | undefined} seat
 * @property {string | null} obstacle Why they cannot be heard at all.
 * @property {boolean} isSpeaking
 * @property {number} quietSeconds
 * @property {number} share
 * @property {number} nods
 * @property {string | null} looksAt
 */

const OBSTACLES = {
  connected: null,
  connecting: "connecting",
  lost: "offline",
  left: "left",
  removed: "removed",
};

/**
 * In seating order, which does not rank them. Those expected and absent are included.
 * @param {Meeting} meeting @param {string[]} seating @param {number} now @returns {Person[]}
 */
export function findPeople(meeting, seating, now) {
  const joined = [...meeting.seat.keys()].sort();
  const asJoined = (/** @type {string} */ name) =>
    joined.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
  const nods = grouped(meeting.gesture.values(), ({ speaker, kind }) =>
    kind === "nod" ? speaker : "",
  );
  const speaking = [...meeting.utterance.values()]
    .filter(({ final }) => !final)
    .map((u) => u.speaker);
  const talk = (/** @type {string} */ name) => meeting.participant.get(name)?.talk_seconds ?? 0;
  const total = joined.reduce((sum, name) => sum + talk(name), 0);
  return [...new Set([...seating.map(asJoined), ...joined])].map((name) => {
    const seat = meeting.seat.get(name);
    const isDead = meeting.health.get(`microphone:${name}`)?.state === "broken" && !seat?.muted;
    const isSpeaking = speaking.includes(name);
    const lastHeard = meeting.participant.get(name)?.last_heard ?? seat?.joined ?? 0;
    return {
      name,
      seat,
      obstacle: seat ? (OBSTACLES[seat.connection] ?? (isDead ? "no sound" : null)) : "absent",
      isSpeaking,
      quietSeconds: isSpeaking ? 0 : now - lastHeard,
      share: total ? talk(name) / total : 0,
      nods: nods.get(name)?.length ?? 0,
      looksAt: meeting.gaze.get(name)?.target ?? null,
    };
  });
}

/** @param {Board} board */
export function peoplePanel(board) {
  const here = board.people.filter(({ seat }) => seat?.connection === "connected").length;
  return h(
    "section",
    { class: "card panel people", "aria-label": "People", key: "people" },
    h(
      "header",
      {},
      h("h2", {}, "People"),
      h("small", {}, board.isLive && `${here} here · `, "share of talk"),
      board.isLive &&
        board.mayShowLooks &&
        here > 1 &&
        button("Seating", () => arrangeSeats(board), { class: "small" }),
    ),
    h(
      "ul",
      { class: "scroll", tabindex: 0, "aria-label": "People" },
      board.people.map((each) => row(each, board)),
    ),
  );
}

/** @param {Person} person @param {Board} board */
function row(person, { isLive, tell, meeting }) {
  const { name, seat, isSpeaking, nods, looksAt } = person;
  // The server hears of no new direction from a camera that has stopped.
  const isSeen =
    !isLive || (seat?.camera && seat.connection === "connected" && meeting.chair.on_record);
  const isThere = !isLive || isAtTheTable(meeting.seat.get(looksAt ?? ""));
  const look = looksAt && isSeen && isThere && `looking at ${looksAt}`;
  const percent = Math.round(person.share * 100);
  const isHere = isLive && seat && isAtTheTable(seat);
  const remove = () =>
    confirmFirst(
      `Remove ${name}?`,
      "They are hung up on at once. To stop them joining under another name, the host can replace the invite link.",
      "Remove",
      () => tell({ type: "remove", speaker: name }),
    );
  return h(
    "li",
    { key: name, class: `person${isSpeaking ? " speaking" : ""}` },
    h("span", { class: "avatar", "aria-hidden": true }, [...name][0].toUpperCase()),
    h("bdi", { class: "name" }, name),
    h("span", { class: "devices" }, isHere && devices(person, seat)),
    h(
      "small",
      { class: isLive && person.obstacle ? "state trouble" : "state" },
      [
        isLive && state(person, Boolean(look)),
        look,
        nods && counted(nods, "nod"),
        seat?.recorded && "recorded",
      ]
        .filter(Boolean)
        .join(" · "),
    ),
    h("progress", { max: 100, value: percent, "aria-label": `${name}'s share of talk` }),
    h("small", { class: "percent" }, `${percent}%`),
    isHere && iconButton("close", `Remove ${name}`, remove),
  );
}

/** @param {Person} person @param {boolean} isSeen Then it is plain that they are connected. */
function state({ obstacle, seat, isSpeaking }, isSeen) {
  if (obstacle) return obstacle;
  if (seat?.muted) return "muted";
  return isSpeaking ? "speaking" : !isSeen && "connected";
}

/** @param {Person} person @param {Seat} seat */
function devices({ obstacle }, { muted, camera }) {
  return [
    muted || obstacle
      ? icon("microphone-off", "Microphone off")
      : icon("microphone", "Microphone on"),
    camera ? icon("camera", "Camera on") : icon("camera-off", "Camera off"),
  ];
}
