"use strict";
const headers = {};

// Everything from a model or a user enters the page as a text node.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const table = (rows) => element("table", "", ...rows.map((row) => element("tr", "", ...row.map((cell) => element("td", "", cell)))));
const number = (x) => x.toLocaleString("en", Math.abs(x) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
const percent = (x) => (100 * x).toFixed(1) + "%";

function valueOf(input) {
  const text = input.value.trim();
  if (text === "") return null;
  return input.dataset.kind === "number" && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

function showTarget(target, get, explanation) {
  const value = get("prediction");
  const shown = typeof value === "number" ? number(value) : [value].flat().join(", ") || "(none)";
  const parts = [element("h2", "", target.name + ": " + shown)];
  if (get("lower") !== undefined) parts.push(element("p", "", `90% interval: ${number(get("lower"))} to ${number(get("upper"))}`));
  if (target.has_probabilities) {
    const likeliest = Object.entries(get("probabilities")).sort((a, b) => b[1] - a[1]).slice(0, 10);
    parts.push(table(likeliest.map(([label, p]) => [label, percent(p)])));
  }
  const amount = target.has_probabilities ? percent : number;
  const change = target.has_probabilities ? (x) => (100 * x).toFixed(1) + " points" : number;
  const largest = explanation.contributions.filter((c) => c.effect !== 0).sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)).slice(0, 8);
  if (largest.length > 0) {
    const subject = explanation.label ?? "the prediction";
    parts.push(element("p", "hint", `What moved ${subject} from ${amount(explanation.baseline)}, for a typical row, to ${amount(explanation.value)}:`));
    parts.push(table(largest.map((c) => [
      `${c.column}${c.feature === undefined ? "" : ":" + c.feature} = ${c.value ?? "(missing)"}`,
      (c.effect > 0 ? "+" : "−") + change(Math.abs(c.effect)),
    ])));
  }
  return parts;
}

async function predict(form) {
  const inputs = [...form.querySelectorAll("[data-column]")];
  const body = JSON.stringify({ instances: [Object.fromEntries(inputs.map((input) => [input.dataset.column, valueOf(input)]))] });
  const response = await fetch(form.dataset.path, { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, body });
  const answer = await response.json();
  for (const input of inputs) input.ariaInvalid = input.dataset.column === answer.field ? "true" : null;
  if (!response.ok) throw new Error(answer.error.replace("instances[0]: ", ""));

  const targets = JSON.parse(form.dataset.targets);
  const prediction = answer.predictions[0];
  const explanations = [answer.explanations[0]].flat();
  const request = `POST /${form.dataset.path.replace(":explain", ":predict")}\n${body}`;
  return [
    ...targets.flatMap((target, i) => showTarget(target, (key) => prediction[targets.length > 1 ? `${target.name}_${key}` : key], explanations[i])),
    ...(prediction.notes ?? []).map((note) => element("p", "note", `${note.column}: ${note.message}`)),
    element("details", "", element("summary", "hint", "The same as a request"), element("pre", "", request)),
  ];
}

async function unlock(form) {
  headers.Authorization = "Bearer " + form.querySelector("input").value;
  const response = await fetch(location.href, { headers });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.querySelector("#unlock")) throw new Error("That is not the token.");
  document.querySelector("main").replaceWith(page.querySelector("main"));
  return [];
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const answer = form.querySelector(".answer");
  try {
    answer.replaceChildren(...(await (form.id === "unlock" ? unlock(form) : predict(form))));
  } catch (error) {
    answer.replaceChildren(element("p", "error", error.message));
  }
  answer.scrollIntoView({ block: "nearest" });
});
