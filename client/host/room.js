// One room: its links, and the meetings that are kept of it.

import { h } from "../core/view.js";
import { clockTime, dateTime, KINDS, retention } from "../core/wording.js";
import { button, iconButton } from "../parts/controls.js";
import { attempt, confirmFirst } from "../parts/dialogs.js";
import { copyableLink, invitation } from "../parts/links.js";
import { editRoom } from "./room-form.js";

/** @import * as T from "../core/types.js" */
/** @import { Desk } from "./main.js" */

const DOWNLOAD_MS = 600_000;

/** @param {T.HostedRoom} room @param {T.Invite} invite @param {T.KeptMeeting[]} meetings @param {Desk} desk */
export function roomPanel(room, invite, meetings, desk) {
  const { settings, terms } = room;
  const path = `/rooms/${room.id}`;
  const facts = [
    KINDS[terms.kind][0],
    terms.words_only && "Words only",
    terms.recording && "Offers to record",
    retention(terms.retention_days),
  ];
  const edit = () =>
    editRoom(settings, desk.account, (changed) => desk.change("PUT", path, changed));
  const replace = (/** @type {string} */ link) => () =>
    confirmFirst(`Replace the ${link} link?`, "The old one stops working at once.", "Replace", () =>
      attempt(desk.change("POST", `${path}/links/${link}`)),
    );
  const erase = () =>
    confirmFirst(
      `Delete ${settings.name}?`,
      "Its links and all of its meetings are erased for good.",
      "Delete",
      () => attempt(desk.change("DELETE", path)),
    );
  return h(
    "section",
    { class: "card stack room", key: room.id, "aria-label": settings.name },
    h(
      "header",
      { class: "spread" },
      h(
        "div",
        {},
        h("h2", { dir: "auto" }, settings.name),
        h("small", {}, facts.filter(Boolean).join(" · ")),
      ),
      h(
        "div",
        { class: "actions" },
        button("Settings", edit, { icon: "settings" }),
        h(
          "a",
          { class: "button primary", href: `dashboard.html#room=${room.id}`, target: "_blank" },
          "Open dashboard",
        ),
      ),
    ),
    invitation(invite),
    h(
      "div",
      { class: "stack tight" },
      h("b", {}, "Facilitator link"),
      copyableLink("Facilitator link", room.facilitator.url),
      h(
        "small",
        {},
        "It opens this room's dashboard, with everyone's words. Give it only to whoever runs the meeting.",
      ),
    ),
    h("h3", {}, "Meetings"),
    !meetings.length &&
      h("p", { class: "nothing" }, "None is kept. One starts when someone joins."),
    h(
      "ul",
      { class: "rows" },
      meetings.map((meeting) => meetingRow(room, meeting, desk)),
    ),
    h(
      "footer",
      { class: "actions" },
      button("Replace invite link", replace("invite"), { class: "small" }),
      button("Replace facilitator link", replace("facilitator"), { class: "small" }),
      button("Delete room", erase, { class: "small" }),
    ),
  );
}

/** @param {T.HostedRoom} room @param {T.KeptMeeting} meeting @param {Desk} desk */
function meetingRow(room, { id, started, clock, ended, people }, desk) {
  const path = `/rooms/${room.id}/meetings/${id}`;
  const when = dateTime(started);
  const erase = () =>
    confirmFirst(
      "Delete this meeting?",
      "Its transcript, consents and recordings are erased for good.",
      "Delete",
      () => attempt(desk.change("DELETE", path)),
    );
  const download = async (/** @type {T.Attendee} */ person) => {
    const sound = await desk.api.request(
      "GET",
      `${path}/sound/${person.id}`,
      undefined,
      DOWNLOAD_MS,
    );
    const href = URL.createObjectURL(sound);
    Object.assign(document.createElement("a"), { href, download: `${person.name}.wav` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  };
  const recordings = people
    .filter(({ recording }) => recording && ended)
    .map((person) => {
      const label = `${person.name}.wav (${person.training ? "may" : "may not"} be used for training)`;
      return button(label, () => attempt(download(person)), { class: "small", icon: "down" });
    });
  return h(
    "li",
    { key: id },
    h(
      "div",
      {},
      h("a", { href: `dashboard.html#room=${room.id}&meeting=${id}`, target: "_blank" }, when),
      h(
        "small",
        {},
        ` · ${ended ? clockTime(clock) : "running"} · ${people.map(({ name }) => name).join(", ")}`,
      ),
      h("div", { class: "marks" }, recordings),
    ),
    iconButton("close", `Delete the meeting of ${when}`, erase),
  );
}
