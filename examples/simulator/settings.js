// The form, and its copy in the URL.

class Settings {
  // The name, its unit, and the slider's ends and step. A number field may go beyond those.
  static fields = [
    ["M", "kg", 0.5, 20, 0.1], ["m", "kg", 0.1, 10, 0.1], ["a", "m", 0.1, 3, 0.05],
    ["k1", "N/m", 1, 100, 1], ["k2", "N/m", 1, 100, 1], ["g", "m/s²", 0, 25, 0.01],
    ["x1", "m", -10, 10, 0.1], ["x2", "m", -5, 5, 0.1], ["phi", "rad", -3.2, 3.2, 0.05], ["duration", "s", 1, 60, 1],
  ];
  static switches = ["velocity_fixed", "gravity_fixed", "other"];
  static labels = { x1: "x1(0)", x2: "x2(0)", phi: "φ(0)", duration: "time" };

  constructor(model, onChange) {
    const start = { x1: 0, x2: 0, phi: 0, duration: 20 };
    this.cases = [1, 2, 3, 4, 5, 6].map((number) => ({ ...model.paperCase(number), ...start }));
    this.defaults = { ...this.cases[0], velocity_fixed: true, gravity_fixed: true, other: false };
    Settings.fields.forEach((field) => this.#addField(...field));
    this.cases.forEach((values, i) => this.#addCase(values, i + 1, onChange));
    const form = document.getElementById("settings");
    form.addEventListener("input", onChange);
    form.addEventListener("submit", (event) => event.preventDefault());
    addEventListener("hashchange", () => { this.#load(); onChange(); });
    this.#load();
  }

  read() {
    return Object.fromEntries([
      ...Settings.fields.map(([name]) => [name, document.getElementById(name).valueAsNumber]),
      ...Settings.switches.map((name) => [name, document.getElementById(name).checked]),
    ]);
  }

  /** Marks the case that these values are, and puts them in the URL once they have come to rest. */
  accept(values) {
    document.querySelectorAll("#cases button").forEach((button, i) =>
      button.setAttribute("aria-pressed", Object.keys(this.cases[i]).every((name) => this.cases[i][name] === values[name])));
    clearTimeout(this.timer);
    const { hash } = location;
    this.timer = setTimeout(() => {
      if (location.hash === hash) history.replaceState(null, "", `#${new URLSearchParams(values)}`);
    }, 150);
  }

  /** Shows each field's message, and a general one if no field is at fault by itself. */
  complain(messageFor, general) {
    let isPlaced = false;
    for (const [name] of Settings.fields) {
      const message = messageFor(name);
      document.getElementById(`${name}-error`).textContent = message;
      document.getElementById(name).setAttribute("aria-invalid", message !== "");
      isPlaced ||= message !== "";
    }
    document.getElementById("problem").textContent = isPlaced ? "" : general;
  }

  #write(values) {
    for (const [name, value] of Object.entries(values)) {
      if (Settings.switches.includes(name)) {
        document.getElementById(name).checked = String(value) === "true";
      } else {
        document.getElementById(name).value = document.getElementById(`${name}-slider`).value = Number.isFinite(+value) ? +value : "";
      }
    }
  }

  #load() {
    clearTimeout(this.timer);
    const given = new URLSearchParams(location.hash.slice(1));
    this.#write(Object.fromEntries(Object.entries(this.defaults).map(([name, value]) => [name, given.get(name) || value])));
  }

  #addField(name, unit, min, max, step) {
    const label = `${Settings.labels[name] ?? name} (${unit})`;
    document.getElementById("fields").insertAdjacentHTML("beforeend", `<div class="field">
      <label for="${name}">${label}</label>
      <input id="${name}-slider" type="range" min="${min}" max="${max}" step="${step}" aria-label="${label}, slider">
      <input id="${name}" type="number" step="any" aria-describedby="${name}-error">
      <p id="${name}-error" class="error" role="alert"></p></div>`);
    const [slider, number] = [`${name}-slider`, name].map((id) => document.getElementById(id));
    slider.addEventListener("input", () => { number.value = slider.value; });
    number.addEventListener("input", () => { slider.value = number.value || slider.value; });
  }

  #addCase(values, number, onChange) {
    const changed = Model.parameters.find((name) => values[name] !== this.cases[0][name]);
    const button = document.createElement("button");
    button.type = "button";
    button.textContent = `${number}: ${changed ? `${changed} = ${values[changed]}` : "base"}`;
    button.addEventListener("click", () => { this.#write(values); onChange(); });
    document.getElementById("cases").append(button);
  }
}
