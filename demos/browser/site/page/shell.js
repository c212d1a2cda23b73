// The frame round the tabs. It gives their scripts a `server` that is really a worker.
import { Python } from "./python.js";
import { isSame, valuesOf } from "./scripts/controls.js";
import * as masthead from "./scripts/masthead.js";
import * as tab from "./scripts/tab.js";

const { recorded, calls, files } = JSON.parse(document.getElementById("about").textContent);
const python = new Python(files);

// Until Python has answered a tab, its opening example shows what the same Python answered at export.
function serverFor(part, element) {
  let isLive = false;

  function recordedReply(call, { language, values, file, job, width }) {
    const replies = recorded[language][part];
    if (call === "heading") return (!values.tab || values.tab in replies.heading.tabs) && replies.heading;
    if (call === "controls") return Object.keys(values).length === 0 && replies.controls;
    if (call !== "answer" || isLive || file || job) return null;
    const opening = Object.assign(document.createElement("template"), { innerHTML: replies.controls.html });
    const [, nearest] = replies.answers.findLast(([drawnAt], place) => drawnAt <= width || !place);
    return isSame(values, valuesOf(opening.content.querySelector("form"))) && nearest;
  }

  async function ask(call, sent) {
    const reply = await python.call(part, call, sent);
    isLive ||= call === "answer" && !reply?.refusal;
    return reply;
  }

  async function respond(call, sent) {
    const reply = recordedReply(call, sent);
    // Asking all the same gets the model ready, and then the figure is drawn at its true size.
    if (reply && call === "answer") {
      python.isUp.then(async () => {
        if (element.offsetParent && !(await ask(call, sent))?.refusal) element.dispatchEvent(new Event("seqlab-redraw"));
      });
    }
    return reply || ask(call, sent);
  }

  return Object.fromEntries(calls[part].map((call) => [call, (sent) => respond(call, sent)]));
}

const buttons = [...document.querySelectorAll("main > [role=tablist] button")];

function choose(chosen) {
  for (const button of buttons) {
    button.setAttribute("aria-selected", button === chosen);
    document.getElementById(button.getAttribute("aria-controls")).hidden = button !== chosen;
  }
}

buttons.forEach((button, place) => {
  button.addEventListener("click", () => choose(button));
  button.addEventListener("keydown", (event) => {
    const wanted = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const next = buttons.at(wanted % buttons.length);
    next.focus();
    next.click();
  });
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const theme = new URLSearchParams(location.search).get("__theme"); // as Gradio takes it
prefersDark.onchange = () => document.body.classList.toggle("dark", theme ? theme === "dark" : prefersDark.matches);
prefersDark.onchange();

choose(buttons[0]);
for (const part of Object.keys(calls)) {
  const element = document.getElementById(`${part}-lab`);
  (part === "masthead" ? masthead : tab).mount(element, serverFor(part, element), part);
}
