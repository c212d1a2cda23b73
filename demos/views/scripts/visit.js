// What the tabs of one page share: the language, the link that was opened, and what is remembered.
const link = Object.fromEntries(new URLSearchParams(location.search.slice(1) + "&" + location.hash.slice(1)));
const NOT_OURS = /^(tab|lang|view|logs|embed|__.*|utm_.*|fbclid|gclid)$/; // Gradio and chat apps add these

export const linkedTab = link.tab;
export const arriving = {}; // for each tab, the values that it is to open with
if (linkedTab) {
  arriving[linkedTab] = Object.fromEntries(Object.entries(link).filter(([name]) => !NOT_OURS.test(name)));
}

// A page inside a frame may be denied storage. It then remembers until it is closed.
const remembered = {};
export function remember(key, value) {
  remembered[key] = value;
  try { localStorage.setItem(`seqlab:${key}`, value); } catch {}
}
export function recall(key) {
  try { return remembered[key] ?? localStorage.getItem(`seqlab:${key}`) ?? ""; } catch { return ""; }
}

export let language = [link.lang, recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2)), "en"]
  .find((code) => code === "en" || code === "ko");

export function switchLanguage(code) {
  remember("language", (language = code));
  dispatchEvent(new Event("seqlab-language"));
}

export function openTab(name, values) {
  if (values) arriving[name] = values;
  document.getElementById(`${name}-button`)?.click();
}

export function request(more) {
  return { language, own_model: recall("model"), address: location.origin + location.pathname, ...more };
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
    reader.onloadend = () => done({ name: file.name, base64: reader.error ? "!" : reader.result.split(",")[1] ?? "" });
    reader.readAsDataURL(file);
  });
}
