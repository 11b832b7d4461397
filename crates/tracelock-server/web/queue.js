// The work queue: the gaps, by who can close them.

import { h } from "../../tracelock-report/web/dom.js";
import { entityLinks, pageHead, section, table } from "../../tracelock-report/web/widgets.js";
import { number } from "../../tracelock-report/web/words.js";
import { get } from "./api.js";
import { button, download } from "./controls.js";
import { withCode } from "./messages.js";

/** @import { Gap } from "../../tracelock-report/web/parts.js" */

const ROUTES = [
  ["autonomous", "Needs only code and cheap tests"],
  ["human-gate", "Needs a rig or a person's judgement"],
];

/** @type {import("../../tracelock-report/web/types.js").View} */
export async function queueView({ store }) {
  const [exported, lines] = await Promise.all([/** @type {Promise<{queue: Gap[]}>} */ (get("queue")), store.lines()]);
  const exportButton = button("Export JSON", () => download("queue.json", `${JSON.stringify(exported, null, 2)}\n`));
  const sections = ROUTES.map(([route, title]) => {
    const gaps = exported.queue.filter((it) => it.route === route);
    const rows = table(
      gaps,
      [
        { label: "About", class: "key", cell: (it) => entityLinks([it.entity], lines) },
        { label: "Gap", class: "tight", cell: (it) => h("span", { class: "chip" }, it.kind) },
        { label: "What is missing", class: "wide", cell: (it) => [withCode(it.message), it.lane_hint && h("small", null, it.lane_hint)] },
        gaps.some((it) => it.demanded_level) && { label: "Level", class: "tight", cell: (it) => it.demanded_level },
      ],
      { name: route, empty: "Nothing to do." },
    );
    return section([title, " ", h("small", null, number(gaps.length))], rows);
  });
  return [pageHead("Work queue", "The gaps that can be worked on, by who can close them.", exportButton), sections];
}
