// One tab. Its form is its whole state: every change sends it, and the answer fills the slots.
// An answer never writes to the form, so it cannot interrupt typing. The form is `aria-busy`,
// and its slots are dimmed, for as long as they show the answer to something else.
import { extended, isSame, looksOf, showControls, swapExample, takeOver, valuesOf, write } from "./controls.js";
import { Frame } from "./frame.js";
import { Job } from "./job.js";
import { morph } from "./morph.js";
import { LargeModel } from "./pretrained.js";
import { Steps } from "./undo.js";
import { changed, copy, handed, keep, language, linkedValues, make, openTab, readFile, relinked, request, showMessage } from "./visit.js";

const TYPING_PAUSE = 200, LONG_TEXT_PAUSE = 1000, RETRY_PAUSE = 2000; // milliseconds
const LONG_TEXT = 20_000; // characters
const UNSTEERED = { begin: "", verdict: "", picked: "", step: "" };

export function mount(element, server, name) {
  new Tab(element, server, name);
}

class Tab {
  form = null;
  turn = 0; // only the latest form that was asked for is shown
  file = null; // stands in for the text box
  steps = new Steps();
  large = new LargeModel(this);

  constructor(element, server, name) {
    Object.assign(this, { element, server, name });
    this.job = new Job(this);
    this.opening = changed.forms[name] ?? (linkedValues(name).text ? null : this.job.source);
    const on = (type, listener) => element.addEventListener(type, listener, true);
    on("submit", (event) => { event.preventDefault(); this.ask(); });
    on("click", ({ target }) => this.onTap(target.closest("button, a, [role=button]")));
    on("input", ({ target }) => target.name && this.onInput(target));
    on("change", ({ target }) => target.matches("[data-attach]") && this.attach(target.files[0]));
    on("keydown", (event) => this.onKey(event));
    on("toggle", ({ target }) => target.dataset.fold && this.onToggle(target));
    on("seqlab-redraw", () => this.ask({ quietly: true }));
    addEventListener("seqlab-share", () => element.offsetParent && this.share());
    addEventListener("keydown", (event) => element.offsetParent && this.frame?.onKey(event));
    // A tab asks for nothing until it is seen.
    const showIfSeen = () => element.offsetParent && this.show();
    new ResizeObserver(showIfSeen).observe(element);
    for (const type of ["seqlab-language", "seqlab-link", "seqlab-model", "storage"]) addEventListener(type, showIfSeen);
  }

  async show() {
    if (this.language !== language || relinked[this.name] !== this.link) return this.build();
    if (!this.form) return;
    if (handed[this.name]) return this.set(this.takeHanded());
    if (this.ownModel === request().own_model) return;
    showControls(this.form, this.file);
    this.ask();
  }

  async build() {
    const turn = ++this.turn, link = relinked[this.name], isNewLink = link !== this.builtLink;
    [this.language, this.link] = [language, link];
    const values = isNewLink ? link : this.form || this.opening ? {} : linkedValues(this.name);
    const answer = await this.server.controls(request({ values }));
    if (turn !== this.turn) return;
    if (!answer?.html) return setTimeout(() => this.build(), RETRY_PAUSE);
    const form = Object.assign(make("div", ""), { innerHTML: answer.html }).querySelector("form");
    const scripts = form.dataset.scripts.split(" ").filter(Boolean);
    this.scripts = await Promise.all(scripts.map((name) => import(`./${name}.js`)));
    if (turn !== this.turn) return;
    if (this.form && !isNewLink) takeOver(form, this.form);
    else {
      const kept = isNewLink ? null : this.opening;
      this.element.replaceChildren(form);
      write(form, kept?.values ?? {});
      this.file = kept?.file ?? null;
    }
    [this.form, this.builtLink] = [form, link];
    if (isNewLink) this.keep();
    this.frame = new Frame(this);
    for (const script of this.scripts) script.onBuild?.(this);
    this.showControls();
    this.job.resume();
    if (handed[this.name]) this.set(this.takeHanded());
    else if (values.open?.split(" ").includes("share")) this.share();
    else this.ask();
    dispatchEvent(new CustomEvent("seqlab-form", { detail: this.name })); // a lesson may be waiting to uncover it
  }

