// The current topic and its items, below the earlier topics.

import { _ } from "../core/language.js";
import { byId, h } from "../core/view.js";
import { languageLimits } from "../core/wording.js";
import { button, singleClick } from "../parts/controls.js";
import { openAgenda } from "./agenda.js";
import { outline } from "./board.js";
import { composer } from "./composer.js";
import { itemCard } from "./item.js";
import { isHeld } from "./steady.js";

/** @import { Motion, Topic } from "../core/types.js" */
/** @import { Board } from "./board.js" */

const PAGE = 30;
const NEAR_END_PIXELS = 24;

let limit = PAGE;
/** @type {number | null} Where the list was left, or null once the user has scrolled away. */
let followedTo = 0;

/** @param {Board} board @param {import("../core/view.js").Child} leftOpen */
export function topicPanel(board, leftOpen) {
  const current = board.topics.find((topic) => topic.current);
  const sections = outline(board).sort(
    (a, b) => Number(a.topic === current) - Number(b.topic === current),
  );
  const recent = new Set(sections.flatMap(({ items }) => items).slice(-limit));
  const showMore = () => {
    limit += PAGE;
    followedTo = null;
    board.repaint();
  };
  const onscroll = (/** @type {{target: HTMLElement}} */ { target: list }) => {
    const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PIXELS;
    if (isAtEnd) followedTo = list.scrollTop;
    else if (list.scrollTop < (followedTo ?? 0)) followedTo = null;
  };
  const drawn = (sections.length ? sections : [{ items: [] }]).map(({ topic, items }) => {
    const cards = items.filter((item) => recent.has(item)).map((item) => itemCard(item, board));
    const isCurrent = topic === current;
    if (!isCurrent && !cards.length) return null;
    return h(
      "div",
      { key: topic?.id ?? "", class: isCurrent ? "section current" : "section" },
      !isCurrent && h("h3", { dir: "auto" }, topic?.text ?? _("Before the first topic")),
      cards,
      !cards.length &&
        h(
          "p",
          { class: "nothing" },
          board.info.analysed
            ? _("Proposals, decisions and actions appear here as people talk.")
            : _("Not analysed. Make an item of any line, or type one below."),
        ),
    );
  });
  const limits = languageLimits(board.info);
  return h(
    "section",
    { class: "card panel topic", "aria-label": _("Current topic"), key: "topic" },
    heading(current, board),
    leftOpen,
    h("div", { class: "prepared", key: "prepared" }, current && motions(current, board)),
    h(
      "div",
      {
        class: "scroll",
        id: "items",
        tabindex: 0,
        role: "group",
        "aria-label": _("Items"),
        onscroll,
      },
      recent.size < board.items.length &&
        button(_("Show earlier items"), showMore, { class: "more" }),
      drawn,
    ),
    limits && h("small", { class: "limits" }, limits),
    board.isLive && !board.isOffRecord && composer(board),
  );
}

/** Call it after drawing. */
export function scrollItems() {
  const list = byId("items");
  if (!list || followedTo === null || isHeld("items")) return;
  if (list.querySelector(":focus-visible")) return;
  list.scrollTop = list.scrollHeight;
  followedTo = list.scrollTop;
}

/** @param {Topic | undefined} current @param {Board} board */
function heading(current, board) {
  const { topics, isLive, isOffRecord, tell } = board;
  const next = topics.find(({ start }) => start === null);
  const length = topics.filter(({ place }) => place !== null).length;
  const place = current?.place ?? null;
  const moveOn = singleClick(() => {
    followedTo = 0;
    return next && tell({ type: "topic", topic: next.id });
  });
  const notes = [
    place !== null && _("Item {number} of {all}", { number: place + 1, all: length }),
    current?.source === "estimated" && _("Suggested topic"),
    isLive && next && _("Next: {topic}", { topic: next.text }),
  ];
  return h(
    "header",
    {},
    h(
      "div",
      {},
      h("h2", { dir: "auto" }, current?.text ?? (next ? _("Opening") : _("Discussion"))),
      h("small", { dir: "auto" }, notes.filter(Boolean).join(" · ")),
    ),
    isLive &&
      !isOffRecord &&
      h(
        "span",
        { class: "verbs" },
        button(_("Agenda"), openAgenda),
        next && button(_("Next item"), moveOn, { class: "primary", key: "next" }),
      ),
  );
}

/** Those that are prepared, and have not been put. @param {Topic} topic @param {Board} board */
function motions({ motions }, { meeting, tell, isLive, isOffRecord, openVote }) {
  const put = new Set([...meeting.vote.values()].map(({ text }) => text));
  const row = (/** @type {Motion} */ motion) =>
    h(
      "div",
      { class: "spread", key: motion.text },
      h(
        "p",
        { dir: "auto" },
        h("span", { class: "badge" }, _("Prepared motion")),
        " ",
        motion.text,
      ),
      button(
        _("Open the vote"),
        singleClick(() => tell({ type: "ask", ...motion })),
        { class: "small", disabled: Boolean(openVote) },
      ),
    );
  return isLive && !isOffRecord && motions.filter(({ text }) => !put.has(text)).map(row);
}
