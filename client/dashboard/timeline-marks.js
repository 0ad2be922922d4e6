// What the timeline marks, and the line that each mark leads to.

import { clockTime } from "../core/wording.js";
import { VERBS } from "../parts/marks.js";
import { positionsOn, sureness } from "./stances.js";

/** @import { Board } from "./board.js" */

/**
 * @typedef {object} Mark
 * @property {string} id
 * @property {string} speaker
 * @property {number} time
 * @property {string} line A reply, or for a ballot the question.
 * @property {keyof typeof SHAPES} shape
 * @property {string} style
 * @property {string} words For a screen reader.
 */

export const SHAPES = {
  support: "m0-5l5.5 9h-11z",
  oppose: "m0 5l5.5-9h-11z",
  key: "m0-6l5 6-5 6-5-6z",
  cursor: "m-9-9h18v18h-18z",
};

/**
 * In order of time. Where there is no room for all, only answers to key lines are marked.
 * @param {Board} board @param {boolean} hasRoom
 */
export function findMarks({ meeting, now }, hasRoom) {
  /** @type {Mark[]} */
  const marks = [];
  for (const statement of meeting.statement.values()) {
    const said = meeting.utterance.get(statement.utterances[0]);
    if (!said || !(statement.key || hasRoom)) continue;
    if (statement.key) {
      const { id, speaker, start: time } = said;
      const words = `${clockTime(time)}, ${speaker}: ${said.text}`;
      marks.push({ id, speaker, time, line: id, shape: "key", style: "key", words });
    }
    for (const position of positionsOn(statement, meeting)) {
      const { speaker, label, response, at } = position;
      if (label === "neutral") continue;
      const reply = meeting.utterance.get(response ?? "");
      // An answer that was recorded after the end goes with what it answers.
      const time = reply?.start ?? (at !== null && at <= now + 1 ? at : said.end);
      marks.push({
        id: `${said.id} ${speaker}`,
        speaker,
        time,
        line: (reply ?? said).id,
        shape: label,
        style: `${label} ${sureness(position)}`,
        words: `${clockTime(time)}, ${speaker} ${VERBS[label]}: ${said.text}`,
      });
    }
  }
  return marks.sort((a, b) => a.time - b.time);
}
