// Quiet suggestions for the facilitator. Each goes away when it is met, or dismissed.

import { h } from "../core/view.js";
import { button, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { FACILITATOR } from "./points.js";
import { showInTranscript } from "./transcript.js";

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
  const prompts = [
    ...faults(board),
    ...points.flatMap((point) => ignoredObjections(point, board, { lines, points })),
    ...points.flatMap((point) => unansweredProposal(point, board)),
  ].filter(({ id }) => board.isLive && !dismissed.has(`${board.id} ${id}`));
  const dismiss = (/** @type {string} */ id) => {
    dismissed.add(`${board.id} ${id}`);
    sessionStorage.setItem(KEY, JSON.stringify([...dismissed]));
    board.repaint();
  };
  return h(
    "section",
    { class: "prompts", "aria-label": "Prompts", "aria-live": "polite", key: "prompts" },
    prompts.slice(0, MOST_SHOWN).map(({ id, text, action, isFault }) =>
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
  return [...meeting.health.values()]
    .filter(({ state, speaker }) => state !== "ok" && !meeting.seat.get(speaker ?? "")?.muted)
    .map(({ seq, message }) => ({ id: `health ${seq}`, text: message, isFault: true }));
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
  return [
    {
      id: `proposal ${id}`,
      text: `Nobody has answered ${tally.speaker}'s proposal: “${gist}”`,
      action: ["Ask the room", () => tell({ type: "pin", statement: parts[0].id })],
    },
  ];
}
