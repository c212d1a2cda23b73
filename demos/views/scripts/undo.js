// Undo and Redo, for a whole form.
import { isSame } from "./controls.js";

export class Steps {
  all = [];
  at = -1;

  // Typing in one box, or dragging one slider, makes a single step: `source` names the control.
  record(values, looks, source) {
    if (isSame(values, this.all[this.at], looks)) return;
    if (!source || source !== this.source) this.at += 1;
    const step = Object.fromEntries(Object.entries(values).filter(([name]) => !looks.includes(name)));
    this.all.splice(this.at, Infinity, { ...step, picked: "", step: "" });
    this.source = source;
  }

  canMove(by) {
    return this.at + by in this.all;
  }

  move(by) {
    this.source = null;
    return this.all[(this.at += by)];
  }
}
