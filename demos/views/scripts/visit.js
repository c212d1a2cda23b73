// What the tabs of one page share: the language, the link that was opened, and what is remembered.
const link = Object.fromEntries(new URLSearchParams(location.search.slice(1) + "&" + location.hash.slice(1)));
if (/^(api|settings)/.test(link.view)) delete link.view; // Gradio's own pages
const NOT_OURS = /^(tab|lang|lesson|at|logs|embed|__.*|utm_.*|fbclid|gclid)$/; // Gradio and chat apps add these
const SITE = `seqlab:${location.pathname.replace(/index\.html$/, "")}`; // several can share one origin
const SAVING_PAUSE = 150; // milliseconds; browsers limit how often history may be written

// A link that differs only after its # does not load the page again by itself.
addEventListener("hashchange", () => location.reload());

// What the visitor has changed lives in this entry of the browser's history. So a reload keeps it,
// another link starts afresh, and it is gone with the browser's tab.
export const changed = history.state?.seqlab ?? { forms: {} };
let saving, pause = SAVING_PAUSE;
function save() {
  const started = performance.now();
  try { history.replaceState({ seqlab: changed }, ""); } catch {}
  [saving, pause] = [null, SAVING_PAUSE + 50 * (performance.now() - started)]; // a book is slow to copy
}
export function keep(changes) {
  Object.assign(changed, changes);
  saving ??= setTimeout(save, pause);
}
addEventListener("beforeunload", () => saving && save());

export const linkedTab = link.tab;
export function linkedValues(tab) {
  return Object.fromEntries(Object.entries(link).filter(([name]) => tab === linkedTab && !NOT_OURS.test(name)));
}

// For every tab of this browser. A page inside a frame may be denied storage.
const unstored = {};
export function remember(key, value) {
  try {
    localStorage.setItem(SITE + key, value);
    delete unstored[key];
  } catch { unstored[key] = value; }
}
export function recall(key) {
  try { return unstored[key] ?? localStorage.getItem(SITE + key) ?? ""; } catch { return ""; }
}

export let language = [changed.language, link.lang, recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2)), "en"]
  .find((code) => code === "en" || code === "ko");

export function switchLanguage(code) {
  remember("language", (language = code));
  keep({ language });
  dispatchEvent(new Event("seqlab-language"));
}

// A host need not mount a tab until it is opened, so what is handed to one waits here.
export const handed = {};
export function openTab(name, values) {
  if (values) handed[name] = values;
  document.getElementById(`${name}-button`)?.click();
}

// The same, but what `values` leave out goes back to its default, as when a link is opened.
export const relinked = {};
export function openLink(name, values) {
  relinked[name] = values;
  openTab(name);
  dispatchEvent(new Event("seqlab-link"));
}

export function request(more) {
  return { language, own_model: recall("done:train"), address: location.origin + location.pathname, ...more };
}

// A visitor's text only ever goes into text nodes.
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function showMessage(place, text) {
  place.replaceChildren(make("p", "message", text));
  place.firstChild.setAttribute("role", "alert");
}

export function readFile(file) {
  return new Promise((done) => {
    const reader = new FileReader();
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    reader.onloadend = () => done({ name: file.name, key, base64: reader.error ? "!" : reader.result.split(",")[1] ?? "" });
    reader.readAsDataURL(file);
  });
}

// The newer call needs HTTPS, which a lecturer's laptop does not have.
export function copy(source, button) {
  const box = Object.assign(make("textarea", "unseen"), { value: source.value ?? source.textContent.trim(), readOnly: true });
  button.after(box);
  box.select();
  const isCopied = document.execCommand("copy");
  box.remove();
  button.focus();
  if (!isCopied || button.dataset.label) return;
  [button.dataset.label, button.textContent] = [button.textContent, button.dataset.done];
  setTimeout(() => {
    button.textContent = button.dataset.label ?? button.textContent;
    delete button.dataset.label;
  }, 1500);
}
