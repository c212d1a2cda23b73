// One tab. Its form is its whole state: every change sends it, and the answer fills the slots.
// An answer never writes to the form, so it cannot interrupt typing.
import { Job } from "./job.js";
import { showTextRank } from "./textrank.js";
import { arriving, language, openTab, readFile, request, showMessage } from "./visit.js";
import { showPicked } from "./words.js";

const TYPING_PAUSE = 400; // milliseconds
const LONGEST_LIVE_TEXT = 20_000; // characters; a longer one waits for the button

export function mount(element, server, name) {
  new Tab(element, server, name);
}

class Tab {
  form = null;
  file = null; // stands in for the text box
  earlier = []; // for Undo

  constructor(element, server, name) {
    Object.assign(this, { element, server, name, job: new Job(this) });
    const on = (type, listener) => element.addEventListener(type, listener, true);
    on("submit", (event) => { event.preventDefault(); this.ask(); });
    on("click", ({ target }) => this.onTap(target.closest("button")));
    on("input", (event) => this.onInput(event));
    on("compositionend", (event) => this.onInput(event));
    on("change", ({ target }) => target.matches("[data-attach]") && this.attach(target.files[0]));
    on("keydown", (event) => this.onKey(event));
    on("toggle", ({ target }) => target.dataset.fold && this.onToggle(target));
    // A tab does nothing until it is seen.
    const showIfSeen = () => element.offsetParent && this.show();
    new ResizeObserver(showIfSeen).observe(element);
    addEventListener("seqlab-language", showIfSeen);
  }

  async show() {
    const key = `${language} ${request().own_model}`;
    if (this.shownFor === key && !arriving[this.name]) return;
    this.shownFor = key;
    const values = arriving[this.name] ?? (this.form ? this.values() : {});
    delete arriving[this.name];
    const answer = await this.server.controls(request({ values }));
    if (!answer?.html) {
      [this.shownFor, arriving[this.name]] = [null, values];
      return setTimeout(() => this.show(), 2000);
    }
    this.element.innerHTML = answer.html;
    this.form = this.element.querySelector("form");
    this.showControls();
    this.job.resume();
    this.ask();
  }

  values() {
    const open = [...this.form.querySelectorAll("[data-fold][open]")].map((fold) => fold.dataset.fold);
    return { ...Object.fromEntries(new FormData(this.form)), open: open.join(" ") };
  }

  // One request at a time. What changes meanwhile is asked for next.
  async ask() {
    clearTimeout(this.pause);
    this.isOutdated = true;
    if (this.isAsking) return;
    this.isAsking = true;
    let answer;
    while (this.isOutdated) {
      this.isOutdated = false;
      this.form.ariaBusy = true;
      this.asked = this.values();
      answer = await this.server.answer(request({ values: this.asked, file: this.file }));
    }
    this.isAsking = false;
    this.fill(answer ?? { refusal: this.form.dataset.offline });
    this.form.ariaBusy = false;
    dispatchEvent(new Event("seqlab-answer"));
  }

  fill({ slots = {}, refusal }) {
    const { form } = this;
    for (const slot of form.querySelectorAll("[data-slot]")) {
      const buttons = () => [...slot.querySelectorAll("button")];
      const focused = buttons().indexOf(document.activeElement);
      const unfolded = [...slot.querySelectorAll("details")].map((fold) => fold.open);
      slot.innerHTML = slots[slot.dataset.slot] ?? "";
      slot.querySelectorAll("details").forEach((fold, place) => (fold.open = unfolded[place]));
      if (slot.dataset.slot === "answer") showPicked(slot, form.elements.picked?.value);
      if (focused >= 0) [buttons()[focused], ...buttons()].find((b) => b?.offsetParent)?.focus({ preventScroll: true });
    }
    const answer = form.querySelector("[data-slot=answer]");
    if (refusal) showMessage(answer, refusal);
    showTextRank(answer.querySelector(".textrank"));
    const spoken = form.elements.guess.value ? null : answer.querySelector(".answer, .summary");
    form.querySelector("[data-spoken]").textContent = spoken?.textContent.slice(0, 300) ?? "";
  }

