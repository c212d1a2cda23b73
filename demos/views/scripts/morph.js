// Changes what is on the page into new HTML, and keeps each element that is still there.
// So the focus and the scrolling stay put, and a style can animate what moved.
export function morph(element, html) {
  const wanted = Object.assign(document.createElement("template"), { innerHTML: html });
  morphChildren(element, wanted.content);
}

function morphChildren(parent, wantedParent) {
  const nodes = [...parent.childNodes], wantedNodes = [...wantedParent.childNodes];
  wantedNodes.forEach((wanted, place) => {
    const node = nodes[place];
    if (!node) parent.append(wanted);
    else if (node.nodeName !== wanted.nodeName || node.dataset?.key !== wanted.dataset?.key) node.replaceWith(wanted);
    else if (node.attributes) morphElement(node, wanted);
    else node.nodeValue = wanted.nodeValue;
  });
  for (const node of nodes.slice(wantedNodes.length)) node.remove();
}

function morphElement(element, wanted) {
  for (const { name } of [...element.attributes]) {
    if (!wanted.hasAttribute(name) && name !== "open") element.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  morphChildren(element, wanted);
}
