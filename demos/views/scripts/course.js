// The bar that leads through a lesson. The address holds the lesson and the step, so Back goes to
// the step before. A step has stages: its question, its answer, and perhaps something to try.
import { changed, copy, keep, make, openLink, request, showMessage } from "./visit.js";

const CLICKER = { PageUp: -1, PageDown: 1 }, ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
const PHONE = matchMedia("(max-width: 800px)");
const ANSWER = 1; // the stage at which a covered figure is shown
const STAYS_IN_ADDRESS = /^(lang|__.*)$/;

function placeInAddress() {
  const query = new URLSearchParams(location.search);
  return query.has("lesson") ? { lesson: query.get("lesson"), at: query.get("at") ?? "1" } : {};
}

function putInAddress(place) {
  const staying = [...new URLSearchParams(location.search)].filter(([name]) => STAYS_IN_ADDRESS.test(name));
  history.pushState(null, "", `?${new URLSearchParams([...staying, ...Object.entries(place)])}`);
}

const isSamePlace = (one, other) => one.lesson === other?.lesson && one.at === other?.at;

export class Course {
  root = make("div", "lab course");
  place = {};
  stage = 0;
  awaitsForm = false; // the step's tab is still being built
  work = Promise.resolve();

  constructor(masthead, server) {
    this.server = server;
    masthead.closest("main").append(this.root);
    this.sizes = new ResizeObserver(() => this.makeRoom());
    const follow = () => isSamePlace(placeInAddress(), this.place) || this.open(placeInAddress());
    addEventListener("popstate", () => this.inTurn(follow));
    addEventListener("seqlab-language", () => this.bar && this.inTurn(() => this.draw(this.place, this.stage)));
    addEventListener("seqlab-form", ({ detail: tab }) => tab === this.page?.tab && this.onForm());
    addEventListener("click", ({ target }) => this.onTap(target.closest("button")), true);
    addEventListener("keydown", (event) => this.onKey(event), true);
    if (placeInAddress().lesson) this.inTurn(() => this.arrive(placeInAddress()));
  }

  get bar() { return this.root.querySelector(".lesson-bar"); }
  get form() { return document.getElementById(`${this.page?.tab}-lab`)?.querySelector("form"); }

  // A clicker may outrun the answers.
  inTurn(action) {
    this.work = this.work.then(action).catch(reportError);
  }

  // By a link, or by a reload, which keeps the stage and whatever was changed in the tab.
  async arrive(place) {
    if (isSamePlace(place, changed.course)) return this.draw(place, changed.course.stage);
    document.body.classList.add("finding-step"); // or the first tab would load a model for nothing
    await this.open(place);
    document.body.classList.remove("finding-step");
  }

  async draw(place, stage) {
    const reply = await this.server.lesson(request({ values: place }));
    if (!reply?.html) {
      if (this.bar) showMessage(this.bar.querySelector(".trouble"), this.bar.dataset.offline);
      return false;
    }
    this.root.innerHTML = reply.html;
    Object.assign(this, { place, page: reply.page, steps: reply.steps });
    this.sizes.disconnect();
    if (this.bar) this.sizes.observe(this.bar);
    this.makeRoom();
    this.show(stage);
    if (place.lesson && !this.bar) this.showDialog("menu"); // which says that there is no such step
    return true;
  }

  makeRoom() {
    document.documentElement.style.setProperty("--course-height", `${this.bar?.offsetHeight ?? 0}px`);
  }

  async open(place) {
    if (!(await this.draw(place, 0))) return;
    if (!isSamePlace(place, placeInAddress())) putInAddress(place);
    if (this.page) {
      const { tab, ...values } = this.page;
      this.awaitsForm = true;
      openLink(tab, values);
      scrollTo(0, 0);
    }
    this.bar?.focus({ preventScroll: true });
  }

  show(stage) {
    this.stage = stage;
    for (const parts of ["[data-stage]", ".moving span"]) {
      this.root.querySelectorAll(parts).forEach((part, number) => (part.hidden = number !== stage));
    }
    keep({ course: { ...this.place, stage } });
  }

  async move(by) {
    if (!this.bar) return;
    const stage = this.stage + by, at = Number(this.place.at) + by;
    if (stage === 0 && this.page?.guess === "1") return this.open(this.place); // covers the answer again
    if (stage >= 0 && stage < this.bar.querySelectorAll("[data-stage]").length) {
      this.show(stage);
      if (stage === ANSWER && this.page?.guess === "1") this.uncover();
    } else if (at > this.steps) this.showDialog("menu");
    else if (at >= 1) await this.open({ ...this.place, at: String(at) });
  }

  onForm() {
    if (!this.awaitsForm) return;
    this.awaitsForm = false;
    if (this.page?.guess !== "1") this.showFigure();
    else if (this.stage >= ANSWER) this.uncover();
  }

  uncover() {
    if (!this.awaitsForm) this.form?.querySelector("[data-uncover]").click();
  }

  // On a phone the controls would fill the screen.
  showFigure() {
    const controls = PHONE.matches && this.form?.querySelector(".asking");
    if (controls) scrollBy(0, controls.getBoundingClientRect().bottom);
  }

  onUncover() {
    this.show(Math.max(this.stage, ANSWER));
    this.showFigure();
    setTimeout(() => this.bar?.focus({ preventScroll: true })); // from the figure, or it gets the arrows
  }

  showDialog(name) {
    this.root.querySelector(`[data-name=${name}]`)?.showModal();
  }

  onTap(button) {
    const data = button?.dataset ?? {};
    if ("course" in data) this.inTurn(async () => (this.bar || (await this.draw({}, 0))) && this.showDialog("menu"));
    else if ("uncover" in data && this.bar) this.onUncover();
    else if (!this.root.contains(button)) return;
    else if (data.by) this.inTurn(() => this.move(Number(data.by)));
    else if (data.lesson) this.inTurn(() => this.open({ lesson: data.lesson, at: data.at }));
    else if ("leave" in data) this.inTurn(() => this.open({}));
    else if (data.dialog) this.showDialog(data.dialog);
    else if (data.copy) copy(this.root.querySelector(data.copy), button);
    else if ("close" in data) button.closest("dialog").close();
  }

  // The arrows are left to a tab that has the focus. A clicker's keys are left only to long text.
  onKey(event) {
    const { key, target } = event;
    if (!this.bar || event.isComposing || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const isInLongText = target.matches("textarea") && target.scrollHeight > 2 * target.clientHeight;
    const isInTab = target.closest("[role=tabpanel], [role=tab], input");
    const by = (!isInLongText && CLICKER[key]) || (!isInTab && ARROWS[key]);
    const dialog = document.querySelector("dialog[open]");
    if (!by || (dialog && dialog.dataset.name !== "link")) return;
    event.preventDefault();
    if (dialog) dialog.close(); // the QR code, which a lecturer shows and then walks away from
    else if (!event.repeat) this.inTurn(() => this.move(by));
  }
}
