// The Next word tab. Moving the slider of a way to draw words also chooses that way.
export function onInput({ form }, { name }) {
  const { strategy, view, step } = form.elements;
  const draws = ["temperature", "top_k", "top_p"];
  if (!draws.includes(name) && name !== "strategy") return;
  if (name.startsWith("top") || (name === "temperature" && !draws.includes(strategy.value))) strategy.value = name;
  if (view.value === "sampling") step.value = draws.includes(name) ? draws.indexOf(name) : "";
}
