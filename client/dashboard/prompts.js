// Quiet suggestions for the facilitator. Each goes away when it is met, or dismissed.

import { UNKNOWN_SPEAKER } from "../core/meeting.js";
import { h } from "../core/view.js";
import { button, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { FACILITATOR } from "./points.js";
import { isAtTheTable } from "./seating.js";
import { showInTranscript } from "./transcript.js";

/** @import { Health } from "../core/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Point } from "./points.js" */

/** @typedef {{id: string, text: string, action?: [string, () => unknown], isFault?: boolean}} Prompt */

const GRACE_SECONDS = 30; // time for the room to get there by itself
const STALE_SECONDS = 600;
const MOST_SHOWN = 2;
const KEY = "hearhear.dismissed";

/** @type {Set<string>} */
const dismissed = new Set(JSON.parse(sessionStorage.getItem(KEY) ?? "[]"));

/** @param {Board} board */
export function promptsPanel(board) {
  const isRecent = (/** @type {{start: number}} */ { start }) => board.now - start < STALE_SECONDS;
  const points = board.points.filter(isRecent).reverse();
  const lines = board.lines.filter(isRecent);
  const isShown = (/** @type {Prompt} */ { id }) =>
    board.isLive && !dismissed.has(`${board.id} ${id}`);
  const suggestions = [
    ...points.flatMap((point) => ignoredObjections(point, board, { lines, points })),
    ...points.flatMap((point) => unansweredProposal(point, board)),
  ].filter(isShown);
  // A fault is never hidden behind another: each may explain why someone is not heard.
  const troubles = faults(board).filter(isShown);
  const prompts = [...troubles, ...suggestions].slice(0, Math.max(MOST_SHOWN, troubles.length));
  const dismiss = (/** @type {string} */ id) => {
    dismissed.add(`${board.id} ${id}`);
    sessionStorage.setItem(KEY, JSON.stringify([...dismissed]));
    board.repaint();
  };
  return h(
    "section",
    { class: "prompts", "aria-label": "Prompts", "aria-live": "polite", key: "prompts" },
    prompts.map(({ id, text, action, isFault }) =>
      h(
        "div",
        { class: `prompt${isFault ? " fault" : ""}`, key: id },
        icon(isFault ? "warning" : "info"),
        h("p", { title: text }, text),
        action && button(...action, { class: "small" }),
        iconButton("close", "Dismiss", () => dismiss(id)),
      ),
    ),
  );
}

/** @type {(board: Board) => Prompt[]} */
function faults({ meeting }) {
  const matters = (/** @type {Health} */ { id, state, speaker }) => {
    const seat = meeting.seat.get(speaker ?? "");
    const isExpected = seat && (!isAtTheTable(seat) || (seat.muted && id.startsWith("microphone")));
    return state !== "ok" && !isExpected;
  };
  const cutOff = [...meeting.seat.values()].filter((s) => s.reason && s.connection === "lost");
  return [
    ...[...meeting.health.values()].filter(matters),
    ...cutOff.map(({ id, seq, reason }) => ({ seq, message: `${id} is offline. ${reason}` })),
  ].map(({ seq, message }) => ({ id: `fault ${seq}`, text: message, isFault: true }));
}

/**
 * One is taken up if anyone answers it, or if whoever it was aimed at is the next to speak.
 * @type {(point: Point, board: Board, recent: Pick<Board, "lines" | "points">) => Prompt[]}
 */
function ignoredObjections({ tally, stances }, board, { lines, points }) {
  return tally.opponents.flatMap((speaker) => {
    const stance = stances.findLast(
      (s) => s.speaker === speaker && s.label === "oppose" && s.response,
    );
    const objection = board.meeting.utterance.get(stance?.response ?? "");
    if (!objection || board.now - objection.end < GRACE_SECONDS) return [];
    const objecting = (/** @type {{speaker: string}} */ each) =>
      tally.opponents.includes(each.speaker);
    const reply = lines.find((each) => each.start > objection.start && !objecting(each));
    const isAnswered = points.some(
      (point) => point.positions.length && point.tally.utterances.includes(objection.id),
    );
    if (isAnswered || reply?.speaker === tally.speaker) return [];
    return {
      id: `objection ${objection.id}`,
      text: `Nobody seems to have taken up ${speaker}'s objection: “${objection.text}”`,
      action: ["Show", () => showInTranscript(objection.start, board)],
    };
  });
}

/** @type {(point: Point, board: Board) => Prompt[]} */
function unansweredProposal({ id, tag, tally, parts, gist, positions }, { now, meeting, tell }) {
  const isOverdue = now - (parts.at(-1)?.end ?? now) >= GRACE_SECONDS;
  const isAsked =
    tally.speaker === FACILITATOR || tally.utterances.includes(meeting.chair.question ?? "");
  if (tag !== "proposal" || positions.length || !isOverdue || isAsked) return [];
  const whose = tally.speaker === UNKNOWN_SPEAKER ? "this" : `${tally.speaker}'s`;
  return [
    {
      id: `proposal ${id}`,
      text: `Nobody has answered ${whose} proposal: “${gist}”`,
      action: ["Ask the room", () => tell({ type: "pin", statement: parts[0].id })],
    },
  ];
}
