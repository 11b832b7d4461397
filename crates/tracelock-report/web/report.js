// The report: the shared views, over the parts that its own file holds.

import { h } from "./dom.js";
import { gunzip } from "./inflate.js";
import { printWholeReport } from "./print.js";
import { navigation, routes } from "./routes.js";
import { start } from "./shell.js";
import { Store } from "./store.js";

/** @param {string} name */
async function load(name) {
  const element = document.getElementById(`part-${name}`);
  if (!(element instanceof HTMLScriptElement)) throw new Error(`The report lacks its part “${name}”. Write it again.`);
  if (element.type === "application/json") return JSON.parse(element.text);
  const binary = atob(element.text);
  const packed = new Uint8Array(binary.length);
  for (let at = 0; at < packed.length; at++) packed[at] = binary.charCodeAt(at);
  return JSON.parse(new TextDecoder().decode(gunzip(packed)));
}

const store = new Store(load);
const print = printWholeReport(store);
const header = () => h("button", { type: "button", class: "quiet", onclick: print }, "Print");
start({ store, routes, navigation, slots: { header } });
