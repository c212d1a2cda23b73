// A tab's long job: training, or a whole file. The handles of the one that runs and of the last
// that finished are remembered, so both outlive a reload, and a failure does not lose a result.
import { isSame, valuesOf, write } from "./controls.js";
import { morph } from "./morph.js";
import { linkedValues, readFile, recall, remember, request, showMessage } from "./visit.js";

const WHILE_RUNNING = 250, WHILE_WAITING = 2000; // milliseconds between looks
const DOUBLE_TAP = 500; // milliseconds; Stop takes the place of Start, and must not get its second tap
const LONGEST_KEPT_FILE = 1_000_000; // characters of base64

export class Job {
  turn = 0; // only the latest call may show its answer

  constructor(tab) {
    this.tab = tab;
    // It is followed while its tab is out of sight too, even if another window started it.
    addEventListener("storage", ({ key }) => key?.endsWith(`running:${tab.name}`) && this.resume());
    if (this.recall("running")) this.watch();
  }

  recall(what) { return recall(`${what}:${this.tab.name}`); }

  remember(what, value) { remember(`${what}:${this.tab.name}`, value); }

  get handle() { return this.recall("running") || this.recall("done"); }

  // The form from which the model on show was trained, unless a link asks for something else.
  get source() {
    if (Object.keys(linkedValues(this.tab.name)).length) return null;
    return JSON.parse((this.recall("running") && this.recall("running source")) || this.recall("done source") || "null");
  }

  async start() {
    if (this.isStarting || this.isRunning) return;
    const { form, server } = this.tab;
    const chooser = form.querySelector("[data-job-file]"), chosen = chooser?.files[0];
    if (chosen?.size > form.dataset.mostBytes) return this.say(form.dataset.tooLarge);
    Object.assign(this, { isStarting: true, isStopping: false, started: performance.now(), turn: this.turn + 1 });
    this.say("");
    this.showRunning(true);
    if (!chooser) write(form, { step: "" }); // so that the figure follows the latest epoch
    const values = valuesOf(form);
    for (const input of form.querySelectorAll("[data-job-value]")) values[input.dataset.jobValue] = input.value.trim();
    const file = chosen ? await readFile(chosen) : chooser ? null : this.tab.file;
    const answer = await server.start(this.tab.request({ values, file })) ?? { refusal: form.dataset.offline };
    this.isStarting = false;
    if (answer.refusal) {
      this.showRunning(false);
      this.say(answer.refusal);
    } else {
      const source = { values: file ? { ...values, text: "" } : values, file: file?.base64.length < LONGEST_KEPT_FILE ? file : null };
      if (!chooser) this.remember("running source", JSON.stringify(source));
      this.remember("running", answer.job);
      this.show(answer);
    }
    this.place(answer.refusal ? "[data-job-message]" : chooser ? "[data-job]" : ".panel").scrollIntoView({ block: "nearest" });
  }

  stop() {
    if (performance.now() - this.started < DOUBLE_TAP) return;
    this.isStopping = true;
    this.watch();
  }

  resume() {
    if (this.isStarting) this.showRunning(true);
    else if (this.handle) this.watch();
  }

  async watch() {
    if (this.isStarting) return; // it has no handle yet
    const turn = ++this.turn, which = this.recall("running") ? "running" : "done";
    const answer = await this.tab.server.watch(request({ job: this.handle, stop: Boolean(this.isStopping) }));
    if (turn !== this.turn) return;
    if (!answer) {
      this.say(this.tab.form?.dataset.offline);
      return this.watchAgain(WHILE_WAITING);
    }
    if (this.place("[data-job-message]")?.textContent === this.tab.form?.dataset.offline) this.say("");
    if (!answer.refusal) return this.show(answer);
    if (!this.tab.form) return; // the message waits until the tab is seen
    this.tab.keep();
    for (const key of [which, `${which} source`]) this.remember(key, "");
    this.isStopping = false;
    this.showRunning(false);
    this.say(answer.refusal);
    this.place("[data-job]").replaceChildren();
    if (this.handle) this.resume(); // with the result before it
    else if (this.drawn) this.redraw();
  }

  watchAgain(pause) {
    const { turn } = this;
    setTimeout(() => turn === this.turn && this.watch(), pause);
  }

  // Brings the figure up to date. Unlike the tab's own asking, it dims nothing and names no file.
  async redraw() {
    const { tab } = this, sent = tab.request({ job: this.handle });
    const answer = await tab.server.answer(sent);
    if (answer?.slots && isSame(sent.values, valuesOf(tab.form))) tab.draw(answer.slots);
  }

  async show({ job, html, done, waiting, prompt, epoch }) {
    const { turn } = this, place = this.place("[data-job]");
    if (place) morph(place, html);
    this.showRunning(!done);
    if (place && epoch !== undefined && this.drawn !== `${job} ${epoch}`) {
      this.drawn = `${job} ${epoch}`;
      const redrawing = this.redraw();
      if (!done) await redrawing; // or they would pile up on a slow line
    }
    if (turn !== this.turn) return;
    if (!done) return this.watchAgain(waiting && !this.isStopping ? WHILE_WAITING : WHILE_RUNNING);
    this.isStopping = false;
    if (job !== this.recall("running")) return;
    if (prompt) remember("prompt", prompt);
    this.remember("done source", this.recall("running source"));
    this.remember("done", job);
    for (const key of ["running source", "running"]) this.remember(key, "");
    dispatchEvent(new Event("seqlab-model"));
  }

  place(selector) {
    return this.tab.form?.querySelector(selector);
  }

  say(message) {
    const place = this.place("[data-job-message]");
    if (place && message) showMessage(place, message);
    else place?.replaceChildren();
  }

  showRunning(isRunning) {
    this.isRunning = isRunning;
    const start = this.place("[data-start]"), stop = this.place("[data-stop]");
    if (!start) return;
    const hadFocus = [start, stop].includes(document.activeElement);
    [start.hidden, stop.hidden] = [isRunning, !isRunning];
    if (hadFocus) (isRunning ? stop : start).focus({ preventScroll: true });
  }
}
