// A large model's row in Compare. The tab's answer comes at once, with a question in its place.
// This takes the question to the server's queue, and has the tab ask again with what came of it.
import { request } from "./visit.js";

const TYPING_PAUSE = 500, RETRY_PAUSE = 2000; // milliseconds
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export class LargeModel {
  exchange; // goes with each of the tab's requests, so that a redrawing need not wait again

  constructor(tab) {
    this.tab = tab;
  }

  // One question at a time. If it is outdated by then, the tab's next answer brings the new one.
  async follow(answer) {
    this.question = answer?.question;
    if (this.exchange?.refusal) this.exchange = undefined; // it has been shown; next time, try again
    if (this.isAsking || !this.question) return;
    this.isAsking = true;
    for (let settled; settled !== this.question; await pause(TYPING_PAUSE)) settled = this.question;
    const { question } = this;
    if (question) {
      const reply = await this.tab.server.pretrained(request({ pretrained: { question } }));
      if (reply) this.exchange = { question, ...reply };
      else await pause(RETRY_PAUSE); // a proxy may tire of waiting for a download
    }
    this.isAsking = false;
    if (this.question) this.tab.ask({ quietly: true });
  }
}
