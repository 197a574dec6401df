// The animation's clock, with its button and slider.

class Player {
  constructor(onTime) {
    this.onTime = onTime;
    this.time = 0;
    this.slider = document.getElementById("time");
    this.button = document.getElementById("play");
    this.slider.addEventListener("input", () => this.pauseAt(this.slider.valueAsNumber));
    this.button.addEventListener("click", () => (this.frame ? this.pauseAt(this.time) : this.#play()));
  }

  setDuration(duration) {
    this.slider.max = this.duration = duration;
    this.#go(this.time);
  }

  pauseAt(time) {
    cancelAnimationFrame(this.frame);
    this.frame = undefined;
    this.button.textContent = "Play";
    this.#go(time);
  }

  #play() {
    this.button.textContent = "Pause";
    let before;
    const tick = (now) => {
      this.#go((this.time + (now - (before ?? now)) / 1000) % this.duration);
      before = now;
      this.frame = requestAnimationFrame(tick);
    };
    this.frame = requestAnimationFrame(tick);
  }

  #go(time) {
    this.slider.value = this.time = Math.max(0, Math.min(time, this.duration));
    document.getElementById("clock").value = `${this.time.toFixed(2)} s`;
    this.onTime(this.time);
  }
}