  takeHanded() {
    const values = handed[this.name];
    delete handed[this.name];
    return values;
  }

  showControls(source) {
    const moves = this.form.querySelectorAll("[data-move]");
    showControls(this.form, this.file);
    if (moves.length) this.steps.record(valuesOf(this.form), looksOf(this.form), source);
    for (const button of moves) button.disabled = !this.steps.canMove(Number(button.dataset.move));
  }

  keep() {
    keep({ forms: { ...changed.forms, [this.name]: { values: valuesOf(this.form), file: this.file } } });
  }

  request(more) {
    return request({ values: valuesOf(this.form), pretrained: this.large.exchange, ...this.frame.size(), ...more });
  }

  share() {
    this.form.querySelector("[data-name=share]").showModal();
    this.ask();
  }

  // One request at a time. What changes meanwhile is asked for next.
  async ask({ quietly } = {}) {
    if (quietly && this.pause) return; // the typing will ask
    clearTimeout(this.pause);
    [this.pause, this.isOutdated] = [null, true];
    if (!quietly) this.form.ariaBusy = true;
    if (this.isAsking) return;
    this.isAsking = true;
    let answer;
    while (this.isOutdated) {
      [this.isOutdated, this.asked, this.ownModel] = [false, valuesOf(this.form), request().own_model];
      const { file } = this, sent = this.request({ values: this.asked, job: this.job.handle });
      // A book takes long to send, so it goes only to a process that has not read it.
      answer = await this.server.answer({ ...sent, file: file && { ...file, base64: "", withheld: file.base64.length } });
      if (answer?.wants_file) answer = await this.server.answer({ ...sent, file });
    }
    [this.isAsking, this.answered] = [false, this.asked];
    this.fill(answer ?? { refusal: this.form.dataset.offline });
    this.form.ariaBusy = Boolean(this.pause);
    this.large.follow(answer);
    if (this.wasTapped) this.form.querySelector("[data-into-view]")?.scrollIntoView({ block: "nearest" });
    this.wasTapped = false;
  }

  fill({ slots = {}, refusal }) {
    const { form } = this;
    const empty = Object.fromEntries([...form.querySelectorAll("[data-slot]")].map((slot) => [slot.dataset.slot, ""]));
    this.draw({ ...empty, ...slots });
    if (refusal) showMessage(form.querySelector("[data-slot=drawing]"), refusal);
    const spoken = form.elements.guess.value ? [] : [...form.querySelectorAll(".answer, .summary, .sentence")];
    form.querySelector("[data-spoken]").textContent = spoken.map((part) => part.textContent.slice(0, 300)).join(" ");
  }

  draw(slots) {
    for (const slot of this.form.querySelectorAll("[data-slot]")) {
      if (!(slot.dataset.slot in slots)) continue;
      morph(slot, slots[slot.dataset.slot]);
    }
    this.frame.onDrawn();
    for (const script of this.scripts) script.onDrawn?.(this);
  }

  set(changes) {
    this.wasTapped = true;
    if ("text" in changes) this.closeSyllable();
    write(this.form, { ...("text" in changes && UNSTEERED), ...("view" in changes && { step: "" }), ...changes });
    this.showControls();
    this.keep();
    this.ask();
  }

  // A phone's keyboard holds its open syllable through a tap, and would type it again afterwards.
  closeSyllable() {
    const { text } = this.form.elements;
    if (document.activeElement !== text) return;
    text.blur();
    text.focus({ preventScroll: true });
  }

  async attach(file) {
    const chooser = this.form.querySelector("[data-attach]");
    const isTooLarge = file?.size > this.form.dataset.mostBytes;
    this.file = file && !isTooLarge ? await readFile(file) : null;
    chooser.value = "";
    if (!isTooLarge) return this.set({});
    this.showControls();
    this.fill({ refusal: this.form.dataset.tooLarge });
  }

