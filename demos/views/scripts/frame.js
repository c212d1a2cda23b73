// The panel round a figure: its size, its steps, full screen and saving.
import { save } from "./save.js";

const PHONE = matchMedia("(max-width: 800px)");
const PHONE_HEIGHT = 420; // px that a figure aims for, where the page grows with it
const RESIZING_PAUSE = 120; // milliseconds
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
const isEnlarged = () => document.body.classList.contains("enlarged");

// A style fills the window, since an iPhone gives its whole screen to nothing but a video.
function enlarge(isWanted) {
  document.body.classList.toggle("enlarged", isWanted);
  if (isWanted) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}
addEventListener("fullscreenchange", () => document.fullscreenElement || enlarge(false));
addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.firstElementChild.contains(target);
});

export class Frame {
  constructor(tab) {
    this.tab = tab;
    this.panel = tab.form.querySelector(".panel");
    this.canvas = this.panel.querySelector(".canvas");
    this.panel.addEventListener("click", ({ target }) => this.onTap(target.closest("button")));
    this.canvas.addEventListener("click", () => this.canvas.classList.add("touched"));
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting || this.canvas.classList.remove("touched"), { rootMargin: "0px 0px -35%" }).observe(this.canvas);
    // After a tap on a view, the arrows should step through its figure, and not go to the next view.
    this.panel.querySelector(".views").addEventListener("pointerup", () => setTimeout(() => this.canvas.focus({ preventScroll: true, focusVisible: false })));
    new ResizeObserver(() => {
      clearTimeout(this.resizing);
      this.resizing = setTimeout(() => this.onResize(), RESIZING_PAUSE);
    }).observe(this.canvas);
  }

  get drawing() { return this.canvas.querySelector(".drawing"); }

  // On a screen larger than 1280 by 720 the figure is magnified, so that the back row gains by it.
  measure() {
    const most = this.canvas.offsetWidth / (this.widthInPage ?? 1); // or a full screen would hold fewer words
    const zoom = Math.max(1, Math.min(this.tab.form.offsetWidth / 1224, innerHeight / 720), isEnlarged() && Math.min(innerWidth / 1120, innerHeight / 630, most));
    if (!isEnlarged()) this.widthInPage = this.canvas.offsetWidth / zoom;
    const within = (px) => Math.min(4000, Math.max(200, Math.floor(px / zoom)));
    const height = PHONE.matches && !isEnlarged() ? PHONE_HEIGHT : this.canvas.offsetHeight;
    return { width: within(this.canvas.offsetWidth), height: within(height) };
  }

  size() {
    return this.canvas.offsetWidth ? (this.asked = this.measure()) : this.asked;
  }

  // It is drawn again for any height that it lacks, but not for a little to spare: a caption
  // that takes one more line with the smaller figure would otherwise keep both changing.
  onResize() {
    if (!this.canvas.offsetWidth || !this.drawing) return;
    const { width, height } = this.measure(), spare = height - this.asked?.height;
    if (width !== this.asked?.width || spare < -2 || spare > 50) this.tab.ask({ quietly: true });
  }

  onDrawn() {
    const { steps = 0 } = this.drawing?.dataset ?? {};
    this.panel.querySelector(".stepper").hidden = steps < 2;
    this.panel.querySelector(".menu").inert = !this.drawing;
    this.showStep();
  }

  // A figure that is taller than its panel scrolls within it.
  showStep() {
    const step = this.canvas.querySelector("[data-into-view]")?.getBoundingClientRect(), { top, bottom } = this.canvas.getBoundingClientRect();
    if (step) this.canvas.scrollTop += Math.max(0, step.bottom - bottom) || Math.min(0, step.top - top);
  }

  step(by) {
    const { step, steps } = this.drawing?.dataset ?? {};
    if (!(steps > 1)) return false;
    const from = Math.min(this.tab.form.elements.step.value || step, steps - 1); // taps may outrun answers
    this.tab.set({ step: (from + by + Number(steps)) % steps });
    return true;
  }

  onTap(button) {
    const data = button?.dataset ?? {};
    if (data.stepBy) this.step(Number(data.stepBy));
    else if ("enlarge" in data) enlarge(!isEnlarged());
    else if (data.save) save(this.panel, data.save, `seqlab-${this.tab.name}-${this.tab.answered.view}`);
  }

  onKey(event) {
    if (event.defaultPrevented || event.target.closest("dialog")) return;
    if (event.key === "Escape") {
      const menu = this.panel.querySelector(".menu[open]");
      if (menu) menu.open = false;
      else enlarge(false);
    }
    const hasOwnArrows = event.target.matches("input, textarea, select, [role=tab]");
    if (!(event.key in ARROWS) || hasOwnArrows || event.altKey || event.metaKey) return;
    if (this.step(ARROWS[event.key])) event.preventDefault();
  }
}
