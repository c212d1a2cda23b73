// The panel round a figure: its size, its steps, full screen and saving.
import { save } from "./save.js";

const PHONE = matchMedia("(max-width: 800px)");
const PHONE_HEIGHT = 420; // px that a figure aims for, where the page grows with it
const RESIZING_PAUSE = 120; // milliseconds
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

export class Frame {
  constructor(tab) {
    this.tab = tab;
    this.panel = tab.form.querySelector(".panel");
    this.canvas = this.panel.querySelector(".canvas");
    this.panel.addEventListener("click", ({ target }) => this.onTap(target.closest("button")));
    addEventListener("keydown", (event) => this.canvas.offsetParent && this.onKey(event));
    new ResizeObserver(() => {
      clearTimeout(this.resizing);
      this.resizing = setTimeout(() => this.onResize(), RESIZING_PAUSE);
    }).observe(this.canvas);
  }

  get drawing() { return this.canvas.querySelector(".drawing"); }

  measure() {
    const within = (px) => Math.min(4000, Math.max(200, Math.floor(px)));
    const height = PHONE.matches && !this.panel.matches(".enlarged") ? PHONE_HEIGHT : this.canvas.offsetHeight;
    return { width: within(this.canvas.offsetWidth), height: within(height) };
  }

  size() {
    return this.canvas.offsetWidth ? (this.asked = this.measure()) : this.asked;
  }

  onResize() {
    if (!this.canvas.offsetWidth) return;
    const { width, height } = this.measure();
    if (width !== this.asked?.width || Math.abs(height - this.asked.height) > 30) this.tab.ask();
  }

  onDrawn() {
    const { steps = 0, askAgain = 0 } = this.drawing?.dataset ?? {};
    this.panel.querySelector(".stepper").hidden = steps < 2;
    clearTimeout(this.later);
    if (askAgain > 0) this.later = setTimeout(() => this.canvas.offsetParent && this.tab.ask(), 1000 * askAgain);
  }

  step(by) {
    const { step, steps } = this.drawing?.dataset ?? {};
    if (!(steps > 1)) return;
    const from = Math.min(this.tab.form.elements.step.value || step, steps - 1); // taps may outrun answers
    this.tab.set({ step: (from + by + Number(steps)) % steps });
  }

  onTap(button) {
    const data = button?.dataset ?? {};
    if (data.stepBy) this.step(Number(data.stepBy));
    else if ("enlarge" in data) button.ariaPressed = this.panel.classList.toggle("enlarged");
    else if (data.save && this.drawing) save(this.panel, data.save, `seqlab-${this.tab.name}-${this.tab.asked.view}`);
  }

  onKey(event) {
    const isFree = !event.target.closest("input, textarea, select, dialog, [role=tab]") && !event.altKey && !event.metaKey;
    if (event.key in ARROWS && isFree) this.step(ARROWS[event.key]);
  }
}
