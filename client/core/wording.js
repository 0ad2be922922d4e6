// Formats numbers and settings for people to read.

import { _, LANGUAGE } from "./language.js";
import { UNKNOWN_SPEAKER } from "./meeting.js";

const WIDE = /[\u3000-\u9fff\uff01-\uff60]/;
const ENDED = /([でま](す|した)|ません|しょう|ださい|[すたう][ねよか])$/;

export const KINDS = {
  in_person: [
    _("In person"),
    _("Everyone is at one table, with a device each or one for the room."),
  ],
  beside_call: [
    _("Beside another call"),
    _("You talk in Zoom, Teams or the like, and this listens."),
  ],
  remote: [_("Remote"), _("Up to 8 people see and hear each other here.")],
};

export const REACHES = {
  computer: _("Works on this computer only. To let other devices in, start the server with --lan."),
  network: _("Works for people on this network."),
  anyone: _("Works for anyone who has it."),
};

/** @param {string} code */
export function languageName(code) {
  return new Intl.DisplayNames(LANGUAGE, { type: "language" }).of(code) ?? code;
}

/**
 * What the language leaves out, or "" if nothing.
 * @param {{language: string, analysed: boolean}} meeting
 */
export function languageLimits({ language, analysed }) {
  if (analysed) return "";
  return _(
    "Not analysed: there is no model for {language}, so no support, opposition, decision or action is found in speech. Captions and votes work as usual.",
    { language: languageName(language) },
  );
}

/** @param {number} seconds */
export function clockTime(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const twoDigits = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(whole % 60)}`;
}

/** @param {{turnout: number, electorate: number}} vote */
export function turnoutOf({ turnout, electorate }) {
  return _("{turnout} of {electorate} voted", { turnout, electorate });
}

/** @param {number} epochSeconds */
export function dateTime(epochSeconds) {
  const date = new Date(epochSeconds * 1000);
  return date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {number} epochSeconds */
export function calendarDate(epochSeconds) {
  return new Date(epochSeconds * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** @type {Record<string, string>} What is typed in their place. */
const PLAIN = { "‘": "'", "’": "'", "“": '"', "”": '"', ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss" };

/** Text as a search compares it: no case, accents, widths or curled quotes. @param {string} text */
export function searchable(text) {
  const bare = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "");
  return bare.normalize().replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);
}

/**
 * Japanese has no spaces, so it gets one only in place of a missing full stop.
 * @param {string} one @param {string} next
 */
export function gapBetween(one, next) {
  return WIDE.test(one.slice(-1)) && WIDE.test(next.slice(0, 1)) && !ENDED.test(one) ? "" : " ";
}

/** @param {(string | false | undefined)[]} parts */
export function joined(parts) {
  let text = "";
  for (const part of parts) if (part) text += (text && gapBetween(text, part)) + part;
  return text;
}

/** The text's width, counted in Latin letters. @param {string} text */
export function widthOf(text) {
  return text.length + [...text].filter((letter) => WIDE.test(letter)).length;
}

/** Translates "Facilitator" and "Unknown speaker". @param {string} speaker */
export function speakerName(speaker) {
  if (speaker === UNKNOWN_SPEAKER) return _("Unknown speaker");
  return speaker === "Facilitator" ? _("Facilitator") : speaker;
}
