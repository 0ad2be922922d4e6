// The vote that is open, and any vote's ballots.

import { _ } from "../core/language.js";
import { certainty } from "../core/meeting.js";
import { h } from "../core/view.js";
import { turnoutOf } from "../core/wording.js";
import { button, singleClick } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { mark } from "../parts/marks.js";
import { optionsOf } from "../parts/results.js";
import { choiceOf, enterBallots, settleVote } from "./vote-forms.js";

/** @import { Position, Vote } from "../core/types.js" */
/** @import { Child } from "../core/view.js" */
/** @import { Board } from "./board.js" */

const MANY = 4; // so many names may have to be scrolled

/** @param {Board} board */
export function votePanel({ openVote: vote, isLive, people, tell }) {
  if (!vote) return null;
  const close = async () => (await tell({ type: "pin", statement: null })) && settleVote(vote.id);
  const waiting = vote.unanswered.map((name) => {
    // Show why someone who has not voted may be unable to.
    const { obstacle } = people.find((person) => person.name === name) ?? {};
    const why = obstacle && h("small", {}, `(${obstacle})`);
    return h("span", { class: "mark silent", key: name }, h("bdi", {}, name), why);
  });
  return h(
    "section",
    { class: "card vote", "aria-label": _("Open vote"), key: "vote" },
    h(
      "header",
      {},
      h("h2", {}, vote.secret ? _("Secret vote") : _("Vote")),
      h("small", { role: "status" }, turnoutOf(vote)),
      isLive &&
        h(
          "span",
          { class: "verbs" },
          button(_("Enter votes"), () => enterBallots(vote.id)),
          button(_("Close the vote"), singleClick(close), { class: "primary" }),
        ),
    ),
    h("blockquote", { dir: "auto" }, vote.text),
    vote.secret && h("small", {}, _("The count is shown when the vote closes.")),
    ballotsOf(vote, waiting.length > 0 && side(_("Not voted"), "", waiting.length, waiting)),
  );
}

/** @param {Vote} vote @param {Child} [more] */
export function ballotsOf(vote, more) {
  const options = vote.counts.length ? optionsOf(vote) : [];
  const voters = (/** @type {number | null} */ choice, /** @type {number} */ hands) => [
    ...vote.positions
      .filter((each) => choiceOf(each) === choice)
      .map((each) =>
        each.option === null ? mark(each.speaker, each.label, certainty(each)) : chooser(each),
      ),
    hands > 0 && h("small", {}, _("{number} by show of hands", { number: hands })),
  ];
  const tones = vote.options.length ? [] : ["support", "oppose"];
  return h(
    "dl",
    { class: "sides" },
    options.map((title, at) => side(title, tones[at], vote.counts[at], voters(at, vote.hands[at]))),
    vote.abstentions > 0 &&
      side(_("Abstained"), "", vote.abstentions, voters(null, vote.hands_abstained)),
    more,
  );
}

/** An option is neither for nor against. @param {Position} ballot */
function chooser({ speaker, source }) {
  const entered = source === "facilitator" && icon("edit", _("recorded by the facilitator"));
  return h("span", { class: "mark silent", key: speaker }, h("bdi", {}, speaker), entered);
}

/** @param {string} title @param {string | undefined} tone @param {number} count @param {Child} names */
function side(title, tone, count, names) {
  return h(
    "div",
    { class: `side ${tone ?? ""}`.trim(), key: title },
    h("dt", {}, h("span", { dir: "auto" }, title), h("b", {}, count)),
    h("dd", { tabindex: count > MANY ? 0 : null }, names),
  );
}
