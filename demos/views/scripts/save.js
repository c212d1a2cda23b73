// A figure as a file that needs nothing of the page: SVG, PNG, or its numbers as CSV.
export const FONT = new URL("../fonts/inter.woff2", import.meta.url);

const MARGIN = 28, LINE = 26, CAPTION_SIZE = 18; // px
const PNG_SIDE = 2800; // px, of the longer side
const INHERITED = [
  "fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin",
  "paint-order", "font-family", "font-size", "font-style", "font-weight", "text-anchor", "visibility", "image-rendering",
];
const UNLESS = { opacity: "1", transform: "none", "text-decoration": "none" }; // these are not inherited

export async function save(panel, kind, name) {
  const file = kind === "csv"
    ? new Blob(["\ufeff", panel.querySelector("[data-slot=csv]").textContent], { type: "text/csv" }) // the mark tells Excel that it is UTF-8
    : await picture(panel, kind);
  download(`${name}.${kind}`, file);
}

export function download(name, file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function picture(panel, kind) {
  const svg = standalone(panel);
  const font = await dataAddress(await (await fetch(FONT)).blob());
  svg.prepend(shape("style", {}, `@font-face { font-family: Inter; font-weight: 100 900; src: url(${font}) }`));
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  if (kind === "svg") return file;

  const image = Object.assign(new Image(), { src: await dataAddress(file) });
  await image.decode();
  const scale = PNG_SIDE / Math.max(image.width, image.height);
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}

// The drawing on its paper, with a margin, and its sentence and equation beneath.
function standalone(panel) {
  const drawing = panel.querySelector(".drawing"), { width, height } = drawing.viewBox.baseVal;
  const texts = [];
  for (const part of panel.querySelectorAll(".sentence, .equation")) {
    const { color, fontFamily, fontStyle } = getComputedStyle(part);
    const style = { fill: color, "font-family": fontFamily, "font-style": fontStyle, "font-size": CAPTION_SIZE };
    for (const line of wrapped(part, width, `${fontStyle} ${CAPTION_SIZE}px ${fontFamily}`)) {
      texts.push(shape("text", { ...style, x: MARGIN, y: height + MARGIN + LINE * (texts.length + 1.4) }, ...line));
    }
  }
  const size = { width: width + 2 * MARGIN, height: height + 2 * MARGIN + LINE * (texts.length + 0.5) };
  const paper = shape("rect", { ...size, fill: getComputedStyle(panel).backgroundColor });
  const figure = shape("g", { transform: `translate(${MARGIN} ${MARGIN})` }, ...[...drawing.children].map((child) => restyled(child)));
  return shape("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` }, paper, figure, ...texts);
}

// A copy with its styles as plain attributes, which are all that a slide program reads.
function restyled(node, inherited) {
  if (!node.attributes) return node.cloneNode();
  const style = getComputedStyle(node);
  if (style.display === "none" || node.matches(".reach")) return "";
  const attributes = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value])
    .filter(([name]) => !/^(class|style|role|title|tabindex|aria-|data-)/.test(name)));
  for (const name of INHERITED) {
    const value = style.getPropertyValue(name);
    if (value !== inherited?.getPropertyValue(name) || name in attributes) attributes[name] = value;
  }
  for (const [name, usual] of Object.entries(UNLESS)) {
    const value = style.getPropertyValue(name === "text-decoration" ? "text-decoration-line" : name);
    if (value !== usual) attributes[name] = value;
  }
  // Few programs can centre a line of text on its y, so it is moved down to its baseline.
  if (style.dominantBaseline === "central" && node.matches("text, tspan[y]")) {
    attributes.y = (Number(attributes.y ?? 0) + 0.36 * parseFloat(style.fontSize)).toFixed(1);
  }
  if (node.matches("text")) attributes["xml:space"] = "preserve";
  return shape(node.localName, attributes, ...[...node.childNodes].map((child) => restyled(child, style)));
}

// Lines of spans, which keep what was bold, lowered or raised.
function wrapped(paragraph, width, font) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
  const MARKS = { B: { "font-weight": 700 }, SUB: { "baseline-shift": "sub", "font-size": 13 }, SUP: { "baseline-shift": "super", "font-size": 13 } };
  const lines = [[]];
  let used = 0;
  for (const node of paragraph.childNodes) {
    for (const word of node.textContent.split(/(?<=\s)/)) {
      const room = ruler.measureText(word).width * 1.03;
      if (used && used + room > width) [used, lines[lines.length]] = [0, []];
      lines.at(-1).push(shape("tspan", MARKS[node.nodeName] ?? {}, word));
      used = word.endsWith("\n") ? Infinity : used + room;
    }
  }
  return lines;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function dataAddress(blob) {
  return new Promise((done) => Object.assign(new FileReader(), { onload: ({ target }) => done(target.result) }).readAsDataURL(blob));
}
