// Runs the model whenever a setting changes, and hands the results to the parts of the page.

import loadLibrary from "wasm:library";
import { byId, element } from "../web/dom.js";
import { Address, copyLinkOnClick } from "../web/links.js";
import { OutOfDate } from "../web/out_of_date.js";
import { Player } from "../web/player.js";
import { Form } from "./form.js";
import { linkOf, readLink } from "./link.js";
import { Model } from "./model.js";
import { showNumbers } from "./numbers.js";
import { Plots } from "./plots.js";
import { quantities, switches } from "./quantities.js";
import { Samples } from "./samples.js";

/** @import { Settings } from "./quantities.js" */

class Simulator {
  /** The settings of the results on the page, if it has any. @type {Settings | undefined} */
  #shown;
  /** Those from before the present edit. They come back if it makes the form invalid. @type {Settings | undefined} */
  #beforeEdit;

  #model;
  #usual;
  #form;
  #regions = ["plots", "energy", "mechanism", "numbers", "details"].map((id) => byId(id));
  #outOfDate = new OutOfDate(this.#regions, ["download", "copy-link"].map((id) => byId(id, HTMLButtonElement)));
  #address = new Address(byId("link-notice"), () => this.openLink());
  #samples = new Samples();
  /** @type {Plots} */
  #plots = new Plots((time) => this.#player.pauseAt(time));
  #player = new Player(byId("player"), (time) => {
    byId("picture").innerHTML = this.#model.picture(time) || "This motion is too large to draw.";
    this.#plots.mark(time);
  });

  /** @param {Model} model */
  constructor(model) {
    const cases = [1, 2, 3, 4, 5, 6].map((number) => model.paperCase(number));
    this.#model = model;
    this.#usual = { ...cases[0], velocity_fixed: true, gravity_fixed: true, other: false };
    this.#form = new Form(cases, (beginsEdit) => this.#update(beginsEdit));
    copyLinkOnClick(byId("copy-link", HTMLButtonElement), () => linkOf(this.#shown ?? this.#usual));
  }

  /** A damaged link fills the form as far as it can be read, but is neither run nor rewritten. */
  openLink() {
    const { fragment } = this.#address;
    const { found, damage } = fragment === "" ? { found: {}, damage: undefined } : readLink(fragment);
    this.#form.write({ ...this.#usual, ...found });
    this.#showNothing();
    if (!damage) return this.#update(true);

    const gaps = [...quantities, ...switches].filter(({ key }) => !(key in found)).map(({ label }) => label);
    const run = element("button", { type: "button" }, "Run these settings");
    run.addEventListener("click", () => this.#update(true));
    this.#address.complain(damage, "Nothing has been run. The form has the settings that could be read",
      gaps.length > 0 ? `, and the usual ones for ${new Intl.ListFormat("en-GB").format(gaps)}. ` : ". ", run);
  }

  /** @param {boolean} beginsEdit */
  #update(beginsEdit) {
    if (beginsEdit) this.#beforeEdit = this.#shown;
    const { settings } = this.#form;
    if (settings && this.#show(settings)) {
      this.#outOfDate.clear();
      this.#address.dismiss();
      return;
    }
    if (settings) {
      const { key, label, isLarge } = this.#model.culprit(settings, this.#usual);
      this.#form.blame(key, `${label} is too ${isLarge ? "large" : "small"} beside the other values: ` +
        "the motion cannot be computed.");
    }
    const remedy = `Correct ${new Intl.ListFormat("en-GB").format(this.#form.faultyLabels)}.`;
    if (this.#beforeEdit && this.#show(this.#beforeEdit)) this.#outOfDate.mark(remedy);
    else this.#showNothing(`There are no results yet. ${remedy}`);
  }

  /**
   * Returns false if the model cannot be run.
   * @param {Settings} settings
   */
  #show(settings) {
    const runs = this.#model.runs(settings);
    if (!runs) return false;
    this.#shown = settings;
    for (const region of [...this.#regions, byId("actions")]) region.hidden = false;
    byId("problem").textContent = "";
    byId("enlarged").hidden = this.#model.isToScale;
    this.#plots.show(runs);
    showNumbers(runs);
    this.#samples.show(runs);
    this.#player.setDuration(settings.duration);
    this.#address.write(linkOf(settings));
    return true;
  }

  #showNothing(reason = "") {
    this.#shown = this.#beforeEdit = undefined;
    this.#player.pause();
    showNumbers([]);
    this.#outOfDate.clear();
    for (const region of [...this.#regions, byId("actions")]) region.hidden = true;
    byId("problem").textContent = reason;
  }
}

loadLibrary().then(
  (library) => new Simulator(new Model(library)).openLink(),
  () => { byId("problem").textContent = "This page needs WebAssembly, and a browser from 2023 or later."; },
);
