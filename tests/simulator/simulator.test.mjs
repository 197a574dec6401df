// Drives build/simulator/index.html. The parts are one program, so that they share a browser.

import "./results.mjs";
import "./fields.mjs";
import "./links.mjs";
import "./layout.mjs";
