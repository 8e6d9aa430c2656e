// Starts the page.

import { ROOT } from "./channel.js";
import { Page } from "./page.js";

const opening = await (await fetch(new URL("opening", ROOT))).json();

/** Tests and the benchmark import it. */
export const page = new Page(opening);
