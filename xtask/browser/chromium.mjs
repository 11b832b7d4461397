import fs from "node:fs";
import path from "node:path";

import { chromium } from "playwright-core";

/** Starts the Chromium that $CHROMIUM names, or else the one on PATH. */
export function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = process.env.PATH.split(path.delimiter).flatMap((directory) =>
    names.map((name) => path.join(directory, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or name it in $CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
