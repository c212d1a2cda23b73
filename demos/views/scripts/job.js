// A tab's long job: training, or a whole file. Its handle is remembered, so it outlives a reload.
import { readFile, recall, remember, request, showMessage } from "./visit.js";

const WHILE_RUNNING = 300, WHILE_WAITING = 2000; // milliseconds between looks

export class Job {
  turn = 0; // only the latest call may show its answer

  constructor(tab) {
    this.tab = tab;
  }

  get key() { return `job:${this.tab.name}`; }

  async start() {
    const { form, server } = this.tab;
    const chosen = form.querySelector("[data-job-file]")?.files[0];
    if (chosen?.size > form.dataset.mostBytes) return this.show({ refusal: form.dataset.tooLarge });
    this.showRunning(true);
    const values = this.tab.values();
    for (const input of form.querySelectorAll("[data-job-value]")) values[input.dataset.jobValue] = input.value.trim();
    const file = chosen ? await readFile(chosen) : form.querySelector("[data-job-file]") ? null : this.tab.file;
    this.turn += 1;
    this.show(await server.start(request({ values, file })) ?? { refusal: form.dataset.offline });
    form.querySelector("[data-job]").scrollIntoView({ block: "nearest" });
  }

  stop() {
    this.watch(true);
  }

  resume() {
    if (this.tab.server.watch && recall(this.key)) this.watch();
  }

  async watch(stop = false) {
    const turn = ++this.turn;
    const answer = await this.tab.server.watch(request({ job: recall(this.key), stop }));
    if (turn !== this.turn) return;
    if (answer?.refusal) remember(this.key, "");
    if (answer) this.show(answer);
    else this.watchAgain(WHILE_WAITING, stop);
  }

  watchAgain(pause, stop) {
    const { turn } = this;
    setTimeout(() => turn === this.turn && this.watch(stop), pause);
  }

  show({ job, html, done, refusal }) {
    const place = this.tab.form.querySelector("[data-job]");
    this.showRunning(!refusal && !done);
    if (refusal) return showMessage(place, refusal);
    remember(this.key, job);
    place.innerHTML = html;
    if (place.querySelector("[data-own-model]")) remember("model", job);
    if (!done) this.watchAgain(place.querySelector("[data-waiting]") ? WHILE_WAITING : WHILE_RUNNING);
  }

  showRunning(isRunning) {
    const [start, stop] = this.tab.form.querySelectorAll("[data-start], [data-stop]");
    const hadFocus = [start, stop].includes(document.activeElement);
    [start.hidden, stop.hidden] = [isRunning, !isRunning];
    if (hadFocus) (isRunning ? stop : start).focus({ preventScroll: true });
  }
}
