// A tab's form: reading it, writing it, and showing what its choices call for.
import { recall } from "./visit.js";

export function valuesOf(form) {
  const open = [...form.querySelectorAll("[data-fold][open]")].map((fold) => fold.dataset.fold);
  if (form.querySelector("[data-name=share][open]")) open.push("share");
  return { share_covered: "", ...Object.fromEntries(new FormData(form)), open: open.join(" ") };
}

export function isSame(these, those = {}, ignored = []) {
  return Object.keys({ ...these, ...those }).every((name) => these[name] === those[name] || ignored.includes(name));
}

export function write(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const control = form.elements[name];
    if (control?.type === "checkbox") control.checked = Boolean(value);
    else if (control && control.value !== value) control.value = value;
  }
  if (values.open === undefined) return;
  for (const fold of form.querySelectorAll("[data-fold]")) fold.open = values.open.split(" ").includes(fold.dataset.fold);
}

// The fields that change what is shown, and not the answer.
export function looksOf(form) {
  return ["view", "open", "share_covered", ...[...form.querySelectorAll("[data-look]")].map((input) => input.name)];
}

// Puts a form in another language in the place of `old`, with all that was typed or chosen there.
export function takeOver(form, old) {
  const inputs = (within) => [...within.querySelectorAll("textarea, [data-job-file], [data-job-value]")];
  const focused = document.activeElement;
  write(form, valuesOf(old));
  const kept = inputs(old);
  old.replaceWith(form);
  inputs(form).forEach((input, place) => input.replaceWith(kept[place]));
  if (kept.includes(focused)) focused.focus({ preventScroll: true });
}

export function showControls(form, file) {
  for (const own of form.querySelectorAll("[data-own]")) {
    own.hidden = !recall("done:train") && !form.querySelector("[data-language=own]:checked");
    const example = form.querySelector("[data-example][data-language=own]");
    example.dataset.set = JSON.stringify({ text: (example.textContent = recall("prompt")) });
  }
  const checked = [...form.querySelectorAll("input[type=radio]:checked, option:checked")];
  const reads = checked.find((radio) => radio.dataset.language)?.dataset.language;
  for (const control of form.querySelectorAll("[data-when]:not([data-when=''])")) {
    control.hidden = !checked.some((radio) => control.dataset.when.split(" ").includes(radio.value));
  }
  for (const button of form.querySelectorAll("[data-choose]")) {
    const family = form.querySelector(`[data-family=${button.dataset.choose}]`);
    button.ariaPressed = Boolean(family.querySelector(":checked"));
    family.hidden = !family.querySelector(":checked") || family.children.length < 2;
  }
  for (const example of form.querySelectorAll("[data-example][data-language]")) {
    example.hidden = example.dataset.language !== reads || !example.textContent;
  }
  for (const slider of form.querySelectorAll("input[type=range][name]")) {
    slider.previousElementSibling.textContent = slider.value;
  }
  form.querySelector("[data-attached-name]")?.replaceChildren(file?.name ?? "");
  form.classList.toggle("attached", Boolean(file));
}

// An example gives way to one in the new model's language. A visitor's own words stay.
export function swapExample(form) {
  const texts = (which) => [...form.querySelectorAll(`[data-example]${which}`)]
    .map((example) => JSON.parse(example.dataset.set).text);
  const { text } = form.elements;
  if (texts("[hidden]").includes(text?.value)) text.value = texts(":not([hidden])")[0] ?? text.value;
}

// `more` begins with a space, unless it is a particle or a mark that joins the last word.
export function extended(text, more) {
  return /\s$/.test(text) && more.startsWith(" ") ? text + more.trimStart() : text.trimEnd() + more;
}
