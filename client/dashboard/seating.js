// The order round the table, from which the server works out who looks at whom.

import { draw, h } from "../core/view.js";
import { iconButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";

/** @import { Board } from "./board.js" */

/** @param {import("../core/types.js").Seat | undefined} seat */
export function isAtTheTable(seat) {
  return seat !== undefined && !["left", "removed"].includes(seat.connection);
}

/** @param {Board} board */
export function arrangeSeats({ people, tell }) {
  const order = people.filter(({ seat }) => isAtTheTable(seat)).map(({ name }) => name);
  let news = "";

  /** The table is round, so moving past one end comes in at the other. */
  const mover = (/** @type {string} */ name, /** @type {1 | -1} */ step) => () => {
    const pressed = /** @type {HTMLElement} */ (document.activeElement);
    const from = order.indexOf(name);
    const to = (from + step + order.length) % order.length;
    order.splice(to, 0, ...order.splice(from, 1));
    news = `${name} is now in seat ${to + 1}.`;
    draw(/** @type {Element} */ (document.querySelector(".seating")), seats());
    pressed.focus(); // a node loses it when it moves
  };
  const seats = () => [
    h(
      "ol",
      { "aria-label": "Seats" },
      order.map((name, at) =>
        h(
          "li",
          { key: name },
          h("small", { "aria-hidden": true }, at + 1),
          h("bdi", {}, name),
          iconButton("up", `Move ${name} up`, mover(name, -1)),
          iconButton("down", `Move ${name} down`, mover(name, 1)),
        ),
      ),
    ),
    h("p", { class: "unseen", role: "status" }, news),
  ];

  openDialog("Seating", (close) => {
    const save = async () => (await tell({ type: "seating", order })) && close();
    return [
      h(
        "p",
        {},
        "List people clockwise, as seen from above: each has the next on their left. With cameras on, the dashboard then shows whom each person has turned towards.",
      ),
      h("div", { class: "seating" }, seats()),
      h("div", { class: "actions" }, h("button", { class: "primary", onclick: save }, "Save")),
    ];
  });
}
