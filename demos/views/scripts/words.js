// Tapping a word of an answer shows its alternatives, and shades the source by its attention.
export function showPicked(answer, picked) {
  for (const options of answer.querySelectorAll("[data-picked]")) options.hidden = options.dataset.picked !== picked;
  for (const passage of answer.querySelectorAll(".passage")) {
    const words = [...passage.querySelectorAll("[data-pick]")];
    for (const word of words) word.ariaExpanded = word.dataset.pick === picked;
    const looking = words.filter((word) => word.dataset.attention);
    const tapped = looking.filter((word) => word.dataset.pick === picked);
    const rows = (tapped.length ? tapped : looking).map((word) => JSON.parse(word.dataset.attention));
    const sources = [...passage.querySelectorAll("[data-source]")];
    const totals = sources.map((_, column) => rows.reduce((sum, row) => sum + row[column], 0));
    const most = Math.max(...totals) || 1;
    sources.forEach((source, column) => source.style.setProperty("--weight", (totals[column] / most).toFixed(2)));
    const brightest = tapped.length && sources[totals.indexOf(most)], box = passage.querySelector(".reading");
    if (brightest) box.scrollTop += brightest.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
  }
}
