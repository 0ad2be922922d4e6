// The dashboard: preparing a meeting, running it, and turning it into minutes.

import { bestToken, reloadOnSignOut } from "../core/accounts.js";
import { Api, linkValues } from "../core/api.js";
import { _ } from "../core/language.js";
import { byId, draw, h, oncePerFrame } from "../core/view.js";
import { placard } from "../parts/controls.js";
import { backingPage } from "./backing.js";
import { layOut, redrawDialogs } from "./board.js";
import { Follower } from "./follower.js";
import { livePage } from "./live.js";
import { Minutes } from "./minutes.js";
import { Plan } from "./plan.js";
import { Replay } from "./replay.js";
import { Review } from "./review.js";
import { tabs, toolbar } from "./toolbar.js";
import { scrollItems } from "./topic.js";
import { followTranscript, scrollTranscript, showInTranscript } from "./transcript.js";

/** @import { RoomInfo } from "../core/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Shown } from "./follower.js" */

const VIEWS = {
  review: _("Review"),
  minutes: _("Minutes"),
  backing: _("Who backed whom"),
  playback: _("Playback"),
  plan: _("Next meeting"),
};

const FEW_LINES = 10; // with more, it is a meeting, and not someone who came late
const LOADING = h("main", { class: "board nothing", key: "loading" }, _("Loading…"));

const link = linkValues();
const token = link.get("token") ?? bestToken() ?? "none";
const api = new Api(token, link.get("room") ?? "none");
const repaint = oncePerFrame(paint);
const follower = new Follower(api, repaint);
const plan = new Plan(api, repaint);

/** @type {ReturnType<typeof open> | undefined} The views of a meeting that has ended and is kept. */
let kept;
let refusal = "";

function paint() {
  const { room, shown, isAway } = follower;
  const page = byId("page");
  if (refusal)
    return draw(page, placard(_("This dashboard cannot be opened"), h("p", {}, refusal)));
  if (!room) return draw(page, isAway && placard(_("Waiting for the server")));
  const name = (kept?.view !== "plan" && shown?.info.title) || room.name;
  document.title = `${name} · hearhear`;
  if (!shown) return draw(page, toolbar(name, api, null, isAway), plan.page(room));
  const board = boardOf(room, shown);
  if (kept && kept.id !== shown.info.id) {
    kept.replay.pause();
    kept = undefined;
    showView("");
  }
  if (shown.info.ended) kept ??= open(board);
  const views = kept && tabs(VIEWS, kept.view, showView);
  redrawDialogs(board);
  draw(
    page,
    toolbar(name, api, board, isAway),
    otherMeeting(board),
    views,
    content(board) ?? LOADING,
  );
  scrollTranscript();
  if (kept?.view === "review") kept.review.reveal();
  else scrollItems();
  kept?.replay.driveCamera();
}

/** @param {RoomInfo} room @param {Shown} shown */
function boardOf(room, { info, meeting, isLive, origin }) {
  const now = isLive ? Date.now() / 1000 - origin : info.clock;
  /** @type {Board["tell"]} */
  const tell = async (command) => {
    const isDone = await follower.tell(command);
    if (isDone && command.type === "reword") kept?.replay.reloadSound(); // a strike silences it
    return isDone;
  };
  const inTurn = follower.inTurn.bind(follower);
  return layOut(meeting, { api, room, info, now, isLive, playFrom: null, tell, inTurn, repaint });
}

/** @param {Board} board */
function open(board) {
  const isSigned = Boolean(board.meeting.minutes.get("minutes")?.signed_by);
  const whenSigned = link.has("meeting") ? "minutes" : "plan";
  const asked = Object.keys(VIEWS).find((view) => view === link.get("view"));
  const view = asked ?? (isSigned && !link.has("at") ? whenSigned : "review");
  const replay = new Replay(board);
  const review = new Review(replay, () => showView("minutes"), !link.has("at"));
  if (link.has("at")) showInTranscript(Number(link.get("at")) || 0, board);
  return { id: board.info.id, view, replay, review, minutes: new Minutes(repaint) };
}

/** @param {Board} board */
function content(board) {
  switch (kept?.view) {
    case "review":
      return kept.review.page(board);
    case "minutes":
      return kept.minutes.page(board);
    case "backing":
      return backingPage(board, () => showView("review"));
    case "playback":
      return kept.replay.page(board);
    case "plan":
      return plan.page(board.room);
    default:
      return livePage(board, { leftOpen: board.isLive && plan.leftOpen(board.info.id) });
  }
}

/** A reload comes back to it. @param {string} view */
function showView(view) {
  if (kept) kept.view = view;
  if (view === "playback") followTranscript();
  kept?.replay.pause();
  link.delete("at");
  if (view) link.set("view", view);
  else link.delete("view");
  history.replaceState(null, "", `#${link}`);
  repaint();
}

/** Someone who joins after End does not take an unfinished review away. @param {RoomInfo} room */
function chosenMeeting(room) {
  const isSigned = follower.shown?.meeting.minutes.get("minutes")?.signed_by;
  if (kept && kept.id === room.earlier && kept.view !== "plan" && !isSigned) {
    link.set("meeting", kept.id);
    history.replaceState(null, "", `#${link}`);
  }
  return link.get("meeting");
}

/** @param {Board} board */
function otherMeeting({ room, info, meeting }) {
  /** @type {(words: string, id: string | null) => ReturnType<typeof h>} */
  const offer = (words, id) => {
    const there = new URLSearchParams(link);
    for (const key of ["meeting", "view", "at"]) there.delete(key);
    if (id) there.set("meeting", id);
    const props = { class: "notice elsewhere", role: "status", key: "elsewhere" };
    return h("p", props, words, h("a", { href: `#${there}` }, _("Open it")));
  };
  if (room.meeting && room.meeting.id !== info.id && !room.meeting.ended)
    return offer(_("Someone has joined, so a new meeting has begun."), null);
  const hasBegun = !info.ended && meeting.utterance.size > FEW_LINES;
  if (room.earlier && room.meeting?.id === info.id && !hasBegun)
    return offer(_("The last meeting can still be reviewed."), room.earlier);
  return null;
}

setInterval(repaint, 1000);
addEventListener("resize", repaint);
addEventListener("keydown", (event) => kept?.view === "review" && kept.review.press(event));
reloadOnSignOut(token);
follower.run(chosenMeeting).catch((error) => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  refusal = error.message;
  repaint();
});
