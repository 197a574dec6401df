// Drives build/workbench/index.html, and compares it with the program in ROUTH_PROGRAM. The parts are one program, so
// that they share a browser.

import "./gallery.mjs";
import "./editing.mjs";
import "./running.mjs";
import "./response.mjs";
import "./keeping.mjs";
import "./layout.mjs";
