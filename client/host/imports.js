// Importing a recording, by dropping it on a room or by choosing its files or folder.

import { _, retold } from "../core/language.js";
import { byId, h } from "../core/view.js";
import { button, field } from "../parts/controls.js";
import { attempt } from "../parts/dialogs.js";

/** @import { JobInfo, Terms } from "../core/types.js" */
/** @import { Desk } from "./main.js" */

/** @typedef {{name: string, file: File}} Upload `name` is its path within what was dropped. */

const MOST_FILES = 1000;
const MOST_SPEAKERS = 16;
const isHidden = (/** @type {string} */ name) => name.startsWith(".");
const STATES = {
  uploading: _("Uploading"),
  waiting: _("Waiting its turn"),
  working: _("Analysing"),
};

/** @type {Map<string, {sent: number, stop: AbortController}>} This page's own uploads, by job. */
const uploads = new Map();

addEventListener("beforeunload", (event) => uploads.size && event.preventDefault());
// A file that misses the room must not replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (/** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files")) {
      event.preventDefault();
    }
  });
}

/** Props for whatever takes a drop. @param {string} room Its path. @param {Desk} desk */
export function dropTarget(room, desk) {
  /** @type {(event: DragEvent, isOver: boolean) => unknown} */
  const light = ({ currentTarget }, isOver) =>
    /** @type {Element} */ (currentTarget).classList.toggle("dropping", isOver);
  return {
    ondragover: (/** @type {DragEvent} */ event) => light(event, true),
    ondragleave: (/** @type {DragEvent} */ event) => light(event, false),
    ondrop(/** @type {DragEvent} */ event) {
      light(event, false);
      const found = [...(event.dataTransfer?.items ?? [])].map((item) => {
        const entry = item.webkitGetAsEntry();
        const file = item.getAsFile();
        return entry?.isDirectory ? walk(entry) : file ? [{ name: file.name, file }] : [];
      });
      if (!event.dataTransfer?.types.includes("Files")) return;
      attempt(Promise.all(found).then((lists) => send(lists.flat(), room, desk)));
    },
  };
}

/** @param {string} room @param {Terms} terms @param {JobInfo[]} jobs @param {Desk} desk */
export function importPanel(room, terms, jobs, desk) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const files = [...(target.files ?? [])]
      .map((file) => ({ name: file.webkitRelativePath || file.name, file }))
      .filter(({ name }) => !name.split("/").some(isHidden));
    target.value = "";
    attempt(send(files, room, desk));
  };
  const picker = { type: "file", multiple: true, hidden: true, onchange };
  const choose = (/** @type {string} */ id) => () => document.getElementById(id)?.click();
  return [
    h(
      "div",
      { class: "dropzone", key: "dropzone" },
      h(
        "p",
        {},
        h("b", {}, _("Drop a recording here to import it")),
        h(
          "small",
          {},
          _(
            "One recording of everyone, a folder or zip with a file for each person, or a transcript from Zoom, Teams, Meet or Webex with its recording. Up to 8 GB and 12 hours. Make sure that its people agree.",
          ),
        ),
        !terms.recording &&
          h(
            "small",
            {},
            _("Recording is off in this room, so the words are kept but no sound or picture."),
          ),
      ),
      button(_("Choose files"), choose("import")),
      button(_("Choose a folder"), choose("import-folder")),
      speakerCount(),
      h("input", { ...picker, id: "import" }),
      h("input", { ...picker, id: "import-folder", webkitdirectory: true }),
    ),
    h(
      "ul",
      { class: "rows jobs", key: "jobs" },
      jobs.map((job) => jobRow(job, room, desk)),
    ),
  ];
}

function speakerCount() {
  const limits = { type: "number", min: 1, max: MOST_SPEAKERS, placeholder: _("Find out") };
  return field(
    _("Speakers, if on one recording"),
    h("input", { id: "import-speakers", ...limits }),
  );
}

/** @param {JobInfo} job @param {string} room @param {Desk} desk */
function jobRow({ id, title, state, progress, problem }, room, desk) {
  const cancel = () => {
    uploads.get(id)?.stop.abort();
    attempt(desk.change("DELETE", `${room}/jobs/${id}`));
  };
  const value = state === "uploading" ? uploads.get(id)?.sent : progress;
  return h(
    "li",
    { key: id },
    h(
      "div",
      {},
      h("bdi", {}, title),
      state === "failed"
        ? h("p", { class: "problem", role: "alert" }, retold(problem))
        : [
            h("small", {}, ` · ${STATES[state]}`),
            h("progress", { value: value ?? 0, "aria-label": `${STATES[state]} ${title}` }),
          ],
    ),
    button(state === "failed" ? _("Dismiss") : _("Cancel"), cancel, { class: "small" }),
  );
}

/** @param {Upload[]} files @param {string} room @param {Desk} desk */
async function send(files, room, desk) {
  if (!files.length) throw new Error(_("That folder has no files in it."));
  if (files.length > MOST_FILES)
    throw new Error(_("An import can have {most} files at most.", { most: MOST_FILES }));
  const speakers = /** @type {HTMLInputElement} */ (byId("import-speakers"));
  if (!speakers.reportValidity()) return;
  const query = speakers.value && `?speakers=${speakers.valueAsNumber}`;
  speakers.value = "";
  const size = files.reduce((sum, { file }) => sum + file.size, 0);
  const job = await desk.change("POST", `${room}/jobs`, { title: titleOf(files), size });
  const path = `${room}/jobs/${job.id}`;
  const upload = { sent: 0, stop: new AbortController() };
  uploads.set(job.id, upload);
  try {
    for (const { name, file } of files) {
      const before = upload.sent;
      await desk.api.upload(`${path}/files`, name, file, upload.stop.signal, (bytes) => {
        upload.sent = before + bytes / size;
      });
    }
    await desk.change("POST", `${path}/start${query}`);
  } catch (error) {
    if (upload.stop.signal.aborted) return;
    desk.change("DELETE", path).catch(() => {}); // the server drops it by itself in the end
    throw error;
  } finally {
    uploads.delete(job.id);
  }
}

/** @param {Upload[]} files */
function titleOf(files) {
  const folders = files.filter(({ name }) => name.includes("/"));
  const stems = folders.length
    ? folders.map(({ name }) => name.split("/")[0])
    : files.map(({ name }) => name.replace(/\.[^/]*$/, ""));
  return [...[...new Set(stems)].join(", ")].slice(0, 80).join("");
}

/** @param {FileSystemEntry} entry @returns {Promise<Upload[]>} */
async function walk(entry) {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) {
    const asFile = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => asFile.file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  while (found.length <= MOST_FILES) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) break;
    for (const inner of entries) found.push(...(await walk(inner)));
  }
  return found;
}
