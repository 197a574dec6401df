// Calls the library; see interface.cpp. There is no mechanics on this side.

class Model {
  static parameters = ["M", "m", "a", "k1", "k2", "g"];
  static arrays = ["hertz", "mass", "stiffness", "force", "minimum", "maximum", "rest", "time", "x1", "x2", "phi",
    "predicted", "kinetic", "potential", "total", "table"];

  constructor(library) {
    this.library = library;
  }

  /** The arrays by name, or `{error}`. The picture follows the last good run that is shown. */
  run(settings, isShown = false) {
    const values = [...Model.parameters, "x1", "x2", "phi", "duration", "velocity_fixed", "gravity_fixed"]
      .map((name) => Number(settings[name]));
    const error = this.library.ccall("pulley_run", "string", [], [...values, Number(isShown)]);
    return error ? { error } : Object.fromEntries(Model.arrays.map((name) => [name, this.#array(name)]));
  }

  paperCase(number) {
    this.library.ccall("pulley_case", null, [], [number]);
    const values = this.#array("case");
    return Object.fromEntries(Model.parameters.map((name, i) => [name, values[i]]));
  }

  picture(time) {
    return this.library.ccall("pulley_picture", "string", [], [time]);
  }

  #array(name) {
    const call = (exported) => this.library.ccall(exported, "number", ["string"], [name]);
    const first = call("pulley_array") / Float64Array.BYTES_PER_ELEMENT;
    return this.library.HEAPF64.slice(first, first + call("pulley_array_size"));
  }
}