  onTap(button) {
    const data = button?.dataset ?? {}, values = valuesOf(this.form);
    if ("example" in data) this.file = null;
    if (data.add && this.wasTapped) return; // the second half of a double tap, on the old bars
    if (data.add) this.set({ text: extended(values.text, data.add) });
    else if ("example" in data) this.set(JSON.parse(data.set));
    else if (data.set) this.steer(JSON.parse(data.set), values);
    else if ("unsteer" in data) this.set({ ...this.beforeSteering, ...UNSTEERED });
    else if (data.move) this.set(this.steps.move(Number(data.move)));
    else if ("uncover" in data) this.uncover();
    else if (data.copy) copy(this.form.querySelector(data.copy), button);
    else if (data.dialog) this.form.querySelector(`dialog[data-name=${data.dialog}]`).showModal();
    else if ("close" in data) button.closest("dialog").close();
    else if (data.choose) this.choose(data.choose);
    else if ("detach" in data) this.attach(null);
    else if ("start" in data) this.job.start();
    else if ("stop" in data) this.job.stop();
    else if (data.values) openTab(data.openTab, JSON.parse(data.values));
    else if (button?.download) this.job.watch(); // which says so, if the file is gone
  }

  // Goes to another family of models, and stays with the same kind of model if it has one.
  choose(family) {
    const kind = this.form.querySelector("[name=model]:checked")?.dataset.kind;
    const radios = [...this.form.querySelectorAll(`[data-family=${family}] [name=model]`)];
    const usual = radios.find((radio) => "usual" in radio.dataset) ?? radios[0];
    (radios.find((radio) => radio.dataset.kind === kind) ?? usual).click();
  }

  steer(changes, values) {
    const looks = looksOf(this.form);
    if (!isSame(values, this.answered, looks)) return; // a word of an older answer
    const settings = Object.fromEntries(Object.entries(values).filter(([name]) => !looks.includes(name)));
    if (!values.begin && !values.verdict) this.beforeSteering = settings;
    this.set(changes);
  }

  // The answer is here already, so this needs no server.
  uncover() {
    write(this.form, { guess: "" });
    this.keep();
    this.frame.canvas.focus({ preventScroll: true, focusVisible: false });
  }

  onToggle(fold) {
    if (fold.open === this.asked?.open.split(" ").includes(fold.dataset.fold)) return;
    this.keep();
    if (fold.open) this.ask();
  }

  onInput(control) {
    const isTyped = control.matches("textarea, [type=text], [type=number]");
    if (["text", "model"].includes(control.name)) write(this.form, UNSTEERED);
    if (control.name === "view") {
      write(this.form, { step: "" });
      control.closest(".panel").scrollIntoView({ block: "nearest" });
    }
    if (control.name === "share_covered") write(this.form, { guess: control.checked ? "1" : "" });
    if (control.name === "model") {
      showControls(this.form, this.file);
      swapExample(this.form);
    }
    for (const script of this.scripts) script.onInput?.(this, control);
    this.showControls(isTyped || control.type === "range" ? control.name : null);
    this.keep();
    if (!isTyped) return this.ask();
    clearTimeout(this.pause);
    this.form.ariaBusy = true;
    this.pause = setTimeout(() => this.ask(), control.value.length > LONG_TEXT ? LONG_TEXT_PAUSE : TYPING_PAUSE);
  }

  onKey(event) {
    if (["Enter", " "].includes(event.key) && event.target.matches("[role=button]")) {
      event.preventDefault();
      return this.onTap(event.target);
    }
    // While Hangul is being composed, Enter belongs to the keyboard. Safari says so by code 229.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    const startsJob = event.target.matches("[data-job-value]");
    if (!startsJob && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (startsJob) this.job.start();
    else this.ask();
  }
}
