// Who is signed in. The admin can open a host's link in one tab, and stay the admin in the others.

const KEYS = { admin: "hearhear.admin", host: "hearhear.host" };
const TAB_KEY = "hearhear.account";

/** The stored token with the most access. */
export function bestToken() {
  return localStorage.getItem(KEYS.admin) ?? localStorage.getItem(KEYS.host);
}

/** The one with which this tab signed in, if it has. */
export function tabToken() {
  const key = sessionStorage.getItem(TAB_KEY);
  return key ? localStorage.getItem(key) : bestToken();
}

/** @param {string} token @param {boolean} isAdmin */
export function rememberToken(token, isAdmin) {
  const key = isAdmin ? KEYS.admin : KEYS.host;
  localStorage.setItem(key, token);
  sessionStorage.setItem(TAB_KEY, key);
}

/** @param {string} token */
export function forgetToken(token) {
  for (const key of Object.values(KEYS)) {
    if (localStorage.getItem(key) === token) localStorage.removeItem(key);
  }
}

/** Signing out in one tab signs out the others that use the same token. @param {string} token */
export function reloadOnSignOut(token) {
  addEventListener("storage", ({ oldValue, newValue }) => {
    if (oldValue === token && newValue === null) location.reload();
  });
}
