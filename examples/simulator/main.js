// Runs the model whenever a setting changes, and hands the results to the parts of the page.

loadLibrary().then((library) => {
  const model = new Model(library);
  const numbers = new Numbers();
  const plots = new Plots((time) => player.pauseAt(time));
  const player = new Player((time) => {
    document.getElementById("picture").innerHTML = model.picture(time);
    plots.mark(time);
  });
  const settings = new Settings(model, update);

  const nameOf = ({ velocity_fixed, gravity_fixed }) =>
    ["paper", "velocity fixed", "gravity fixed", "corrected"][velocity_fixed + 2 * gravity_fixed];

  /** Returns the library's message if it refuses, and then leaves the last good picture. */
  function show(values) {
    const isWrong = !(values.velocity_fixed && values.gravity_fixed);
    const otherValues = { ...values, velocity_fixed: isWrong, gravity_fixed: isWrong };
    const other = values.other ? model.run(otherValues) : undefined;
    const run = other?.error ? other : model.run(values, true);
    if (run.error) return run.error;

    plots.show(run, other);
    numbers.show([{ name: nameOf(values), run }, ...(other ? [{ name: nameOf(otherValues), run: other }] : [])]);
    player.setDuration(values.duration);
    document.getElementById("remark").textContent =
      run.time[1] * run.hertz[2] > 0.2 ? "The fast mode is too fast to draw over so long a time; shorten it." : "";
    return "";
  }

  function update() {
    const values = settings.read();
    const error = show(values);
    const alone = (name) => model.run({ ...settings.defaults, [name]: values[name] }).error ?? "";
    settings.complain(error ? alone : () => "", error);
    if (!error) settings.accept(values);
    return error;
  }

  if (update()) show(settings.defaults);
});
