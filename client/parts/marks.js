// A mark's shape shows the side and its outline the certainty, so nothing depends on colour alone.

import { _, pgettext } from "../core/language.js";
import { h } from "../core/view.js";
import { button, singleClick } from "./controls.js";
import { icon } from "./icons.js";

/** @import { Certainty } from "../core/meeting.js" */
/** @import { Label } from "../core/types.js" */

/** @type {Record<Label, string>} */
export const VERBS = { support: _("supports"), oppose: _("opposes"), neutral: _("takes no side") };

/** @type {Record<Certainty, string>} */
const CERTAINTIES = {
  provisional: _("provisional"),
  possible: _("possible"),
  estimated: _("estimated"),
  confirmed: _("confirmed"),
  recorded: pgettext("by the facilitator", "recorded"),
};

/** @param {Certainty} certainty */
export function inWords(certainty) {
  return certainty === "recorded" ? _("recorded by the facilitator") : CERTAINTIES[certainty];
}

/** @param {string} text @param {Label} label @param {Certainty} certainty */
export function mark(text, label, certainty) {
  const meaning = `${VERBS[label]}, ${inWords(certainty)}`;
  return h(
    "span",
    { class: `mark ${label} ${certainty}`, title: `${text}: ${meaning}`, key: text },
    icon(label),
    h("bdi", {}, text),
    h("span", { class: "unseen" }, `: ${meaning}`),
    certainty === "confirmed" && icon("check"),
    certainty === "recorded" && icon("edit"),
  );
}

export function legend() {
  /** @type {Certainty[]} */
  const certainties = ["possible", "estimated", "confirmed", "recorded"];
  const marks = certainties.map((each) => mark(CERTAINTIES[each], "support", each));
  return h("span", { class: "legend", "aria-hidden": true }, marks);
}

/**
 * @param {string} about Names the group for screen readers.
 * @param {Label | undefined} confirmed
 * @param {(label: Label) => unknown} choose
 * @param {string} neither
 * @param {(() => unknown) | false} undo
 */
export function stancePicker(about, confirmed, choose, neither, undo) {
  /** @type {[Label, string][]} */
  const options = [
    ["support", _("Support")],
    ["oppose", _("Oppose")],
    ["neutral", neither],
  ];
  const buttons = options.map(([label, text]) =>
    button(text, () => choose(label), {
      icon: label,
      class: label,
      "aria-pressed": label === confirmed,
    }),
  );
  return h(
    "div",
    { class: "picker", role: "group", "aria-label": about },
    buttons,
    undo && button(_("Undo"), singleClick(undo), { class: "quiet" }),
  );
}
