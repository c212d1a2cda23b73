// The frame round the tabs. It gives their scripts a `server` that is really a worker.
import { Python } from "./python.js";
import * as masthead from "./scripts/masthead.js";
import * as tab from "./scripts/tab.js";

const { recorded, calls, files } = JSON.parse(document.getElementById("about").textContent);
const python = new Python(files);

// Until a tab is changed, it shows what the same Python answered when the site was exported.
function serverFor(part, element) {
  let isAsItOpens = false;

  function recordedReply(call, { language, values = {}, file, own_model }) {
    const reply = recorded[language][part][call];
    if (call === "heading") return !values.tab || values.tab in reply.tabs ? reply : null;
    const wasAsItOpens = isAsItOpens;
    if (call === "controls") {
      const offersOwnModel = own_model && part === "next";
      isAsItOpens = Object.keys(values).length === 0 && !offersOwnModel;
      return isAsItOpens ? reply : null;
    }
    if (call !== "answer") return null;
    isAsItOpens = false;
    return wasAsItOpens && !file ? reply : null;
  }

  async function respond(call, sent) {
    const reply = recordedReply(call, sent);
    if (!reply) return python.call(part, call, sent);
    // Asking all the same gets the model ready for the first change.
    if (call === "answer") python.isUp.then(() => element.offsetParent && python.call(part, call, sent));
    return reply;
  }

  return Object.fromEntries(calls[part].map((call) => [call, (sent) => respond(call, sent)]));
}

const buttons = [...document.querySelectorAll("main > [role=tablist] button")];

function choose(chosen) {
  for (const button of buttons) {
    button.setAttribute("aria-selected", button === chosen);
    button.tabIndex = button === chosen ? 0 : -1;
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