  // Shows what the choices call for, and each slider's value.
  showControls() {
    const { form } = this;
    const checked = [...form.querySelectorAll("input[type=radio]:checked")];
    const reads = checked.find((radio) => radio.dataset.language)?.dataset.language;
    for (const control of form.querySelectorAll("[data-when]:not([data-when=''])")) {
      control.hidden = !checked.some((radio) => control.dataset.when.split(" ").includes(radio.value));
    }
    for (const example of form.querySelectorAll("[data-example][data-language]")) {
      example.hidden = example.dataset.language !== reads;
    }
    for (const slider of form.querySelectorAll("input[type=range][name]")) {
      slider.previousElementSibling.textContent = slider.value;
    }
    form.querySelector("[data-undo]")?.toggleAttribute("disabled", !this.earlier.length);
    form.querySelector("[data-attached-name]")?.replaceChildren(this.file?.name ?? "");
    form.classList.toggle("attached", Boolean(this.file));
  }

  set(changes) {
    if ("text" in changes) this.stopSteering();
    for (const [name, value] of Object.entries(changes)) {
      if (this.form.elements[name]) this.form.elements[name].value = value;
    }
    this.showControls();
    this.ask();
  }

  stopSteering() {
    for (const input of this.form.querySelectorAll("[data-steering]")) input.value = "";
  }

  async attach(file) {
    if (file?.size > this.form.dataset.mostBytes) {
      return showMessage(this.form.querySelector("[data-slot=answer]"), this.form.dataset.tooLarge);
    }
    this.file = file ? await readFile(file) : null;
    this.form.querySelector("[data-attach]").value = "";
    this.set({});
  }

  onTap(button) {
    const { set, example, pick, undo, detach, copy, start, stop, values } = button?.dataset ?? {};
    if (example !== undefined) this.file = null;
    if (set) {
      const { text, begin, picked } = this.values();
      this.earlier.push({ text, begin, picked });
      this.set(JSON.parse(set));
    } else if (pick) {
      const { picked } = this.form.elements;
      picked.value = picked.value === pick ? "" : pick;
      showPicked(button.closest("[data-slot]"), picked.value);
      if (this.isSharing) this.ask();
    } else if (copy) {
      this.form.querySelector(".link").select();
      if (document.execCommand("copy")) button.textContent = copy; // the newer call needs HTTPS
    } else if (undo !== undefined) this.set(this.earlier.pop());
    else if (detach !== undefined) this.attach(null);
    else if (start !== undefined) this.job.start();
    else if (stop !== undefined) this.job.stop();
    else if (values) openTab(button.dataset.openTab, JSON.parse(values));
  }

  // The link names the open folds and the tapped word, so it must follow them.
  get isSharing() {
    return this.form.querySelector("[data-fold=share]").open;
  }

  onToggle(fold) {
    const wasAsked = this.asked.open.split(" ").includes(fold.dataset.fold);
    if (fold.open !== wasAsked && (fold.open || this.isSharing)) this.ask();
  }

  onInput({ target, isComposing }) {
    if (!target.name) return;
    if (["text", "model"].includes(target.name)) this.stopSteering();
    this.showControls();
    if (target.name === "model") this.swapExample();
    if (target.matches("textarea, [type=text], [type=number]")) {
      clearTimeout(this.pause);
      if (isComposing || target.value.length > LONGEST_LIVE_TEXT) return;
      this.pause = setTimeout(() => this.ask(), TYPING_PAUSE);
    } else this.ask();
  }

  // An example gives way to one in the new model's language. A visitor's own words stay.
  swapExample() {
    const texts = (which) => [...this.form.querySelectorAll(`[data-example]${which}`)]
      .map((example) => JSON.parse(example.dataset.set).text);
    const { text } = this.form.elements;
    if (texts("[hidden]").includes(text?.value)) text.value = texts(":not([hidden])")[0] ?? text.value;
  }

  onKey(event) {
    const isSending = event.target.matches("[data-enter-asks]") ? !event.shiftKey : event.ctrlKey || event.metaKey;
    // While Hangul is being composed, Enter belongs to the keyboard. Safari says so by code 229.
    if (event.key === "Enter" && isSending && !event.isComposing && event.keyCode !== 229) {
      event.preventDefault();
      this.ask();
    }
  }
}
