import { pageHead } from "./widgets.js";

/** @import { Destination, View } from "./types.js" */

/** @type {Record<string, View>} */
export const routes = { overview: () => pageHead("Overview") };

/** @type {Destination[]} */
export const navigation = [{ route: "overview", label: "Overview", group: "" }];
