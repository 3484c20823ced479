// Turns clicks and forms into commands that name what the browser is showing.
//
//   data-do     changes the practice        data-look   changes only this page
//   data-id     what it is about            data-fields further values, as JSON

import { send } from "./channel.js";
import { fieldsOf, fill, syncForms } from "./forms.js";
import { watchUploads } from "./uploads.js";

const SETTLE_MS = 500; // a click this soon after the card changed was meant for the one before
const PREVIEW_MS = 300;
const POLL_MS = 3000;
const GIVE_UP_MS = 90000;
const ACTS = "button[data-do], form[data-do] button[type=submit], button[form]";

const shown = {};
let awaiting = null; // the timer of a command that has not been answered
let postponed = null;
let isSettling = false;
let pendingPreview = null;
let settleTimer, previewTimer;

function act(command) {
  if (!awaiting && !isSettling) dispatch(command);
}

function look(command) {
  pendingPreview?.(); // so that the last keystrokes are part of the draft that is left behind
  if (awaiting) postponed = command;
  else dispatch(command);
}

function dropPreview() {
  clearTimeout(previewTimer);
  pendingPreview = null;
}

function dispatch(command) {
  dropPreview();
  if (send("click", command)) awaiting = setTimeout(answered, GIVE_UP_MS);
  showReadiness();
}

function answered() {
  clearTimeout(awaiting);
  awaiting = null;
  const next = postponed;
  postponed = null;
  if (next) dispatch(next);
  showReadiness();
}

function showReadiness() {
  document.documentElement.classList.toggle("busy", Boolean(awaiting));
  const isInert = Boolean(awaiting) || isSettling;
  for (const button of document.querySelectorAll(`${ACTS}, button[aria-disabled]`)) {
    button.ariaDisabled = isInert && button.matches(ACTS) ? "true" : null;
  }
}

function commandOf(form, name) {
  return { do: name, id: form.dataset.id, form: form.dataset.form, fields: fieldsOf(form) };
}

async function copy(button) {
  const copied = await navigator.clipboard?.writeText(button.dataset.copy).then(() => true, () => false);
  button.dataset.said = copied ? button.dataset.copied : button.dataset.notCopied;
  setTimeout(() => delete button.dataset.said, 4000);
}

addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll("details.more[open]")) {
    if (!menu.querySelector("summary").contains(event.target)) menu.open = false;
  }
  const button = event.target.closest?.("button");
  if (!button) return;
  if (event.detail > 1 && button.matches(ACTS)) return event.preventDefault();
  const data = button.dataset;
  const command = { do: data.do ?? data.look, id: data.id ?? "", fields: JSON.parse(data.fields ?? "{}") };
  if (data.do) act(command);
  else if (data.look) look(command);
  else if (data.fill) fill(button.form, JSON.parse(data.fill));
  else if (data.copy) copy(button);
  if ("toTop" in data) document.querySelector(".main").scrollTo(0, 0);
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.form) return;
  event.preventDefault();
  if (form.dataset.look) look(commandOf(form, form.dataset.look));
  else act(commandOf(form, event.submitter?.value || form.dataset.do));
});

addEventListener("input", ({ target }) => {
  if (target.matches?.("[data-filter]")) {
    const wanted = target.value.trim().toLowerCase();
    for (const item of document.querySelectorAll(".side .item")) {
      item.hidden = !item.textContent.toLowerCase().includes(wanted);
    }
  }
  if (target.dataset?.moves) target.form.elements[target.dataset.moves].value = target.value;
  const slider = target.form?.querySelector(`[data-moves="${CSS.escape(target.name)}"]`);
  if (slider) slider.value = target.value.replace(/\D/g, "");
  const form = target.closest?.("form[data-preview], form.at-once");
  if (!form) return;
  dropPreview();
  pendingPreview = () => {
    dropPreview();
    if (form.dataset.look) form.requestSubmit();
    else send("preview", commandOf(form, "preview"));
  };
  previewTimer = setTimeout(pendingPreview, PREVIEW_MS);
});

// A held key must not work its way down the queue.
addEventListener("keydown", (event) => {
  const presses = event.key === "Enter" && !event.target.matches("textarea");
  if (event.repeat && presses) event.preventDefault();
  const runs = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (runs) event.target.closest?.("form[data-look]")?.requestSubmit();
}, true);

/** Calls back when the page's `data-<name>` is no longer what it was. */
function whenChanged(name, callback) {
  const element = document.querySelector(`[data-${name}]`);
  const value = element?.dataset[name];
  if (value === shown[name]) return;
  shown[name] = value;
  if (element) callback(value, element);
}

function settle(_, card) {
  isSettling = true;
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => {
    isSettling = false;
    showReadiness();
  }, SETTLE_MS);
  for (const scroller of card.querySelectorAll(".card-body, .column, .letter")) scroller.scrollTo(0, 0);
  card.querySelector("[data-in-view]")?.scrollIntoView({ block: "start" });
  document.querySelector(".side [aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// Sideways only: the page stays where it is.
function showCurrentTab(tabs) {
  const current = tabs.querySelector("[aria-current=true]")?.getBoundingClientRect();
  const strip = tabs.getBoundingClientRect();
  if (current) tabs.scrollLeft += current.left + current.width / 2 - (strip.left + strip.width / 2);
}

function afterAnswer() {
  answered();
  // marimo may draw the other cells just after this one.
  setTimeout(() => document.querySelector(".field.invalid, .problem:not(:empty)")?.scrollIntoView({ block: "nearest" }), 100);
}

new MutationObserver(() => {
  syncForms();
  whenChanged("card", settle);
  whenChanged("page", (_, page) => page.closest(".main").scrollTo(0, 0));
  whenChanged("turn", afterAnswer);
  whenChanged("address", (address) => history.replaceState(null, "", address));
  whenChanged("tab", (_, tabs) => showCurrentTab(tabs));
  whenChanged("language", (language) => (document.documentElement.lang = language));
  whenChanged("title", (title) => (document.title = title));
  showReadiness();
}).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["data-card", "data-page", "data-tab", "data-turn", "data-address", "data-stamp", "data-value", "data-do"],
});

watchUploads(look);
setInterval(() => document.hidden || awaiting || send("poll", { do: "poll" }), POLL_MS);
