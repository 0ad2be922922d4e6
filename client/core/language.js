// Puts messages into the browser's language. Each is known by its English words.

/**
 * @typedef {Record<string, string | number | null | undefined>} Values
 * @typedef {object} Catalogue The server sends it as `messages.js`.
 * @property {string} language
 * @property {Record<string, string>} messages
 * @property {Record<string, Record<string, string>>} plurals By the names that `Intl` gives them.
 * @property {[string, string][]} told Patterns of the server's sentences, and their translations.
 */

/** @type {Catalogue} */
const { language, messages, plurals, told } = Reflect.get(globalThis, "catalogue") ?? {
  language: "en",
  messages: {},
  plurals: {},
  told: [],
};

export const LANGUAGE = language;

const PLURAL = new Intl.PluralRules(language);
const PATTERNS = told.map(([pattern, words]) => ({ pattern: new RegExp(pattern, "s"), words }));

/** @param {string} english @param {Values} [values] */
export function _(english, values) {
  return filled(messages[english] ?? english, values);
}

/** For English words with a second meaning. @param {string} context @param {string} english */
export function pgettext(context, english) {
  return messages[`${context}\u0004${english}`] ?? english;
}

/** @param {string} one @param {string} other @param {number} count @param {Values} [values] */
export function ngettext(one, other, count, values) {
  const forms = plurals[one] ?? { one, other };
  return filled(forms[PLURAL.select(count)] ?? forms.other, { count, ...values });
}

/** Translates a sentence from the server, if it is known. @param {string} sentence */
export function retold(sentence) {
  const known = sentence && PATTERNS.find(({ pattern }) => pattern.test(sentence));
  return known ? filled(known.words, known.pattern.exec(sentence)?.groups) : sentence;
}

/** @param {string} template @param {Values} [values] */
function filled(template, values = {}) {
  return template.replace(/\{(\w+)\}/g, (_whole, name) => String(values[name]));
}
